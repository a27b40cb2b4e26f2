package opensearch

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"time"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
)

// Events are ordered by time, then by sequence number. Unlike a document's place
// in a segment, that number survives merges and is the same on every replica, so
// a position stays valid without a point in time. Only events of different
// shards can share both, and those are told apart by name.
const sequence = "_seq_no"

// A key is an event's place in that order.
type key struct {
	time     time.Time
	sequence int64
}

func (k key) equal(other key) bool { return k.time.Equal(other.time) && k.sequence == other.sequence }

// inNanos reports whether sort values are nanoseconds. If one index has them, all must.
func (p *plan) inNanos() bool {
	return p.layout.blind || slices.ContainsFunc(p.layout.variants(p.Dataset.Time, p.layout.indexes), func(v variant) bool { return v.typeName == "date_nanos" })
}

func (p *plan) order(descending bool) []wire.SortKey {
	direction := "asc"
	if descending {
		direction = "desc"
	}
	// Missing times go last, said as a number. With the default, the engine skips a shard by comparing
	// its times with one that it has rounded to the field's format, and so loses events.
	byTime := wire.SortOrder{Order: direction, UnmappedType: "date", Missing: math.MaxInt64}
	if descending {
		byTime.Missing = math.MinInt64
	}
	if p.inNanos() {
		byTime.NumericType, byTime.UnmappedType, byTime.Missing = "date_nanos", "date_nanos", max(byTime.Missing, 1)
	}
	return []wire.SortKey{{p.Dataset.Time.Name: byTime}, {sequence: {Order: direction, UnmappedType: "long"}}}
}

func (p *plan) keyOf(h wire.Hit) (key, error) {
	if len(h.Sort) < 2 {
		return key{}, conn.NotTheEngine(errors.New("a hit lacks its sort values"))
	}
	t, timeErr := h.Sort[0].Int64()
	n, sequenceErr := h.Sort[1].Int64()
	if timeErr != nil || sequenceErr != nil || n < 0 || n == math.MaxInt64 {
		return key{}, conn.NotTheEngine(errors.New("a hit has no time or no sequence number"))
	}
	if p.inNanos() {
		return key{time.Unix(0, t), n}, nil
	}
	return key{time.UnixMilli(t), n}, nil
}

// beyond selects the events after a position. It excludes what came before,
// rather than including what comes after, so that an event with several times is not met twice.
func (p *plan) beyond(at position, descending bool) wire.Clause {
	var never time.Time
	start, end := at.time, at.time.Add(time.Nanosecond)
	n := strconv.FormatInt(at.sequence, 10)
	ahead, behind, passed := p.during(start, never), p.during(never, start), wire.Bounds{Lt: n}
	if descending {
		ahead, behind, passed = p.during(never, end), p.during(end, never), wire.Bounds{Gt: n}
	}
	delivered := wire.Within(sequence, wire.Bounds{Gte: n, Lte: n})
	if at.tied != nil {
		var either []wire.Clause
		for _, ref := range at.tied {
			either = append(either, wire.AllOf(wire.InIndexes(ref.index), wire.Terms("_id", ref.ids...)))
		}
		delivered = wire.AllOf(delivered, wire.AnyOf(either...))
	}
	return wire.AllOf(ahead, wire.NoneOf(behind, wire.AllOf(p.during(start, end), wire.AnyOf(wire.Within(sequence, passed), delivered))))
}
