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

// repeating matches the events in which one of a field's values, as the engine listed them, may repeat a hidden one.
func (p *plan) repeating(f *catalog.Field, values []query.Value) wire.Clause {
	if !query.IsVeiled(f) {
		return wire.Nothing
	}
	if p.Hidden == nil {
		return p.argumentSuspects(f)
	}

	var texts, withAddress []string
	for _, value := range values {
		text := query.Spell(value)
		texts = append(texts, text)
		if p.hideAddresses(f)(text) != text {
			withAddress = append(withAddress, text)
		}
	}

	either := []wire.Clause{p.argumentSuspects(f)}
	if withAddress != nil {
		either = append(either, wire.AllOf(p.addressSuspects(), p.suspects(query.MayHoldAddress(f))))
	}
	for _, hidden := range p.Hidden {
		if !isWithin(p.layout.sourceOf(firstOf(p.indexes), f), p.layout.sourceOf(firstOf(p.indexes), hidden)) {
			inside, _ := query.Inside(hidden, texts)
			either = append(either, p.overlap(inside).maybe)
		}
	}

	if suspects := wire.AnyOf(either...); suspects.Clauses() <= mostClauses/2 {
		return suspects
	}
	return wire.Everything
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
func (p *plan) hidesListed(ctx context.Context, listed []wire.Aggregated, q query.Top) (bool, error) {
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

	g := newGrouper(p, query.Groups{Scope: q.Scope, Keys: []catalog.Path{q.Field}})
	shown, err := g.readRepeating(ctx, p.repeating(q.Field.Field, values[:min(len(values), q.Limit)]))
	return shown != nil, err
}
