package opensearch

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// The hints of credentials are long patterns:
// asking for them in one field of one shard costs as much as reading so many events.
const eventsPerHints = 8000

// spareHints reports whether it has left all matches that may hold a credential to be read, which it does if they
// are few. Otherwise it narrows the leaves' veils to the hints.
func (d *decision) spareHints(ctx context.Context) (bool, error) {
	hinted := d.leavesWhere(func(l *leaf) bool {
		return len(l.veils.inValue) > 0 && !l.indexed.sure.IsNothing()
	})
	if hinted == nil {
		return false, nil
	}

	shown, err := d.shownValues(ctx, hinted)
	if err != nil {
		return false, err
	}

	for i, l := range hinted {
		l.veils.inValue = []wire.Clause{wire.NoneOf(shown[i])}
	}

	if doubt := d.fit().doubt(); doubt.Clauses() <= mostClauses && statesIn(doubt) <= mostStates {
		r, err := d.plan.search(ctx, wire.Request{Query: d.plan.query(doubt), TrackTotalHits: true})
		if err != nil {
			return false, err
		}
		searched := max(1, r.Shards.Total-r.Shards.Skipped)
		if r.Total() <= int64(min(eventsPerHints*len(hinted)*searched, d.plan.limits.ScanEvents)) {
			return true, nil
		}
	}

	for i, l := range hinted {
		l.veils.inValue = []wire.Clause{wire.AllOf(d.plan.credentialSuspects(l), wire.NoneOf(shown[i]))}
	}
	return false, nil
}

func (p *plan) credentialSuspects(l *leaf) wire.Clause {
	if l.veils.hasLists {
		return p.argumentSuspects(l.Field)
	}
	return p.suspects(query.MayHoldCredential(l.Field))
}

// shownValues matches, for each leaf, the events with one of its commonest values that pass as they are shown.
// It serves a field such as a path, which is searched by its words but also held whole.
func (d *decision) shownValues(ctx context.Context, leaves []*leaf) ([]wire.Clause, error) {
	const mostListed = 100

	shown := slices.Repeat([]wire.Clause{wire.Nothing}, len(leaves))
	aggs := wire.Aggregations{}
	for i, l := range leaves {
		whole, ok := l.held.whole()
		if ok && whole.countable && whole.typeName == "keyword" && l.Kind == catalog.Keyword &&
			l.wholeValues == "" && !l.confined && l.held.nestedIn == "" && !l.veils.hasLists {
			terms := &wire.TermsAgg{Field: whole.name, Size: mostListed, ExecutionHint: "map"}
			aggs[strconv.Itoa(i)] = wire.Aggregation{
				Filter: new(l.indexed.sure),
				Aggs:   wire.Aggregations{"values": {Terms: terms}},
			}
		}
	}
	if len(aggs) == 0 {
		return shown, nil
	}

	r, err := d.plan.search(ctx, wire.Request{Query: d.plan.query(), Aggs: aggs})
	if err != nil {
		return nil, err
	}

	for i, l := range leaves {
		if _, asked := aggs[strconv.Itoa(i)]; !asked {
			continue
		}

		var passed []string
		for _, b := range r.Aggregation(strconv.Itoa(i)).Values.OrEmpty().Buckets {
			value := fmt.Sprint(b.Key)
			if l.passes(value, d.plan.Veil) && !d.plan.mayEncodeHidden(value) {
				passed = append(passed, value)
			}
		}
		whole, _ := l.held.whole()
		shown[i] = wire.Terms(whole.name, passed...)
	}
	return shown, nil
}

// lighten keeps the hints of credentials within what one request may hold.
// Without them, all of a leaf's matches are read.
func (d *decision) lighten() {
	room := mostStates
	for _, l := range d.leaves {
		room -= l.states()
	}

	for _, l := range d.leavesWhere(func(l *leaf) bool { return !l.fit().sure.IsNothing() }) {
		if states := statesIn(wire.AnyOf(l.veils.inValue...)); states <= room {
			room -= states
		} else if states > 0 {
			l.veils.inValue = []wire.Clause{wire.Everything}
		}
	}
}
