package toolkit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
)

// OnlyInSearched starts the reason for a zero in an answer that is incomplete.
const OnlyInSearched = "Only in what could be searched (see incomplete): "

// Explain says why a total is 0, and nothing otherwise. It asks the same scope
// again with fewer conditions, so it can tell only what the caller could have asked.
func (c *Call) Explain(ctx context.Context, scope query.Scope, total int64) (string, error) {
	if total > 0 {
		return "", nil
	}
	why, err := c.Aside().whyEmpty(ctx, scope) // What these queries lack is no flaw of the answer.
	switch {
	case errors.Is(err, query.ErrUnsearchable):
		return "", err
	case err != nil:
		why = "Nothing matches; the follow-up queries that would say why failed."
	}
	if c.Incomplete != nil {
		why = OnlyInSearched + why
	}
	return why, nil
}

func (c *Call) whyEmpty(ctx context.Context, scope query.Scope) (string, error) {
	narrowed := scope.Bare()

	var left int64
	if scope.Conditions != nil || scope.Phrases != nil {
		var err error
		left, err = c.Count(ctx, narrowed)
		if err != nil {
			return "", err
		}
	}
	if left == 0 {
		return c.nothingAtAll(ctx, scope)
	}

	for i, condition := range scope.Conditions {
		// With all its conditions, the scope is known to be empty.
		if i == len(scope.Conditions)-1 && scope.Phrases == nil {
			return c.whichFilter(ctx, scope, i, left)
		}

		narrowed = narrowed.And(condition)
		n, err := c.Count(ctx, narrowed)
		if err != nil {
			return "", err
		}
		if n == 0 {
			return c.whichFilter(ctx, scope, i, left)
		}
		left = n
	}
	return c.whichWords(ctx, scope, left)
}

// whichFilter blames the i-th condition for removing what was left, once it is sure that its fields can be searched.
func (c *Call) whichFilter(ctx context.Context, scope query.Scope, i int, left int64) (string, error) {
	bare := scope.Bare()
	failed := scope.Conditions[i]

	var fields []*catalog.Field
	for t := range query.Tests(failed) {
		if !slices.Contains(fields, t.Field) {
			fields = append(fields, t.Field)
		}
	}

	if err := c.CheckSearchable(ctx, bare, fields...); err != nil {
		return "", err
	}

	advice := c.suggestAnyCase(ctx, scope, i)
	if advice == "" {
		advice = c.suggest(ctx, bare, failed)
	}
	return fmt.Sprintf("The filter on %s removed %s.%s", fieldsOf(failed), remaining(scope, left, i), advice), nil
}

// fieldsOf names the fields that a condition tests, each once.
func fieldsOf(node query.Node) string {
	var names []string
	for t := range query.Tests(node) {
		name := t.String()
		if t.OfRule {
			name = query.RuleKey
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}

	if names == nil { // Only a rule can be decided without a test.
		return query.RuleKey
	}
	return refusal.List(names)
}

// remaining describes what was left after the first n conditions.
func remaining(scope query.Scope, left int64, n int) string {
	noun := "rows that you may see"
	if scope.HasWindow() {
		noun = "events in the window"
	}
	amount := fmt.Sprintf("all %d %s", left, noun)
	if left == 1 {
		amount = "the 1 " + strings.Replace(noun, "s ", " ", 1)
	}
	if n == 0 {
		return amount
	}
	return fmt.Sprintf("%s that matched on %s", amount, fieldsOf(scope.Conditions[:n]))
}

func (c *Call) nothingAtAll(ctx context.Context, scope query.Scope) (string, error) {
	d := scope.Dataset
	w := scope.Window
	if !scope.HasWindow() {
		return d.Name + " has no rows that you may see.", nil
	}

	near, err := c.Nearest(ctx, scope)
	at := func(t time.Time) string { return window.Format(t.In(w.Start.Location())) }
	if !near.After.IsZero() && near.After.Before(w.End) {
		return "", refusal.New(refusal.Mismatch,
			"%s has an event at %s, inside the window, that the search missed: it has just arrived. "+
				"This is not an empty result. Retry; if it lasts, tell picket's operator.",
			d.Name, at(near.After)).Because(query.ErrUnsearchable)
	}

	var nearest []string
	if !near.Before.IsZero() {
		nearest = append(nearest, "before it is at "+at(near.Before))
	}
	if !near.After.IsZero() {
		nearest = append(nearest, "after it is at "+at(near.After))
	}

	why := fmt.Sprintf("Nothing is in the window. The nearest event of %s %s.", d.Name, strings.Join(nearest, ", and "))
	if nearest == nil {
		why = fmt.Sprintf("Nothing is in the window: %s has no events at all.", d.Name)
	}
	if near.Incomplete != nil {
		why += " Outside the window, not all could be searched."
	}
	return why, err
}

// mostWordsTried bounds the queries that one empty text search can cause.
const mostWordsTried = 5

func (c *Call) whichWords(ctx context.Context, scope query.Scope, left int64) (string, error) {
	if err := c.CheckSearchable(ctx, scope.Bare(), scope.SearchFields()...); err != nil {
		return "", err
	}

	why := "text removed " + remaining(scope, left, len(scope.Conditions)) + "."
	for _, phrase := range scope.Phrases[:min(len(scope.Phrases), mostWordsTried)] {
		var found int64
		if len(scope.Phrases) > 1 {
			alone := scope
			alone.Phrases = []string{phrase}

			var err error
			found, err = c.Count(ctx, alone)
			if err != nil {
				return "", err
			}
		}

		if found == 0 {
			return fmt.Sprintf("%s None has %s in a field that you can read. "+
				"Only whole words match: admin does not find administrator. "+
				"For part of a word, use filters with contains.", why, refusal.Quote(phrase)), nil
		}
	}
	return why + " None has all the words together.", nil
}
