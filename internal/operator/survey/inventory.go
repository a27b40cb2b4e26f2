package survey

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
	Target  string            `json:"target"`
	Backend config.SourceType `json:"backend"`
	Indexes int               `json:"indexes,omitempty"`
	// Total counts the events or rows.
	Total int64 `json:"total"`
	// Fields leaves out objects and multi-fields.
	Fields []*Field `json:"fields"`

	Comment     string
	RowSecurity bool
	// ByName also has the multi-fields and the objects.
	ByName map[string]*Field
}

// A Field is one field or column of an inventory.
type Field struct {
	Name string `json:"name"`
	// Type is empty for a field that events hold but no index maps.
	Type string `json:"type"`
	// OtherTypes are those of the indexes that disagree.
	OtherTypes []string `json:"other_types,omitempty"`
	// Filled counts the events or rows that have a value. For a field that is not indexed, it counts only those in a sample.
	Filled  int64 `json:"filled"`
	Sampled bool  `json:"sampled,omitempty"`
	// Top holds the most frequent values.
	Top []Counted `json:"top,omitempty"`
	// Withheld says why a profile does not show the values.
	Withheld string `json:"withheld,omitempty"`

	// Stored holds values as some events or rows have them. suspects holds indexed ones that may be sensitive.
	Stored, suspects []string
	// MoreValues is set if Top is not all of them.
	MoreValues  bool
	First, Last time.Time

	Searchable, Countable, Unreadable bool
	// Parent is set for a multi-field, and twin for text that has a keyword one.
	Parent, Twin *Field
	nestedIn     string

	Comment    string
	Enum       []string
	PrimaryKey bool
	// RefersTo is a foreign key's table and column.
	RefersTo [2]string
}

// Counted is a value, and how many events or rows have it.
type Counted struct {
	Value string `json:"value"`
	Count int64  `json:"count"`
}

// mostValues is how many of a field's values are counted.
const mostValues = 20

// Filled returns the fields that hold data.
func (inv *Inventory) Filled() []*Field {
	return slices.DeleteFunc(slices.Clone(inv.Fields), func(f *Field) bool { return f.Filled == 0 })
}

func (inv *Inventory) add(f *Field) {
	if inv.ByName == nil {
		inv.ByName = map[string]*Field{}
	}
	inv.Fields, inv.ByName[f.Name] = append(inv.Fields, f), f
}

func (inv *Inventory) Kind(f *Field) catalog.Kind { return catalog.KindOf(inv.Backend, f.Type) }

func (inv *Inventory) IsTable() bool { return inv.Backend == config.Postgres }

// has reports whether all the named fields hold data.
func (inv *Inventory) has(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return inv.ByName[name] == nil || inv.ByName[name].Filled == 0 })
}

// Values returns each value that was seen, once.
func (f *Field) Values() []string {
	all := slices.Concat(f.Stored, f.suspects)
	for _, c := range f.Top {
		all = append(all, c.Value)
	}
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(all))), func(v string) bool { return v == "" || v == "-" })
}

// Summary compares the mapped fields with the filled ones.
func (inv *Inventory) Summary() string {
	if inv.IsTable() {
		return fmt.Sprintf("%s: %d of %d columns hold data, in %d rows", inv.Target, len(inv.Filled()), len(inv.Fields), inv.Total)
	}
	return fmt.Sprintf("%s: %d of %d fields hold data, in %d events of %d indexes", inv.Target, len(inv.Filled()), len(inv.Fields), inv.Total, inv.Indexes)
}

// Fill says how often a field is filled.
func (inv *Inventory) Fill(f *Field) string {
	if f.Sampled {
		return "in a sample"
	}
	return fmt.Sprintf("%d (%g%%)", f.Filled, float64(1000*f.Filled/max(1, inv.Total))/10)
}

// Types names every type that the field has.
func (f *Field) Types() string {
	return strings.Join(append([]string{cmp.Or(f.Type, "not mapped")}, f.OtherTypes...), ", ")
}
