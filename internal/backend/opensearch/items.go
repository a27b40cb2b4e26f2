package opensearch

import (
	"context"
	"reflect"
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// Unless it is nested, an index keeps a list of objects as one list for each field, and so forgets which values stood
// together. Tests that one item must meet can then only be narrowed by the engine. But most objects are never lists,
// so a plan first looks for any (lists.go), and without them asks the engine as usual.

// requireOfItems is require for a caller's conditions and text,
// which binds the tests below a list of objects to one item.
func (p *plan) requireOfItems(ctx context.Context, conditions query.And) (*decision, error) {
	_, lists := query.Bind(conditions)
	if lists == nil || p.vacant {
		return p.require(ctx, conditions)
	}

	// What an item has, its event has. So the conditions that deny nothing narrow the events, lists or not.
	var implied, denying, inLists, searches query.And
	for _, c := range conditions {
		affirms, denies := usesOf(c, lists)
		switch {
		case denies:
			denying = append(denying, c)
		case !affirms && isSearch(c): // It goes last, to name only the fields that matched in the answer's events.
			searches = append(searches, c)
		default:
			implied = append(implied, c)
		}
		if affirms || denies {
			inLists = append(inLists, c)
		}
	}
	if _, err := p.require(ctx, implied); err != nil {
		return nil, err
	}

	bound, lists := query.Bind(inLists)
	found, err := p.listsMatter(ctx, bound, lists)
	if err != nil {
		return nil, err
	}
	if !found {
		return p.require(ctx, slices.Concat(denying, searches))
	}

	p.bound = lists
	return p.require(ctx, slices.Concat(bound, searches))
}

func usesOf(node query.Node, lists []query.OneItem) (affirms, denies bool) {
	for _, list := range lists {
		a, d := list.Uses(node)
		affirms = affirms || a
		denies = denies || d
	}
	return affirms, denies
}

func isSearch(node query.Node) bool {
	return slices.ContainsFunc(slices.Collect(query.Tests(node)), func(t query.Test) bool { return t.InSearch })
}

// listsMatter reports whether an event on which the engine cannot decide some bound conditions may
// hold one of their lists.
func (p *plan) listsMatter(ctx context.Context, bound query.And, lists []query.OneItem) (bool, error) {
	c, err := p.compile(bound, false)
	if err != nil {
		return false, err
	}
	if slices.ContainsFunc(c.leaves, func(l *leaf) bool { return l.held.nestedIn != "" }) {
		return true, nil
	}

	among := c.fit().doubt()
	if len(walksIn(among)) > 0 || statesIn(among) > 0 || among.Clauses() > mostClauses/4 {
		among = wire.Everything // It would cost more than it saves.
	}

	var objects []object
	for _, list := range lists {
		objects = append(objects, object{name: list.List.Name, fields: list.Fields()})
	}
	return p.mayHoldLists(ctx, among, objects)
}

// compileOneItem leaves a nested list to the engine.
// Of any other it knows only that no item passes a test which its event fails.
func (p *plan) compileOneItem(node query.OneItem, negated bool) (condition, error) {
	inner, err := p.compile(node.Of, negated)
	if err != nil {
		return condition{}, err
	}

	below := slices.DeleteFunc(slices.Clone(inner.leaves), func(l *leaf) bool { return !node.Binds(l.Test) })
	needsItem := !node.Eval(func(catalog.Path) query.Value { return nil })
	isBeyondNested := func(l *leaf) bool {
		return l.held.nestedIn != node.List.Name || l.confined || !l.fit().exact || l.unsure != nil
	}

	itemFit := func() fit {
		switch {
		case needsItem && !slices.ContainsFunc(inner.leaves, isBeyondNested):
			return inner.fitIf(below, func(l *leaf) { l.held.nestedIn = "" }).within(below[0].held.reach)
		case p.itemsConceded:
			return inner.fit()
		}
		return inner.fitIf(below, func(l *leaf) { l.indexed = atMost(l.indexed.maybe) })
	}
	return condition{node: node, leaves: inner.leaves, fit: itemFit}, nil
}

// fitIf returns the fit that a condition would have after a change to some of its leaves.
func (c condition) fitIf(leaves []*leaf, change func(*leaf)) fit {
	for _, l := range leaves {
		saved := *l
		defer func() { *l = saved }()
		change(l)
	}
	return c.fit()
}

// concedeItems lets different items meet the tests, and says so. It reports false if that would remove no doubt.
func (d *decision) concedeItems() bool {
	p := d.plan
	if p.bound == nil || p.itemsConceded {
		return false
	}

	before := d.fit()
	p.itemsConceded = true
	if reflect.DeepEqual(d.fit(), before) {
		p.itemsConceded = false
		return false
	}

	for _, list := range p.bound {
		p.warn("Where %s is a list of objects, its tests were not held to one item: "+
			"over %d events would have to be read for that. "+
			"Narrow the window, or add filters.", list.List.Name, p.limits.ScanEvents)
	}
	return true
}

// withItems returns an event as Eval sees it, in which each bound list gives its items.
func (e *shownEvent) withItems(value func(*shownEvent, *catalog.Field) query.Value) query.Event {
	return func(path catalog.Path) query.Value {
		i := slices.IndexFunc(e.plan.bound, func(o query.OneItem) bool { return o.List == path.Field })
		if i < 0 {
			return value(e, path.Field)
		}

		var events []query.Event
		for _, item := range e.items(object{name: path.Name, fields: e.plan.bound[i].Fields()}) {
			events = append(events, item.withItems(value))
		}
		return events
	}
}
