package survey

import (
	"cmp"
	"errors"
	"slices"

	"picket/internal/backend"
	"picket/internal/core/catalog"
)

// ErrNoTime says that TimeField found none.
var ErrNoTime = errors.New("no field that is mapped as a date holds a value, so its events have no time")

// TimeNames are the usual names of an event's time, best first.
var TimeNames = []string{
	"@timestamp", "timestamp", "ts", "time", "time_dt", "event.created", "created", "created_at", "datetime", "date",
}

// TimeField returns the date that most events have, or nil. Among equals, that of the kind of log wins,
// and then the most usual name.
func TimeField(inv *backend.Inventory) *backend.Field {
	dates := inv.Where(func(f *backend.Field) bool {
		return f.Filled > 0 && inv.Kind(f) == catalog.Instant && !f.Sampled && f.NestedIn == ""
	})
	if len(dates) == 0 {
		return nil
	}

	known := VocabularyOf(inv)
	usual := append(known.Spellings(FilledNames(inv), known.TimeFields...), TimeNames...)
	rank := func(f *backend.Field) int {
		if i := slices.Index(usual, f.Name); i >= 0 {
			return i
		}
		return len(usual)
	}
	return slices.MinFunc(dates, func(a, b *backend.Field) int {
		return cmp.Or(cmp.Compare(b.Filled, a.Filled), cmp.Compare(rank(a), rank(b)))
	})
}
