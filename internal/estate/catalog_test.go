package estate

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestRewritingTheCatalogKeepsAddedDatasets(t *testing.T) {
	const (
		shipped = "version: 1\ndatasets:\n  auth: {index: current}\n  web: {index: new}\n"
		added   = "  zeek:\n    index: imported-zeek # from the sensor\n"
		old     = "version: 1\ndatasets:\n  auth: {index: outdated}\n" + added
	)
	e := Open(t.TempDir(), Contents{Catalog: []byte(shipped)}, nil)
	if err := os.WriteFile(e.path(catalogFile), []byte(old), 0o600); err != nil {
		t.Fatal(err)
	}

	if err := e.writeCatalog(newState()); err != nil {
		t.Fatal(err)
	}

	text, err := os.ReadFile(e.path(catalogFile))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(shipped+added, string(text)); diff != "" {
		t.Error(diff)
	}
}
