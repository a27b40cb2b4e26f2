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

// inWindow selects the events of the plan's window.
func (p *plan) inWindow() wire.Clause {
	if !p.HasWindow() {
		return wire.Everything
	}
	return p.during(p.Window.Start, p.Window.End)
}

// during selects the events from one time up to another. A zero time leaves its side open.
func (p *plan) during(from, to time.Time) wire.Clause {
	c, _ := perVariant(p.variants(p.Dataset.Time), func(v variant) (wire.Clause, error) {
		if v.kind != catalog.Instant {
			return wire.Nothing, nil // Planning refuses this, if the index matters.
		}
		return halfOpen(v.indexed, from, to), nil
	})
	return c
}

// instants tests a date field. Every test becomes gte and lt, since the engines round gt and lte up.
func instants(h indexed, predicate query.Predicate) (wire.Clause, error) {
	switch predicate := predicate.(type) {
	case query.Equals:
		var either []wire.Clause
		for _, value := range predicate.Values {
			either = append(either, halfOpen(h, instantAt(value, false), instantAt(value, true)))
		}
		return wire.AnyOf(either...), nil

	case query.Range:
		var from, to time.Time
		if predicate.Min != nil {
			from = instantAt(predicate.Min.Value, !predicate.Min.Inclusive)
		}
		if predicate.Max != nil {
			to = instantAt(predicate.Max.Value, predicate.Max.Inclusive)
		}
		return halfOpen(h, from, to), nil

	default:
		return wire.Nothing, query.ErrUnknownNode
	}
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
