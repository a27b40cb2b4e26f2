package opensearch

import (
	"context"
	"errors"
	"slices"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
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

func searchLeaves(conditions []condition) []*leaf {
	var searches []*leaf
	for _, c := range conditions {
		for _, l := range c.leaves {
			if l.InSearch && !l.negated {
				searches = append(searches, l)
			}
		}
	}
	return searches
}

// noteFound records the fields in which an event that passed has what is searched for.
func (d *decision) noteFound(event query.Event) {
	for _, l := range d.searches {
		if !slices.Contains(d.found, l.Field) && l.Eval(event) {
			d.found = append(d.found, l.Field)
		}
	}
}

// matchedIn names the fields in which the plan's events have what is searched for. Its query must be complete.
func (d *decision) matchedIn(ctx context.Context) ([]string, error) {
	var unconfirmed []*leaf
	var clauses []wire.Clause
	for _, l := range d.searches {
		wasRead := d.readAll && slices.Contains(d.leaves, l)
		if !wasRead && !slices.Contains(d.found, l.Field) {
			unconfirmed = append(unconfirmed, l)
			clauses = append(clauses, l.fit().sure)
		}
	}

	matching, total, err := d.plan.countAndMatch(ctx, clauses)
	if err != nil {
		return nil, err
	}
	d.plan.total = total

	for i, l := range unconfirmed {
		if matching[i] {
			d.found = append(d.found, l.Field)
		}
	}

	// Apart, so that a field of which the index knows nothing cannot crowd out one that it narrows well.
	for _, isBlind := range []bool{false, true} {
		doubtful := those(unconfirmed, func(l *leaf) bool { return !l.fit().exact && l.indexed.sure.IsNothing() == isBlind })
		if err := d.confirm(ctx, doubtful); err != nil {
			return nil, err
		}
	}

	var names []string
	for _, f := range d.plan.Dataset.Fields {
		if slices.Contains(d.found, f) {
			names = append(names, f.Name)
		}
	}
	return names, nil
}

// confirm reads the plan's events for the fields that only Eval can show to match.
// They may have passed unread, by another field.
func (d *decision) confirm(ctx context.Context, leaves []*leaf) error {
	isFound := func(l *leaf) bool { return slices.Contains(d.found, l.Field) }
	leaves = slices.DeleteFunc(leaves, isFound)

	var maybe []wire.Clause
	var fields []catalog.Path
	for _, l := range leaves {
		maybe = append(maybe, l.fit().maybe)
		fields = append(fields, l.Path)
	}
	among := wire.AnyOf(maybe...)
	if among.IsNothing() || d.plan.vacant {
		return nil
	}

	req := wire.Request{Query: d.plan.query(among)}
	if req.Query.Clauses() > mostClauses || statesIn(req.Query) > mostStates {
		req.Query = d.plan.query()
	}
	s, err := d.plan.openScan(ctx, d.plan.reading(req, fields))
	if err != nil {
		return err
	}

	read := 0
	for h, err := range s.hits(ctx) {
		if err != nil {
			return err
		}
		if read++; read > fewEvents {
			d.plan.assume("No match is in %s, going by %d of the matching events.", subjectsOf(leaves), fewEvents)
			break
		}

		shown := &shownEvent{plan: d.plan, hit: h.Hit}
		for _, l := range leaves {
			if l.Holds(shown.tested(l.Field)) {
				d.found = append(d.found, l.Field)
			}
		}
		if leaves = slices.DeleteFunc(leaves, isFound); len(leaves) == 0 {
			break
		}
	}
	return nil
}
