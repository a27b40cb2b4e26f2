package sigma

import (
	"maps"
	"slices"
	"sync"

	"picket/internal/core/catalog"
	"picket/internal/core/logsource"
	"picket/internal/core/query"
)

// A Target is one dataset of one view, as rules see it. It is safe for concurrent use.
type Target struct {
	Dataset *catalog.Dataset
	Sources []*Source
}

// A Source is a log source that a target holds.
type Source struct {
	logsource.Source
	// Selects is the condition that its events meet.
	Selects query.Node
	// Events is about how many it has, once it is surveyed.
	Events int64

	columns *columns
	// lack is set if the caller may not test what selects them.
	lack lack
	// bindings has a binding for each field that a rule has named.
	bindings sync.Map
}

// NewTarget takes the catalog's word for which log sources a dataset holds, where [Survey] asks the back end.
// mapped names all the fields that its indexes have, or is nil if that is not known.
func NewTarget(d *catalog.Dataset, mapped []string) *Target {
	t := &Target{Dataset: d}
	known := newColumns(d, mapped)

	for _, described := range d.LogSources() {
		s := &Source{Source: described, Selects: always, columns: known}
		if s.When == nil || s.chooseSelection() {
			t.Sources = append(t.Sources, s)
		}
	}
	return t
}

// chooseSelection compiles the first selection of which the dataset has all the fields, if there is one.
func (s *Source) chooseSelection() bool {
	for _, selection := range s.When {
		fields := slices.Sorted(maps.Keys(selection))
		if slices.ContainsFunc(fields, s.lacks) {
			continue
		}

		var all allOf
		for _, field := range fields {
			it := &item{field: field}
			for _, value := range selection[field] {
				if it.addGlob(parseGlob(value)) != nil {
					s.lack = noAccess
				}
			}
			all = append(all, it)
		}

		c := compiler{source: s}
		s.Selects = c.compile(all, false)
		s.lack = max(s.lack, c.lack)
		return true
	}
	return false
}

// IsWithheld reports whether the caller may not test what selects the source's events,
// so that none of its rules can run.
func (s *Source) IsWithheld() bool { return s.lack != noLack }

func (s *Source) lacks(field string) bool {
	b := s.bind(field)
	return b.fields == nil && b.lack != noAccess
}

func (s *Source) bind(field string) binding {
	if known, ok := s.bindings.Load(field); ok {
		return known.(binding)
	}

	b := s.columns.bind(s.Naming, field)
	s.bindings.Store(field, b)
	return b
}

// Fields returns the dataset's fields for one that rules name, such as Computer. It is not ok if the field
// cannot be read or has no mapping. It is ok and empty if no event has had the field.
func (s *Source) Fields(name string) (fields []*catalog.Field, ok bool) {
	b := s.bind(name)
	if b.lack != noLack || b.wide {
		return nil, false
	}
	return b.fields, true
}

// Serves reports whether the target has the log source of a rule about single events.
func (t *Target) Serves(r *Rule) bool {
	return r.Correlation == nil && slices.ContainsFunc(t.Sources, func(s *Source) bool { return s.serves(r.LogSource) })
}

// serves reports whether the source is the one that a rule names. A rule may leave out the product,
// and may add to a category the service that logs it.
func (s *Source) serves(wanted logsource.Name) bool {
	if wanted.Product == "" {
		wanted.Product = s.Product
	}
	if wanted.Category != "" && wanted.Service == s.Within && s.Service == "" {
		wanted.Service = ""
	}
	return wanted == s.Name
}
