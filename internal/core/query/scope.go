package query

import (
	"errors"
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/refusal"
	"picket/internal/core/veil"
	"picket/internal/core/window"
)

// ErrUnchecked is what a back end answers to a request that no constructor made.
var ErrUnchecked = errors.New("query: the request was not built from a view")

// A Builder checks what a caller asked for.
type Builder struct {
	Clock  window.Clock
	Limits config.Limits
	Veil   veil.Veil
	// Assets returns the names, or for an address field the addresses, of the assets that match. Nil refuses in_assets.
	Assets func(catalog.Entity, Filters) ([]string, error)
	// Rule returns the condition that the matches of a Sigma rule meet, among a dataset's events in Window.
	// Nil refuses $rule.
	Rule func(d *catalog.Dataset, w window.Window, id string) (Node, error)
	// Window is that of the events which are filtered, if it is known.
	Window window.Window

	// fixed is set while a dataset's where is read.
	fixed bool
	// searching is set while text is put to each field.
	searching bool
}

// A Scope selects events or rows: those that meet all of its parts.
type Scope struct {
	Dataset *catalog.Dataset
	// Window is zero for a scope over all time.
	Window window.Window
	// Conditions are the caller's. The dataset's fixed ones come from Where.
	Conditions And
	// Phrases must each appear in one of the SearchFields.
	Phrases []string
	// Veil hides credentials, and the values of the Hidden fields, from the caller's tests and in what they return.
	Veil   veil.Veil
	Hidden []*catalog.Field
	// Searchable are fields that this call has found the log store not to mask. They are not checked again.
	Searchable []*catalog.Field

	// where has an entry for the dataset and for each that it can join, even if empty.
	// It stands apart from Conditions, so that nothing a caller writes can loosen it.
	where map[*catalog.Dataset]And
	pin   Pin
}

// Scope checks filters against a dataset, over all time.
func (b Builder) Scope(d *catalog.Dataset, filters ...Filter) (Scope, error) {
	s := Scope{Dataset: d, Veil: b.Veil, Hidden: d.HiddenFields(), where: map[*catalog.Dataset]And{}}

	for _, filter := range filters {
		nodes, err := filter(b, d)
		if err != nil {
			return Scope{}, err
		}
		s.Conditions = append(s.Conditions, nodes...)
	}

	if err := addWhere(s.where, d, b.Clock.Now); err != nil {
		return Scope{}, err
	}
	return s, nil
}

// Events checks filters and text against a log dataset, within a window.
func (b Builder) Events(d *catalog.Dataset, w window.Window, text string, filters ...Filter) (Scope, error) {
	b.Window = w
	s, err := b.Scope(d, filters...)
	if err != nil {
		return Scope{}, err
	}
	s.Window = w

	s.Phrases, err = b.phrases(text)
	if err != nil {
		return Scope{}, refusal.About("text", err)
	}
	if veil.PseudonymsIn(strings.ToLower(text)) != nil {
		return Scope{}, invalid("text: a pseudonym is no word. " +
			"Filter on its masked field, or send it as the value of a trace or a timeline.")
	}
	if s.Phrases != nil && s.SearchFields() == nil {
		return Scope{}, invalid("text: %s has no field to search for words. "+
			"Use filters; describe_dataset lists the fields.", d.Name)
	}
	return s, nil
}

// Check returns ErrUnchecked unless a Builder made the scope. Back ends call it before any I/O.
func (s Scope) Check() error {
	if _, ok := s.where[s.Dataset]; !ok {
		return ErrUnchecked
	}
	if s.pin != nil && s.pin.Window() != s.Window {
		return ErrUnchecked
	}
	return nil
}

// Where returns the fixed conditions of the scope's dataset, or of one that it joins.
func (s Scope) Where(d *catalog.Dataset) And { return s.where[d] }

// Text returns the phrases as a tree. In a field of numbers or addresses, a phrase must be the whole value.
func (s Scope) Text() And {
	var all And
	for _, phrase := range s.Phrases {
		words := NewWords(phrase)

		var anyField Or
		for _, f := range s.SearchFields() {
			if node := findWords(f, words); node != nil {
				anyField = append(anyField, node)
			}
		}
		all = append(all, anyField)
	}
	return all
}

// findWords returns nil for a field that cannot hold the words.
func findWords(f *catalog.Field, words Words) Node {
	filter := fieldFilter{Builder{Limits: config.DefaultLimits(), searching: true}, catalog.Path{Field: f}}
	if f.Kind == catalog.Keyword || f.Kind == catalog.Text || f.Kind == catalog.Object {
		return filter.test(words)
	}

	whole, err := filter.equals([]string{words.Phrase}, false)
	if err != nil {
		return nil
	}
	return whole
}

// HasWindow reports whether the scope is bounded in time.
func (s Scope) HasWindow() bool { return !s.Window.End.IsZero() }

// Bare returns the scope without the caller's conditions and text.
func (s Scope) Bare() Scope {
	s.Conditions = nil
	s.Phrases = nil
	s.pin = nil
	return s
}

// And returns the scope narrowed by more conditions.
func (s Scope) And(nodes ...Node) Scope {
	s.Conditions = slices.Concat(s.Conditions, nodes)
	return s
}

// SearchFields returns the fields in which text and a trace look: all that the caller reads unmasked,
// but for times, places and where an event was found.
func (s Scope) SearchFields() []*catalog.Field {
	var fields []*catalog.Field
	for _, f := range s.Dataset.Fields {
		isWordless := f.Kind == catalog.Instant || f.Name == catalog.EventID || strings.HasPrefix(f.Type, "geo_")
		if !f.Masked && !isWordless && f.Use != catalog.UseOrigin && !s.repeatsText(f) {
			fields = append(fields, f)
		}
	}
	return fields
}

// repeatsText reports whether a field is the keyword twin of a text field that the caller reads unmasked.
func (s Scope) repeatsText(f *catalog.Field) bool {
	name, isTwin := strings.CutSuffix(f.Name, ".keyword")
	if !isTwin {
		return false
	}

	text, err := s.Dataset.Path(name)
	return err == nil && text.Kind == catalog.Text && !text.Masked
}

// A Pin is a back end's own account of which events met a scope's conditions and text.
// It saves deciding them again for each further request.
type Pin interface {
	// Window returns the window within which they were decided.
	Window() window.Window
}

// Pinned returns the scope with a pin in place of its conditions and text. It can still be narrowed.
func (s Scope) Pinned(pin Pin) Scope {
	s = s.Bare()
	s.pin = pin
	return s
}

// Pin returns what Pinned was given, or nil.
func (s Scope) Pin() Pin { return s.pin }
