package opensearch

import (
	"math"
	"time"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// isoFormat overrides a field's own format, in askeds and in replies.
const isoFormat = "strict_date_optional_time_nanos"

// inWindow is around for the plan's window.
func (p *plan) inWindow() wire.Clause {
	if !p.HasWindow() {
		return wire.Everything
	}
	return p.around(p.Window.Start, p.Window.End)
}

// around is during, but cannot miss an event whose time was cut. It is exact if both times are whole milliseconds.
func (p *plan) around(from, to time.Time) wire.Clause { return p.during(millisecondOf(from), to) }

// during selects the events that are indexed from one time up to another. A zero time leaves its side open.
func (p *plan) during(from, to time.Time) wire.Clause {
	held := p.variants(p.Dataset.Time)

	var either []wire.Clause
	for _, v := range held {
		if v.kind != catalog.Instant {
			continue // Planning refuses this, if the index matters.
		}

		c := v.reach(halfOpen(v.indexed, from, to))
		if len(held) > 1 {
			c = wire.AllOf(wire.InIndexes(v.indexes...), c)
		}
		either = append(either, c)
	}
	return wire.AnyOf(either...)
}

// instants tests a date field. Every test becomes gte and lt, since the engines round gt and lte up.
func instants(h indexed, predicate query.Predicate) fit {
	switch predicate := predicate.(type) {
	case query.Exists:
		return exactly(wire.Exists(h.name))

	case query.Equals:
		var either []wire.Clause
		for _, value := range predicate.Values {
			either = append(either, halfOpen(h, instantAt(value, false), instantAt(value, true)))
		}
		return exactly(wire.AnyOf(either...))

	case query.Range:
		from, to := spanOf(predicate)
		return exactly(halfOpen(h, from, to))

	default:
		return atMost(wire.Exists(h.name))
	}
}

// spanOf returns the first time in a range, and the first after it.
func spanOf(r query.Range) (from, to time.Time) {
	if r.Min != nil {
		from = instantAt(r.Min.Value, !r.Min.Inclusive)
	}
	if r.Max != nil {
		to = instantAt(r.Max.Value, r.Max.Inclusive)
	}
	return from, to
}

func instantAt(value string, justAfter bool) time.Time {
	t, _ := time.Parse(time.RFC3339Nano, value) // Predicates hold this spelling.
	if justAfter {
		return t.Add(time.Nanosecond)
	}
	return t
}

func halfOpen(h indexed, from, to time.Time) wire.Clause {
	return wire.Within(h.name, wire.Bounds{Gte: h.edge(from), Lt: h.edge(to), Format: isoFormat})
}

// edge spells a bound as the first time at or after t that the field can hold.
func (h indexed) edge(t time.Time) string {
	first := time.Unix(0, 0)
	last := time.Unix(0, math.MaxInt64)

	switch {
	case t.IsZero():
		return ""
	case h.typeName != "date_nanos":
		t = t.Add(time.Millisecond - 1).Truncate(time.Millisecond)
	case t.Before(first):
		t = first
	case t.After(last):
		t = last
	}
	return t.UTC().Format("2006-01-02T15:04:05.000000000Z")
}
