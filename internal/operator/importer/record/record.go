// Package record holds an event as a file spells it, before any type is chosen for its fields.
//
// Every format is read into these values, and the importer knows no format.
package record

import "iter"

// A Kind says what a file itself tells of a value.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	// Bool, Number and String come from formats that tell them apart.
	Bool
	Number
	String
	// Cell is text that may stand for any of those, as in a table.
	Cell
	List
	Object
)

// A Value is kept as it was written. Only one of Text, Items and Members is set.
type Value struct {
	Kind    Kind
	Text    string
	Items   []Value
	Members []Member
}

// A Member is a named value. Its name may hold dots.
type Member struct {
	Name  string
	Value Value
}

// A Record is one event, or a place in a file that should have been one.
type Record struct {
	// Place is the number of its first line, or of the record, from 1.
	Place  int
	Fields []Member
	// Inherited are the members of the wrappers around it, the innermost first. Its neighbours share them.
	Inherited []Member
	// Flaw says why it cannot be loaded, and what to do.
	Flaw string
	// Heading is set for what is no event: a line above a table's header, or the rest of a wrapper.
	Heading bool
	// LeftOut names that rest: the members that the wrapper's events do not inherit.
	LeftOut []string
	// Escaped is set for an event of a log that has bytes that are not UTF-8, which are spelt as \xe9.
	Escaped bool
}

// Leaves yields each value that is no list, object or null, under its dotted name.
func (r Record) Leaves() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		Value{Kind: Object, Members: r.Fields}.leaves("", yield)
	}
}

func (v Value) leaves(name string, yield func(string, Value) bool) bool {
	switch v.Kind {
	case Null:
	case List:
		for _, item := range v.Items {
			if !item.leaves(name, yield) {
				return false
			}
		}
	case Object:
		if name != "" {
			name += "."
		}
		for _, m := range v.Members {
			if !m.Value.leaves(name+m.Name, yield) {
				return false
			}
		}
	case Bool, Number, String, Cell:
		return yield(name, v)
	}
	return true
}
