// Package answer declares what the tools answer, for those who write answers and those who read them.
//
// An answer is one JSON object. It embeds Caveats and Receipted, which the toolkit fills in
// when the tool has returned, so that no tool can lose them.
package answer

import "picket/internal/core/jsonobject"

// A Value is JSON as a caller may read it: masked, redacted and cut.
type Value = any

// An Answer is a pointer to one of this package's answers, or to a struct that embeds what they do.
type Answer interface {
	SetCaveats(Caveats)
	SetReceipt(string)
}

// Caveats say how far an answer can be relied on. They come first, where no host cuts them off.
type Caveats struct {
	// Incomplete says why the answer may be short of the truth.
	Incomplete []string `json:"incomplete,omitempty"`
	// Assumed says what the answer takes for true, with no sign against it and no proof.
	Assumed   []string   `json:"assumed,omitempty"`
	Untrusted *Untrusted `json:"untrusted,omitempty"`
}

// SetCaveats implements Answer.
func (c *Caveats) SetCaveats(to Caveats) { *c = to }

// Untrusted points to the values that address an AI reader.
type Untrusted struct {
	Note   string   `json:"note"`
	Starts []string `json:"values_starting"`
}

// Receipted ends an answer with what joins it to its audit record.
type Receipted struct {
	Receipt string `json:"receipt,omitempty"`
}

// SetReceipt implements Answer.
func (r *Receipted) SetReceipt(to string) { r.Receipt = to }

// A Table names its columns once.
type Table struct {
	Columns []string  `json:"columns"`
	Rows    [][]Value `json:"rows"`
}

// Head returns the table's first n rows. They encode as a list even if there are none.
func (t Table) Head(n int) Table {
	t.Rows = append([][]Value{}, t.Rows[:n]...)
	return t
}

// Record returns a row without its nulls.
func (t Table) Record(row int) Record {
	var r Record
	for i, name := range t.Columns {
		if name == "incomplete" || name == "receipt" { // The answer's own keys.
			name = "field." + name
		}
		if value := t.Rows[row][i]; value != nil {
			r.Add(name, value)
		}
	}
	return r
}

// A Record is one row, keyed by its columns.
type Record = jsonobject.Object[Value]

// A Page is some rows of a longer table.
type Page struct {
	Table
	// NextOffset is 0 on the last page.
	NextOffset int `json:"next_offset,omitempty"`
}
