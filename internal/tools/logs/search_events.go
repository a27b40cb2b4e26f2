package logs

import (
	"cmp"
	"context"

	"picket/internal/core/answer"
	"picket/internal/core/meter"
	"picket/internal/core/query"
	"picket/internal/tools/toolkit"
)

// Beyond hintPages pages, a model is better off counting than reading on.
const hintPages = 5

type searchArgs struct {
	toolkit.ScopeArgs
	Fields   []string `arg:"fields"`
	Order    string   `arg:"order" enum:"asc,desc"`
	Limit    *int     `arg:"limit"`
	Cursor   string   `arg:"cursor" desc:"next_cursor, with the same other arguments"`
	MaxChars *int     `arg:"max_chars"`
}

func searchEventsTool() toolkit.Tool {
	return toolkit.Tool{
		Name: "search_events", Toolset: toolkit.SIEMSet, Offered: hasLogs,
		Description: "Read events, oldest first, a page at a time. Narrow the window and filters first.",
		Handler:     toolkit.Handle(searchEvents),
	}
}

func searchEvents(ctx context.Context, c *toolkit.Call, a searchArgs) (answer.Answer, error) {
	limit, err := toolkit.Bounded("limit", a.Limit, toolkit.DefaultRows, 1, c.Limits.Rows)
	if err != nil {
		return nil, err
	}
	chars, err := toolkit.Bounded("max_chars", a.MaxChars, c.Limits.ValueChars, 1, c.Limits.MaxChars)
	if err != nil {
		return nil, err
	}
	a.Limit, a.MaxChars, a.Order = &limit, &chars, cmp.Or(a.Order, "asc")
	q, mark, err := pageQuery(ctx, c, a)
	if err != nil {
		return nil, err
	}
	events, err := c.Page(ctx, q)
	if err != nil {
		return nil, err
	}
	if mark.page == 1 {
		if err := c.CheckSearchWidth(q.Window, events.Total); err != nil {
			return nil, err
		}
	}
	meter.Of(ctx).Add(meter.Cost{Page: mark.page})
	page := answer.Events{Page: mark.page}
	if mark.page == 1 && events.Total > hintPages*int64(limit) {
		page.Hint = "Many pages. Count first with event_histogram or top_values, then narrow."
	}
	d := c.Display(mark.clock.Zone)
	d.Chars = chars
	shown := d.Table(q.Columns, events.Rows)
	if page.Tally, err = c.Tally(ctx, q.Scope, events.Total); err != nil {
		events.Release()
		return nil, err
	}
	encoded, err := c.Fit(ctx, len(shown.Rows), func(n int) answer.Answer {
		page.Table = shown.Head(n)
		page.NextCursor = nextCursor(c, mark, events.After(n))
		return new(page)
	})
	if page.NextCursor == "" || !c.Fits(encoded) {
		events.Release()
	}
	return encoded, err
}

func pageQuery(ctx context.Context, c *toolkit.Call, a searchArgs) (query.Page, bookmark, error) {
	d, err := c.LogDataset(a.Dataset)
	if err != nil {
		return query.Page{}, bookmark{}, err
	}
	mark, err := openBookmark(ctx, c, d, a)
	if err != nil {
		return query.Page{}, mark, err
	}
	scope, err := c.Scope(ctx, d, mark.clock, a.ScopeArgs)
	if err != nil {
		return query.Page{}, mark, err
	}
	q, err := scope.Page(a.Fields, *a.Limit)
	q.Descending, q.From = a.Order == "desc", mark.position
	return q, mark, err
}
