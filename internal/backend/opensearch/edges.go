package opensearch

import (
	"context"
	"slices"
	"time"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// Where the edge of a window or a test lies inside a millisecond, a field of type date cannot tell
// on which side that millisecond's events were logged. They are in doubt, like any altered value.

func (h indexed) cutsTimes() bool { return h.kind == catalog.Instant && h.typeName != "date_nanos" }

// cutting is for a time that has lost the digits on which a test turns.
func (h indexed) cutting(p query.Predicate) alteration {
	var either []wire.Clause
	for _, value := range edgesOf(p) {
		if edge := instantAt(value, false); isFine(edge) {
			either = append(either, halfOpen(h, millisecondOf(edge), edge))
		}
	}
	return alteration{events: wire.AnyOf(either...), cause: "finer than a millisecond", shows: mayBeFine}
}

// edgesOf returns the values that a test compares with.
func edgesOf(p query.Predicate) (edges []string) {
	switch p := p.(type) {
	case query.Equals:
		edges = p.Values
	case query.Range:
		for _, b := range []*query.Bound{p.Min, p.Max} {
			if b != nil {
				edges = append(edges, b.Value)
			}
		}
	default:
	}
	return edges
}

// requireEdges narrows what around selects to the events from one time up to another.
func (p *plan) requireEdges(ctx context.Context, from, to time.Time) error {
	if p.vacant || (!isFine(from) && !isFine(to)) {
		return nil
	}

	var inside query.Range
	if !from.IsZero() {
		inside.Min = &query.Bound{Value: query.Instant(from), Inclusive: true}
	}
	if !to.IsZero() {
		inside.Max = &query.Bound{Value: query.Instant(to)}
	}

	_, err := p.require(ctx, query.And{query.Test{Path: catalog.Path{Field: p.Dataset.Time}, Predicate: inside}})
	return err
}

// noteWholeEdges says so if a test takes all the events of a millisecond to lie at its start. To look would cost a request.
func (p *plan) noteWholeEdges() {
	for t := range query.Tests(p.Conditions) {
		if t.Kind != catalog.Instant {
			continue
		}

		if r, isRange := t.Predicate.(query.Range); isRange {
			if r.Min != nil && r.Min.Inclusive {
				r.Min = nil
			}
			if r.Max != nil && !r.Max.Inclusive {
				r.Max = nil
			}
			t.Predicate = r
		}

		isWhole := func(value string) bool { return !isFine(instantAt(value, false)) }
		if slices.ContainsFunc(edgesOf(t.Predicate), isWhole) && slices.ContainsFunc(p.variants(t.Field), variant.cutsTimes) {
			p.assume("No value of %s lies less than a millisecond after a time in its filter. gte and lt are exact.", t.Subject())
		}
	}
}
