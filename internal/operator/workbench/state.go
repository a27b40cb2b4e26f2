package workbench

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"time"

	"picket/internal/core/window"
	"picket/internal/operator/writeup"
)

// A state is all that a page shows, as its URL holds it. Its exported methods never change it.
type state struct {
	path   string
	values url.Values
	// otherFilters names the parameter that holds the filters, if that is not filters.
	otherFilters string
}

// A link is a text that leads somewhere.
type link struct{ Text, URL string }

// Get returns a parameter.
func (s state) Get(key string) string { return s.values.Get(key) }

// preset gives a parameter its default, so that forms and links hold it.
func (s state) preset(key, value string) { s.values.Set(key, cmp.Or(s.Get(key), value)) }

func (s state) with(pairs ...string) state {
	s.values = maps.Clone(s.values)
	s.values.Del("page") // It belongs to one search.
	s.values.Del("offset")
	for pair := range slices.Chunk(pairs, 2) {
		s.values.Set(pair[0], pair[1])
	}
	maps.DeleteFunc(s.values, func(_ string, v []string) bool { return v[0] == "" })
	return s
}

func (s state) only(keys ...string) state {
	s = s.with()
	maps.DeleteFunc(s.values, func(key string, _ []string) bool { return !slices.Contains(keys, key) })
	return s
}

func (s state) on(path string) state { return state{path: path, values: s.values} }

// With links to this page with some parameters changed. An empty value removes one.
func (s state) With(pairs ...string) string { return s.path + "?" + s.with(pairs...).values.Encode() }

// Keeping is With for a change that leaves the page of events as it is.
func (s state) Keeping(pairs ...string) string {
	return s.With(append(pairs, "page", s.Get("page"), "offset", s.Get("offset"))...)
}

// At links to a page with only the persona, the zone and some parameters.
func (s state) At(path string, pairs ...string) string {
	return s.only("as", "tz").on(path).With(pairs...)
}

// Within is like At, and also keeps the incident and the window.
func (s state) Within(path string, pairs ...string) string {
	return s.only("as", "tz", "incident", "start", "end").on(path).With(pairs...)
}

// Except returns the parameters that a form must carry along, given those that it sets.
func (s state) Except(keys ...string) url.Values {
	values := s.with().values
	maps.DeleteFunc(values, func(key string, _ []string) bool { return slices.Contains(keys, key) })
	return values
}

// Only returns some of the parameters, for a form to carry along.
func (s state) Only(keys ...string) url.Values { return s.only(keys...).values }

// Zone is UTC if the parameter names none. The tools then say so.
func (s state) Zone() *time.Location {
	zone, err := window.Zone(s.Get("tz"))
	if err != nil {
		return time.UTC
	}
	return zone
}

// local respells an RFC 3339 time in the chosen zone, and returns any other text as it is.
func (s state) local(text string) string {
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return text
	}
	return window.Format(t.In(s.Zone()))
}

// owner says whose trail and write-up the page belongs to.
func (s state) owner() writeup.Owner {
	return writeup.Owner{Persona: s.Get("as"), Incident: s.Get("incident")}
}
