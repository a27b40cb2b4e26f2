package query_test

import (
	"testing"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

func TestInHosts(t *testing.T) {
	known := query.Test{
		Path:      catalog.Path{Field: &catalog.Field{}},
		Predicate: query.NewInHosts("web01", "DB01.corp.example", "10.0.0.1"),
	}

	for name, want := range map[string]bool{
		"WEB01":              true,
		"web01.any.example.": true,
		"web01-old":          false,
		"db01":               true,
		"db01.corp.example":  true,
		"db01.other.example": false,
		"10.0.0.1":           true,
		"10.9.9.9":           false,
	} {
		if got := known.Holds(name); got != want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
