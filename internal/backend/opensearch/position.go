package opensearch

import (
	"cmp"
	"encoding/base64"
	"slices"
	"time"

	"picket/internal/core/cursor"
)

// A position is where the next page starts. The caller's cursor carries it.
type position struct {
	// key is the last up to which all events are delivered.
	key
	// tied names the delivered events with that key. It is nil if no other event has it.
	tied eventSet
	// early names the events beyond the key that their logged times put before it. All lie in last's millisecond.
	early eventSet
	// last is the logged time of a page's last event.
	last time.Time
	// snapshot is the id of the point in time, if one is open.
	snapshot         string
	total, delivered int64
	// partial is set once a page has missed shards. A point in time would hide that on later pages.
	partial bool
}

// advance returns the position that follows the first n hits. One more must follow them, to tell whether it ties.
func (at position) advance(hits []keyedHit, n int) position {
	next := at
	next.key = hits[n-1].key
	next.tied = nil
	next.delivered += int64(n)

	if !hits[n].equal(next.key) {
		return next
	}

	if next.equal(at.key) {
		next.tied = at.tied.clone()
	}
	for _, h := range hits[:n] {
		if h.equal(next.key) {
			next.tied.add(h.Index, h.ID)
		}
	}
	return next
}

// pass is advance for hits that were delivered in another order within each millisecond.
// The key moves on as far as all are delivered, and the others are named.
func (at position) pass(hits, delivered []keyedHit, descending bool) position {
	last := delivered[len(delivered)-1]
	millisecond := millisecondOf(last.time)

	start := firstIn(hits, millisecond)
	early := slices.Clone(delivered[start:])
	passed := start
	for ; ; passed++ {
		next := hits[passed]
		i := slices.IndexFunc(early, func(h keyedHit) bool { return h.ID == next.ID && h.Index == next.Index })
		if i < 0 {
			break
		}
		early = slices.Delete(early, i, i+1)
	}

	next := at
	switch {
	case passed > start:
		next = at.advance(hits, passed)
	case !at.isIn(millisecond):
		next.key = last.before(descending)
		next.tied = nil
	}
	next.delivered = at.delivered + int64(len(delivered))

	next.early = nil
	if millisecondOf(at.last).Equal(millisecond) {
		next.early = at.early.clone()
	}
	for _, h := range early {
		next.early.add(h.Index, h.ID)
	}
	return next
}

func (at position) encode() []byte {
	var w cursor.Writer
	w.Time(at.time)
	w.Int(at.sequence)
	w.Int(at.total)
	w.Int(at.delivered)
	w.Bool(at.partial)
	// The engines' ids are base64, which would otherwise be encoded twice.
	raw, err := base64.URLEncoding.Strict().DecodeString(at.snapshot)
	w.Bool(err == nil)
	if err != nil {
		raw = []byte(at.snapshot)
	}

	w.Bytes(raw)
	writeEvents(&w, at.tied)
	if len(at.early) > 0 || !at.last.Equal(at.time) {
		w.Bytes(nil) // No event lacks both an index and an id.
		w.Bytes(nil)
		w.Time(at.last)
		writeEvents(&w, at.early)
	}
	return w
}

func writeEvents(w *cursor.Writer, events eventSet) {
	for _, index := range events.indexes() {
		for _, id := range events[index] {
			w.Bytes([]byte(index))
			w.Bytes([]byte(id))
			index = "" // It stands for the one before.
		}
	}
}

func decodePosition(state []byte) (position, error) {
	r := cursor.NewReader(state)
	at := position{key: key{r.Time(), r.Int()}, total: r.Int(), delivered: r.Int(), partial: r.Bool()}
	if r.Bool() {
		at.snapshot = base64.URLEncoding.EncodeToString(r.Bytes())
	} else {
		at.snapshot = string(r.Bytes())
	}

	at.tied = readEvents(r)
	at.last = at.time
	if r.More() {
		at.last = r.Time()
		at.early = readEvents(r)
	}
	return at, r.Err()
}

func readEvents(r *cursor.Reader) (events eventSet) {
	for index := ""; r.More(); {
		index = cmp.Or(string(r.Bytes()), index)
		id := string(r.Bytes())
		if id == "" {
			break
		}
		events.add(index, id)
	}
	return events
}
