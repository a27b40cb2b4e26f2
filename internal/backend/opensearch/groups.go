package opensearch

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

const groupsAtOnce = 10_000

// Groups lists every combination of values. Unlike a ranking by the engine, that is exact across shards.
func (c *Client) Groups(ctx context.Context, q query.Groups) (query.Grouped, error) {
	if len(q.Keys) == 0 {
		return query.Grouped{}, query.ErrUnchecked
	}

	n := asked{Scope: q.Scope, counted: q.Keys}
	if q.Sum.Field != nil {
		n.counted = append(slices.Clip(q.Keys), q.Sum)
	}

	var grouped query.Grouped
	result, err := c.answer(ctx, n, func(p *plan) (int64, error) {
		var err error
		if q.Fold != nil {
			grouped, err = p.foldedGroups(ctx, q)
		} else {
			grouped, err = p.exactGroups(ctx, q)
		}
		return grouped.Total, err
	})

	grouped.Result = result
	return grouped, err
}

func (p *plan) groups(ctx context.Context, q query.Groups) (query.Grouped, error) {
	g := newGrouper(p, q)
	if done, err := g.readItems(ctx); done || err != nil {
		return g.found, err
	}
	if err := g.read(ctx); err != nil {
		return query.Grouped{}, err
	}

	var either []wire.Clause
	for i, key := range q.Keys {
		values := make([]query.Value, len(g.found.Groups))
		for j, group := range g.found.Groups {
			values[j] = group.Key[i]
		}
		either = append(either, p.repeating(key.Field, values))
	}

	suspects := wire.AnyOf(either...)
	shown, err := g.readRepeating(ctx, suspects)
	if err != nil || shown == nil {
		return g.found, err
	}

	shown.among = wire.NoneOf(suspects)
	err = shown.read(ctx)
	return shown.found, err
}

func newGrouper(p *plan, q query.Groups) *grouper {
	return &grouper{plan: p, q: q, among: wire.Everything, objects: sharedObjects(p.counted), byKey: map[string]int{}}
}

type grouper struct {
	*plan
	q query.Groups
	// among matches the events that are left for the engine to count.
	among wire.Clause
	// objects are those in which several of the counted fields lie.
	objects []object
	// held is how the indexes hold each counted field: the keys, then the one to add up.
	held  []indexed
	found query.Grouped
	byKey map[string]int
}

func (g *grouper) read(ctx context.Context) error {
	if err := g.fit(); err != nil {
		return err
	}

	var after json.RawMessage
	for {
		r, err := g.search(ctx, g.request(after))
		if err != nil {
			return err
		}

		if after == nil {
			g.found.Total += r.Total()
			g.found.Missing += r.Aggregation("missing").DocCount
			g.noteRollUps(r)
		}
		for _, b := range valuesOf(r).Buckets {
			g.add(b)
		}
		after = valuesOf(r).AfterKey

		switch {
		case len(valuesOf(r).Buckets) < groupsAtOnce:
			return g.verify(ctx)
		case len(g.found.Groups) > query.MostGroups:
			return query.TooManyGroups()
		case slices.ContainsFunc(g.q.Keys, func(p catalog.Path) bool { return p.Masked }):
			// A masking engine cannot resume from a hash.
			return refusal.New(refusal.OverLimit,
				"A masked field can be grouped in fewer than %d ways only. Narrow the window, or add filters.", groupsAtOnce)
		}
	}
}

// fit finds how each counted field is held, and refuses those that cannot be grouped together.
func (g *grouper) fit() error {
	for i, p := range g.counted {
		if i > 0 && p.Field == g.Dataset.Time {
			g.held = append(g.held, asCatalogued(p.Field))
			continue
		}

		h, err := g.countable(p.Field)
		isSum := i == len(g.q.Keys)
		switch {
		case err != nil:
			return err
		case isSum && h.kind != catalog.Integer && h.kind != catalog.Decimal:
			return g.conflict(p.Name, p.Field, g.variants(p.Field))
		}
		g.held = append(g.held, h)
	}
	return nil
}

