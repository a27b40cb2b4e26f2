package catalog

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"picket/internal/core/config"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
)

// EventID is the field that every log dataset has without listing it.
const EventID = "_id"

const (
	// mostDefaultFields is how many fields are shown when the catalog names none.
	mostDefaultFields = 8
	// manyFields is as many as a refusal lists.
	manyFields = 40
	// mostJoins bounds a path, which could otherwise circle a table that refers to itself.
	mostJoins = 4
)

// A Dataset is one dataset as one persona sees it.
type Dataset struct {
	Name, Description, Grain string
	RowRules, Notes          Prose
	Source                   string
	Backend                  config.SourceType
	Index, Table, Select     string
	Retention                window.Span
	// Incomplete says why the dataset lacks events, if it does. Every answer on it repeats this.
	Incomplete Prose

	// Fields are those that the persona may use, in catalog order; Withheld counts the rest.
	Fields   []*Field
	Withheld int
	// Defaults are the fields to show when the caller names none. It is never empty.
	Defaults []*Field
	// Time is nil only for a table. Outcome may be nil.
	Time, Outcome *Field
	// Where is the persona's fixed filter, or nil. It may name withheld fields, so it is never shown.
	Where json.RawMessage
	// Processes are the entries of `process` that the persona can use; ProcessesWithheld counts the rest.
	Processes         []ProcessLog
	ProcessesWithheld int

	byName map[string]*Field
	daily  *dailyNames
	spec   *DatasetSpec
}

// A Field is one field as one persona sees it.
type Field struct {
	Dataset     *Dataset
	Name        string
	Type        string
	Kind        Kind
	Use         Use
	Entity      Entity
	Desc        string
	Examples    []string
	Sensitivity Sensitivity
	// Masked fields are shown, counted and filtered as pseudonyms, and cannot be searched or sorted on.
	Masked bool
	// References is the key that this field points to, or nil. As names that join in a path.
	References *Field
	As         string
}

// A Path is a field of a dataset, or of a table that the dataset joins.
type Path struct {
	// Via holds the referring fields, from the dataset outwards.
	Via []*Field
	*Field
}

// Paths returns those of some of a dataset's own fields.
func Paths(fields []*Field) []Path {
	paths := make([]Path, len(fields))
	for i, f := range fields {
		paths[i] = Path{Field: f}
	}
	return paths
}

// String returns the path as callers write it.
func (p Path) String() string {
	var b strings.Builder
	for _, f := range p.Via {
		b.WriteString(f.As + ".")
	}
	return b.String() + p.Name
}

// IsList reports whether a column holds an array.
func (f *Field) IsList() bool { return strings.HasSuffix(f.Type, "[]") }

// newDataset returns nil if the persona may see nothing of the dataset.
func newDataset(spec *DatasetSpec, persona string) *Dataset {
	d := &Dataset{
		Name: spec.Name, Description: strings.TrimSpace(spec.Description),
		Grain: spec.Grain, RowRules: spec.RowRules, Notes: spec.Notes,
		Source: spec.Source, Backend: spec.Backend, Index: spec.Index, Table: spec.Table, Select: spec.Select,
		Retention: spec.Retention, Incomplete: spec.Incomplete,
		byName: make(map[string]*Field, len(spec.Fields)), spec: spec,
	}
	for _, fieldSpec := range spec.Fields {
		if spec.Grants(persona, fieldSpec) {
			f := d.newField(fieldSpec, !spec.grantsClear(persona, fieldSpec))
			d.byName[f.Name] = f
			d.Fields = append(d.Fields, f)
		}
	}
	if len(d.Fields) == 0 {
		return nil
	}
	if !d.IsTable() && spec.FieldsByName[EventID] == nil {
		d.byName[EventID] = &Field{Dataset: d, Name: EventID, Type: "keyword", Kind: Keyword, Use: UseID}
	}

	d.Withheld = len(spec.Fields) - len(d.Fields)
	d.Time = d.byName[spec.TimeField]
	d.Outcome = d.byName[spec.OutcomeField]
	d.Where = spec.whereFor(persona)
	d.addProcesses()
	d.daily, _ = parseDaily(spec.Index, spec.Daily) // Load has checked it.
	d.Defaults = d.granted(spec.DefaultFields)
	if d.Defaults == nil {
		d.Defaults = d.Fields[:min(len(d.Fields), mostDefaultFields)]
		if d.Time != nil && !slices.Contains(d.Defaults, d.Time) {
			d.Defaults = append([]*Field{d.Time}, d.Defaults...)
		}
	}
	return d
}

