package opensearch

import (
	"context"
	"maps"
	"net/netip"
	"reflect"
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

// More events may be under a veil than can be read: a million lines say "Failed password". What so many events
// show is no secret, so it is trusted to the index. Nothing else in the same test is: that could be a guess.

// A crowd is a random sample of the events in doubt. A caller could choose which come first.
type crowd struct {
	events []*shownEvent
	// enough is how many of them make a value common.
	enough int
}

// concedeCommon lifts some leaves' veils from their common values. It reports false if they have none.
func (d *decision) concedeCommon(ctx context.Context, veiled []*leaf) (bool, error) {
	c, err := d.sampleCrowd(ctx)
	if err != nil {
		return false, err
	}

	var trusted []*leaf
	common := map[*leaf]query.Predicate{}
	for _, l := range veiled {
		if part := c.commonPart(l, d.plan.Veil); part != nil && !l.veils.isConceded {
			trusted = append(trusted, l)
			common[l] = part
		}
	}

	switch {
	case trusted == nil:
		return false, nil
	case slices.ContainsFunc(trusted, func(l *leaf) bool { return c.hides(l.Test, common[l]) }):
		d.leaveOut(trusted)
		return true, nil
	}

	for _, l := range trusted {
		l.veils.liftFrom(d.plan.eventsWith(l, common[l]))
	}
	d.plan.assume("No match in %s lies in what is hidden from you, going by %d sampled events.", subjectsOf(trusted), len(c.events))
	return true, nil
}

func (d *decision) leaveOut(veiled []*leaf) {
	for _, l := range veiled {
		l.unsure = l.veils.all()
		l.veils = veils{}
	}
	d.plan.warn("Events in which %s may match only what is hidden from you count as not matching: "+
		"over %d would have to be read to tell. "+
		"Narrow the window, or add filters.", subjectsOf(veiled), d.mostRead())
}

// sampleCrowd takes a value for common if a twentieth as many events seem to show it as may be read.
func (d *decision) sampleCrowd(ctx context.Context) (crowd, error) {
	const share, fewest = 20, 3

	p := d.plan
	req := wire.Request{Query: p.shuffled(p.query(d.fit().doubt())), Size: firstBatch, TrackTotalHits: true}
	r, err := p.search(ctx, p.reading(req, d.liveFields()))
	if err != nil {
		return crowd{}, err
	}

	var c crowd
	for _, h := range r.Hits.Hits {
		c.events = append(c.events, &shownEvent{plan: p, hit: h})
	}
	c.enough = max(fewest, int(d.mostRead()*int64(len(c.events))/share/max(1, r.Total())))
	return c, nil
}

// commonPart returns the part of a leaf's predicate that is for common values, or nil.
func (c crowd) commonPart(l *leaf, by veil.Veil) query.Predicate {
	var shown []query.Value
	for _, e := range c.events {
		if value := e.tested(l.Field); l.Holds(value) {
			shown = append(shown, value)
		}
	}

	isRare := func(part query.Predicate) bool {
		t := query.Test{Path: l.Path, Predicate: part}
		failing := func(value query.Value) bool { return !t.Holds(value) }
		return len(slices.DeleteFunc(slices.Clone(shown), failing)) < c.enough
	}
	if isRare(l.Predicate) {
		return nil
	}

	switch whole := l.Predicate.(type) {
	case query.Equals, query.Range:
		return c.commonValues(l, shown)

	case query.InNetworks:
		if whole.IsOfAssets() {
			return whole
		}

		common := slices.DeleteFunc(slices.Clone(whole.Networks), func(network netip.Prefix) bool {
			return isRare(query.InNetworks{Networks: []netip.Prefix{network}})
		})
		return partOf(whole, query.InNetworks{Networks: common}, len(common), len(whole.Networks))

	case query.Sighted:
		sighted := func(list ...query.Indicator) query.Predicate {
			return query.Sighted{Indicators: query.NewIndicators(by, list...), AtLeast: whole.AtLeast}
		}
		common := slices.DeleteFunc(slices.Clone(whole.List), func(in query.Indicator) bool { return isRare(sighted(in)) })
		return partOf(whole, sighted(common...), len(common), len(whole.List))

	default:
		return whole
	}
}

// partOf takes a part of a list that has kept some of all its items.
func partOf(whole, part query.Predicate, kept, all int) query.Predicate {
	switch kept {
	case 0:
		return nil
	case all:
		return whole
	}
	return part
}

// commonValues is for a list or a range, either of which could take in a guess.
func (c crowd) commonValues(l *leaf, shown []query.Value) query.Predicate {
	counts := map[string]int{}
	for _, value := range shown {
		passing := map[string]bool{}
		for _, item := range listOf(value) {
			passing[query.Spell(item)] = l.Holds(item)
		}
		for text, passes := range passing {
			if passes {
				counts[text]++
			}
		}
	}

	maps.DeleteFunc(counts, func(_ string, n int) bool { return n < c.enough })
	if len(counts) == 0 {
		return nil
	}
	return query.Equals{Values: slices.Sorted(maps.Keys(counts))}
}

// hides reports whether an event of the crowd meets a predicate only as it was logged.
func (c crowd) hides(t query.Test, common query.Predicate) bool {
	t.Predicate = common
	return slices.ContainsFunc(c.events, func(e *shownEvent) bool {
		return t.Holds(e.plan.valueOf(e.hit, t.Field)) && !t.Holds(e.tested(t.Field))
	})
}

// eventsWith matches those of a leaf's events that meet a part of its predicate.
func (p *plan) eventsWith(l *leaf, part query.Predicate) wire.Clause {
	if reflect.DeepEqual(part, l.Predicate) {
		return wire.Everything
	}

	t := l.Test
	t.Predicate = part
	return p.compileUnveiled(t).fit().sure
}

// liftFrom takes some events out of the veils. A leaf gets one such concession.
func (v *veils) liftFrom(events wire.Clause) {
	rest := wire.AllOf(wire.AnyOf(v.all()...), wire.NoneOf(events))

	*v = veils{}
	if !rest.IsNothing() {
		*v = veils{repeated: []wire.Clause{rest}, isDrawn: true, isConceded: true}
	}
}
