package chart

import "picket/internal/core/answer"

const mostTicks = 6

// A Histogram is laid out in percent of its box.
type Histogram struct {
	Bars    []Bar
	Highest int64
	// Ticks has a label, or "", for each bar.
	Ticks []string
}

// A Bar is one bucket.
type Bar struct {
	X, Width, Top, Height float64
	Label                 string
	Count                 int64
	// URL zooms to the time from Start to End. All three may be empty.
	URL, Start, End string
}

// NewHistogram lays an answer out.
func NewHistogram(a answer.Histogram) (h Histogram) {
	for _, b := range a.Buckets {
		h.Highest = max(h.Highest, b.Value)
	}

	barsPerTick := (len(a.Buckets) + mostTicks - 1) / mostTicks
	width := 100 / float64(len(a.Buckets))
	h.Ticks = make([]string, len(a.Buckets))
	for i, b := range a.Buckets {
		height := 0.0
		if b.Value > 0 { // A single event still shows.
			height = max(2, 100*float64(b.Value)/float64(h.Highest))
		}

		h.Bars = append(h.Bars, Bar{
			X: float64(i) * width, Width: width, Top: 100 - height, Height: height, Label: b.Key, Count: b.Value,
		})
		if i%barsPerTick == 0 {
			h.Ticks[i] = b.Key
		}
	}
	return h
}
