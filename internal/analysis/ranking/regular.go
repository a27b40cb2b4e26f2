package ranking

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// fewestTimes is how many separate times it takes to speak of a period.
const fewestTimes = 6

// rankRegular ranks groups by how steady the gaps between their events are.
func (c *contest) rankRegular(ctx context.Context) (*Ranking, error) {
	r, busy, err := c.busyGroups(ctx)
	if err != nil {
		return nil, err
	}
	times, err := c.timesOf(ctx, busy, r.Other)
	if err != nil {
		return nil, err
	}
	if err := c.countDistinct(ctx); err != nil {
		return nil, err
	}

	p := c.podium(r)
	for _, g := range busy {
		gaps := gapsOf(times[digestOf(g.Key...)])
		if len(gaps)+1 < fewestTimes {
			r.Other += g.Count
			continue
		}

		e := c.entry(g)
		period, jitter := periodAndJitter(gaps)
		// A few gaps agree by chance more easily than many.
		e.score = (jitter + 0.01) * (1 + 10/float64(len(gaps)))
		e.Measures = []query.Value{math.Round(period*1000) / 1000, math.Round(jitter*1000) / 1000}
		p.offer(e)
	}

	r.Measures = []string{"period_s", "jitter"}
	c.finish(p)
	r.Note = fmt.Sprintf("%d of the %d have at least %d separate times. period_s is the median gap; "+
		"jitter, the gaps' mean deviation as a share of it: 0 is clockwork, 0.5 or more is not regular.",
		r.entered, r.Distinct, fewestTimes)
	return r, nil
}

// busyGroups returns the groups that have events enough for a period. The ranking counts the rest among the others.
func (c *contest) busyGroups(ctx context.Context) (*Ranking, []query.Group, error) {
	var busy []query.Group
	var quiet int64
	start := func(*Ranking) {
		busy = nil
		quiet = 0
	}

	r, err := c.list(ctx, c.groups, start, func(g query.Group) {
		switch {
		case g.Count < fewestTimes:
			quiet += g.Count
		case len(busy) <= query.MostGroups:
			busy = append(busy, g)
		}
	})
	if err == nil && len(busy) > query.MostGroups {
		err = query.TooManyGroups(query.MostGroups)
	}

	r.Other = quiet
	return r, busy, err
}

// timesOf returns the milliseconds at which some groups have events. others counts the events of the rest.
func (c *contest) timesOf(ctx context.Context, groups []query.Group, others int64) (map[digest][]int64, error) {
	q := c.groups
	q.Keys = append(slices.Clip(q.Keys), catalog.Path{Field: q.Dataset.Time})
	q.Sum = catalog.Path{}
	q.InMilliseconds = true
	if others > fewGroups {
		q, _ = c.narrowed(q, groups)
	}

	times := map[digest][]int64{}
	start := func() {
		for _, g := range groups {
			times[digestOf(g.Key...)] = nil
		}
	}

	_, err := each(ctx, c.Reader, q, start, func(g query.Group) {
		id := digestOf(c.keyOf(g)...)
		t, isTime := g.Key[len(g.Key)-1].(time.Time)
		if earlier, isWanted := times[id]; isWanted && isTime {
			times[id] = append(earlier, t.UnixMilli())
		}
	})
	return times, err
}

// gapsOf returns the seconds between separate times, shortest first.
func gapsOf(millis []int64) []float64 {
	slices.Sort(millis)
	millis = slices.Compact(millis)

	var gaps []float64
	for i := 1; i < len(millis); i++ {
		gaps = append(gaps, float64(millis[i]-millis[i-1])/1000)
	}
	slices.Sort(gaps)
	return gaps
}

// periodAndJitter caps each gap's deviation at one period, so that a beacon which sleeps overnight still shows.
func periodAndJitter(gaps []float64) (period, jitter float64) {
	period = gaps[len(gaps)/2]
	for _, gap := range gaps {
		jitter += min(math.Abs(gap-period)/period, 1)
	}
	return period, jitter / float64(len(gaps))
}
