package survey

import (
	"cmp"
	"errors"
	"slices"

	"picket/internal/core/catalog"
)

var ErrNoTime = errors.New("no field that is mapped as a date holds a value, so its events have no time")

// TimeNames are the usual names of an event's time, best first.
var TimeNames = []string{"@timestamp", "timestamp", "ts", "time", "time_dt", "event.created", "created", "created_at", "datetime", "date"}

// TimeField returns the date that most events have, or nil.
func (inv *Inventory) TimeField() *Field {
	dates := slices.DeleteFunc(inv.Filled(), func(f *Field) bool { return inv.Kind(f) != catalog.Instant || f.Sampled || f.nestedIn != "" })
	rank := func(f *Field) uint {
		if f.Name == "timestamp" && inv.has("rule.level") { // Wazuh's own comes before the shipper's.
			return 0
		}
		return min(uint(slices.Index(TimeNames, f.Name)), uint(len(TimeNames))) + 1
	}
	if len(dates) == 0 {
		return nil
	}
	return slices.MinFunc(dates, func(a, b *Field) int { return cmp.Or(cmp.Compare(b.Filled, a.Filled), cmp.Compare(rank(a), rank(b))) })
}
