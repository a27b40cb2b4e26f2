package opensearch

import (
	"context"
	"math/rand/v2"
	"reflect"
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

// An index holds events as they were logged, so how many are in doubt depends on what they hide. Were that number
// held to a limit, a caller could fill the limit, add a guess at one event, and learn from the refusal. So an event
// does not count if it shows that something hidden may have put it in doubt; only the deadline bounds those.
// The others cannot always be told from them, so the limit is also blurred.

// mayRead reports whether to read the events in doubt, of which there are total.
func (d *decision) mayRead(ctx context.Context, doubt wire.Clause, total int64) (bool, error) {
	if gapped := d.leavesWhere(func(l *leaf) bool { return l.veils.byParts && l.doubtsAll() }); gapped != nil {
		return d.mayReadGap(ctx, gapped)
	}
	return d.isWithin(ctx, d.mostRead(), d.leaves, doubt, total)
}

// isWithin holds to a limit the events that are in doubt for some leaves.
func (d *decision) isWithin(ctx context.Context, limit int64, leaves []*leaf, doubt wire.Clause, total int64) (bool, error) {
	veiled := those(leaves, func(l *leaf) bool { return l.veils.isDrawn })
	if total <= limit || len(veiled) == 0 {
		return total <= limit, nil
	}

	most := blurred(limit)
	inTime := blurred(int64(timeLeft(ctx, d.plan) / 2 / d.costPerEvent()))

	switch {
	case total <= most:
		return true, nil
	case total > inTime, slices.ContainsFunc(leaves, (*leaf).doubtsAll):
		return false, nil
	case slices.ContainsFunc(veiled, func(l *leaf) bool { return l.veils.byParts }):
		return true, nil
	}

	share, err := d.shareThatCounts(ctx, doubt, veiled)
	return share*float64(total) <= float64(most), err
}

// mayReadGap is for leaves that put all events in doubt but their sure matches. It counts those too:
// what is hidden decides which they are.
func (d *decision) mayReadGap(ctx context.Context, gapped []*leaf) (bool, error) {
	widest := d.fitIf(gapped, func(l *leaf) { l.indexed = atMost(wire.Everything) })

	r, err := d.plan.search(ctx, wire.Request{Query: d.plan.query(widest.doubt()), TrackTotalHits: true})
	if err != nil {
		return false, err
	}

	most := d.mostRead()
	if slices.ContainsFunc(d.leaves, func(l *leaf) bool { return l.veils.isDrawn && !slices.Contains(gapped, l) }) {
		most = blurred(most)
	}
	return r.Total() <= most, nil
}

// blurred adds up to a quarter to a limit, anew each time.
func blurred(limit int64) int64 { return limit + rand.Int64N(max(0, limit)/4+1) }

// shareThatCounts goes by a random sample, since a caller can choose which events come first.
func (d *decision) shareThatCounts(ctx context.Context, doubt wire.Clause, veiled []*leaf) (float64, error) {
	req := wire.Request{Query: d.plan.shuffled(d.plan.query(doubt)), Size: firstBatch}
	r, err := d.plan.search(ctx, d.plan.reading(req, pathsOf(veiled)))
	if err != nil {
		return 0, err
	}

	counted := 0
	for _, h := range r.Hits.Hits {
		if !(&shownEvent{plan: d.plan, hit: h}).mayHideMatch(veiled) {
			counted++
		}
	}
	return float64(counted) / float64(max(1, len(r.Hits.Hits))), nil
}

// mayHideMatch reports whether a test fails on a value that shows a marker. A search fails only if it does in each field.
func (e *shownEvent) mayHideMatch(veiled []*leaf) bool {
	var passed, marked []*leaf
	for _, l := range veiled {
		value := e.tested(l.Field)
		switch {
		case l.Holds(value):
			passed = append(passed, l)
		case slices.ContainsFunc(query.Scalars(value), hasMarker):
			marked = append(marked, l)
		}
	}

	return slices.ContainsFunc(marked, func(l *leaf) bool { return !slices.ContainsFunc(passed, l.isSameSearch) })
}

func (l *leaf) isSameSearch(other *leaf) bool {
	return l.InSearch && other.InSearch && reflect.DeepEqual(l.Predicate, other.Predicate)
}

func hasMarker(sealed query.Value) bool {
	_, has := veil.Plain(query.Spell(sealed))
	return has
}

// unsureAmong returns the leaves to blame for too many events in doubt, given the first of them. It passes over a
// veiled one that none of those meets as it is shown: to name it, or to trust it to the index, would confirm a guess.
func (d *decision) unsureAmong(first []wire.Hit) []*leaf {
	unsure := d.leavesWhere(func(l *leaf) bool { return !l.fit().exact })
	if len(unsure) == 1 {
		return unsure
	}

	blamed := slices.DeleteFunc(slices.Clone(unsure), func(l *leaf) bool {
		isMet := func(h wire.Hit) bool { return l.Holds((&shownEvent{plan: d.plan, hit: h}).tested(l.Field)) }
		return l.veils.isDrawn && !l.gap.total && !slices.ContainsFunc(first, isMet)
	})
	if len(blamed) == 0 {
		return unsure
	}
	return blamed
}
