package query

import (
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/refusal"
)

// These bound the fields that one call can show, and group by.
const mostColumns, mostKeys = 100, 5

// Top asks for the most frequent values of a field.
type Top struct {
	Scope
	Field catalog.Path
	Limit int
}

// Top checks that the named field can be counted.
func (s Scope) Top(field string, limit int) (Top, error) {
	p, err := s.countable(field)
	return Top{Scope: s, Field: p, Limit: limit}, err
}

func (s Scope) countable(field string) (catalog.Path, error) {
	p, err := s.Dataset.Path(field)
	if err != nil {
		return p, err
	}
	if isEventID(p) {
		return p, invalid("%s is different for every event. Use count_events, or count another field.", p)
	}
	if twin := wholeTwin(p); twin != nil {
		p.Field = twin
	}
	return p, hasWholeValues(p)
}

// Rows asks for a slice of a dataset: newest first if NewestFirst is set, else in the order of its id.
type Rows struct {
	Scope
	// Columns is never empty.
	Columns       []catalog.Path
	NewestFirst   bool
	Limit, Offset int
}

// Rows checks the named fields. Naming none means the dataset's defaults, never all.
func (s Scope) Rows(fields []string, limit, offset int) (Rows, error) {
	columns, err := s.columns(fields)
	return Rows{Scope: s, Columns: columns, Limit: limit, Offset: offset}, err
}

// Page asks for the next events in order of time.
type Page struct {
	Scope
	// Columns is never empty.
	Columns []catalog.Path
	// Whole is set if Columns are all that the caller may read. The first Heading of them then say which event it is.
	Whole      bool
	Heading    int
	Descending bool
	Limit      int
	// From is what Events.After returned for the previous page, or nil for the first.
	From []byte
}

func (s Scope) columns(names []string) ([]catalog.Path, error) {
	if len(names) > mostColumns {
		return nil, refusal.New(refusal.OverLimit, "fields: %d is over the limit of %d. Name fewer.", len(names), mostColumns)
	}

	if len(names) > 0 {
		return s.paths(names)
	}

	var columns []catalog.Path
	for _, f := range s.Dataset.Defaults {
		columns = append(columns, catalog.Path{Field: f})
	}
	return columns, nil
}

// paths finds fields by name, each once.
func (s Scope) paths(names []string) ([]catalog.Path, error) {
	var paths []catalog.Path
	for i, name := range names {
		p, err := s.Dataset.Path(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(names[:i], name) {
			paths = append(paths, p)
		}
	}
	return paths, nil
}

const (
	// MostGroups bounds the combinations of values that one request holds.
	MostGroups = 200_000
	// MostStreamed bounds those that it lists, if it can hand them to a Sink.
	MostStreamed = 1_000_000
	// MostVetted is how many events a value may have and yet be missed by a sample.
	MostVetted = 2000
)

// A Sink takes groups as they are finished, so that they need not be held. Each comes once, with its whole count.
type Sink struct {
	// Reset forgets what was taken. It is called when a listing starts over.
	Reset func()
	// Take reports false for a group that is to stay in the result.
	Take func(Group) bool
}

// Groups asks for every combination of some fields' values.
type Groups struct {
	Scope
	// Keys is never empty.
	Keys []catalog.Path
	// Sum, if it has a field, is added up for each group. Only logs do this.
	Sum catalog.Path
	// InMilliseconds lets the last key, which is the time field, be rounded.
	InMilliseconds bool
	// Fold, if not nil, changes each text of the first key before an event is counted, so that the event counts once
	// for what several of its values become. The events are then read. Only logs do this.
	Fold func(string) string
	// Sink, if not nil, may be handed any of the groups. The result holds the others.
	Sink *Sink
	// Most, if not 0, lets a back end refuse once it has listed that many groups, and more may follow.
	Most int
}

// Groups checks that the named fields can be counted.
func (s Scope) Groups(fields ...string) (Groups, error) {
	q := Groups{Scope: s}
	if len(fields) > mostKeys {
		return q, refusal.New(refusal.OverLimit, "%d fields to group by is over the limit of %d. Name fewer.", len(fields), mostKeys)
	}

	for i, name := range fields {
		p, err := s.countable(name)
		if err != nil {
			return q, err
		}
		if slices.Contains(fields[:i], name) {
			return q, invalid("%s is named twice. Name different fields.", p)
		}
		q.Keys = append(q.Keys, p)
	}
	return q, nil
}

// Summing checks that the named field can be added up.
func (q Groups) Summing(field string) (Groups, error) {
	p, err := q.Dataset.Path(field)
	if err != nil {
		return q, err
	}
	if err := testable(p); err != nil {
		return q, err
	}
	if p.Kind != catalog.Integer && p.Kind != catalog.Decimal {
		return q, invalid("%s is of type %s, and only numbers can be added up. Name another field.", p, p.Type)
	}

	q.Sum = p
	return q, nil
}

// Sample asks for a field of every event that has it, or of Limit of them chosen at random.
type Sample struct {
	Scope
	Field catalog.Path
	Limit int
}

// Sample checks that the named field is text which the caller sees unmasked.
func (s Scope) Sample(field string, limit int) (Sample, error) {
	p, err := s.Dataset.Path(field)
	if err != nil {
		return Sample{}, err
	}
	if !HoldsText(p.Field) {
		return Sample{}, invalid("%s holds no text that you can read. Use top_values for it.", p)
	}
	return Sample{Scope: s.And(Has(p.Field)), Field: p, Limit: limit}, nil
}

// HoldsText reports whether a field is text which the caller sees unmasked.
func HoldsText(f *catalog.Field) bool {
	return !f.Masked && f.Name != catalog.EventID && (f.Kind == catalog.Text || f.Kind == catalog.Keyword)
}
