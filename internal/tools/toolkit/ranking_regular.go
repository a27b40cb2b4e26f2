package toolkit

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// fewestBeats is how many separate moments it takes to speak of a period.
const fewestBeats = 6

// keepRegular ranks groups by how steady the gaps between their events are.
func (r *Ranking) keepRegular(ctx context.Context, q query.Groups) error {
	q.Keys, q.Sum = append(slices.Clip(q.Keys), catalog.Path{Field: q.Dataset.Time}), catalog.Path{}
	moments, err := r.within(ctx, q)
	r.measures = append(r.measures, "period_s", "jitter")
	var kept []Entry
	for _, e := range r.Entries {
		gaps := gapsOf(moments[query.Identity(e.Key)])
		if len(gaps)+1 < fewestBeats {
			r.Answer.OtherCount += e.Count
			continue
		}
		period, jitter := rhythm(gaps)
		// A few gaps agree by chance more easily than many.
		e.score = (jitter + 0.01) * (1 + 10/float64(len(gaps)))
		e.measures = append(e.measures, math.Round(period*1000)/1000, math.Round(jitter*1000)/1000)
		kept = append(kept, e)
	}
	r.Entries = kept
	r.Answer.Note = fmt.Sprintf("%d of the %d have at least %d separate times. period_s is the median gap; jitter, the gaps' mean deviation as a share of it: 0 is clockwork, 0.5 or more is not regular.",
		len(kept), r.Answer.Distinct, fewestBeats)
	return err
}

// gapsOf returns the seconds between times, shortest first.
func gapsOf(moments []query.Value) (gaps []float64) {
	var times []time.Time
	for _, v := range moments {
		if t, ok := v.(time.Time); ok {
			times = append(times, t)
		}
	}
	slices.SortFunc(times, time.Time.Compare)
	for i := 1; i < len(times); i++ {
		gaps = append(gaps, times[i].Sub(times[i-1]).Seconds())
	}
	slices.Sort(gaps)
	return gaps
}

// rhythm caps each gap's deviation at one period, so that a beacon which sleeps overnight still shows.
func rhythm(gaps []float64) (period, jitter float64) {
	period = gaps[len(gaps)/2]
	for _, gap := range gaps {
		jitter += min(math.Abs(gap-period)/period, 1)
	}
	return period, jitter / float64(len(gaps))
}
