package logs

import (
	"context"
	"encoding/json"

	"picket/internal/core/catalog"
	"picket/internal/core/cursor"
	"picket/internal/core/jsonobject"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
	"picket/internal/tools/toolkit"
)

// A bookmark is what a cursor carries from one page of events to the next.
type bookmark struct {
	// clock is the first page's, so that "now-1h" and "earliest" mean the same window on every page.
	clock window.Clock
	page  int
	place
	// binding is what the cursor is sealed to: who asks what, of which catalog.
	binding []byte
}

// A place is where a page starts.
type place struct {
	// position is the back end's or a timeline's, or nil before the first event.
	position []byte
	// column is where to go on within the next event, if that was too large for one page. event says which it was.
	column int
	event  string
}

// openBookmark opens the call's cursor, or starts at the first page.
func openBookmark(ctx context.Context, c *toolkit.Call, d *catalog.Dataset, a searchArgs) (bookmark, error) {
	plain := a
	plain.Cursor = ""
	plain.Filters = nil
	binding, err := bindingOf(c, "search_events", plain, a.Filters)
	if err != nil {
		return bookmark{}, err
	}
	if a.Cursor != "" {
		return unseal(c, a.Cursor, binding, a.TZ)
	}

	clock, err := c.DatasetClock(ctx, d, a.WindowArgs)
	return bookmark{clock: clock, page: 1, binding: binding}, err
}

// unseal reads what nextCursor wrote.
func unseal(c *toolkit.Call, sealed string, binding []byte, tz string) (bookmark, error) {
	mark := bookmark{binding: binding}
	state, err := c.Cursors.Open(sealed, binding)
	if err != nil {
		return mark, err
	}
	mark.clock.Zone, err = window.Zone(tz)
	if err != nil {
		return mark, refusal.About("tz", err)
	}

	r := cursor.NewReader(state)
	mark.clock.Now = r.Time()
	mark.clock.Incident = r.Time()
	mark.clock.Earliest = r.Time()
	mark.page = int(r.Int())
	mark.column = int(r.Int())
	mark.event = string(r.Bytes())
	if position := r.Bytes(); len(position) > 0 {
		mark.position = position
	}
	return mark, r.Err()
}

// nextCursor seals where the next page starts.
func nextCursor(c *toolkit.Call, mark bookmark, next place) string {
	var w cursor.Writer
	w.Time(mark.clock.Now)
	w.Time(mark.clock.Incident)
	w.Time(mark.clock.Earliest)
	w.Int(int64(mark.page + 1))
	w.Int(int64(next.column))
	w.Bytes([]byte(next.event))
	w.Bytes(next.position)
	return c.Cursors.Seal(w, mark.binding)
}

// bindingOf takes a tool's arguments without their cursor and filters, and the filters apart.
func bindingOf(c *toolkit.Call, tool string, arguments any, filters query.Filters) ([]byte, error) {
	// Through untyped values, which sorts the keys: a model may send its filters again in another order.
	encoded, err := json.Marshal(filters)
	if err != nil {
		return nil, err
	}
	var sorted any
	if err := jsonobject.Unmarshal(encoded, &sorted); err != nil {
		return nil, err
	}

	binding := []any{tool, c.Caller, c.View.Persona, c.View.Version, arguments, sorted}
	if c.User != "" {
		binding = append(binding, c.User)
	}
	return json.Marshal(binding)
}
