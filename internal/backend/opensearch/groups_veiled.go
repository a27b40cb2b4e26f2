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
}

func (p *plan) watch(f *catalog.Field) *repeatWatch {
	w := &repeatWatch{plan: p, field: f}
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

// watchedSuspects matches the events that any of some watches suspects.
// sawLists says whether the engine listed more values than the events would have with one each.
func (p *plan) watchedSuspects(ctx context.Context, sawLists bool, watches ...*repeatWatch) (wire.Clause, error) {
	var commands []*catalog.Field
	for _, w := range watches {
		if p.mayListCommand(w.field) && p.kinOf(w.field) == nil {
			commands = append(commands, w.field)
		}
	}
	if !sawLists {
		_, commands = p.byCountability(commands)
	}

	listed, err := p.withLists(ctx, wire.Everything, commands)
	if err != nil {
		return wire.Nothing, err
	}

	var either []wire.Clause
	for _, w := range watches {
		arguments := wire.Nothing
		switch k := p.kinOf(w.field); {
		case k != nil:
			arguments, err = p.kinSuspects(ctx, k, wire.Everything, p.needsKin)
		case !p.mayListCommand(w.field) || slices.Contains(listed, w.field):
			arguments = p.argumentSuspects(w.field)
		}
		if err != nil {
			return wire.Nothing, err
		}
		either = append(either, w.suspects(arguments))
	}
	return wire.AnyOf(either...), nil
}

// readRepeating counts the suspects as they are shown. It returns nil if that changes none of their keys.
func (g *grouper) readRepeating(ctx context.Context, suspects wire.Clause) (*grouper, error) {
	if suspects.IsNothing() {
		return nil, nil
	}
	s, err := g.openScan(ctx, g.reading(wire.Request{Query: g.query(suspects)}, g.counted))
	if err != nil {
		return nil, err
	}

	if s.total > int64(g.limits.ScanEvents) {
		if !slices.ContainsFunc(s.batch.Hits.Hits, g.repeatsHidden) {
			g.assume("No value of %s repeats what is hidden from you, going by %d sampled events.", g.q.Keys[0], firstBatch)
			return nil, nil
		}
		return nil, refusal.New(refusal.OverLimit, "The values of %s repeat what is hidden from you, so picket must read their events to count "+
			"them, and there are over %d. Narrow the window, or add filters.", g.q.Keys[0], g.limits.ScanEvents)
	}

	read := newGrouper(g.plan, g.q)
	differs := false
	for h, err := range s.hits(ctx) {
		if err != nil {
			return nil, err
		}
		differs = differs || g.repeatsHidden(h.Hit)
		if err := read.addEvent(h.Hit); err != nil {
			return nil, err
		}
	}

	if !differs {
		return nil, nil
	}
	return read, nil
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

// hidesListed reports whether the engine's top values are shown otherwise than it counted them.
func (p *plan) hidesListed(ctx context.Context, listed []wire.Aggregated, q query.Top, sawLists bool) (bool, error) {
	if !query.IsVeiled(q.Field.Field) {
		return false, nil
	}

	var values []query.Value
	for _, b := range listed {
		if text, isText := b.Key.(string); isText {
			if p.Veil.Redact(text) != text {
				return true, nil
			}
			values = append(values, text)
		}
	}

	watch := p.watch(q.Field.Field)
	for _, value := range values[:min(len(values), q.Limit)] {
		watch.add(value)
	}

	suspects, err := p.watchedSuspects(ctx, sawLists, watch)
	if err != nil {
		return false, err
	}

	g := newGrouper(p, query.Groups{Scope: q.Scope, Keys: []catalog.Path{q.Field}})
	shown, err := g.readRepeating(ctx, suspects)
	return shown != nil, err
}
