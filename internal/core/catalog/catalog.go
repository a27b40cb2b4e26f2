// Package catalog reads catalog.yaml, and derives from it what each persona may see.
package catalog

import (
	"crypto/sha256"
	"encoding/hex"
	"runtime/debug"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"picket/internal/core/config"
	"picket/internal/core/logsource"
	"picket/internal/core/window"
	"picket/internal/core/yamlfile"
)

// FormatVersion is the format of catalog.yaml that this package reads.
const FormatVersion = 1

// A Catalog is the whole of catalog.yaml, secrets included. Serving code works with a View.
type Catalog struct {
	// Version is a hash of the content. Comments and layout do not change it.
	Version  string
	Datasets []*DatasetSpec

	roles   Roles
	outline yamlfile.Outline
}

// A DatasetSpec is a dataset as the operator wrote it.
type DatasetSpec struct {
	Name          string      `yaml:"-"`
	Source        string      `yaml:"source"`
	Index         string      `yaml:"index"`
	Table         string      `yaml:"table"`
	Select        string      `yaml:"select"`
	Description   string      `yaml:"description"`
	Grain         string      `yaml:"grain"`
	TimeField     string      `yaml:"time_field"`
	OutcomeField  string      `yaml:"outcome_field"`
	Retention     window.Span `yaml:"retention"`
	Daily         string      `yaml:"daily"`
	Allowed       []string    `yaml:"allowed"`
	DefaultFields []string    `yaml:"default_fields"`
	Summary       SummarySpec `yaml:"summary"`
	Where         yaml.Node   `yaml:"where"`
	RowRules      Prose       `yaml:"row_rules"`
	Notes         Prose       `yaml:"notes"`
	Incomplete    Prose       `yaml:"incomplete"`

	Process []ProcessSpec `yaml:"process"`

	LogSource logsource.Entries `yaml:"logsource"`

	FieldsByName map[string]*FieldSpec `yaml:"fields"`
	// Fields holds the same fields in the order written.
	Fields []*FieldSpec `yaml:"-"`
	// Backend is the type of the dataset's source.
	Backend config.SourceType `yaml:"-"`
}

// A FieldSpec is a field as the operator wrote it.
type FieldSpec struct {
	Name        string      `yaml:"-"`
	Type        string      `yaml:"type"`
	Use         Use         `yaml:"use"`
	Entity      Entity      `yaml:"entity"`
	Desc        string      `yaml:"desc"`
	Examples    []string    `yaml:"examples"`
	Sensitivity Sensitivity `yaml:"sensitivity"`
	// Allowed narrows the dataset's list. Nil leaves it as it is; an empty list means nobody.
	Allowed    []string `yaml:"allowed"`
	MaskedFor  []string `yaml:"masked_for"`
	References string   `yaml:"references"`
	As         string   `yaml:"as"`
}

// Prose is text for the model, written as one string or as a list of sentences.
type Prose string

// UnmarshalYAML implements yaml.Unmarshaler.
func (p *Prose) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*p = Prose(strings.TrimSpace(node.Value))
		return nil
	}
	var sentences []string
	err := node.Load(&sentences)
	*p = Prose(strings.Join(sentences, " "))
	return err
}

const (
	// outlineDepth reaches a dataset's fields and a role's details.
	outlineDepth = 4
	// largeCatalog is the number of fields from which parsing takes more memory than all the rest of a server.
	largeCatalog = 5000
)

// Load reads the catalog that a configuration names, and checks it against that configuration.
func Load(cfg *config.Config) (*Catalog, error) {
	c, err := read(cfg)
	if err != nil {
		return nil, err
	}

	fields := 0
	for _, d := range c.Datasets {
		fields += len(d.Fields)
	}
	if fields >= largeCatalog {
		go debug.FreeOSMemory() // An idle process would keep it for minutes.
	}
	return c, nil
}

