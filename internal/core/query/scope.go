package query

import (
	"errors"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
)

// ErrUnchecked is what a back end answers to a request that no constructor made.
var ErrUnchecked = errors.New("query: the request was not built from a view")

// A Builder checks what a caller asked for.
type Builder struct {
	Clock  window.Clock
	Limits config.Limits
	// Assets returns the names, or for an address field the addresses, of the assets that match. Nil refuses in_assets.
	Assets func(catalog.Entity, Filters) ([]string, error)

	// fixed is set while a dataset's where is read.
	fixed bool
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

	// where has an entry for the dataset and for each that it can join, even if empty.
	// It stands apart from Conditions, so that nothing a caller writes can loosen it.
	where map[*catalog.Dataset]And
}

// Scope checks filters against a dataset, over all time.
func (b Builder) Scope(d *catalog.Dataset, filters ...Filter) (Scope, error) {
	s := Scope{Dataset: d, where: map[*catalog.Dataset]And{}}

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
	s, err := b.Scope(d, filters...)
	if err != nil {
		return Scope{}, err
	}
	s.Window = w

	s.Phrases, err = b.phrases(text)
	if err != nil {
		return Scope{}, refusal.About("text", err)
	}
	if s.Phrases != nil && s.SearchFields() == nil {
		return Scope{}, invalid("text: %s has no field to search for words. Use filters; describe_dataset lists the fields.", d.Name)
	}
	return s, nil
}

// Check returns ErrUnchecked unless a Builder made the scope. Back ends call it before any I/O.
func (s Scope) Check() error {
	if _, ok := s.where[s.Dataset]; !ok {
		return ErrUnchecked
	}
	return nil
}

// Where returns the fixed conditions of the scope's dataset, or of one that it joins.
func (s Scope) Where(d *catalog.Dataset) And { return s.where[d] }

// Text returns the phrases as a tree.
func (s Scope) Text() And {
	var all And
	for _, phrase := range s.Phrases {
		var anyField Or
		for _, f := range s.SearchFields() {
			anyField = append(anyField, Test{Path: catalog.Path{Field: f}, Predicate: Words{phrase}})
		}
		all = append(all, anyField)
	}
	return all
}

// HasWindow reports whether the scope is bounded in time.
func (s Scope) HasWindow() bool { return !s.Window.End.IsZero() }

// Bare returns the scope without the caller's conditions and text.
func (s Scope) Bare() Scope {
	s.Conditions = nil
	s.Phrases = nil
	return s
}

// And returns the scope narrowed by more conditions.
func (s Scope) And(nodes ...Node) Scope {
	s.Conditions = slices.Concat(s.Conditions, nodes)
	return s
}

// SearchFields returns the fields in which the caller may look for words.
func (s Scope) SearchFields() []*catalog.Field {
	var fields []*catalog.Field
	for _, f := range s.Dataset.Fields {
		if f.Use == catalog.UseSearch && !f.Masked {
			fields = append(fields, f)
		}
	}
	return fields
}
