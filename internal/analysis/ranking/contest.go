package ranking

import (
	"context"
	"encoding/json"
	"strconv"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// A contest is one request for which every group must be listed.
type contest struct {
	Ranker
	Request
	// groups lists what is ranked. pairs, if it has keys, lists that with each value of Distinct.
	groups, pairs query.Groups
	// distinct counts those values under each key, once they are listed.
	distinct map[digest]int32
	// hasUnread is set once a listing has had it.
	hasUnread bool
	respelt   []catalog.Path
}

func (k Ranker) newContest(scope query.Scope, req Request) (*contest, error) {
	c := &contest{Ranker: k, Request: req}
	keys := []string{req.Field}
	if req.By != "" {
		keys = append(keys, req.By)
	}

	var err error
	c.groups, err = scope.Groups(keys...)
	if err == nil && req.Sum != "" {
		c.groups, err = c.groups.Summing(req.Sum)
	}
	if err == nil && req.Part != "" {
		err = req.Part.check(c.groups.Keys[0])
	}
	if err == nil && req.Distinct != "" && !c.countsNames() {
		c.pairs, err = scope.Groups(append(keys, req.Distinct)...)
	}
	return c, err
}

func everyGroup(query.Group) bool { return true }

// rank lists the groups, and ranks those that enter.
func (c *contest) rank(ctx context.Context, q query.Groups, enters func(query.Group) bool) (*Ranking, error) {
	if err := c.countDistinct(ctx); err != nil {
		return nil, err
	}

	var p *podium
	r, err := c.list(ctx, q, func(r *Ranking) { p = c.podium(r) }, func(g query.Group) {
		if enters(g) {
			p.offer(c.entry(g))
		}
	})
	if err != nil {
		return nil, err
	}

	c.finish(p)
	return r, nil
}

// list visits the groups that are ranked, and returns a ranking without entries. start is given that before the first.
func (c *contest) list(ctx context.Context, q query.Groups, start func(*Ranking), visit func(query.Group)) (*Ranking, error) {
	r := &Ranking{}
	var occurrences int64
	startOver := func() {
		occurrences = 0
		*r = Ranking{Keys: q.Keys}
		start(r)
	}
	count := func(g query.Group) {
		r.Distinct++
		occurrences += g.Count
		c.respelt = noteRespelt(c.respelt, q.Keys, g.Key...)
		visit(g)
	}

	var found query.Grouped
	var err error
	if c.Part != "" {
		found, err = c.eachPart(ctx, q, startOver, count)
	} else {
		found, err = each(ctx, c.Reader, q, startOver, count)
	}

	c.hasUnread = c.hasUnread || found.HasUnread
	r.Total = found.Total
	r.Missing = found.Missing
	r.hasLists = occurrences > r.Total-r.Missing
	return r, err
}

func (c *contest) podium(r *Ranking) *podium {
	return &podium{Ranker: c.Ranker, ranking: r, places: c.Limit}
}

// countDistinct counts the values of Distinct under each key, unless that is done.
func (c *contest) countDistinct(ctx context.Context) error {
	if c.pairs.Keys == nil || c.distinct != nil {
		return nil
	}

	// A pair is listed once, but the values that have one part may share another.
	var seen map[digest]bool
	start := func() {
		c.distinct = map[digest]int32{}
		seen = map[digest]bool{}
	}

	_, err := each(ctx, c.Reader, c.pairs, start, func(g query.Group) {
		last := len(g.Key) - 1
		c.respelt = noteRespelt(c.respelt, c.pairs.Keys[last:], g.Key[last])

		if c.Part != "" {
			pair := digestOf(c.Part.in(g.Key)...)
			if seen[pair] {
				return
			}
			seen[pair] = true
		}
		c.distinct[digestOf(c.keyOf(g)...)]++
	})
	return err
}

// entry scores a group by its sum, its distinct values or its count: the first that was asked for.
func (c *contest) entry(g query.Group) Entry {
	e := byCount(g)
	switch {
	case c.Sum != "":
		e.score = -g.Sum.Float()
		e.excess = -g.Sum.Excess()
	case c.Distinct != "":
		e.score = -float64(c.distinct[digestOf(g.Key...)])
	}

	if c.Order == Rare {
		e.score *= -1
		e.excess *= -1
	}
	return e
}

// finish leaves the best entries in order, each with what was asked for before any other measures.
func (c *contest) finish(p *podium) {
	p.trim()
	r := p.ranking
	r.entered = p.offered

	if c.Sum != "" {
		r.prepend("sum "+c.groups.Sum.String(), c.sumOf)
	}
	if c.Distinct != "" {
		r.prepend("distinct "+c.Distinct, func(g query.Group) query.Value { return int(c.distinct[digestOf(g.Key...)]) })
	}
}

func (c *contest) sumOf(g query.Group) query.Value {
	if c.groups.Sum.Kind == catalog.Integer {
		return json.Number(g.Sum.String())
	}
	return json.Number(strconv.FormatFloat(g.Sum.Float(), 'g', 15, 64)) // Further digits are the noise of adding.
}

// prepend gives every entry a first measure.
func (r *Ranking) prepend(name string, measure func(query.Group) query.Value) {
	r.Measures = append([]string{name}, r.Measures...)
	for i := range r.Entries {
		e := &r.Entries[i]
		e.Measures = append([]query.Value{measure(e.Group)}, e.Measures...)
	}
}
