package opensearch

import (
	"context"
	"slices"
	"time"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// The engine counts values as they were logged. Where one repeats a value that is hidden from
// the caller, its events are read and counted here instead, as they are shown.

// A repeatWatch finds the events in which one of a field's values, as the engine lists them, may repeat a hidden one.
type repeatWatch struct {
	plan       *plan
	field      *catalog.Field
	repeats    []*query.Repeats
	misfits    []wire.Clause
	sawAddress bool
	echoes     *echoWatch
}

func (p *plan) watch(f *catalog.Field) *repeatWatch {
	w := &repeatWatch{plan: p, field: f, echoes: p.watchEchoes(f)}
	index := firstOf(p.indexes)
	for _, hidden := range p.Hidden {
		if !isWithin(p.layout.sourceOf(index, f), p.layout.sourceOf(index, hidden)) {
			w.repeats = append(w.repeats, query.RepeatsOf(hidden))
			w.misfits = append(w.misfits, p.misfits(hidden))
		}
	}
	return w
}

func (w *repeatWatch) add(value query.Value) {
	if w.plan.Hidden == nil || !query.IsVeiled(w.field) {
		return
	}

	text := query.Spell(value)
	w.sawAddress = w.sawAddress || w.plan.hideAddresses(w.field)(text) != text
	for _, r := range w.repeats {
		r.Add(text)
	}
}

// suspects takes the events in which the field may hold a credential that its value alone does not show.
func (w *repeatWatch) suspects(arguments wire.Clause) wire.Clause {
	p := w.plan
	if !query.IsVeiled(w.field) {
		return wire.Nothing
	}
	if p.Hidden == nil {
		return arguments
	}

	either := append(slices.Clip(w.misfits), arguments)
	if w.sawAddress {
		either = append(either, wire.AllOf(p.addressSuspects(), p.suspects(query.MayHoldAddress(w.field))))
	}
	for _, r := range w.repeats {
		inside, _ := r.Condition()
		either = append(either, p.overlap(inside).maybe)
	}

	if suspects := wire.AnyOf(either...); suspects.Clauses() <= mostClauses/2 {
		return suspects
	}
	return wire.Everything
}

// suspects are the events in which a counted field may not be shown as the engine lists it.
type suspects struct {
	// led are those with a lead among the field's kin. A sample may stand in only for the others.
	led, others wire.Clause
}

// watchedSuspects finds the events that any of some watches suspects.
// sawLists says whether the engine listed more values than the events would have with one each.
func (p *plan) watchedSuspects(ctx context.Context, sawLists bool, watches ...*repeatWatch) (suspects, error) {
	var kin []*query.Kin
	var commands []*catalog.Field
	for _, w := range watches {
		if p.mayListCommand(w.field) {
			commands = append(commands, w.field)
		}
		if k := p.kinOf(w.field); k != nil {
			kin = append(kin, k)
		}
	}
	if !sawLists {
		_, commands = p.byCountability(commands)
	}

	listed, err := p.withLists(ctx, wire.Everything, commands)
	if err != nil {
		return suspects{}, err
	}

	var others []wire.Clause
	for _, w := range watches {
		arguments := wire.Nothing
		if !p.mayListCommand(w.field) || slices.Contains(listed, w.field) {
			arguments = p.argumentSuspects(w.field)
		}

		echoing, err := p.echoSuspects(ctx, w.echoes)
		if err != nil {
			return suspects{}, err
		}
		others = append(others, w.suspects(arguments), echoing)
	}

	led, err := p.kinSuspects(ctx, wire.Everything, kin, func(int, string, string) bool { return false })
	return suspects{led: wire.AnyOf(led...), others: wire.AnyOf(others...)}, err
}

// readRepeating counts the suspects as they are shown, and leaves the rest to the engine.
// It returns nil if that changes none of their keys.
func (g *grouper) readRepeating(ctx context.Context, suspected suspects) (*grouper, error) {
	among := wire.AnyOf(suspected.led, suspected.others)
	if among.IsNothing() {
		return nil, nil
	}

	s, err := g.openScan(ctx, g.reading(wire.Request{Query: g.query(among)}, g.counted))
	if err != nil {
		return nil, err
	}

	if s.total > int64(g.limits.ScanEvents) {
		if suspected.others.IsNothing() || slices.ContainsFunc(s.batch.Hits.Hits, g.repeatsHidden) {
			return nil, g.tooManySuspects()
		}

		g.unread = append(g.unread, wire.AllOf(suspected.others, wire.NoneOf(suspected.led)))
		g.assume("No value of %s repeats what is hidden from you, going by %d sampled events.", g.q.Keys[0], firstBatch)
		return g.readRepeating(ctx, suspects{led: suspected.led, others: wire.Nothing})
	}

	read := newGrouper(g.plan, g.q)
	read.among = wire.NoneOf(among)
	read.moved = map[string]int64{}
	differs := false
	for h, err := range s.hits(ctx) {
		if err != nil {
			return nil, err
		}
		if g.repeatsHidden(h.Hit) {
			differs = true
			read.noteMoved(h.Hit)
		}
		if err := read.addEvent(h.Hit); err != nil {
			return nil, err
		}
	}

	if !differs {
		return nil, nil
	}
	return read, nil
}

func (g *grouper) noteMoved(h wire.Hit) {
	f := g.q.Keys[0].Field
	for _, key := range g.distinctKeys(f, g.valueOf(h, f)) {
		g.moved[query.Spell(key)]--
	}
	for _, key := range g.distinctKeys(f, (&shownEvent{plan: g.plan, hit: h}).redacted(f)) {
		g.moved[query.Spell(key)]++
	}
}

func (g *grouper) tooManySuspects() error {
	return refusal.New(refusal.OverLimit, "The values of %s may repeat what is hidden from you, so picket must read their events to count "+
		"them, and there are over %d. Narrow the window, or add filters.", g.q.Keys[0], g.limits.ScanEvents)
}

func (g *grouper) repeatsHidden(h wire.Hit) bool {
	shown := &shownEvent{plan: g.plan, hit: h}
	return slices.ContainsFunc(g.q.Keys, func(key catalog.Path) bool {
		return query.Spell(shown.value(key.Field)) != query.Spell(g.valueOf(h, key.Field))
	})
}

// distinctKeys returns each of a field's values once, as a bucket's key has it.
func (g *grouper) distinctKeys(f *catalog.Field, v query.Value) []query.Value {
	var keys []query.Value
	for _, value := range listOf(v) {
		if t, isTime := value.(time.Time); isTime {
			if g.q.InMilliseconds && f == g.Dataset.Time {
				t = t.Truncate(time.Millisecond)
			}
			value = t.Local()
		}
		if !slices.Contains(keys, value) {
			keys = append(keys, value)
		}
	}
	return keys
}
