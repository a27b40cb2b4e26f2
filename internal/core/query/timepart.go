package query

import (
	"time"

	"picket/internal/core/catalog"
)

// TimePart holds for a time of which one part, in UTC, is from Min to Max.
type TimePart struct {
	Unit     TimeUnit
	Min, Max int
}

// A TimeUnit is a part of a time.
type TimeUnit int

// The units. A Day is of its month, and a Week is numbered as ISO 8601 does.
const (
	Minute TimeUnit = iota
	Hour
	Day
	Week
	Month
	Year
)

func (p TimePart) holds(_ *catalog.Field, v Value) bool {
	t, isTime := Normalize(catalog.Instant, v).(time.Time)
	if !isTime {
		return false
	}

	t = t.UTC()
	_, week := t.ISOWeek()
	parts := [...]int{
		Minute: t.Minute(),
		Hour:   t.Hour(),
		Day:    t.Day(),
		Week:   week,
		Month:  int(t.Month()),
		Year:   t.Year(),
	}
	return p.Min <= parts[p.Unit] && parts[p.Unit] <= p.Max
}
