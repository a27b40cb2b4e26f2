package trace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"picket/internal/analysis"
	"picket/internal/analysis/ranking"
	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
)

// These keep a sighting small.
const (
	mostOutcomes   = 3
	mostCompanions = 3
	mostSeenWith   = 3
)

// A Sighting is where an indicator was seen in one dataset.
type Sighting struct {
	Dataset string
	Count   int64
	First   string
	Last    string
	Fields  []string
	// With maps each other field to its top values and their counts. If the dataset has outcomes, it does so under each.
	With jsonobject.Object[query.Value]
}

type record = jsonobject.Object[query.Value]

// A Presenter makes a stored value fit for the caller, with times in the window's zone.
// Its owner decides how; a sighting holds nothing that has not passed through it.
type Presenter interface {
	Value(*catalog.Field, query.Value) query.Value
	Text(string) string
}

// A Sweep looks for an indicator in one dataset. Its reader gathers why that may have fallen short.
type Sweep struct {
	*analysis.Reader
	Indicator
	Dataset *catalog.Dataset
	Window  window.Window
	Show    Presenter

	// Run sets these. Found is nil if the indicator was not seen.
	Searched bool
	Found    *Sighting
}

// Run sweeps the dataset.
func (s *Sweep) Run(ctx context.Context) error {
	d, fields := s.Dataset, FieldsOf(s.Dataset, s.Entities)
	if fields == nil {
		return nil
	}
	if widest := s.WidestAggregation(d); s.Window.Span() > widest {
		s.Note(fmt.Sprintf("The window is over this dataset's limit of %s.", widest))
		return nil
	}
	scope, err := s.Builder().Events(d, s.Window, "")
	if err != nil {
		return err
	}
	var matched []string
	var count int64
	var either query.Or
	for _, f := range fields {
		conditions, n, err := s.countIn(ctx, scope.Bare(), f)
		if err := s.Tolerate(f.Name+" could not be searched", err); err != nil {
			return err
		} else if n > 0 {
			matched = append(matched, f.Name)
			count = n
			either = append(either, conditions)
		}
	}
	s.Searched = true
	if d.Retention > 0 && s.Now.Sub(s.Window.Start) > d.Retention.Duration() {
		s.Note(fmt.Sprintf("Only its last %s are kept, and were searched.", d.Retention))
	} else if err := s.Tolerate("Its retention could not be checked", s.CheckRetentionEdge(ctx, scope.Bare())); err != nil {
		return err
	}
	if matched == nil {
		return nil
	}
	s.Found = &Sighting{Dataset: d.Name, Count: count, Fields: matched}
	return s.Tolerate("The details are missing", s.describe(ctx, scope.And(either)))
}

// countIn counts the events that have the indicator in one field, and makes sure of a zero.
func (s *Sweep) countIn(ctx context.Context, bare query.Scope, f *catalog.Field) (query.And, int64, error) {
	scope, err := s.Builder().Events(s.Dataset, s.Window, "", s.Filter(f))
	if refusal.Is(err, refusal.Invalid) && f.Kind != catalog.Text && f.Use != catalog.UseSearch {
		return nil, 0, nil // The field's type cannot hold such a value.
	} else if err != nil {
		return nil, 0, err
	}
	n, err := s.Count(ctx, scope)
	if err == nil && n == 0 {
		err = s.Aside().CheckSearchable(ctx, bare, f)
	}
	return scope.Conditions, n, err
}

func (s *Sweep) describe(ctx context.Context, scope query.Scope) (err error) {
	found := s.Found
	if found.First, found.Count, err = s.edge(ctx, scope, false); err != nil {
		return err
	}
	if found.Last, _, err = s.edge(ctx, scope, true); err != nil {
		return err
	}
	if outcome := s.Dataset.Outcome; outcome != nil && !outcome.Masked {
		found.With, err = s.byOutcome(ctx, scope, outcome)
	} else {
		found.With, err = s.companions(ctx, scope)
	}
	return err
}

// edge returns the time of the first or the last event in scope, and how many there are.
func (s *Sweep) edge(ctx context.Context, scope query.Scope, last bool) (string, int64, error) {
	q, err := scope.Rows([]string{s.Dataset.Time.Name}, 1, 0)
	if err != nil {
		return "", 0, err
	}
	q.NewestFirst = last
	found, err := s.Rows(ctx, q)
	for _, row := range found.Rows {
		row[0] = s.Show.Value(q.Columns[0].Field, row[0])
	}
	times := analysis.Texts(found.Rows, 0)
	return strings.Join(times, " "), found.Total, err
}

func (s *Sweep) byOutcome(ctx context.Context, scope query.Scope, outcome *catalog.Field) (with record, err error) {
	q, err := scope.Top(outcome.Name, mostOutcomes)
	if err != nil {
		return nil, err
	}
	outcomes, err := s.Top(ctx, q)
	if err != nil {
		return nil, err
	}
	// The rest are those with another outcome, or none.
	rest := query.Equals{}
	parts := jsonobject.Object[query.Scope]{}
	for _, o := range outcomes.Top {
		value := fmt.Sprint(o.Value)
		parts.Add(s.Show.Text(value), scope.And(query.Test{Path: q.Field, Predicate: query.Equals{Values: []string{value}}}))
		rest.Values = append(rest.Values, value)
	}
	if rest.Values == nil {
		return s.companions(ctx, scope)
	} else if outcomes.Other+outcomes.Missing > 0 {
		parts.Add("(other)", scope.And(query.Not{Of: query.Test{Path: q.Field, Predicate: rest}}))
	}
	for _, part := range parts {
		first, count, err := s.edge(ctx, part.Value, false)
		if err != nil {
			return with, err
		}
		companions, err := s.companions(ctx, part.Value)
		if err != nil {
			return with, err
		}
		with.Add(part.Key, append(record{{Key: "count", Value: count}, {Key: "first", Value: first}}, companions...))
	}
	return with, nil
}

// companions lists the top values of the fields that name other things: the dataset's defaults first, and one field of each kind.
func (s *Sweep) companions(ctx context.Context, scope query.Scope) (with record, err error) {
	var kinds []catalog.Entity
	for _, f := range slices.Concat(s.Dataset.Defaults, s.Dataset.Fields) {
		if f.Entity == "" || slices.Contains(kinds, f.Entity) || slices.Equal(s.Found.Fields, []string{f.Name}) || len(with) == mostCompanions {
			continue
		}
		q, err := scope.Top(f.Name, mostSeenWith)
		if err != nil {
			continue // It cannot be counted.
		}
		ranker := ranking.Ranker{Reader: s.Reader, Mask: s.Show.Value}
		r, err := ranker.Rank(ctx, scope, ranking.Request{Field: q.Field.Name, Order: ranking.Top, Limit: q.Limit})
		if err != nil {
			if err := s.Tolerate(f.Name+" could not be counted", err); err != nil {
				return with, err
			}
			continue
		}
		var values []query.Value
		for _, e := range r.Entries[:min(len(r.Entries), mostSeenWith)] {
			values = append(values, []query.Value{s.Show.Value(q.Field.Field, e.Key[0]), e.Count})
		}
		if more := r.Distinct - int64(len(values)); more > 0 {
			values = append(values, fmt.Sprintf("…[+%d values]", more))
		}
		if values != nil {
			kinds = append(kinds, f.Entity)
			with.Add(f.Name, values)
		}
	}
	return with, nil
}
