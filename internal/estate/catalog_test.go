package estate

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestANewerCatalogKeepsEdits(t *testing.T) {
	const (
		first  = "datasets:\n  auth: {notes: old, allowed: [a, b]}\n  edr: {index: e}\n  retired: {index: r}\n"
		edited = "datasets:\n  auth: {notes: old, allowed: [a]} # not b\n  retired: {index: r}\n  zeek: {index: z}\n"
		second = "datasets:\n  auth: {notes: new, allowed: [a, b]}\n  edr: {index: e2}\n  web: {index: w}\n"
		merged = "datasets:\n  auth: {notes: new, allowed: [a]} # not b\n  zeek: {index: z}\n  web: {index: w}\n"
	)
	tests := []struct {
		name, own, want string
		released        bool // It kept no copy of what it shipped.
	}{
		{name: "edited", own: edited, want: merged},
		{name: "released, edited", own: edited, want: edited, released: true},
		{name: "released, as shipped", own: first, want: second, released: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			e, st := Open(t.TempDir(), Contents{Catalog: []byte(first)}, nil), newState()
			must(t, e.writeCatalog(st))
			must(t, os.WriteFile(e.path(catalogFile), []byte(test.own), 0o600))
			if test.released {
				must(t, os.Remove(e.path(shippedFile)))
			}

			e.contents.Catalog = []byte(second)
			must(t, e.writeCatalog(st))

			text, err := os.ReadFile(e.path(catalogFile))
			must(t, err)
			if diff := cmp.Diff(test.want, string(text)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
