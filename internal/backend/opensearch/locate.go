package opensearch

import (
	"context"
	"errors"
	"slices"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
)

// locate asks which leaves match any event at all, and drops the others. A search through hundreds
// of fields is then one through a few, and each pattern of the rest has been paid for only once.
func (d *decision) locate(ctx context.Context) error {
	const fewLeaves = 2

	live := d.leavesWhere(func(l *leaf) bool { return !l.fit().maybe.IsNothing() })
	walking := d.leavesWhere(func(l *leaf) bool { return len(l.walks()) > 0 })
	if len(live) <= fewLeaves || (walking == nil && d.fit().maybe.Clauses() <= mostClauses) {
		return nil
	}

	var clauses []wire.Clause
	for _, l := range live {
		gapEvents := wire.Nothing
		if l.gap.events != nil {
			gapEvents = l.gapEvents()
		}
		clauses = append(clauses, l.reach(l.indexed.maybe), gapEvents)
	}

	matching, err := d.plan.whichMatch(ctx, clauses)
	if err != nil {
		return err
	}

	for i, l := range live {
		if !matching[2*i] {
			l.indexed = exactly(wire.Nothing)
		}
		if !matching[2*i+1] {
			l.closeGap()
		}
	}
	return nil
}

// whichMatch reports for each clause whether one of the plan's events matches it.
func (p *plan) whichMatch(ctx context.Context, clauses []wire.Clause) ([]bool, error) {
	matching, _, err := p.countAndMatch(ctx, clauses)
	return matching, err
}

// countAndMatch also returns how many events the plan has, unless it had no need to search.
func (p *plan) countAndMatch(ctx context.Context, clauses []wire.Clause) (matching []bool, total *int64, err error) {
	matching = make([]bool, len(clauses))
	asked := slices.DeleteFunc(slices.Clone(clauses), wire.Clause.IsNothing)
	if len(asked) == 0 || p.vacant {
		return matching, nil, nil
	}

	var buckets []wire.Aggregated
	for _, batch := range inBatches(asked) {
		each := wire.Aggregations{"values": {Filters: &wire.FiltersAgg{Filters: batch}}}
		r, err := p.search(ctx, wire.Request{Query: p.query(), TrackTotalHits: true, Aggs: each})
		if err != nil {
			return nil, nil, err
		}
		if len(valuesOf(r).Buckets) != len(batch) {
			return nil, nil, conn.NotTheEngine(errors.New("a filters aggregation lacks its buckets"))
		}
		buckets = append(buckets, valuesOf(r).Buckets...)
		total = new(r.Total())
	}

	for i, c := range clauses {
		if !c.IsNothing() {
			matching[i] = buckets[0].DocCount > 0
			buckets = buckets[1:]
		}
	}
	return matching, total, nil
}
