package opensearch

import (
	"cmp"
	"encoding/base64"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/cursor"
)

// A position is where the next page starts. The caller's cursor carries it.
type position struct {
	// key is the last delivered event's.
	key
	// tied names the delivered events with that key. It is nil if no other event has it.
	tied eventSet
	// snapshot is the id of the point in time, if one is open.
	snapshot         string
	total, delivered int64
	// partial is set once a page has missed shards. A point in time would hide that on later pages.
	partial bool
}

// advance returns the position that follows the first n hits. One more must follow them, to tell whether it ties.
func (at position) advance(hits []wire.Hit, keys []key, n int) position {
	next := at
	next.key = keys[n-1]
	next.tied = nil
	next.delivered += int64(n)

	if !keys[n].equal(next.key) {
		return next
	}

	if next.equal(at.key) {
		next.tied = at.tied.clone()
	}
	for i, h := range hits[:n] {
		if keys[i].equal(next.key) {
			next.tied.add(h.Index, h.ID)
		}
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
	for _, index := range at.tied.indexes() {
		for _, id := range at.tied[index] {
			w.Bytes([]byte(index))
			w.Bytes([]byte(id))
			index = "" // It stands for the one before.
		}
	}
	return w
}

func decodePosition(state []byte) (position, error) {
	r := cursor.NewReader(state)
	at := position{key: key{r.Time(), r.Int()}, total: r.Int(), delivered: r.Int(), partial: r.Bool()}
	if r.Bool() {
		at.snapshot = base64.URLEncoding.EncodeToString(r.Bytes())
	} else {
		at.snapshot = string(r.Bytes())
	}

	for index := ""; r.More(); {
		index = cmp.Or(string(r.Bytes()), index)
		at.tied.add(index, string(r.Bytes()))
	}
	return at, r.Err()
}
