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
//
// Where an index keeps no such numbers, all events of one time are told apart by name.
const (
	sequence = "_seq_no"
	// noSequence is every event's number then.
	noSequence = -1
)

// A key is an event's place in that order.
type key struct {
	time     time.Time
	sequence int64
}

func (k key) equal(other key) bool { return k.time.Equal(other.time) && k.sequence == other.sequence }

func (k key) isIn(millisecond time.Time) bool { return millisecondOf(k.time).Equal(millisecond) }

// before returns a key that follows every event on the way to k's millisecond, and none of it.
func (k key) before(descending bool) key {
	start := millisecondOf(k.time)

	last := key{time: start.Add(-time.Nanosecond), sequence: math.MaxInt64}
	if descending {
		last = key{time: start.Add(time.Millisecond), sequence: 0}
	}
	if k.sequence == noSequence {
		last.sequence = noSequence
	}
	return last
}

// sequenced reports whether the plan's order has sequence numbers. A later page keeps the order of the first.
func (p *plan) sequenced() bool {
	if p.resumed != nil {
		return p.resumed.sequence != noSequence
	}
	return !p.layout.unsequenced
}

// inNanos reports whether sort values are nanoseconds. If one index has them, all must.
func (p *plan) inNanos() bool {
	held := p.layout.variants(p.Dataset.Time, p.layout.indexes)
	return p.layout.blind || slices.ContainsFunc(held, func(v variant) bool { return v.typeName == "date_nanos" })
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
		byTime.NumericType = "date_nanos"
		byTime.UnmappedType = "date_nanos"
		byTime.Missing = max(byTime.Missing, 1)
	}

	keys := []wire.SortKey{{p.Dataset.Time.Name: byTime}}
	if p.sequenced() {
		keys = append(keys, wire.SortKey{sequence: {Order: direction, UnmappedType: "long"}})
	}
	return keys
}

// A keyedHit is a hit and its place in the order.
type keyedHit struct {
	wire.Hit
	key
	// endsMillisecond is set unless the next hit of the reply is of the same.
	endsMillisecond bool
}

func (p *plan) keyed(hits []wire.Hit) ([]keyedHit, error) {
	inNanos := p.inNanos()

	keyed := make([]keyedHit, len(hits))
	for i, h := range hits {
		k, err := keyOf(h, inNanos, p.sequenced())
		if err != nil {
			return nil, err
		}

		keyed[i] = keyedHit{Hit: h, key: k, endsMillisecond: true}
		if i > 0 {
			keyed[i-1].endsMillisecond = !k.isIn(millisecondOf(keyed[i-1].time))
		}
	}
	return keyed, nil
}

func keyOf(h wire.Hit, inNanos, sequenced bool) (key, error) {
	if len(h.Sort) == 0 || (sequenced && len(h.Sort) < 2) {
		return key{}, conn.NotTheEngine(errors.New("a hit lacks its sort values"))
	}

	t, err := h.Sort[0].Int64()
	if err != nil {
		return key{}, conn.NotTheEngine(errors.New("a hit has no time"))
	}
	k := key{time: time.UnixMilli(t), sequence: noSequence}
	if inNanos {
		k.time = time.Unix(0, t)
	}

	if sequenced {
		k.sequence, err = h.Sort[1].Int64()
		if err != nil || k.sequence < 0 || k.sequence == math.MaxInt64 {
			return key{}, conn.NotTheEngine(errors.New("a hit has no sequence number"))
		}
	}
	return k, nil
}

// beyond selects the events after a position. It excludes what came before,
// rather than including what comes after, so that an event with several times is not met twice.
func (p *plan) beyond(at position, descending bool) wire.Clause {
	var never time.Time
	start := at.time
	end := at.time.Add(time.Nanosecond)
	n := strconv.FormatInt(at.sequence, 10)

	ahead := p.during(start, never)
	behind := p.during(never, start)
	passed := wire.Bounds{Lt: n}
	if descending {
		ahead = p.during(never, end)
		behind = p.during(end, never)
		passed = wire.Bounds{Gt: n}
	}

	delivered := wire.Everything
	if at.tied != nil {
		delivered = at.tied.clause()
	}
	if at.sequence != noSequence {
		sameNumber := wire.Within(sequence, wire.Bounds{Gte: n, Lte: n})
		delivered = wire.AnyOf(wire.Within(sequence, passed), wire.AllOf(sameNumber, delivered))
	}

	sameTime := wire.AllOf(p.during(start, end), delivered)
	return wire.AllOf(ahead, wire.NoneOf(behind, sameTime, at.early.clause()))
}
