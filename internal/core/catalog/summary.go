package catalog

import (
	"cmp"
	"slices"
	"strings"
)

// A SummarySpec says how to put an event in a line, as the operator wrote it.
// A name that is no field is passed over, so that deleting a field takes no second edit.
type SummarySpec struct {
	Fields  []string    `yaml:"fields"`
	Varying []string    `yaml:"varying"`
	Codes   []CodesSpec `yaml:"codes"`
}

// A CodesSpec says what the values of a field mean.
type CodesSpec struct {
	Field string `yaml:"of"`
	// Source, unless it is empty, is a field that must have Where as part of its value, in any letter case.
	Source   string            `yaml:"in"`
	Where    string            `yaml:"where"`
	Meanings map[string]string `yaml:"mean"`
}

// A Summary says how to put an event in a line, for one persona.
type Summary struct {
	// Fields are shown where they are filled. The outcome is among them, and the time is not.
	Fields []*Field
	// IsDefault is set if they are only the dataset's default fields.
	IsDefault bool
	// Varying fields may take many values in one run of like events.
	Varying []*Field
	Codes   []Codes
}

// Codes are the meanings of a field's values. The persona reads both of its fields unmasked.
type Codes struct {
	// Source is nil if the codes hold for every event.
	Field, Source *Field

	spec CodesSpec
}

// Meaning returns what a code means in an event whose Source has some value, or "".
func (c Codes) Meaning(code, source string) string {
	if !strings.Contains(strings.ToLower(source), strings.ToLower(c.spec.Where)) {
		return ""
	}
	return cmp.Or(c.spec.Meanings[code], c.spec.Meanings[strings.ToLower(code)])
}

// Summary returns what the catalog says of it, or else the dataset's default fields.
func (d *Dataset) Summary() Summary {
	spec := d.spec.Summary
	s := Summary{Fields: d.granted(spec.Fields), Varying: d.granted(spec.Varying)}

	if s.Fields == nil {
		s.Fields = slices.Clone(d.Defaults)
		s.IsDefault = true
	}
	if d.Outcome != nil && !slices.Contains(s.Fields, d.Outcome) {
		s.Fields = append(s.Fields, d.Outcome)
	}
	s.Fields = slices.DeleteFunc(s.Fields, func(f *Field) bool { return f == d.Time })

	isClear := func(name string) bool { return d.byName[name] != nil && !d.byName[name].Masked }
	for _, codes := range spec.Codes {
		if isClear(codes.Field) && (codes.Source == "" || isClear(codes.Source)) {
			s.Codes = append(s.Codes, Codes{Field: d.byName[codes.Field], Source: d.byName[codes.Source], spec: codes})
		}
	}
	return s
}
