package ranking

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"picket/internal/analysis"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
)

const defaultBaseline = "7d"

// A Baseline is the time before the window, and how many events of the same filters it held.
type Baseline struct {
	Window window.Window
	Total  int64
}

// A past is the keys that a baseline has: all, or at least those that were asked for.
type past struct {
	Baseline
	keys map[digest]struct{}
}

func (p past) lacks(g query.Group) bool {
	_, known := p.keys[digestOf(g.Key...)]
	return !known
}

// rankNew ranks the groups that the span before the window lacks.
// If the window has few enough, they are held, and the baseline need only be asked for them.
func (c *contest) rankNew(ctx context.Context) (*Ranking, error) {
	earlier, err := c.baselineQuery()
	if err != nil {
		return nil, err
	}

	q := c.groups
	if c.Part == "" {
		q.Most = mostNamed
	}

	var held []query.Group
	r, err := c.list(ctx, q, func(*Ranking) { held = nil }, func(g query.Group) { held = append(held, g) })
	if refusal.Is(err, refusal.OverLimit) && q.Most != 0 && !errors.Is(err, query.ErrBeyondStreaming) {
		return c.rankManyNew(ctx, earlier)
	}
	if err == nil {
		err = c.countDistinct(ctx)
	}
	if err != nil {
		return nil, err
	}

	before, err := c.pastOf(ctx, earlier, held)
	if err != nil {
		return nil, err
	}

	p := c.podium(r)
	for _, g := range held {
		if before.lacks(g) {
			p.offer(c.entry(g))
		}
	}
	c.finish(p)
	r.compareWith(before)
	return r, nil
}

// rankManyNew holds the baseline's keys instead of the window's groups.
func (c *contest) rankManyNew(ctx context.Context, earlier query.Groups) (*Ranking, error) {
	before, err := c.wholePast(ctx, earlier)
	if err != nil {
		return nil, err
	}
	r, err := c.rank(ctx, c.groups, before.lacks)
	if err != nil {
		return nil, err
	}

	r.compareWith(before)
	return r, nil
}

func (r *Ranking) compareWith(before past) {
	r.Baseline = &before.Baseline
	r.Note = fmt.Sprintf("%d of the %d are new.", r.entered, r.Distinct)
}

// baselineQuery lists the same groups in the span before the window.
func (c *contest) baselineQuery() (query.Groups, error) {
	q := c.groups
	span, ok := window.ParseSpan(cmp.Or(c.Baseline, defaultBaseline))
	if !ok || span == 0 {
		return q, refusal.New(refusal.Invalid,
			"baseline: %s is not a length of time. Send one such as 24h or 7d: it ends where the window starts.",
			refusal.Quote(c.Baseline))
	}
	if widest := c.Reader.WidestAggregation(q.Dataset); span > widest {
		return q, refusal.New(refusal.OverLimit,
			"baseline: %s is over the limit of %s. Send a shorter one.", span, widest)
	}

	start := q.Window.Start
	q.Window = window.Window{Start: start.Add(-span.Duration()), End: start}
	q.Sum = catalog.Path{}
	return q, nil
}

// pastOf lists a small baseline whole, and a large one only as far as it has some groups.
func (c *contest) pastOf(ctx context.Context, q query.Groups, groups []query.Group) (past, error) {
	narrow, ok := c.narrowed(q, groups)
	if !ok {
		return c.wholePast(ctx, q)
	}

	small := q
	small.Most = fewGroups
	before, err := c.wholePast(ctx, small)
	if !refusal.Is(err, refusal.OverLimit) {
		return before, err
	}

	before, err = c.readPast(ctx, narrow)
	if refusal.Is(err, refusal.OverLimit) { // The fault may be the narrowing's own.
		return c.wholePast(ctx, q)
	}
	if err != nil {
		return before, err
	}

	aside := c.Reader.Aside()
	before.Total, err = aside.Count(ctx, q.Scope)
	c.noteOfBaseline(aside)
	if err != nil {
		return before, refusal.About("baseline", err)
	}
	return before, c.noteLateStart(ctx, q.Scope)
}

// wholePast also notes when the baseline cannot show what was usual.
func (c *contest) wholePast(ctx context.Context, q query.Groups) (past, error) {
	before, err := c.readPast(ctx, q)
	if err != nil {
		return before, err
	}

	if len(before.keys) == 0 {
		c.Reader.Note("The baseline has no data for these filters and fields, so every value counts as new.")
		return before, nil
	}
	return before, c.noteLateStart(ctx, q.Scope)
}

func (c *contest) readPast(ctx context.Context, q query.Groups) (past, error) {
	before := past{Baseline: Baseline{Window: q.Window}}
	start := func() { before.keys = map[digest]struct{}{} }

	aside := c.Reader.Aside()
	found, err := each(ctx, aside, q, start, func(g query.Group) { before.keys[digestOf(c.keyOf(g)...)] = struct{}{} })
	if err != nil {
		return past{}, refusal.About("baseline", err)
	}

	c.noteOfBaseline(aside)
	before.Total = found.Total
	return before, nil
}

func (k Ranker) noteOfBaseline(aside *analysis.Reader) {
	for _, reason := range aside.Incomplete {
		k.Reader.Note("In the baseline: " + reason)
	}
}

// noteLateStart says so if the dataset begins well within the baseline.
func (k Ranker) noteLateStart(ctx context.Context, baseline query.Scope) error {
	w := baseline.Window
	near, err := k.Reader.Nearest(ctx, baseline)
	if near.Before.IsZero() && near.After.Sub(w.Start) > w.Span().Duration()/10 {
		k.Reader.Note("The baseline has no data before " + window.Format(near.After.In(w.Start.Location())) +
			", so a value may be older than it looks.")
	}
	return err
}
