package workbench

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/url"
	"slices"

	"picket/internal/client/terminal"
	"picket/internal/core/jsonobject"
)

// A state is all that a page shows, as its URL holds it. Its methods return links, and never change it.
type state struct {
	path   string
	values url.Values
}

// Get returns a parameter.
func (s state) Get(key string) string { return s.values.Get(key) }

func (s state) with(pairs ...string) state {
	s.values = maps.Clone(s.values)
	s.values.Del("cursor") // It belongs to one search.
	s.values.Del("offset")
	for pair := range slices.Chunk(pairs, 2) {
		s.values.Set(pair[0], pair[1])
	}
	maps.DeleteFunc(s.values, func(_ string, v []string) bool { return v[0] == "" })
	return s
}

// With links to this page with some parameters changed. An empty value removes one.
func (s state) With(pairs ...string) string { return s.path + "?" + s.with(pairs...).values.Encode() }

// Keeping is With for a change that leaves the page of events as it is.
func (s state) Keeping(pairs ...string) string {
	return s.With(append(pairs, "cursor", s.Get("cursor"), "offset", s.Get("offset"))...)
}

// At links to a page with only the persona and some parameters.
func (s state) At(path string, pairs ...string) string {
	return state{path, url.Values{"as": {s.Get("as")}}}.With(pairs...)
}

// Except returns the parameters that a form must carry along, given those that it sets.
func (s state) Except(keys ...string) url.Values {
	values := s.with().values
	maps.DeleteFunc(values, func(key string, _ []string) bool { return slices.Contains(keys, key) })
	return values
}

type filters = jsonobject.Object[json.RawMessage]

// filters is empty if the parameter is no object. The tools then say so.
func (s state) filters() (all filters) {
	if json.Unmarshal([]byte(s.Get("filters")), &all) != nil {
		return nil
	}
	return all
}

// filtered links to the page with a field's condition replaced, or for nil removed.
func (s state) filtered(field string, condition any) string {
	all := slices.DeleteFunc(s.filters(), func(m jsonobject.Member[json.RawMessage]) bool { return m.Key == field })
	if condition != nil {
		all.Add(field, encode(condition))
	}
	if len(all) == 0 {
		return s.With("filters", "")
	}
	return s.With("filters", string(encode(all)))
}

// excluding keeps what the field's condition already says, where both can be said at once.
func (s state) excluding(field string, value json.RawMessage) string {
	current := s.filters().Get(field)
	var listed []json.RawMessage
	if json.Unmarshal(current, &listed) == nil && len(listed) > 1 {
		rest := slices.DeleteFunc(listed, func(v json.RawMessage) bool { return bytes.Equal(v, value) })
		return s.filtered(field, rest)
	}

	operators := map[string]json.RawMessage{}
	_ = json.Unmarshal(current, &operators) // A plain value has none.
	var excluded []json.RawMessage
	if not := operators["not"]; json.Unmarshal(not, &excluded) != nil && not != nil && not[0] != '{' {
		excluded = append(excluded, not)
	}
	operators["not"] = encode(append(excluded, value))
	return s.filtered(field, operators)
}

func encode(v any) json.RawMessage {
	text, _ := jsonobject.Marshal(v) // Only strings and JSON come here.
	return text
}

// A link is a text that leads somewhere.
type link struct{ Text, URL string }

// Chips returns each filter, with the link that removes it.
func (s state) Chips() (chips []link) {
	for _, m := range s.filters() {
		condition, err := jsonobject.Ordered(m.Value)
		if err != nil { // It has a key twice, which the tools will say.
			condition = string(m.Value)
		}
		chips = append(chips, link{m.Key + ": " + terminal.Flatten(condition), s.filtered(m.Key, nil)})
	}
	return chips
}
