package opensearch

import (
	"slices"
	"time"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// restoreOrder puts lists of times that were read from doc values, which are sorted, back as they were logged.
func (p *plan) restoreOrder(hits []wire.Hit, names []string) {
	for _, name := range names {
		f := &catalog.Field{Name: name}

		for _, h := range hits {
			if len(h.Fields[name]) == 0 {
				continue
			}

			var isSure bool
			h.Fields[name], isSure = inOrderOf(valuesAt(h.Source, p.sourceOf(h.Index, f), false), h.Fields[name])
			if !isSure {
				p.warn("A list of times in %s may be shown in another order than it was logged in.", name)
			}
		}
	}
}

// inOrderOf returns the indexed time for each logged value, or that value if the index left it out.
// It is not sure if several values are in a format that only the engine reads.
func inOrderOf(logged, indexed []query.Value) (times []query.Value, isSure bool) {
	unused := map[int64]int{}
	for _, v := range indexed {
		t, _ := isoTime(v)
		unused[t.UnixMilli()]++
	}
	take := func(t time.Time) bool {
		unused[t.UnixMilli()]--
		return unused[t.UnixMilli()] >= 0
	}

	times = slices.Clone(logged)
	var unread []int
	for i, v := range logged {
		readings := readingsOf(v)
		if at := slices.IndexFunc(readings, take); at >= 0 {
			times[i] = query.Instant(readings[at])
		} else {
			unread = append(unread, i)
		}
	}

	isSure = true
	for _, v := range indexed {
		switch t, _ := isoTime(v); {
		case !take(t):
		case len(unread) == 0: // It stands for a null.
			times = append(times, v)
		default:
			isSure = isSure && len(unread) == 1
			times[unread[0]] = v
			unread = unread[1:]
		}
	}
	return times, isSure
}

// readingsOf returns what a logged value means in ISO 8601, or else in seconds and in milliseconds since 1970.
func readingsOf(logged query.Value) (readings []time.Time) {
	if t, ok := isoTime(logged); ok {
		return []time.Time{t}
	}

	for _, unit := range []string{"s", "ms"} {
		if since, err := time.ParseDuration(query.Spell(logged) + unit); err == nil {
			readings = append(readings, time.Unix(0, 0).Add(since))
		}
	}
	return readings
}

func isoTime(v query.Value) (time.Time, bool) {
	t, ok := query.Normalize(catalog.Instant, v).(time.Time)
	return t, ok
}
