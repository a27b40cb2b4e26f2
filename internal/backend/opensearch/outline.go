package opensearch

import (
	"context"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/window"
)

// To read how hundreds of indexes map a field costs several times the search, and only those with events in the window
// matter. So a client keeps an outline of a large target, and reads for each call a layout of just the window's indexes.
// No mapping is kept, since nothing that a login may ask tells an index from another that had its name.
//
// The outline only says where to look, and the call proves it right: the target resolves as before, every index has
// the time field, the first search reaches as many shards, and it finds no event of the window in any other index.

const (
	outlineLifetime = 5 * time.Minute
	// fewIndexes are read whole.
	fewIndexes = 4
)

// An outline is what a layout of all a target's indexes showed, apart from their mappings.
type outline struct {
	resolved
	// searchable are in order, and all hold the time field alike.
	searchable []string
	time       indexed
	shards     int

	// byDays has the indexes that may hold events of some days.
	byDays memo[[]string]
}

// A focus ties a layout of some days' indexes to the outline that chose them.
type focus struct {
	*outline
	days days
	// These wait for checks that take longer the more indexes there are, and so run beside all the rest.
	resolvesAlike, allHaveTime func() bool
}

// days are a window, widened to midnights in UTC.
type days struct{ from, to time.Time }

func daysOf(w window.Window) days {
	day := window.Day.Duration()
	return days{w.Start.UTC().Truncate(day), w.End.UTC().Add(day - 1).Truncate(day)}
}

func (d days) String() string { return d.from.Format(time.DateOnly) + d.to.Format(time.DateOnly) }

func outlineKey(d *catalog.Dataset) string { return d.Index + " " + d.Time.Name }

// renewOutline takes the outline of a plan on all of its dataset's indexes. One that made no search has none to offer.
func (c *Client) renewOutline(p *plan) {
	if p.shards > 0 {
		c.outlines.put(outlineKey(p.Dataset), p.outline())
	}
}

// outline returns nil unless the plan's layout, which is whole, has shown all that the indexes outside a window could add.
func (p *plan) outline() *outline {
	l := p.layout
	if l.blind || p.partial || len(l.indexes) <= fewIndexes {
		return nil
	}

	times := l.variants(p.Dataset.Time, l.indexes)
	held := times[0].indexed
	if len(times) > 1 || held.kind != catalog.Instant || held.ignoreMalformed || held.computed || held.nestedIn != "" {
		return nil
	}

	// A member that is missing for no lasting reason may come back without a sign.
	accounted := sortedSet(slices.Concat(l.indexes, l.closed, l.hidden, l.frozen, l.forbidden))
	if !slices.Equal(accounted, l.members) {
		return nil
	}

	o := &outline{resolved: l.resolved, searchable: l.indexes, time: held, shards: p.shards}
	o.byDays.lifetime = outlineLifetime
	return o
}

// mayFocus reports whether only the indexes of a window matter. A later page may read them as they once were.
func (n asked) mayFocus() bool {
	return !n.Window.Start.IsZero() && !n.Window.End.IsZero() && !n.continued
}

// covers reports whether a request is for the same days, by the same time field.
func (f *focus) covers(n asked) bool {
	return n.mayFocus() && f.days == daysOf(n.Window) && f.time.name == n.Dataset.Time.Name
}

// readFocused returns a layout of the indexes that a window's days reach, or nil if all must be read.
// Any fault is left to that reading to name.
func (c *Client) readFocused(ctx context.Context, n asked, target string, fields []string) *layout {
	o, _ := c.outlines.get(outlineKey(n.Dataset))
	if o == nil || target != n.Dataset.Index || !n.mayFocus() {
		return nil
	}

	f := &focus{outline: o, days: daysOf(n.Window)}
	indexes := c.indexesOn(ctx, target, f)
	list := strings.Join(indexes, ",")
	if indexes == nil || len(indexes) == len(o.searchable) || len(list) > longestList {
		return nil
	}

	f.resolvesAlike = inBackground(func() bool {
		now, err := c.resolveInCall(ctx, target)
		return err == nil && reflect.DeepEqual(now, o.resolved)
	})
	f.allHaveTime = inBackground(func() bool { return c.allMapAlike(ctx, target, o.time.name) })

	l := c.newLayout(ctx, target)
	l.resolved = o.resolved
	l.width = o.shards
	l.focus = f
	if c.readFields(ctx, l, list, fields) != nil || l.blind || !slices.Equal(l.indexes, indexes) {
		return nil
	}

	if times := l.variants(n.Dataset.Time, indexes); len(times) > 1 || times[0].indexed != o.time {
		return nil
	}
	return l
}

// inBackground starts a check, and returns a function that waits for its verdict.
func inBackground(check func() bool) func() bool {
	verdict := sync.OnceValue(check)
	go verdict()
	return verdict
}

// allMapAlike reports whether every index of a target gives a field one type.
// A search cannot show this of the time field: it skips an index without one as it does an index of other days.
func (c *Client) allMapAlike(ctx context.Context, target, field string) bool {
	var caps capabilities
	path := "/" + wire.Escape(target) + "/_field_caps?ignore_unavailable=true&include_unmapped=true&fields=" + lists([]string{field})[0]
	return c.http.JSON(ctx, http.MethodGet, path, nil, &caps) == nil && len(caps.Fields[field]) == 1
}

// indexesOn returns, in order, the indexes whose first and last times allow for events on some days.
func (c *Client) indexesOn(ctx context.Context, target string, f *focus) []string {
	if indexes, known := f.byDays.get(f.days.String()); known {
		return indexes
	}

	var caps capabilities
	path := "/" + wire.Escape(target) + "/_field_caps?ignore_unavailable=true&fields=_id"
	filter := map[string]wire.Clause{"index_filter": halfOpen(f.time, f.days.from, f.days.to)}
	if c.http.JSON(ctx, http.MethodPost, path, filter, &caps) != nil {
		return nil
	}

	indexes := sortedSet(caps.Indexes)
	if indexes == nil { // A plan needs some mapping, even to find nothing.
		indexes = f.searchable[len(f.searchable)-1:]
	}
	f.byDays.put(f.days.String(), indexes)
	return indexes
}

// isSearchable reports whether a search of the layout's target reaches an index.
func (l *layout) isSearchable(index string) bool {
	if l.focus == nil {
		return l.mappings[index] != nil
	}
	_, found := slices.BinarySearch(l.focus.searchable, index)
	return found
}

// elsewhere names the count of a window's events in the indexes that a focused layout leaves out.
const elsewhere = "elsewhere"

// withProof adds that count to a request. While it is 0, the rest of the reply is as it would have been.
func (p *plan) withProof(req wire.Request) wire.Request {
	l := p.layout
	missed := wire.AllOf(halfOpen(l.focus.time, p.Window.Start, p.Window.End), wire.NoneOf(wire.InIndexes(l.indexes...)))

	aggs := wire.Aggregations{elsewhere: {Filter: &missed}}
	maps.Copy(aggs, req.Aggs)

	req.Aggs = aggs
	req.Query = wire.AnyOf(req.Query, missed)
	return req
}

// isProvenBy reports whether the reply to such a request bears the focus out.
func (f *focus) isProvenBy(r *wire.Reply) bool {
	missed := r.Aggregations[elsewhere]
	return missed != nil && missed.DocCount == 0 && r.Shards.Total == f.shards && f.resolvesAlike() && f.allHaveTime()
}
