package estate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"picket/internal/estate/merge"
)

// shippedFile is the catalog as the contents last had it. It tells the user's edits from a new version's.
const shippedFile = "catalog.shipped.yaml"

const emptyCatalog = `# Imports add to this catalog, and keep your edits, comments and deletions.
# Fields that are not listed are never served. After an edit, run: picket catalog check
version: 1
datasets: {}
`

// writeCatalog keeps catalog.yaml up to date with the contents, and keeps what its user has edited.
func (e *Estate) writeCatalog(st *state) error {
	shipped, err := readIfAny(e.path(shippedFile))
	if err != nil {
		return err
	}

	err = e.generate(st, catalogFile, e.contents.Catalog, func() ([]byte, error) {
		current, err := readIfAny(e.path(catalogFile))
		if err != nil || current == nil || digestOf(current) == st.Generated[catalogFile] {
			return e.contents.Catalog, err
		}
		if shipped == nil {
			e.Announcef("Keeping %s as you have it. This picket's own is in %s", e.path(catalogFile), shippedFile)
			return current, nil
		}

		upgraded, err := upgradeCatalog(current, shipped, e.contents.Catalog)
		if err != nil {
			return nil, fmt.Errorf("repair or delete %s: %w", e.path(catalogFile), err)
		}
		return upgraded, nil
	})
	if err != nil || digestOf(shipped) == st.Generated[catalogFile] {
		return err
	}
	return replaceFile(e.path(shippedFile), e.contents.Catalog)
}

func upgradeCatalog(current, shipped, next []byte) ([]byte, error) {
	own, ownErr := merge.Parse(current)
	base, baseErr := merge.Parse(shipped)
	fresh, freshErr := merge.Parse(next)
	if err := cmp.Or(ownErr, baseErr, freshErr); err != nil {
		return nil, err
	}

	own.Upgrade(base, fresh)
	return own.Encode()
}

// readCatalog takes a missing file for a catalog without datasets.
func readCatalog(path string) (*merge.Catalog, error) {
	text, err := readIfAny(path)
	if err != nil {
		return nil, err
	}

	c, err := merge.Parse([]byte(cmp.Or(string(text), emptyCatalog)))
	if err != nil {
		return nil, fmt.Errorf("repair or delete %s: %w", path, err)
	}
	return c, nil
}

// readIfAny returns nil for a file that does not exist.
func readIfAny(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return text, err
}
