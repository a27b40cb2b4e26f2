package demo

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v4"

	"picket/internal/estate/demo/synth"
)

type catalogued struct {
	Index, Table string
	Fields       map[string]struct{ Type string }
}

func parseDatasets(t *testing.T, text []byte) map[string]catalogued {
	t.Helper()
	var catalog struct{ Datasets map[string]catalogued }
	if err := yaml.Unmarshal(text, &catalog); err != nil {
		t.Fatal(err)
	}
	return catalog.Datasets
}

// collect records the mapped type of each field that a document fills.
func collect(types map[string]string, prefix string, doc map[string]any, mapping synth.Mapping) {
	for name, value := range doc {
		if nested, ok := value.(map[string]any); ok {
			collect(types, prefix+name+".", nested, mapping.Properties[name])
		} else {
			types[prefix+name] = mapping.Properties[name].Type
		}
	}
}

func TestCatalogCoversTheData(t *testing.T) {
	company := synth.New(synth.Options{Anchor: time.Date(2026, 3, 11, 0, 0, 0, 0, time.UTC), Seed: 1, Scale: 1})
	datasets := parseDatasets(t, embeddedCatalog)
	if len(datasets) != 12 {
		t.Errorf("%d datasets, want 12", len(datasets))
	}
	for _, table := range tables(company.CMDB) {
		fields := slices.Sorted(maps.Keys(datasets["cmdb."+table.name].Fields))
		if diff := cmp.Diff(slices.Sorted(strings.FieldsSeq(table.columns)), fields); diff != "" {
			t.Errorf("cmdb.%s (-table +catalog):\n%s", table.name, diff)
		}
	}
	for name, dataset := range datasets {
		filled, want := map[string]string{}, map[string]string{}
		for _, index := range company.Indexes() {
			if ok, _ := path.Match(dataset.Index, index.Name); !ok {
				continue
			}
			for _, doc := range index.Documents {
				var fields map[string]any
				if text, err := json.Marshal(doc); err != nil || json.Unmarshal(text, &fields) != nil {
					t.Fatalf("%+v does not encode: %v", doc, err)
				}
				collect(filled, "", fields, index.Mapping)
			}
		}
		for field, f := range dataset.Fields {
			want[field] = f.Type
		}
		if strings.HasPrefix(dataset.Index, "logs-") {
			want["trace.id"] = "keyword" // left out, for the drift check to find
		}
		if name == "web" {
			want["labels.api_token"] = "keyword" // a secret has no type in the catalog
		}
		if diff := cmp.Diff(want, filled); diff != "" && dataset.Table == "" {
			t.Errorf("%s (-catalog +data):\n%s", name, diff)
		}
	}
}

func TestImportNames(t *testing.T) {
	for name, want := range map[string]string{
		"zeek-dns":       "",
		"Zeek":           "cannot name an index",
		"a,b":            "cannot name an index",
		"auth":           "belongs to the demo's own data",
		"cmdb.assets":    "belongs to the demo's own data",
		"logs-web-extra": "belongs to the demo's own data",
	} {
		err := CheckImportName(name)
		if (err == nil) != (want == "") || (err != nil && !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}
