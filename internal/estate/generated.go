package estate

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// The files in the home that the estate generates, and that its user may edit.
const (
	configFile  = "picket.yaml"
	catalogFile = "catalog.yaml"
)

func (e *Estate) writeConfig(st *state) error {
	text, err := e.contents.Config(e.describe(st))
	if err != nil {
		return err
	}
	return e.generate(st, configFile, text, func() ([]byte, error) { return text, nil })
}

func (e *Estate) writeCatalog(st *state) error {
	return e.generate(st, catalogFile, e.contents.Catalog, func() ([]byte, error) {
		current, err := os.ReadFile(e.path(catalogFile))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}

		merged, err := keepAddedDatasets(e.contents.Catalog, current)
		if err != nil {
			return nil, fmt.Errorf("repair or delete %s: %w", e.path(catalogFile), err)
		}
		return merged, nil
	})
}

// generate writes a file in the home if it is missing or its source has changed.
// Until then, what the user has edited in it stays.
func (e *Estate) generate(st *state, name string, source []byte, content func() ([]byte, error)) error {
	digest := fmt.Sprintf("%x", sha256.Sum256(source))
	if st.Generated[name] == digest && exists(e.path(name)) {
		return nil
	}

	text, err := content()
	if err != nil {
		return err
	}
	if err := replaceFile(e.path(name), text); err != nil {
		return err
	}

	st.Generated[name] = digest
	return e.saveState(st)
}
