package tools

import (
	"cmp"
	"context"

	"picket/internal/core/meter"
	"picket/internal/core/query"
)

// Beyond hintPages pages, a model is better off counting than reading on.
const hintPages = 5

type searchArgs struct {
	scopeArgs
	Fields   []string `arg:"fields"`
	Order    string   `arg:"order" enum:"asc,desc"`
	Limit    *int     `arg:"limit"`
	Cursor   string   `arg:"cursor" desc:"next_cursor, with the same other arguments"`
	MaxChars *int     `arg:"max_chars"`
}

type searchAnswer struct {
	tally
	Page int `json:"page"`
	table
	NextCursor string `json:"next_cursor,omitempty"`
	Hint       string `json:"hint,omitempty"`
}

func searchEvents() Tool {
	return Tool{
		Name: "search_events", Toolset: SIEMSet, Offered: hasLogs,
		Description: "Read events, oldest first, a page at a time. Narrow the window and filters first.",
		Handler:     Handle(search),
	}
}

func search(ctx context.Context, c *Call, a searchArgs) (any, error) {
	limit, err := bounded("limit", a.Limit, defaultRows, 1, c.Limits.Rows)
	if err != nil {
		return nil, err
	}
	chars, err := bounded("max_chars", a.MaxChars, c.Limits.ValueChars, 1, c.Limits.MaxChars)
	if err != nil {
		return nil, err
	}
	a.Limit, a.MaxChars, a.Order = &limit, &chars, cmp.Or(a.Order, "asc")
	q, mark, err := c.pageQuery(ctx, a)
	if err != nil {
		return nil, err
	}
	events, err := c.Backends.Logs[q.Dataset.Source].Page(ctx, q)
	if err != nil {
		return nil, err
	}
	c.note(events.Incomplete...)
	meter.Of(ctx).Add(meter.Cost{Page: mark.page})
	answer := searchAnswer{Page: mark.page}
	if mark.page == 1 && events.Total > hintPages*int64(limit) {
		answer.Hint = "Many pages. Count first with event_histogram or top_values, then narrow."
	}
	d := c.display(mark.clock.Zone)
	d.chars = chars
	shown := table{names(q.Columns), d.rows(q.Columns, events.Rows)}
	if answer.tally, err = c.tally(ctx, q.Scope, events.Total); err != nil {
		events.Release()
		return nil, err
	}
	text, err := c.fit(ctx, len(shown.Rows), func(n int) any {
		answer.table, answer.NextCursor = shown.head(n), c.nextCursor(mark, events.After(n))
		return answer
	})
	if answer.NextCursor == "" || len(text) > c.Limits.AnswerBytes {
		events.Release()
	}
	return text, err
}

func (c *Call) pageQuery(ctx context.Context, a searchArgs) (query.Page, bookmark, error) {
	d, err := c.logDataset(a.Dataset)
	if err != nil {
		return query.Page{}, bookmark{}, err
	}
	mark, err := c.bookmark(ctx, a)
	if err != nil {
		return query.Page{}, mark, err
	}
	scope, err := c.scope(ctx, d, mark.clock, searchBounds(d, c.Limits), a.scopeArgs)
	if err != nil {
		return query.Page{}, mark, err
	}
	q, err := scope.Page(a.Fields, *a.Limit)
	q.Descending, q.From = a.Order == "desc", mark.position
	return q, mark, err
}