func (d *Dataset) newField(spec *FieldSpec, masked bool) *Field {
	f := &Field{
		Dataset: d, Name: spec.Name, Type: spec.Type, Kind: KindOf(d.Backend, spec.Type),
		Use: spec.Use, Entity: spec.Entity,
		Desc: strings.TrimSpace(spec.Desc), Sensitivity: cmp.Or(spec.Sensitivity, Internal), Masked: masked,
	}
	if f.Kind == Text {
		f.Use = cmp.Or(f.Use, UseSearch)
	}
	f.Use = cmp.Or(f.Use, UseFilter)
	if f.Kind == Address && f.Type != "cidr" {
		f.Entity = cmp.Or(f.Entity, IP)
	}
	if !masked {
		f.Examples = spec.Examples
	}
	return f
}

// FirstToCount returns the field to count first: an address, else another value to filter on, else any.
func (d *Dataset) FirstToCount() *Field {
	var other *Field
	for _, f := range slices.Concat(d.Defaults, d.Fields) {
		if f.Entity == IP {
			return f
		} else if f.Use == UseFilter && f.Kind != Instant && f.Kind != Object {
			other = cmp.Or(other, f)
		}
	}
	return cmp.Or(other, d.Fields[len(d.Fields)-1])
}

// IsTable reports whether the dataset is rows of a database.
func (d *Dataset) IsTable() bool { return ShapeOf(d.Backend) == Tables }

// Path finds a field by name, following declared joins: service.team.name.
// A forbidden name is refused in the same words as an unknown one.
func (d *Dataset) Path(name string) (Path, error) {
	var p Path
	at, rest := d, name
	for {
		p.Field = at.byName[rest]
		if p.Field != nil {
			return p, nil
		}
		step, after, _ := strings.Cut(rest, ".")
		i := slices.IndexFunc(at.Fields, func(f *Field) bool { return f.As != "" && f.As == step })
		if i < 0 || len(p.Via) == mostJoins {
			break
		}
		p.Via = append(p.Via, at.Fields[i])
		at = at.Fields[i].References.Dataset
		rest = after
	}

	advice := ""
	if len(at.Fields) > manyFields {
		advice = " describe_dataset finds a field by part of its name, with match."
	}

	names := at.usableNames(p.Via)
	below := slices.DeleteFunc(slices.Clone(names), func(usable string) bool { return !strings.HasPrefix(usable, name+".") })
	if len(below) > 0 {
		names = below
	}
	return Path{}, refusal.New(whyAbsent(at.spec.FieldsByName[rest] != nil),
		"No field %s is available to you in %s. Use one of: %s.%s", refusal.Quote(name), d.Name, refusal.List(names), advice)
}

func (d *Dataset) usableNames(via []*Field) []string {
	var names []string
	for _, f := range d.Fields {
		names = append(names, Path{via, f}.String())
		if f.As != "" && len(via) < mostJoins {
			names = append(names, Path{append(slices.Clip(via), f), &Field{Name: "<field>"}}.String())
		}
	}
	return names
}

// WhereField returns a field for the dataset's fixed filter, which may test
// fields that are withheld or not catalogued. Nothing of it may be shown.
func (d *Dataset) WhereField(name string) *Field {
	return d.newField(cmp.Or(d.spec.FieldsByName[name], &FieldSpec{Name: name}), false)
}
