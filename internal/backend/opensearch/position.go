package opensearch

import (
	"encoding/base64"
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/cursor"
)

// A position is where the next page starts. The caller's cursor carries it.
type position struct {
	// key is the last delivered event's.
	key
	// tied names the delivered events with that key. It is nil if no other event has it.
	tied []indexIDs
	// snapshot is the id of the point in time, if one is open.
	snapshot         string
	total, delivered int64
	// partial is set once a page has missed shards. A point in time would hide that on later pages.
	partial bool
}

type indexIDs struct {
	index string
	ids   []string
}

func (at *position) tie(h wire.Hit) {
	i := slices.IndexFunc(at.tied, func(t indexIDs) bool { return t.index == h.Index })
	if i < 0 {
		i, at.tied = len(at.tied), append(at.tied, indexIDs{index: h.Index})
	}
	at.tied[i].ids = append(slices.Clip(at.tied[i].ids), h.ID)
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
	if w.Bool(err == nil); err != nil {
		raw = []byte(at.snapshot)
	}
	w.Bytes(raw)
	for _, t := range at.tied {
		for _, id := range t.ids {
			w.Bytes([]byte(t.index))
			w.Bytes([]byte(id))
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
	for r.More() {
		at.tie(wire.Hit{Index: string(r.Bytes()), ID: string(r.Bytes())})
	}
	return at, r.Err()
}
