package backend

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/config"
)

// An Inventory is what one login finds in an index pattern or a table.
type Inventory struct {
	// Target is what to call it.
	Target  string            `json:"target"`
	Backend config.SourceType `json:"backend"`
	Indexes int               `json:"indexes,omitempty"`
	// Total counts the events or rows.
	Total int64 `json:"total"`
	// Fields leaves out objects and multi-fields.
	Fields []*Field `json:"fields"`

	Driver   Driver   `json:"-"`
	Location Location `json:"-"`
	// Since, if it is set, makes a survey of indexes leave out earlier events.
	Since *Cutoff `json:"-"`
	// ByName also has the objects and multi-fields.
	ByName map[string]*Field `json:"-"`

	// Only a table has these.
	Comment     string `json:"-"`
	RowSecurity bool   `json:"-"`
	View        bool   `json:"-"`
}

// A Cutoff is the earliest time that a field may hold.
type Cutoff struct {
	Field string
	Time  time.Time
}

// A Field is one field or column of an inventory.
type Field struct {
	Name string `json:"name"`
	// Type is empty for a field that events hold but no index maps.
	Type string `json:"type"`
	// OtherTypes are those of the indexes that disagree.
	OtherTypes []string `json:"other_types,omitempty"`
	// Filled counts the events or rows that have a value: all of them, or if Sampled those in a sample.
	Filled  int64 `json:"filled"`
	Sampled bool  `json:"sampled,omitempty"`
	// Top holds the most frequent values.
	Top []Counted `json:"top,omitempty"`
	// Withheld says why a profile does not show the values.
	Withheld string `json:"withheld,omitempty"`

	Observed `json:"-"`
	Mapping  `json:"-"`
	Column   `json:"-"`
}

// Observed is what else a survey saw of a field's values. It may be sensitive, so it is never printed.
type Observed struct {
	// Stored holds values as some events have them.
	Stored []string
	// Suspects holds values that match SuspectForms.
	Suspects []string
	// MoreValues is set if Top is not all of them.
	MoreValues bool
	// First and Last bound the values of a date in an index.
	First, Last time.Time
}

// A Mapping is how indexes hold a field. It is zero for a column.
type Mapping struct {
	Searchable, Countable bool
	// Parent is set for a multi-field, and Twin for text that has a keyword one.
	Parent, Twin *Field
	// NestedIn names the innermost nested field around this one.
	NestedIn string
}

// A Column is how a table holds a field. It is zero for a field of an index.
type Column struct {
	Comment    string
	Enum       []string
	Unreadable bool
	PrimaryKey bool
	// RefersTo is zero unless the column is a foreign key.
	RefersTo Key
}

// A Key is the column that a foreign key leads to.
type Key struct {
	Table, Column string
}

// Counted is a value, and how many events or rows have it.
type Counted struct {
	Value string `json:"value"`
	Count int64  `json:"count"`
}

// Add lists a field.
func (inv *Inventory) Add(f *Field) {
	if inv.ByName == nil {
		inv.ByName = map[string]*Field{}
	}
	inv.ByName[f.Name] = f
	inv.Fields = append(inv.Fields, f)
}

// Where returns the fields that pass a test.
func (inv *Inventory) Where(test func(*Field) bool) []*Field {
	return slices.DeleteFunc(slices.Clone(inv.Fields), func(f *Field) bool { return !test(f) })
}

// Filled returns the fields that hold data.
func (inv *Inventory) Filled() []*Field {
	return inv.Where(func(f *Field) bool { return f.Filled > 0 })
}

// Readable returns the fields that the login may read. A table lists its other columns too.
func (inv *Inventory) Readable() []*Field {
	return inv.Where(func(f *Field) bool { return !f.Unreadable })
}

// Has reports whether all the named fields hold data.
func (inv *Inventory) Has(names ...string) bool {
	for _, name := range names {
		if f := inv.ByName[name]; f == nil || f.Filled == 0 {
			return false
		}
	}
	return true
}

// Kind classifies a field's type.
func (inv *Inventory) Kind(f *Field) catalog.Kind { return inv.Driver.Kind(f.Type) }

// IsTable reports whether the inventory is of rows.
func (inv *Inventory) IsTable() bool { return inv.Driver.Shape() == catalog.Tables }

// IsCopy reports whether a filled field is an alias or a copy of another, and so in no event itself.
// It needs a survey with samples.
func (inv *Inventory) IsCopy(f *Field) bool {
	return !inv.IsTable() && f.Stored == nil && f.Type != "constant_keyword"
}

// Summary compares the mapped fields with the filled ones.
func (inv *Inventory) Summary() string {
	share := fmt.Sprintf("%s: %d of %d", inv.Target, len(inv.Filled()), len(inv.Fields))
	if inv.IsTable() {
		return fmt.Sprintf("%s columns hold data, in %d rows", share, inv.Total)
	}
	return fmt.Sprintf("%s fields hold data, in %d events of %d indexes", share, inv.Total, inv.Indexes)
}

// Fill says how often a field is filled.
func (inv *Inventory) Fill(f *Field) string {
	if f.Sampled {
		return "in a sample"
	}
	perMille := 1000 * f.Filled / max(1, inv.Total)
	return fmt.Sprintf("%d (%g%%)", f.Filled, float64(perMille)/10)
}

// Indexed reports whether the field can be searched or counted.
func (m Mapping) Indexed() bool { return m.Searchable || m.Countable }

// IsContainer reports whether the field only holds others, each of which has a mapping of its own.
func (f *Field) IsContainer() bool { return f.Type == "object" || f.Type == "nested" }

// Values returns each value that was seen, once. Empty text and a dash are no values.
func (f *Field) Values() []string {
	all := slices.Concat(f.Stored, f.Suspects)
	for _, c := range f.Top {
		all = append(all, c.Value)
	}

	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(v string) bool { return v == "" || v == "-" })
}

// Types names every type that the field has.
func (f *Field) Types() string {
	usual := cmp.Or(f.Type, "not mapped")
	return strings.Join(append([]string{usual}, f.OtherTypes...), ", ")
}
