package ranking

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// byCount scores a group by its count.
func byCount(g query.Group) Entry { return Entry{Group: g, score: -float64(g.Count)} }

// A podium keeps in a ranking the best of the entries that it is offered, and counts the rest among the others.
type podium struct {
	Ranker
	ranking *Ranking
	places  int
	offered int
}

func (p *podium) offer(e Entry) {
	p.offered++

	// Once trimmed, the ranking starts with the best so far, in order.
	r := p.ranking
	if p.offered > 2*p.places && p.compare(r.Keys, &e, &r.Entries[p.places-1]) > 0 {
		r.Other += e.Count
		return
	}

	r.Entries = append(r.Entries, e)
	if len(r.Entries) == 2*p.places {
		p.trim()
	}
}

// trim puts the entries in order, and drops those for which there is no place.
func (p *podium) trim() {
	r := p.ranking
	p.sort(r)

	kept := min(p.places, len(r.Entries))
	for _, e := range r.Entries[kept:] {
		r.Other += e.Count
	}
	r.Entries = r.Entries[:kept]
}

func (k Ranker) sort(r *Ranking) {
	for i := range r.Entries {
		k.nameOf(r.Keys, &r.Entries[i])
	}
	slices.SortFunc(r.Entries, func(a, b Entry) int { return k.compare(r.Keys, &a, &b) })
}

// compare orders by score. It breaks ties by count, and then by the keys as the caller sees them.
func (k Ranker) compare(keys []catalog.Path, a, b *Entry) int {
	if order := cmp.Or(cmp.Compare(a.score, b.score), cmp.Compare(a.excess, b.excess), cmp.Compare(b.Count, a.Count)); order != 0 {
		return order
	}
	return strings.Compare(k.nameOf(keys, a), k.nameOf(keys, b))
}

func (k Ranker) nameOf(keys []catalog.Path, e *Entry) string {
	if e.name != "" {
		return e.name
	}

	for i, v := range e.Key {
		if keys[i].Masked {
			v = k.Mask(keys[i].Field, v)
		}
		e.name += fmt.Sprint(v, "\x00")
	}
	return e.name
}