// A document is the top of catalog.yaml.
type document struct {
	Version  int                     `yaml:"version"`
	Datasets map[string]*DatasetSpec `yaml:"datasets"`
	Roles    Roles                   `yaml:"roles"`
}

func (doc *document) setFields(dataset string, fields map[string]*FieldSpec) {
	doc.Datasets[dataset].FieldsByName = fields
}

func read(cfg *config.Config) (*Catalog, error) {
	format := yamlfile.Wide[document, *FieldSpec]{Outer: "datasets", Inner: "fields", Set: (*document).setFields}
	doc, file, err := format.Read(cfg.Catalog, FormatVersion)
	if err != nil {
		return nil, err
	}

	c := &Catalog{roles: doc.Roles, outline: file.Outline(outlineDepth)}
	for _, name := range c.outline.Keys("datasets") {
		d := orZero(doc.Datasets[name])
		d.Name = name
		d.Backend = cfg.Sources[d.Source].Type
		d.listFields(c.outline.Keys("datasets", name, "fields"))
		c.Datasets = append(c.Datasets, d)
	}

	c.check(cfg, file)
	if err := file.Err(); err != nil {
		return nil, err
	}

	sum := sha256.New()
	if err := file.WriteJSON(sum); err != nil {
		return nil, err
	}
	c.Version = hex.EncodeToString(sum.Sum(nil)[:6])
	return c, nil
}

// listFields fills in Fields, given their names in order.
func (d *DatasetSpec) listFields(names []string) {
	if d.FieldsByName == nil {
		return // The mapping did not decode, which is already reported.
	}

	for _, name := range names {
		f := orZero(d.FieldsByName[name])
		f.Name = name
		f.foldCase()
		d.FieldsByName[name] = f
		d.Fields = append(d.Fields, f)
	}
}

// Position returns "file:line" for a dataset, for one of its keys, or for "fields" and a name.
func (c *Catalog) Position(dataset string, keys ...string) string {
	return c.outline.Position(append([]string{"datasets", dataset}, keys...)...)
}

// Grants reports whether the persona may use the field of this dataset.
func (d *DatasetSpec) Grants(persona string, f *FieldSpec) bool {
	return slices.Contains(d.Allowed, persona) && f.Sensitivity != Secret &&
		(f.Allowed == nil || slices.Contains(f.Allowed, persona))
}

// grantsClear reports whether the persona may see the field's real values.
func (d *DatasetSpec) grantsClear(persona string, f *FieldSpec) bool {
	return d.Grants(persona, f) && !slices.Contains(f.MaskedFor, persona)
}

// sight ranks how much of a field the persona gets: nothing, pseudonyms or values.
func (d *DatasetSpec) sight(persona string, f *FieldSpec) int {
	switch {
	case d.grantsClear(persona, f):
		return 2
	case d.Grants(persona, f):
		return 1
	}
	return 0
}

func (c *Catalog) dataset(name string) *DatasetSpec {
	if i := slices.IndexFunc(c.Datasets, func(d *DatasetSpec) bool { return d.Name == name }); i >= 0 {
		return c.Datasets[i]
	}
	return nil
}

// referenced finds the target of `references: dataset.field`. Both names may hold dots.
func (c *Catalog) referenced(reference string) (*DatasetSpec, *FieldSpec) {
	for _, d := range c.Datasets {
		if name, ok := strings.CutPrefix(reference, d.Name+"."); ok && d.FieldsByName[name] != nil {
			return d, d.FieldsByName[name]
		}
	}
	return nil, nil
}

func (f *FieldSpec) foldCase() {
	f.Type = strings.ToLower(f.Type)
	f.Use = Use(strings.ToLower(string(f.Use)))
	f.Entity = Entity(strings.ToLower(string(f.Entity)))
	f.Sensitivity = Sensitivity(strings.ToLower(string(f.Sensitivity)))
}

func orZero[T any](p *T) *T {
	if p == nil {
		return new(T)
	}
	return p
}
