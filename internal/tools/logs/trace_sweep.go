package logs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
	"picket/internal/tools/toolkit"
)

// These keep a sighting small.
const (
	mostOutcomes   = 3
	mostCompanions = 3
	mostSeenWith   = 3
)

// A sighting is where an indicator was seen in one dataset.
type sighting struct {
	Dataset string   `json:"dataset"`
	Count   int64    `json:"count"`
	First   string   `json:"first"`
	Last    string   `json:"last"`
	Fields  []string `json:"fields"`
	// With maps each other field to its top values and their counts. If the dataset has outcomes, it does so under each.
	With toolkit.Record `json:"seen_with,omitempty"`
}

// A sweep looks for an indicator in one dataset. Its call gathers why that may have fallen short.
type sweep struct {
	*toolkit.Call
	indicator
	dataset  *catalog.Dataset
	window   window.Window
	searched bool
	found    *sighting
}

func (s *sweep) run(ctx context.Context) error {
	d, fields := s.dataset, fieldsOf(s.dataset, s.entities)
	if fields == nil {
		return nil
	}
	if widest := s.WidestAggregation(d); s.window.Span() > widest {
		s.Note(fmt.Sprintf("The window is over this dataset's limit of %s.", widest))
		return nil
	}
	scope, err := s.Builder().Events(d, s.window, "")
	if err != nil {
		return err
	}
	var matched []string
	var count int64
	for _, f := range fields {
		conditions, n, err := s.countIn(ctx, scope.Bare(), f)
		if err := tolerate(s.Call, f.Name+" could not be searched", err); err != nil {
			return err
		} else if n > 0 {
			matched, count, scope.Either = append(matched, f.Name), n, append(scope.Either, conditions...)
		}
	}
	s.searched = true
	if d.Retention > 0 && s.Now.Sub(s.window.Start) > d.Retention.Duration() {
		s.Note(fmt.Sprintf("Only its last %s are kept, and were searched.", d.Retention))
	} else if err := tolerate(s.Call, "Its retention could not be checked", s.CheckRetentionEdge(ctx, scope.Bare())); err != nil {
		return err
	}
	if matched == nil {
		return nil
	}
	s.found = &sighting{Dataset: d.Name, Count: count, Fields: matched}
	return tolerate(s.Call, "The details are missing", s.describe(ctx, scope))
}

// countIn counts the events that have the indicator in one field, and makes sure of a zero.
func (s *sweep) countIn(ctx context.Context, bare query.Scope, f *catalog.Field) ([]query.Condition, int64, error) {
	scope, err := s.Builder().Events(s.dataset, s.window, "", s.filter(f))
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

func (s *sweep) describe(ctx context.Context, scope query.Scope) (err error) {
	found := s.found
	if found.First, found.Count, err = s.edge(ctx, scope, false); err != nil {
		return err
	}
	if found.Last, _, err = s.edge(ctx, scope, true); err != nil {
		return err
	}
	if outcome := s.dataset.Outcome; outcome != nil && !outcome.Masked {
		found.With, err = s.byOutcome(ctx, scope, outcome)
	} else {
		found.With, err = s.companions(ctx, scope)
	}
	return err
}

// edge returns the time of the first or the last event in scope, and how many there are.
func (s *sweep) edge(ctx context.Context, scope query.Scope, last bool) (string, int64, error) {
	q, err := scope.Rows([]string{s.dataset.Time.Name}, 1, 0)
	if err != nil {
		return "", 0, err
	}
	q.NewestFirst = last
	found, err := s.Rows(ctx, q)
	times := toolkit.TextsOf(s.Display(s.window.Start.Location()).Rows(q.Columns, found.Rows), 0)
	return strings.Join(times, " "), found.Total, err
}

func (s *sweep) byOutcome(ctx context.Context, scope query.Scope, outcome *catalog.Field) (with toolkit.Record, err error) {
	q, err := scope.Top(outcome.Name, mostOutcomes)
	if err != nil {
		return nil, err
	}
	outcomes, err := s.Top(ctx, q)
	if err != nil {
		return nil, err
	}
	// The rest are those with another outcome, or none.
	rest := query.Condition{Path: q.Field, Op: query.Equals, Negated: true}
	parts := jsonobject.Object[query.Scope]{}
	for _, o := range outcomes.Top {
		value := fmt.Sprint(o.Value)
		parts.Add(s.Display(nil).Text(value), scope.And(query.Condition{Path: q.Field, Op: query.Equals, Values: []string{value}}))
		rest.Values = append(rest.Values, value)
	}
	if rest.Values == nil {
		return s.companions(ctx, scope)
	} else if outcomes.Other+outcomes.Missing > 0 {
		parts.Add("(other)", scope.And(rest))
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
		with.Add(part.Key, append(toolkit.Record{{Key: "count", Value: count}, {Key: "first", Value: first}}, companions...))
	}
	return with, nil
}

// companions lists the top values of the fields that name other things: the dataset's defaults first, and one field of each kind.
func (s *sweep) companions(ctx context.Context, scope query.Scope) (with toolkit.Record, err error) {
	var kinds []catalog.Entity
	for _, f := range slices.Concat(s.dataset.Defaults, s.dataset.Fields) {
		if f.Entity == "" || slices.Contains(kinds, f.Entity) || slices.Equal(s.found.Fields, []string{f.Name}) || len(with) == mostCompanions {
			continue
		}
		q, err := scope.Top(f.Name, mostSeenWith)
		if err != nil {
			continue // It cannot be counted.
		}
		r := &toolkit.Ranking{Call: s.Call}
		if err := tolerate(s.Call, f.Name+" could not be counted", r.MostFrequent(ctx, scope, q.Field.Name, q.Limit)); err != nil {
			return with, err
		}
		var values []query.Value
		for _, row := range r.Table(nil, mostSeenWith).Rows {
			values = append(values, row)
		}
		if more := r.Answer.Distinct - int64(len(values)); more > 0 {
			values = append(values, fmt.Sprintf("…[+%d values]", more))
		}
		if values != nil {
			kinds = append(kinds, f.Entity)
			with.Add(f.Name, values)
		}
	}
	return with, nil
}
