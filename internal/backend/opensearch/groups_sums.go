package opensearch

import (
	"context"
	"math"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// The engine adds as doubles. Where that may have rounded a sum of whole numbers, the events are read and added up here.

// largestExactSum is where a double starts to round whole numbers.
const largestExactSum = 1 << 53

func (g *grouper) sumsWholeNumbers() bool {
	return g.q.Sum.Field != nil && g.q.Sum.Kind == catalog.Integer
}

// askMagnitude adds the aggregations that mayCancel reads.
func (g *grouper) askMagnitude(aggs wire.Aggregations) {
	if !g.sumsWholeNumbers() {
		return
	}

	summed := &wire.FieldRef{Field: g.held[len(g.held)-1].name}
	aggs["least"] = wire.Aggregation{Min: summed}
	aggs["sum"] = wire.Aggregation{Sum: summed}
	aggs["addends"] = wire.Aggregation{ValueCount: summed}
}

// mayCancel reports whether a sum could have passed largestExactSum, and come back by negative numbers.
func mayCancel(r *wire.Reply) bool {
	least, _ := r.Aggregation("least").Value.Float64()
	sum, _ := r.Aggregation("sum").Value.Float64()
	addends, _ := r.Aggregation("addends").Value.Float64()

	mostNegative := -least * addends
	return least < 0 && math.Max(mostNegative, sum+mostNegative) >= largestExactSum
}

// addUpAgain reads the events if a sum may be rounded. It returns nil if the engine's sums stand.
func (g *grouper) addUpAgain(ctx context.Context) (*grouper, error) {
	if g.overflows {
		return nil, query.SumOverflows(g.q.Sum)
	}
	if !g.mayBeRounded || !g.sumsWholeNumbers() {
		return nil, nil
	}

	s, err := g.openScan(ctx, g.reading(wire.Request{Query: g.query()}, g.counted))
	if err != nil {
		return nil, err
	}
	if s.total > int64(g.limits.ScanEvents) {
		g.warn("A sum of %s may be rounded, as the log store does beyond 2^53: over %d events would have to be read to add them up. "+
			"Narrow the window, or add filters.", g.q.Sum, g.limits.ScanEvents)
		return nil, nil
	}

	if g.q.Sink != nil {
		g.q.Sink.Reset()
	}
	read := newGrouper(g.plan, g.q)
	return read, read.addEvents(ctx, s)
}
