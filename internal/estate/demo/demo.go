// Package demo is the invented company that picket is shown on: a CMDB, three weeks of
// logs, one intrusion, and three personas who may each see a different part.
//
// Package synth generates the data, and package estate runs the engines. This package joins
// them: it tells the estate its personas, configuration and catalog, and seeds the engines.
package demo

import (
	"bytes"
	"context"
	_ "embed" // the catalog, the configuration and the rules
	"fmt"
	"io"
	"path"
	"slices"
	"text/template"

	"go.yaml.in/yaml/v4"

	"picket/internal/estate"
)

var (
	//go:embed catalog.yaml
	embeddedCatalog []byte
	//go:embed picket.yaml.tmpl
	configTemplate string
	//go:embed rules.yml
	embeddedRules []byte
)

// Estate is an estate that holds the company.
type Estate struct {
	*estate.Estate
}

// Open returns the demo estate in home, without touching it. Long steps are
// announced on progress, a line each; nil discards them.
func Open(home string, progress io.Writer) *Estate {
	contents := estate.Contents{
		Roles:    logRoles(),
		Database: "cmdb",
		Config:   renderConfig,
		Catalog:  embeddedCatalog,
		Rules:    embeddedRules,
	}
	return &Estate{estate.Open(home, contents, progress)}
}

// Up installs and starts whatever is missing, and seeds an estate that has no data.
// Logs that another version of picket generated are renewed. If Up is interrupted, the next one carries on.
func (e *Estate) Up(ctx context.Context, opts estate.Options) error {
	if err := e.Estate.Up(ctx, opts); err != nil {
		return err
	}

	return e.Change(ctx, func(l *estate.Locked) error {
		if l.Seeded() != (estate.Seeding{}) {
			return e.renewLogs(ctx, l)
		}
		return e.seed(ctx, l, SeedOptions{})
	})
}

func renderConfig(status estate.Status) ([]byte, error) {
	funcs := template.FuncMap{"passwordFile": estate.PasswordPath}
	t := template.Must(template.New("picket.yaml").Funcs(funcs).Parse(configTemplate))

	var text bytes.Buffer
	err := t.Execute(&text, struct {
		estate.Status
		RawPatterns, Personas []string
	}{status, seededPatterns, personas})
	return text.Bytes(), err
}

// CheckImportName says why an index of the user's own cannot have a name.
func CheckImportName(name string) error {
	if err := estate.CheckIndexName(name); err != nil {
		return err
	}

	var catalog struct {
		Datasets map[string]yaml.Node `yaml:"datasets"`
	}
	if err := yaml.Unmarshal(embeddedCatalog, &catalog); err != nil {
		return err
	}
	_, catalogued := catalog.Datasets[name]

	seeded := slices.ContainsFunc(seededPatterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // The patterns are well formed.
		return matches
	})
	if catalogued || seeded {
		return fmt.Errorf("%s belongs to the demo's own data: choose another name, such as case-%[1]s", name)
	}
	return nil
}
