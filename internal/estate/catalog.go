package estate

import (
	_ "embed" // the catalog
	"errors"
	"fmt"
	"io/fs"
	"os"

	"go.yaml.in/yaml/v4"
)

const catalogFile = "catalog.yaml"

// LogSource is the log store's name in the estate's configuration.
const LogSource = "siem"

//go:embed demo/catalog.yaml
var embeddedCatalog []byte

func (e *Estate) writeCatalog(st *state) error {
	return e.generate(st, catalogFile, embeddedCatalog, func() ([]byte, error) {
		current, err := os.ReadFile(e.path(catalogFile))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		merged, err := keepAddedDatasets(embeddedCatalog, current)
		if err != nil {
			return nil, fmt.Errorf("repair or delete %s: %w", e.path(catalogFile), err)
		}
		return merged, nil
	})
}

// keepAddedDatasets returns the fresh catalog, with those datasets of the
// current one that it lacks.
func keepAddedDatasets(fresh, current []byte) ([]byte, error) {
	var freshDoc, currentDoc yaml.Node
	if err := errors.Join(yaml.Unmarshal(fresh, &freshDoc), yaml.Unmarshal(current, &currentDoc)); err != nil {
		return nil, err
	}
	datasets, had := child(&freshDoc, "datasets"), child(&currentDoc, "datasets")
	if had == nil {
		return fresh, nil
	}
	if !addMissing(datasets, had) {
		return fresh, nil
	}
	return dump(&freshDoc)
}

// addMissing adds to a mapping the entries of another that it lacks, and reports whether there were any.
func addMissing(to, from *yaml.Node) bool {
	before := len(to.Content)
	for i := 0; i+1 < len(from.Content); i += 2 {
		if child(to, from.Content[i].Value) == nil {
			to.Content = append(to.Content, from.Content[i:i+2]...)
		}
	}
	return len(to.Content) > before
}

func dump(doc *yaml.Node) ([]byte, error) {
	return yaml.Dump(doc, yaml.WithIndent(2), yaml.WithLineWidth(-1))
}

// child returns the value of a key in a mapping or a document, or nil.
func child(n *yaml.Node, key string) *yaml.Node {
	if n.Kind == yaml.DocumentNode && len(n.Content) == 1 {
		n = n.Content[0]
	}
	for i := 0; n.Kind == yaml.MappingNode && i+1 < len(n.Content); i += 2 {
		if n.Content[i].Value == key {
			return n.Content[i+1]
		}
	}
	return nil
}
