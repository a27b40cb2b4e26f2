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

// TimeField returns the date that most events have, or nil. Among equals, the most usual name wins.
func TimeField(inv *backend.Inventory) *backend.Field {
	dates := inv.Where(func(f *backend.Field) bool {
		return f.Filled > 0 && inv.Kind(f) == catalog.Instant && !f.Sampled && f.NestedIn == ""
	})
	if len(dates) == 0 {
		return nil
	}

	rank := func(f *backend.Field) int {
		if f.Name == "timestamp" && inv.Has("rule.level") { // Wazuh's own comes before the shipper's.
			return -1
		}
		if i := slices.Index(TimeNames, f.Name); i >= 0 {
			return i
		}
		return len(TimeNames)
	}
	return slices.MinFunc(dates, func(a, b *backend.Field) int {
		return cmp.Or(cmp.Compare(b.Filled, a.Filled), cmp.Compare(rank(a), rank(b)))
	})
}
