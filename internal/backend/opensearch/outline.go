package opensearch

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/window"
)

// To read how hundreds of indexes map a field costs several times the search, and only those with events in the window
// matter. So a client keeps an outline of a large target, and reads for each call a layout of just the window's indexes.
//
// The outline only says where to look. Each call proves it right (proof.go).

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
	byDays memo[days, []string]
}

// days are a window, widened to midnights in UTC. The zero value is all time.
type days struct{ from, to time.Time }

func daysOf(w window.Window) days {
	day := window.Day.Duration()
	return days{w.Start.UTC().Truncate(day), w.End.UTC().Add(day - 1).Truncate(day)}
}

func (d days) areAllTime() bool { return d == days{} }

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

// hasPlainNames reports whether a search that passes over no index would reach just the searchable.
// A leading star would take in the engine's own.
func (o *outline) hasPlainNames(target string) bool {
	return !o.unmatched && len(o.members) == len(o.searchable) && !strings.Contains(","+target, ",*")
}

// guess returns, in order, the indexes that held events of some days when last asked, or else are named for them.
func (o *outline) guess(d days) []string {
	if d.areAllTime() {
		return o.anyIndex()
	}
	if indexes, known := o.byDays.get(d); known {
		return indexes
	}

	var named []string
	for _, index := range o.searchable {
		day, isDated := dayOf(index)
		if !isDated {
			return nil
		}
		if !day.Before(d.from) && day.Before(d.to) {
			named = append(named, index)
		}
	}
	return named
}

// anyIndex is for a plan that needs none: it must have some mapping of the time field.
func (o *outline) anyIndex() []string { return o.searchable[len(o.searchable)-1:] }

// dayOf reads the date with which a daily index's name ends.
func dayOf(index string) (time.Time, bool) {
	end := index[max(0, len(index)-len(time.DateOnly)):]
	day, err := time.Parse(time.DateOnly, strings.ReplaceAll(end, ".", "-"))
	return day, err == nil
}

// indexesOn asks for the indexes whose first and last times allow for events on some days, and returns them in order.
func (c *Client) indexesOn(ctx context.Context, target string, o *outline, d days) []string {
	var caps capabilities
	path := "/" + wire.Escape(target) + "/_field_caps?ignore_unavailable=true&fields=_id"
	filter := map[string]wire.Clause{"index_filter": halfOpen(o.time, d.from, d.to)}
	if c.http.JSON(ctx, http.MethodPost, path, filter, &caps) != nil {
		return nil
	}

	indexes := sortedSet(caps.Indexes)
	if indexes == nil {
		indexes = o.anyIndex()
	}
	o.byDays.put(d, indexes)
	return indexes
}
