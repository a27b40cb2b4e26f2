package opensearch

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"time"

	"picket/internal/backend/conn"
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

func (p *plan) order(descending bool) []sortKey {
	direction := "asc"
	if descending {
		direction = "desc"
	}
	// Missing times go last, said as a number. With the default, the engine skips a shard by comparing
	// its times with one that it has rounded to the field's format, and so loses events.
	byTime := sortOrder{Order: direction, UnmappedType: "date", Missing: math.MaxInt64}
	if descending {
		byTime.Missing = math.MinInt64
	}
	if p.inNanos() {
		byTime.NumericType, byTime.UnmappedType, byTime.Missing = "date_nanos", "date_nanos", max(byTime.Missing, 1)
	}
	return []sortKey{{p.Dataset.Time.Name: byTime}, {sequence: {Order: direction, UnmappedType: "long"}}}
}

func (p *plan) keyOf(h hit) (key, error) {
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
func (p *plan) beyond(at position, descending bool) clause {
	var never time.Time
	start, end := at.time, at.time.Add(time.Nanosecond)
	n := strconv.FormatInt(at.sequence, 10)
	ahead, behind, passed := p.during(start, never), p.during(never, start), bounds{Lt: n}
	if descending {
		ahead, behind, passed = p.during(never, end), p.during(end, never), bounds{Gt: n}
	}
	delivered := within(sequence, bounds{Gte: n, Lte: n})
	if at.tied != nil {
		var either []clause
		for _, ref := range at.tied {
			either = append(either, allOf(inIndexes(ref.index), terms("_id", ref.ids...)))
		}
		delivered = allOf(delivered, anyOf(either...))
	}
	return allOf(ahead, noneOf(behind, allOf(p.during(start, end), anyOf(within(sequence, passed), delivered))))
}
