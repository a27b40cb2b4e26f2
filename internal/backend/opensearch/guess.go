package opensearch

import (
	"context"
	"reflect"
	"time"

	"picket/internal/core/meter"
	"picket/internal/core/query"
)

// No reply to a search shows that an index was remapped, or replaced under its name. So a layout that an earlier call
// has read is only a guess. It lets the search start at once, while the layout is read again beside it.

// tryGuess answers by an earlier call's layout. It fails with errStale unless that turns out as it was.
func (c *Client) tryGuess(ctx context.Context, n asked, guess cachedLayout, ask func(*plan) (int64, error)) (query.Result, error) {
	holds := inBackground(func() error { return staleUnless(c.isAsBefore(ctx, n, guess)) })
	result, p, err := c.attempt(ctx, n, guess.layout, ask, holds)
	if err == nil {
		confirmed := *p.layout
		confirmed.read = time.Now()
		confirmed.call = meter.Of(ctx)
		c.layouts.put(guess.target, guess.fields, &confirmed)
	}
	return result, err
}

// isAsBefore reads a layout again. Its width needs no request: a search that reaches other shards fails.
func (c *Client) isAsBefore(ctx context.Context, n asked, guess cachedLayout) bool {
	l := guess.layout

	// A guess must not keep an outline alive.
	if o, _ := c.outlines.get(outlineKey(n.Dataset)); l.focus != nil && l.focus.outline != o {
		return false
	}

	hasSameIndexes := func() bool { return true } // A focus has its own proof.
	if l.focus == nil {
		resolvesAlike := inBackground(func() bool { return c.resolvesTo(ctx, l.target, l.resolved) })
		hasSameStrays := inBackground(func() bool {
			widened, err := c.withStrays(ctx, n, guess.target)
			return err == nil && widened == l.target
		})
		hasSameIndexes = func() bool { return resolvesAlike() && hasSameStrays() }
	}

	now := &layout{focus: l.focus}
	err := c.readFields(ctx, now, l.listed, guess.fields)
	return err == nil && reflect.DeepEqual(now.holdings, l.holdings) && hasSameIndexes()
}