func (g *grouper) request(after json.RawMessage) wire.Request {
	composite := &wire.CompositeAgg{Size: groupsAtOnce, After: after}
	var present []wire.Clause
	for i, h := range g.held[:len(g.q.Keys)] {
		composite.Sources = append(composite.Sources, wire.CompositeSource{strconv.Itoa(i): {"terms": {Field: h.name}}})
		present = append(present, h.reach(wire.Exists(h.name)))
	}

	values := wire.Aggregation{Composite: composite}
	if g.held[0].nestedIn != "" {
		values.Aggs = wire.Aggregations{"events": {ReverseNested: &struct{}{}}}
	} else if g.q.Sum.Field != nil {
		values.Aggs = wire.Aggregations{"sum": {Sum: &wire.FieldRef{Field: g.held[len(g.held)-1].name}}}
	}

	aggs := g.held[0].inside(wire.Aggregations{"values": values})
	if after == nil {
		aggs["missing"] = wire.Aggregation{Filter: new(wire.NoneOf(wire.AllOf(present...)))}
		aggs["events"] = wire.Aggregation{Filter: &wire.Everything}
	}
	return wire.Request{Query: g.query(g.among), TrackTotalHits: after == nil, Aggs: aggs}
}

func (g *grouper) add(b wire.Aggregated) {
	keys, _ := b.Key.(map[string]query.Value)
	key := make([]query.Value, len(g.q.Keys))
	for i, p := range g.q.Keys {
		key[i] = g.keyOf(&wire.Aggregated{Key: keys[strconv.Itoa(i)]}, g.held[i], p.Field)
	}

	sum, _ := b.Sum.OrEmpty().Value.Float64()
	g.count(key, eventsIn(&b), sum)
}

// count merges keys that are shown alike: those that differ only in a credential, and those that come apart where the engine masks them.
func (g *grouper) count(key []query.Value, events int64, sum float64) {
	for i, p := range g.q.Keys {
		if query.IsVeiled(p.Field) {
			key[i] = query.MapText(key[i], g.Veil.Redact)
		}
	}

	id := query.Identity(key)
	if _, known := g.byKey[id]; !known {
		g.byKey[id] = len(g.found.Groups)
		g.found.Groups = append(g.found.Groups, query.Group{Key: key})
	}

	group := &g.found.Groups[g.byKey[id]]
	group.Count += events
	group.Sum += sum
}

// verify looks for values that the groups left out, or counted twice.
func (g *grouper) verify(ctx context.Context) error {
	var counted int64
	for _, group := range g.found.Groups {
		counted += group.Count
	}

	lists := counted > g.found.Total-g.found.Missing
	if g.q.Keys[0].Masked { // Whether a masked field exists depends on its type.
		g.found.Missing = min(g.found.Missing, max(0, g.found.Total-counted))
	}

	for i, p := range g.counted {
		isSum := i == len(g.q.Keys)
		reason, err := g.unindexed(ctx, p, gaps{
			absent: isSum || g.found.Missing > 0,
			lists:  lists,
			masked: len(g.counted) == 1 && g.found.Total > 0 && counted == 0,
		})

		if err == nil && reason == "" && lists && !isSum {
			reason, err = g.repeats(ctx, p, g.held[i])
		}
		if err != nil {
			return err
		}
		if reason != "" {
			g.warn("%s", reason)
		}
	}
	return nil
}

// repeats says so if events hold lists of numbers, in which the engine counts a repeated one each time.
func (g *grouper) repeats(ctx context.Context, p catalog.Path, h indexed) (string, error) {
	if h.kind == catalog.Keyword || h.kind == catalog.Address || h.nestedIn != "" {
		return "", nil
	}

	r, err := g.search(ctx, wire.Request{
		Query:          g.query(wire.Exists(h.name)),
		TrackTotalHits: true,
		Aggs:           wire.Aggregations{"values": {ValueCount: &wire.FieldRef{Field: h.name}}},
	})
	if err != nil {
		return "", err
	}
	if n, _ := valuesOf(r).Value.Float64(); int64(n) > r.Total() {
		return fmt.Sprintf("Some events hold a list in %s: one that repeats a value may be counted for it more than once.", p), nil
	}
	return "", nil
}
