package draft

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"picket/internal/core/catalog"
	"picket/internal/core/config"
)

func TestADraftsLayout(t *testing.T) {
	alerts := &Dataset{
		DatasetSpec: catalog.DatasetSpec{Name: "alerts", Source: "siem", Index: "alerts-*", TimeField: "@timestamp"},
		where:       inline(entry{"level", inline(entry{"gte", number(10)})}),
		todo:        []string{"describe it", "add its retention"},
		Drafted: []*Field{
			{FieldSpec: catalog.FieldSpec{Name: "@timestamp", Type: "date"}},
			{FieldSpec: catalog.FieldSpec{Name: "city", Examples: []string{"Zürich", "no", "10"}}, TODO: "explain"},
			{FieldSpec: catalog.FieldSpec{Name: "mail", Sensitivity: catalog.PII, Allowed: []string{}}},
		},
	}
	hosts := &Dataset{
		DatasetSpec: catalog.DatasetSpec{Name: "hosts", Source: "cmdb", Select: "\nSELECT name\n  FROM hosts\n"},
		Drafted:     []*Field{{FieldSpec: catalog.FieldSpec{Name: "name", Type: "text"}}},
	}
	d := &Draft{Persona: "analyst", Datasets: []*Dataset{alerts, hosts}}
	d.addRole("assets", hosts, entry{"name", text("name")}, entry{"address", text("")})

	const want = `# Drafted from what analyst can read. Each TODO marks what only a person can explain or decide.
# Fields that are not listed are never served. After an edit, run: picket catalog check
version: 1
datasets:
  alerts:
    # TODO: describe it
    # TODO: add its retention
    source: siem
    index: alerts-*
    where: {level: {gte: 10}}
    time_field: "@timestamp"
    allowed: [analyst]
    fields:
      "@timestamp": {type: date}
      city: {examples: ["Zürich", "no", "10"]} # TODO: explain
      mail: {sensitivity: pii, allowed: []}

  hosts:
    select: |
      SELECT name
        FROM hosts
    source: cmdb
    allowed: [analyst]
    fields:
      name: {type: text}

roles:
  assets: {dataset: hosts, name: name}
`
	if got, err := d.Encode(); got != want || err != nil {
		t.Errorf("got %v and:\n%s", err, got)
	}
}

func TestLogTextStaysText(t *testing.T) {
	for _, s := range []string{
		"null", "True", "~", "0x1f", "1e3", "2026-01-01", "<<", "*a", "&a b", "!!int 1", "a: b", "a, b]", "a # b", " a ",
		`"a\"`, "a\nallowed: [all]", "a\n  \nb", "a\rb", "a\u2028b", "\x1b[2J", "\u202eabc", "a\u200bb", "é😀",
		strings.Repeat("long name ", 200) + "x",
	} {
		d := &Draft{Persona: s, Datasets: []*Dataset{{
			DatasetSpec: catalog.DatasetSpec{Name: s, Description: s},
			todo:        []string{s},
			Drafted:     []*Field{{FieldSpec: catalog.FieldSpec{Name: s, Examples: []string{s}}, TODO: s}},
		}}}
		written, err := d.Encode()
		if err != nil {
			t.Fatalf("%q: %v", s, err)
		}
		if strings.ContainsFunc(written, func(r rune) bool { return r != '\n' && !strconv.IsPrint(r) }) {
			t.Errorf("%q: an editor would not show all of %q", s, written)
		}

		var read struct {
			Version  int
			Datasets map[string]struct {
				Description any
				Allowed     []any
				Fields      map[string]struct{ Examples []any }
			}
		}
		if err := yaml.Load([]byte(written), &read, yaml.WithKnownFields()); err != nil {
			t.Fatalf("%q: %v in:\n%s", s, err, written)
		}

		got := read.Datasets[s]
		if !slices.Equal(slices.Concat(got.Allowed, got.Fields[s].Examples, []any{got.Description}), []any{s, s, s}) {
			t.Errorf("%q reads back as %+v", s, read)
		}
	}
}

func TestAConfigurationMarksSourcesThatServeSecrets(t *testing.T) {
	written, err := configYAML(&config.Config{Sources: map[string]config.Source{
		"cmdb": {Type: config.Postgres, URL: "postgres://db.example/cmdb"},
		"siem": {Type: config.OpenSearch, URL: "https://logs.example", EnforcedBy: "picket"},
	}})
	if err != nil {
		t.Fatal(err)
	}

	if strings.Count(written, "# TODO") != 1 || !strings.Contains(written, "enforced_by: picket # TODO: this login") {
		t.Errorf("got:\n%s", written)
	}
}
