package opensearch

import (
	"context"
	"time"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// Where the edge of a window or a test lies inside a millisecond, a field of type date cannot tell
// on which side that millisecond's events were logged. They are in doubt, like any altered value.

const finerThanIndexed = "finer than a millisecond"

func (h indexed) cutsTimes() bool { return h.kind == catalog.Instant && h.typeName != "date_nanos" }

// cutting is for a time that has lost the digits on which a test turns. A count by value turns on all.
func (h indexed) cutting(p query.Predicate) alteration {
	a := alteration{events: wire.Exists(h.name), cause: finerThanIndexed, shows: mayBeFine}
	if p == nil {
		return a
	}

	var edges []time.Time
	switch p := p.(type) {
	case query.Equals:
		for _, value := range p.Values {
			edges = append(edges, instantAt(value, false), instantAt(value, true))
		}
	case query.Range:
		from, to := spanOf(p)
		edges = append(edges, from, to)
	default:
	}

	var either []wire.Clause
	for _, edge := range edges {
		if isFine(edge) {
			either = append(either, halfOpen(h, millisecondOf(edge), edge))
		}
	}

	a.events = wire.AnyOf(either...)
	return a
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
