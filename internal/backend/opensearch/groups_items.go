package opensearch

import (
	"context"
	"encoding/json"
	"iter"
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// The engine pairs every value of one field with every value of another. Where both lie
// in a list of objects, the events are read and counted here instead, item by item.

// sharedObjects returns the innermost object around each two of some fields, outer ones first.
func sharedObjects(paths []catalog.Path) []object {
	var names []string
	for i, p := range paths {
		for _, other := range paths[:i] {
			if name := query.InnermostAround(p.Field, other.Field); name != "" {
				names = append(names, name)
			}
		}
	}

	var objects []object
	for _, name := range sortedSet(names) {
		o := object{name: name}
		for _, p := range paths {
			if slices.Contains(query.ObjectsAround(p.Field), name) {
				o.fields = append(o.fields, p.Field)
			}
		}
		objects = append(objects, o)
	}
	return objects
}

// readItems counts by reading, and reports false if it leaves the events to the engine.
func (g *grouper) readItems(ctx context.Context) (bool, error) {
	unpairable := slices.IndexFunc(g.counted, g.isUnpairable)
	if unpairable < 0 {
		if g.objects == nil {
			return false, nil
		}
		if found, err := g.mayHoldLists(ctx, wire.Everything, g.objects); err != nil || !found {
			return false, err
		}
	}

	s, err := g.openScan(ctx, g.reading(wire.Request{Query: g.query()}, g.counted))
	if err != nil {
		return false, err
	}
	if s.total > int64(g.limits.ScanEvents) {
		return false, g.concedePairs(unpairable)
	}
	return true, g.addEvents(ctx, s)
}

// foldedGroups reads every event, since the engine cannot tell which of an event's values become one.
func (p *plan) foldedGroups(ctx context.Context, q query.Groups) (query.Grouped, error) {
	s, err := p.openScan(ctx, p.reading(wire.Request{Query: p.query()}, p.counted))
	if err != nil {
		return query.Grouped{}, err
	}
	if s.total > int64(p.limits.ScanEvents) {
		return query.Grouped{}, query.TooManyEvents(s.total, p.limits.ScanEvents)
	}

	g := newGrouper(p, q)
	err = g.addEvents(ctx, s)
	return g.found, err
}

func (g *grouper) addEvents(ctx context.Context, s *scan) error {
	for h, err := range s.hits(ctx) {
		if err != nil {
			return err
		}
		if err := g.addEvent(h.Hit); err != nil {
			return err
		}
	}
	return nil
}

// isUnpairable reports whether the engine cannot count a field together with the others.
func (g *grouper) isUnpairable(p catalog.Path) bool {
	isApart := func(v variant) bool {
		addsUpText := v.typeName == "flattened" && p.Field == g.q.Sum.Field
		return v.nestedIn != "" || v.typeName == "flat_object" || addsUpText
	}
	return len(g.counted) > 1 && slices.ContainsFunc(g.variants(p.Field), isApart)
}

// concedePairs deals with more events than can be read. unpairable is the position of such a field, or negative.
func (g *grouper) concedePairs(unpairable int) error {
	if unpairable >= 0 {
		p := g.counted[unpairable]
		return refusal.New(refusal.OverLimit, "The log store cannot group %s (%s) with another field, so picket must read the events, "+
			"and there are over %d. Narrow the window, or add filters.", p, describe(g.variants(p.Field)), g.limits.ScanEvents)
	}

	for _, o := range g.objects {
		g.warn("Where %s is a list of objects, values of different items were paired too: over %d events would have to be read "+
			"to keep them apart. Narrow the window, or add filters.", o.name, g.limits.ScanEvents)
	}
	return nil
}

// addEvent counts an event, as it is shown, once for each combination of values that it really holds.
func (g *grouper) addEvent(h wire.Hit) error {
	// A number is added once to each group of its own item, however many items of other lists lead to that group.
	var aroundSum, others []object
	for _, o := range g.objects {
		if slices.Contains(o.fields, g.q.Sum.Field) {
			aroundSum = append(aroundSum, o)
		} else {
			others = append(others, o)
		}
	}

	counted := map[string]bool{}
	for item := range (&shownEvent{plan: g.plan, hit: h}).combinations(aroundSum) {
		sum := g.sumOf(item)
		summed := map[string]bool{}

		for inner := range item.combinations(others) {
			for _, key := range g.keysIn(inner) {
				id := query.Identity(key)
				g.redact(key)
				if !counted[id] {
					g.count(key, 1, query.Sum{})
				}
				if !summed[id] {
					g.count(key, 0, sum)
				}
				counted[id] = true
				summed[id] = true
			}
			if len(g.found.Groups) > query.MostGroups {
				return query.TooManyGroups(query.MostGroups)
			}
		}
	}

	g.found.Total++
	if len(counted) == 0 {
		g.found.Missing++
	}
	return nil
}

// combinations yields the event once for each way to choose one item of each object.
func (e *shownEvent) combinations(objects []object) iter.Seq[*shownEvent] {
	return func(yield func(*shownEvent) bool) {
		if len(objects) == 0 {
			yield(e)
			return
		}

		for _, item := range e.items(objects[0]) {
			for chosen := range item.combinations(objects[1:]) {
				if !yield(chosen) {
					return
				}
			}
		}
	}
}

// keysIn returns each way to take one value of every key.
func (g *grouper) keysIn(e *shownEvent) [][]query.Value {
	keys := [][]query.Value{nil}
	for i, p := range g.q.Keys {
		values := e.redacted(p.Field)
		if i == 0 && g.q.Fold != nil {
			values = query.MapText(values, g.q.Fold)
		}

		var longer [][]query.Value
		for _, value := range g.distinctKeys(p.Field, values) {
			for _, key := range keys {
				longer = append(longer, append(slices.Clip(key), value))
			}
		}
		keys = longer
	}
	return keys
}

func (g *grouper) sumOf(e *shownEvent) (sum query.Sum) {
	if g.q.Sum.Field == nil {
		return sum
	}

	for _, value := range listOf(e.value(g.q.Sum.Field)) {
		if value == nil || value == "" { // The engine too takes an empty string for no number.
			continue
		}

		number, _ := value.(json.Number)
		addend, ok := query.SumOf(number)
		if !ok {
			g.warn("Some values of %s are no numbers that picket can add, and are left out of its sum. "+
				"List them with top_values.", g.q.Sum)
		}
		sum = sum.Plus(addend)
	}
	return sum
}
