package query

import (
	"slices"

	"picket/internal/core/catalog"
)

// everyField is the name that asks for whole events.
const everyField = "*"

// Page checks the named fields. A star means every field that the caller may read, and so does naming none
// when the events are picked by their ids. Otherwise, naming none means the dataset's defaults.
func (s Scope) Page(fields []string, limit int) (Page, error) {
	named := slices.DeleteFunc(slices.Clone(fields), func(name string) bool { return name == everyField })
	columns, err := s.columns(named)
	if err != nil {
		return Page{}, err
	}

	q := Page{Scope: s, Columns: columns, Limit: limit}
	switch {
	case len(named) < len(fields), len(fields) == 0 && picksByID(s.Conditions):
		q.Whole = true
		q.Columns, q.Heading = s.wholeEvent()
	case len(fields) == 0 && len(columns) < len(s.Dataset.Fields):
		q.Columns = s.withID(columns) // It leads from a row to the rest of its event.
		q = q.Showing(s.openFields())
	}
	return q, nil
}

// wholeEvent returns every field once. The first few, its heading, say which event it is.
func (s Scope) wholeEvent() (columns []catalog.Path, heading int) {
	columns = s.withID([]catalog.Path{{Field: s.Dataset.Time}})
	heading = len(columns)

	for _, f := range s.Dataset.Fields {
		if f != s.Dataset.Time && f.Name != catalog.EventID && !s.repeatsText(f) {
			columns = append(columns, catalog.Path{Field: f})
		}
	}
	return columns, heading
}

// openFields returns the fields of which the filters leave the value open.
func (s Scope) openFields() []*catalog.Field {
	var fields []*catalog.Field
	for t := range Tests(s.Conditions) {
		equals, isEquals := t.Predicate.(Equals)
		isKnown := isEquals && len(equals.Values) == 1 && slices.ContainsFunc(s.Conditions, isTestOf(t.Field))
		if !isKnown && !t.InSearch {
			fields = append(fields, t.Field)
		}
	}
	return fields
}

// Showing adds to default columns the first few of some fields, which show why an event was found.
func (q Page) Showing(fields []*catalog.Field) Page {
	const mostAdded = 3

	var added []catalog.Path
	for _, f := range fields {
		isShown := func(c catalog.Path) bool { return c.Field == f }
		if len(added) < mostAdded && !slices.ContainsFunc(q.Columns, isShown) && !slices.ContainsFunc(added, isShown) {
			added = append(added, catalog.Path{Field: f})
		}
	}

	q.Columns = slices.Concat(q.Columns, added)
	return q
}

func isTestOf(f *catalog.Field) func(Node) bool {
	return func(n Node) bool {
		t, isTest := n.(Test)
		return isTest && t.Field == f
	}
}

// withID adds the event's id, unless it is there already or the catalog withholds it.
func (s Scope) withID(columns []catalog.Path) []catalog.Path {
	id, err := s.Dataset.Path(catalog.EventID)
	if err != nil || slices.ContainsFunc(columns, isEventID) {
		return columns
	}
	return append(columns, id)
}

// picksByID reports whether only events whose ids a condition lists can meet it.
func picksByID(n Node) bool {
	switch n := n.(type) {
	case And:
		return slices.ContainsFunc(n, picksByID)
	case Or:
		return !slices.ContainsFunc(n, func(n Node) bool { return !picksByID(n) })
	case Test:
		_, isEquals := n.Predicate.(Equals)
		return isEquals && isEventID(n.Path)
	default:
		return false
	}
}
