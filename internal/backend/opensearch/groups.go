package opensearch

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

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
		if q.Sink != nil {
			q.Sink.Reset()
		}

		var err error
		if q.Fold != nil {
			grouped, err = p.foldedGroups(ctx, q)
		} else {
			grouped, err = p.exactGroups(ctx, q)
		}

		grouped.HasUnread = p.unread != nil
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

	for _, key := range q.Keys {
		g.watches = append(g.watches, p.watch(key.Field))
	}
	if err := g.read(ctx); err != nil {
		return query.Grouped{}, err
	}

	switch read, err := g.addUpAgain(ctx); {
	case err != nil:
		return query.Grouped{}, err
	case read != nil:
		return read.found, nil
	}

	suspected, err := p.watchedSuspects(ctx, g.sawLists, g.watches...)
	if err != nil {
		return query.Grouped{}, err
	}

	shown, err := g.readRepeating(ctx, suspected)
	if err != nil || shown == nil {
		return g.found, err
	}

	if q.Sink != nil {
		q.Sink.Reset()
	}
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
	// watches, if not nil, see each key's values as the engine lists them.
	watches []*repeatWatch
	// handedOver counts the events of the groups that the sink took.
	handedOver int64
	// mayBeRounded is set once a sum may have passed largestExactSum.
	mayBeRounded bool
	// overflows is set once a sum has passed the largest double.
	overflows bool
	// sawLists is set if some event was counted in several groups.
	sawLists bool
	// moved has, for the events that readRepeating read, how many more show a first key than logged it.
	moved map[string]int64
}

func (g *grouper) read(ctx context.Context) error {
	if err := g.fit(); err != nil {
		return err
	}

	pages := &groupPager{plan: g.plan, among: g.among, keys: g.held[:len(g.q.Keys)], first: g.q.Keys[0].Field}
	for {
		isFirst := pages.listed == 0
		r, err := g.search(ctx, g.request(pages))
		if err != nil {
			return err
		}

		if isFirst {
			g.found.Total += r.Total()
			g.found.Missing += r.Aggregation("missing").DocCount
			g.mayBeRounded = mayCancel(r)
			g.noteRollUps(r)
		}

		// A listing of one page is held. An engine that masks gives no other, and its keys may come twice.
		buckets := pages.take(valuesOf(r).Buckets)
		handsOver := pages.listed >= groupsAtOnce && g.streams()
		for _, b := range buckets {
			g.add(b, handsOver)
		}

		if pages.done {
			return g.verify(ctx)
		}
		if err := g.mayGoOn(ctx, pages); err != nil {
			return err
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

func (g *grouper) request(pages *groupPager) wire.Request {
	among, composite := pages.next()
	isFirst := pages.listed == 0

	values := wire.Aggregation{Composite: composite}
	if g.held[0].nestedIn != "" {
		values.Aggs = wire.Aggregations{"events": {ReverseNested: &struct{}{}}}
	} else if g.q.Sum.Field != nil {
		values.Aggs = wire.Aggregations{"sum": {Sum: &wire.FieldRef{Field: g.held[len(g.held)-1].name}}}
	}

	aggs := g.held[0].inside(wire.Aggregations{"values": values})
	if isFirst {
		var present []wire.Clause
		for _, h := range pages.keys {
			present = append(present, h.reach(wire.Exists(h.name)))
		}
		aggs["missing"] = wire.Aggregation{Filter: new(wire.NoneOf(wire.AllOf(present...)))}
		aggs["events"] = wire.Aggregation{Filter: &wire.Everything}
		g.askMagnitude(aggs)
	}
	return wire.Request{Query: among, TrackTotalHits: isFirst, Aggs: aggs}
}

func (g *grouper) add(b wire.Aggregated, handsOver bool) {
	keys, _ := b.Key.(map[string]query.Value)
	key := make([]query.Value, len(g.q.Keys))
	for i, p := range g.q.Keys {
		key[i] = g.keyOf(&wire.Aggregated{Key: keys[strconv.Itoa(i)]}, g.held[i], p.Field)
	}

	for i, w := range g.watches {
		w.echoes.add(key[i], eventsIn(&b))
	}

	g.redact(key)
	for i, w := range g.watches {
		w.add(key[i])
	}

	group := query.Group{Key: key, Count: eventsIn(&b)}
	if b.Sum != nil {
		group.Sum, _ = query.SumOf(b.Sum.Value) // The engine's is a double.
		g.overflows = g.overflows || b.Sum.Value == wire.Overflow
		g.mayBeRounded = g.mayBeRounded || math.Abs(group.Sum.Float()) >= largestExactSum
	}

	if handsOver && g.isFinished(key) && g.q.Sink.Take(group) {
		g.handedOver += group.Count
		return
	}
	g.count(key, group.Count, group.Sum)
}

func (g *grouper) redact(key []query.Value) {
	for i, p := range g.q.Keys {
		if query.IsVeiled(p.Field) {
			key[i] = query.MapText(key[i], g.Veil.Redact)
		}
	}
}

// count merges keys that are shown alike: those that differ only in a credential, and those that come apart where the engine masks them.
func (g *grouper) count(key []query.Value, events int64, sum query.Sum) {
	id := query.Identity(key)
	if _, known := g.byKey[id]; !known {
		g.byKey[id] = len(g.found.Groups)
		g.found.Groups = append(g.found.Groups, query.Group{Key: key})
	}

	group := &g.found.Groups[g.byKey[id]]
	group.Count += events
	group.Sum = group.Sum.Plus(sum)
}

// verify looks for values that the groups left out, or counted twice.
func (g *grouper) verify(ctx context.Context) error {
	counted := g.handedOver
	for _, group := range g.found.Groups {
		counted += group.Count
	}

	lists := counted > g.found.Total-g.found.Missing
	g.sawLists = lists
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
