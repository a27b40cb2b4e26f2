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

// keepRegular ranks groups by how steady the gaps between their events are.
func (k Ranker) keepRegular(ctx context.Context, r *Ranking, q query.Groups) error {
	q.Keys = append(slices.Clip(q.Keys), catalog.Path{Field: q.Dataset.Time})
	q.Sum = catalog.Path{}
	q.InMilliseconds = true
	times, err := k.lastKeyValues(ctx, q)
	if err != nil {
		return err
	}

	var kept []Entry
	for _, e := range r.Entries {
		gaps := gapsOf(times[query.Identity(e.Key)])
		if len(gaps)+1 < fewestTimes {
			r.Other += e.Count
			continue
		}

		period, jitter := periodAndJitter(gaps)
		// A few gaps agree by chance more easily than many.
		e.score = (jitter + 0.01) * (1 + 10/float64(len(gaps)))
		e.Measures = append(e.Measures, math.Round(period*1000)/1000, math.Round(jitter*1000)/1000)
		kept = append(kept, e)
	}

	r.Entries = kept
	r.Measures = append(r.Measures, "period_s", "jitter")
	r.Note = fmt.Sprintf("%d of the %d have at least %d separate times. period_s is the median gap; "+
		"jitter, the gaps' mean deviation as a share of it: 0 is clockwork, 0.5 or more is not regular.",
		len(kept), r.Distinct, fewestTimes)
	return nil
}

// gapsOf returns the seconds between times, shortest first.
func gapsOf(values []query.Value) []float64 {
	var times []time.Time
	for _, v := range values {
		if t, ok := v.(time.Time); ok {
			times = append(times, t)
		}
	}
	slices.SortFunc(times, time.Time.Compare)

	var gaps []float64
	for i := 1; i < len(times); i++ {
		gaps = append(gaps, times[i].Sub(times[i-1]).Seconds())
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
