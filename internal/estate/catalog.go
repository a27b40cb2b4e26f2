package estate

import (
	"cmp"
	"errors"
	"strings"

	"go.yaml.in/yaml/v4"
)

// draftedNotes begins the notes that a draft gives a dataset. They state the
// span of its events, which each import changes.
const draftedNotes = "Events run from"

// keepAddedDatasets returns the fresh catalog, with those datasets of the
// current one that it lacks.
func keepAddedDatasets(fresh, current []byte) ([]byte, error) {
	var freshDoc, currentDoc yaml.Node
	if err := errors.Join(yaml.Unmarshal(fresh, &freshDoc), yaml.Unmarshal(current, &currentDoc)); err != nil {
		return nil, err
	}

	had := child(&currentDoc, "datasets")
	if had == nil {
		return fresh, nil
	}
	if added := addMissing(child(&freshDoc, "datasets"), had); !added {
		return fresh, nil
	}
	return dump(&freshDoc)
}

// addDataset returns the current catalog with one dataset of a draft.
// If it has that dataset already, the dataset only gains the new fields.
func addDataset(current, draft []byte, name string) ([]byte, error) {
	var doc, draftDoc yaml.Node
	if err := errors.Join(yaml.Unmarshal(current, &doc), yaml.Unmarshal(draft, &draftDoc)); err != nil {
		return nil, err
	}
	datasets := child(&doc, "datasets")
	if datasets == nil {
		return nil, errors.New("it has no datasets")
	}

	drafted := child(child(&draftDoc, "datasets"), name)
	if had := child(datasets, name); had != nil {
		updateDataset(had, drafted)
	} else {
		key := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: name}
		datasets.Content = append(datasets.Content, key, drafted)
	}
	return dump(&doc)
}

// updateDataset adds a draft's new fields, and takes its notes unless the user has written others.
func updateDataset(dataset, drafted *yaml.Node) {
	fields := child(dataset, "fields")
	if fields == nil {
		return
	}
	addMissing(fields, child(drafted, "fields"))

	notes := child(dataset, "notes")
	if notes != nil && strings.HasPrefix(notes.Value, draftedNotes) {
		*notes = *cmp.Or(child(drafted, "notes"), &yaml.Node{Kind: yaml.ScalarNode})
	}
}

// addMissing adds to a mapping the entries of another that it lacks, and reports whether there were any.
func addMissing(to, from *yaml.Node) bool {
	before := len(to.Content)
	for i := 0; i+1 < len(from.Content); i += 2 {
		key, value := from.Content[i], from.Content[i+1]
		if child(to, key.Value) == nil {
			to.Content = append(to.Content, key, value)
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
	if n.Kind != yaml.MappingNode {
		return nil
	}

	for i := 0; i+1 < len(n.Content); i += 2 {
		if n.Content[i].Value == key {
			return n.Content[i+1]
		}
	}
	return nil
}
