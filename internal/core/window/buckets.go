package window

import (
	"strings"
	"time"

	"picket/internal/core/refusal"
)

// autoBuckets is the most buckets that the interval "auto" gives.
const autoBuckets = 60

const second, minute, hour = Span(time.Second), Span(time.Minute), Span(time.Hour)

var autoIntervals = []Span{
	second, 5 * second, 10 * second, 30 * second,
	minute, 5 * minute, 10 * minute, 15 * minute, 30 * minute,
	hour, 3 * hour, 6 * hour, 12 * hour,
	Day, 7 * Day, 30 * Day, 365 * Day, 3650 * Day,
}

// A Bucket is one step of a histogram. It ends where the next one starts.
type Bucket struct {
	Start time.Time
	// Label is the start, as short as stays unambiguous within the window.
	Label string
	// Partial is set when the window cuts the bucket short.
	Partial bool
}

// Buckets cuts the window at round local times, and returns the interval that it used.
// Whole days follow the calendar; other intervals keep their width across a clock change.
func (w Window) Buckets(interval string, limit int) ([]Bucket, string, error) {
	if interval == "" || strings.EqualFold(interval, "auto") {
		interval = w.finest(min(autoBuckets, limit))
	}

	step, ok := ParseSpan(interval)
	if !ok || step == 0 || step.Duration()%time.Second != 0 {
		return nil, "", refusal.New(refusal.Invalid,
			"interval: %s is not an interval. Send auto, or whole seconds or more, such as 30s, 5m, 1h or 1d.",
			refusal.Quote(interval))
	}

	buckets, ok := w.cut(step, limit)
	if !ok {
		return nil, "", refusal.New(refusal.OverLimit,
			"interval: %s cuts this window of %s into more than %d buckets. Send %s or wider, or auto.",
			step, w.Span(), limit, w.finest(limit))
	}

	label(buckets, step)
	return buckets, intervalOf(step), nil
}

// intervalOf spells a step. One day follows the calendar, so it is not 24h.
func intervalOf(step Span) string {
	if step == Day {
		return "1d"
	}
	return step.String()
}

func (w Window) finest(limit int) string {
	for _, step := range autoIntervals {
		if _, ok := w.cut(step, limit); ok {
			return intervalOf(step)
		}
	}
	return intervalOf(autoIntervals[len(autoIntervals)-1])
}

func (w Window) cut(step Span, limit int) ([]Bucket, bool) {
	whole := int64(w.Span() / step)
	if whole > int64(limit)+1 {
		return nil, false
	}

	zone := w.Start.Location()
	wall := wallClock(w.Start)
	sinceMidnight := wall.Sub(wall.Truncate(Day.Duration()))
	edge := func(n int) time.Time {
		if step%Day == 0 {
			return startOfDay(wall.AddDate(0, 0, n*int(step/Day)), zone)
		}
		return w.Start.Add(time.Duration(n)*step.Duration() - sinceMidnight%step.Duration())
	}

	buckets := make([]Bucket, 0, max(whole, 0)+2)
	start := edge(0)
	for n := 1; start.Before(w.End); n++ {
		end := edge(n)
		b := Bucket{Start: start, Partial: start.Before(w.Start) || end.After(w.End)}
		if start.Before(w.Start) {
			b.Start = w.Start
		}
		if end.After(b.Start) { // A zone can skip a whole day.
			buckets = append(buckets, b)
		}
		start = end
	}
	return buckets, len(buckets) <= limit
}

func label(buckets []Bucket, step Span) {
	first := buckets[0].Start
	last := buckets[len(buckets)-1].Start

	var date, offset string
	switch {
	case last.Sub(first) >= 364*Day.Duration():
		date = "2006-01-02"
	case step >= Day || first.YearDay() != last.YearDay():
		date = "01-02"
	}

	_, firstOffset := first.Zone()
	for _, b := range buckets {
		if _, own := b.Start.Zone(); own != firstOffset {
			offset = "Z07:00"
		}
	}

	for i, b := range buckets {
		clock := "15:04"
		if b.Start.Second() != 0 || b.Start.Nanosecond() != 0 || step.Duration()%time.Minute != 0 {
			clock = "15:04:05.999999999"
		}
		layout := strings.TrimSpace(date + " " + clock + offset)
		if step%Day == 0 && b.Start.Equal(startOfDay(wallClock(b.Start), b.Start.Location())) {
			layout = date
		}
		buckets[i].Label = b.Start.Format(layout)
	}
}
