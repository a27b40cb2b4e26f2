// Package querytest builds datasets and scopes for tests that need no engine.
package querytest

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/query"
	"picket/internal/core/window"
)

// Now is the time of every scope. A scope on logs covers the hour before it.
var Now = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

// View returns what the persona analyst sees of a catalog's datasets, on the sources siem and cmdb.
// The persona other exists so that fields can be withheld.
func View(t testing.TB, datasets string) *catalog.View {
	t.Helper()

	both := config.Persona{"siem": {}, "cmdb": {}}
	cfg := &config.Config{
		Catalog:  filepath.Join(t.TempDir(), "catalog.yaml"),
		Sources:  map[string]config.Source{"siem": {Type: config.OpenSearch}, "cmdb": {Type: config.Postgres}},
		Personas: map[string]config.Persona{"analyst": both, "other": both},
	}
	if err := os.WriteFile(cfg.Catalog, []byte("version: 1\ndatasets:"+datasets), 0o600); err != nil {
		t.Fatal(err)
	}

	c, err := catalog.Load(cfg)
	if err != nil {
		t.Fatal(err)
	}
	return c.View("analyst")
}

// Logs returns a log dataset with the time field ts. The given lines of YAML follow that field.
func Logs(t testing.TB, fields string) *catalog.Dataset {
	t.Helper()

	return View(t, `
  logs:
    source: siem
    index: logs-*
    time_field: ts
    allowed: [analyst, other]
    fields:
      ts: {type: date}`+fields).Datasets[0]
}

// Builder returns one with the default limits, whose CMDB holds the hosts web01 and 10.0.0.1.
func Builder() query.Builder {
	return query.Builder{
		Clock:  window.Clock{Now: Now, Zone: time.UTC},
		Limits: config.DefaultLimits(),
		Assets: func(catalog.Entity, query.Filters) ([]string, error) { return []string{"web01", "10.0.0.1"}, nil },
	}
}

// Scope returns the scope of filters, written as JSON, and text.
func Scope(t testing.TB, d *catalog.Dataset, filters, text string) query.Scope {
	t.Helper()

	var parsed query.Filters
	if err := json.Unmarshal([]byte(filters), &parsed); err != nil {
		t.Fatalf("%s: %v", filters, err)
	}

	var w window.Window
	if !d.IsTable() {
		w = window.Window{Start: Now.Add(-time.Hour), End: Now}
	}

	scope, err := Builder().Events(d, w, text, query.FromJSON(parsed))
	if err != nil {
		t.Fatalf("%s: %v", filters, err)
	}
	return scope
}

var update = flag.Bool("update", false, "rewrite the golden files")

// Golden compares text with testdata/NAME.golden, or under -update writes it there.
func Golden(t testing.TB, name, got string) {
	t.Helper()

	path := filepath.Join("testdata", name+".golden")
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}

	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s differs; if that is meant, run with -update (-want +got):\n%s", path, diff)
	}
}
