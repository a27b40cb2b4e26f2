package opensearch

import (
	"context"
	"iter"
	"slices"
	"strings"
)

// A call that has read the mappings of only some indexes searches only those, and meanwhile proves that no other
// matters (proof.go).

// A focus ties a layout of some days' indexes to the outline that chose them.
type focus struct {
	*outline
	days days
	// indexes are in order, and list has them joined for a URL.
	indexes []string
	list    string
}

func (o *outline) focus(d days, indexes []string) *focus {
	return &focus{outline: o, days: d, indexes: indexes, list: strings.Join(indexes, ",")}
}

// focusDays returns the days whose indexes' mappings bear on a request. It is not ok if all do.
// Over all time, a request that reads only the time needs no days' indexes: the outline says how all hold that.
func (n asked) focusDays() (_ days, ok bool) {
	if !n.HasWindow() {
		return days{}, len(n.compared()) == 1 && n.shown == nil
	}
	return daysOf(n.Window), !n.Window.Start.IsZero()
}

// covers reports whether a request is for the same days, by the same time field.
func (f *focus) covers(n asked) bool {
	d, ok := n.focusDays()
	return ok && f.days == d && f.time.name == n.Dataset.Time.Name
}

// focused yields layouts of the indexes that a window's days reach: of those guessed, then of those that the
// engine names. It passes over any fault, which a reading of all the indexes will name.
func (c *Client) focused(ctx context.Context, n asked, target string, fields []string) iter.Seq[*layout] {
	return func(yield func(*layout) bool) {
		o, _ := c.outlines.get(outlineKey(n.Dataset))
		d, ok := n.focusDays()
		if o == nil || target != n.Dataset.Index || !ok {
			return
		}

		guessed := o.guess(d)
		if l := c.readFocused(ctx, n, o.focus(d, guessed), fields); l != nil && !yield(l) {
			return
		}
		if d.areAllTime() {
			return
		}

		named := c.indexesOn(ctx, target, o, d)
		if slices.Equal(named, guessed) {
			return
		}
		if l := c.readFocused(ctx, n, o.focus(d, named), fields); l != nil {
			yield(l)
		}
	}
}

// readFocused returns nil if the indexes are too many to gain by it, or are not as the outline has them.
func (c *Client) readFocused(ctx context.Context, n asked, f *focus, fields []string) *layout {
	o := f.outline
	target := n.Dataset.Index
	if f.indexes == nil || len(f.indexes) == len(o.searchable) || len(f.list) > longestList {
		return nil
	}

	c.prove(ctx, target, f)

	l := c.newLayout(ctx, target)
	l.resolved = o.resolved
	l.width = o.shards
	l.focus = f
	if c.readFields(ctx, l, f.list, fields) != nil || l.blind || !slices.Equal(l.indexes, f.indexes) {
		return nil
	}

	if times := l.variants(n.Dataset.Time, f.indexes); len(times) > 1 || times[0].indexed != o.time {
		return nil
	}
	return l
}

// isSearchable reports whether a search of the layout's target reaches an index.
func (l *layout) isSearchable(index string) bool {
	if l.focus == nil {
		return l.mappings[index] != nil
	}
	_, found := slices.BinarySearch(l.focus.searchable, index)
	return found
}

// size is how many indexes that is.
func (l *layout) size() int {
	if l.focus == nil {
		return len(l.indexes)
	}
	return len(l.focus.searchable)
}

// searched returns the indexes that a search names. It is strict if none of them may be missing or closed.
// To name those behind an alias would drop its filter.
func (l *layout) searched() (names string, strict bool) {
	if f := l.focus; f != nil && !f.aliased && !f.days.areAllTime() {
		return f.list, true
	}
	return l.target, l.shared
}

// expectedShards is how many a search must reach for the layout to be trusted, or 0 if any number will do.
func (l *layout) expectedShards() int {
	if _, strict := l.searched(); l.focus != nil && !strict { // The proof also counts those that were hidden since.
		return l.focus.shards
	}
	return l.shards
}
