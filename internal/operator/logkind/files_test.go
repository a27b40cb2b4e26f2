package logkind

import (
	"slices"
	"testing"
)

func TestEveryFileIsWhole(t *testing.T) {
	entries, err := files.ReadDir("kinds")
	if err != nil || len(entries) != len(all()) {
		t.Fatalf("%d files for %d kinds: %v", len(entries), len(all()), err)
	}

	for _, k := range all() {
		known := Vocabulary{Kinds: []*Kind{k}}
		if k.Extends != "" {
			known.Kinds = append(known.Kinds, lookup(k.Extends))
		}

		named := slices.Concat(k.Defaults...)
		for _, codes := range k.Codes {
			named = slices.Concat(named, codes.Fields, codes.Sources)
		}
		for _, name := range named {
			if known.Lookup(name).Desc == "" {
				t.Errorf("%s names %s, and does not explain it", k.Name, name)
			}
		}
	}
}
