// Package query holds checked requests and their results. A request is built
// from names and one dataset of one view, so it cannot name what the view withholds.
package query

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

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
}

// A Scope selects events or rows: those that meet all of its parts.
type Scope struct {
	Dataset *catalog.Dataset
	// Window is zero for a scope over all time.
	Window window.Window
	// Conditions are the caller's. The dataset's fixed ones come from Where.
	Conditions []Condition
	// Either, unless it is empty, holds conditions of which one must hold. Only logs take it.
	Either []Condition
	// Phrases must each appear in one of the SearchFields.
	Phrases []string

	// where has an entry for the dataset and for each that it can join, even if empty.
	where map[*catalog.Dataset][]Condition
}

// otherGrammars are keys that show filters written as {"field": …, "value": …}, or in the Query DSL.
var otherGrammars = []string{"field", "value", "FIELD", "query", "bool", "term", "terms", "match", "range"}

// Scope checks filters against a dataset, over all time.
func (b Builder) Scope(d *catalog.Dataset, filters ...Filter) (Scope, error) {
	s := Scope{Dataset: d, where: map[*catalog.Dataset][]Condition{}}
	if len(filters) > b.Limits.Filters {
		return Scope{}, refusal.New(refusal.OverLimit, "filters: %d is over the limit of %d. Send fewer; a list of values counts as one.", len(filters), b.Limits.Filters)
	}
	for _, filter := range filters {
		path, err := d.Path(filter.Key)
		if err != nil && slices.Contains(otherGrammars, filter.Key) {
			return Scope{}, refusal.About(`Each key of filters must be a field's name, as in {"FIELD": "value"}`, err)
		}
		if err != nil {
			return Scope{}, err
		}
		if err := filterable(path); err != nil {
			return Scope{}, err
		}
		conditions, err := b.conditions(path, filter.Value)
		if err != nil {
			return Scope{}, refusal.About("Filter on "+path.String(), err)
		}
		s.Conditions = append(s.Conditions, conditions...)
	}
	return s, b.addWhere(s.where, d)
}

// Events checks filters and text against a log dataset, within a window.
func (b Builder) Events(d *catalog.Dataset, w window.Window, text string, filters ...Filter) (Scope, error) {
	s, err := b.Scope(d, filters...)
	if err != nil {
		return Scope{}, err
	}
	s.Window = w
	if s.Phrases, err = b.phrases(text); err != nil {
		return Scope{}, refusal.About("text", err)
	}
	if s.Phrases != nil && s.SearchFields() == nil {
		return Scope{}, refusal.New(refusal.Invalid, "text: %s has no field to search for words. Use filters; describe_dataset lists the fields.", d.Name)
	}
	return s, nil
}

// Check returns ErrUnchecked unless a Builder made the scope. Back ends call it before any I/O.
func (s Scope) Check() error {
	if _, ok := s.where[s.Dataset]; !ok || (s.Either != nil && s.Dataset.IsTable()) {
		return ErrUnchecked
	}
	return nil
}

// Where returns the fixed conditions of the scope's dataset, or of one that it joins.
func (s Scope) Where(d *catalog.Dataset) []Condition { return s.where[d] }

// HasWindow reports whether the scope is bounded in time.
func (s Scope) HasWindow() bool { return !s.Window.End.IsZero() }

// Bare returns the scope without the caller's conditions and text.
func (s Scope) Bare() Scope {
	s.Conditions, s.Either, s.Phrases = nil, nil, nil
	return s
}

// And returns the scope narrowed by more conditions.
func (s Scope) And(conditions ...Condition) Scope {
	s.Conditions = slices.Concat(s.Conditions, conditions)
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

func (b Builder) addWhere(where map[*catalog.Dataset][]Condition, d *catalog.Dataset) error {
	if _, done := where[d]; done {
		return nil
	}
	conditions, err := b.fixed(d)
	if err != nil {
		// Not wrapped: the refusal inside may name a withheld field.
		return fmt.Errorf("where of %s: %s", d.Name, err.Error())
	}
	where[d] = conditions
	for _, f := range d.Fields {
		if f.As != "" {
			if err := b.addWhere(where, f.References.Dataset); err != nil {
				return err
			}
		}
	}
	return nil
}

// fixed reads a dataset's where, which neither the caller's zone nor the caller's limits may change.
func (b Builder) fixed(d *catalog.Dataset) ([]Condition, error) {
	if d.Where == nil {
		return nil, nil
	}
	var filters Filters
	if err := json.Unmarshal(d.Where, &filters); err != nil {
		return nil, err
	}
	b = Builder{Clock: window.Clock{Now: b.Clock.Now, Zone: time.UTC}, Limits: config.DefaultLimits()}
	var all []Condition
	for _, filter := range filters {
		f := d.WhereField(filter.Key)
		if f.Kind == catalog.Untyped {
			f.Kind = catalog.Keyword
		}
		if f.Kind == catalog.Text || f.Kind == catalog.Object {
			return nil, fmt.Errorf("%s is a %s field, which has no exact value to compare", f.Name, f.Type)
		}
		conditions, err := b.conditions(catalog.Path{Field: f}, filter.Value)
		if err != nil {
			return nil, refusal.About(f.Name, err)
		}
		for _, c := range conditions {
			c.Fixed = true
			all = append(all, c)
		}
	}
	return all, nil
}

// CheckWhere reports what is wrong with a dataset's fixed filter, for the operator.
func CheckWhere(d *catalog.Dataset) error {
	_, err := Builder{Clock: window.Clock{Now: time.Now()}}.fixed(d)
	return err
}
