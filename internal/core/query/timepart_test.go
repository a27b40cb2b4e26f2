package query_test

import (
	"testing"

	"picket/internal/core/query"
)

func TestTimePart(t *testing.T) {
	const when = "2027-01-01T00:30:00+02:00"

	for unit, want := range map[query.TimeUnit]int{
		query.Minute: 30, query.Hour: 22, query.Day: 31, query.Week: 53, query.Month: 12, query.Year: 2026,
	} {
		exact := query.Test{Predicate: query.TimePart{Unit: unit, Min: want, Max: want}}
		below := query.Test{Predicate: query.TimePart{Unit: unit, Max: want - 1}}
		if !exact.Holds(when) || below.Holds(when) || exact.Holds("no time") {
			t.Errorf("unit %d of %s is not just %d", unit, when, want)
		}
	}
}
