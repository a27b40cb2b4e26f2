package logs

import (
	"cmp"
	"context"
	"math"
	"slices"

	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/meter"
	"picket/internal/core/query"
	"picket/internal/tools/toolkit"
)

// Beyond hintPages pages, a model is better off counting than reading on.
const hintPages = 5

type searchArgs struct {
	toolkit.ScopeArgs
	Fields     []string `arg:"fields" desc:"[\"*\"], or a filter on _id: whole events"`
	Order      string   `arg:"order" enum:"asc,desc"`
	Limit      *int     `arg:"limit"`
	Cursor     string   `arg:"cursor" desc:"next_cursor, with the same other arguments"`
	MaxChars   *int     `arg:"max_chars"`
	CharOffset *int     `arg:"char_offset" desc:"Read on in a cut value"`
}

func searchEventsTool() toolkit.Tool {
	return toolkit.Tool{
		Name:        "search_events",
		Toolset:     toolkit.SIEMSet,
		Description: "Read events, oldest first, a page at a time.",
		Offered:     hasLogs,
		Handler:     toolkit.Handle(searchEvents),
	}
}

func searchEvents(ctx context.Context, c *toolkit.Call, a searchArgs) (answer.Answer, error) {
	a, err := a.withDefaults(c)
	if err != nil {
		return nil, err
	}
	q, mark, err := pageQuery(ctx, c, a)
	if err != nil {
		return nil, err
	}

	toRead := q
	if a.Text != "" && len(a.Fields) == 0 && !q.Whole {
		toRead, err = showingMatches(ctx, c, q)
		if err != nil {
			return nil, err
		}
		q.Columns = toRead.Columns
	}

	events, err := c.Page(ctx, toRead)
	if err != nil {
		return nil, err
	}

	p := &eventPage{Call: c, query: q, events: events, mark: mark, offset: *a.CharOffset}
	p.show = c.Display(mark.clock.Zone)
	p.show.Chars = *a.MaxChars

	encoded, err := p.answer(ctx)
	if err != nil || !p.continues || !c.Fits(encoded) {
		events.Release()
	}
	return encoded, err
}

// withDefaults fills in what a cursor is bound to, so that a default and its value are the same call.
func (a searchArgs) withDefaults(c *toolkit.Call) (searchArgs, error) {
	limit, limitErr := toolkit.Bounded("limit", a.Limit, toolkit.DefaultRows, 1, c.Limits.Rows)
	chars, charsErr := toolkit.Bounded("max_chars", a.MaxChars, c.Limits.ValueChars, 1, c.Limits.MaxChars)
	offset, offsetErr := toolkit.Bounded("char_offset", a.CharOffset, 0, 0, math.MaxInt32)

	a.Limit = &limit
	a.MaxChars = &chars
	a.CharOffset = &offset
	a.Order = cmp.Or(a.Order, "asc")
	return a, cmp.Or(limitErr, charsErr, offsetErr)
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
	q.Descending = a.Order == "desc"
	q.From = mark.position
	return q, mark, err
}

// showingMatches decides a page's text first, so that the fields which hold it can be among the columns.
func showingMatches(ctx context.Context, c *toolkit.Call, q query.Page) (query.Page, error) {
	pinned, found, err := c.Pin(ctx, q.Scope)
	if err != nil {
		return q, err
	}

	isUnmatched := func(f *catalog.Field) bool { return !slices.Contains(found.MatchedIn, f.Name) }
	q = q.Showing(slices.DeleteFunc(q.SearchFields(), isUnmatched))
	q.Scope = pinned
	return q, nil
}

// An eventPage turns the events that were read into an answer.
type eventPage struct {
	*toolkit.Call
	query  query.Page
	events query.Events
	mark   bookmark
	show   toolkit.Display
	offset int

	payloads toolkit.Payloads
	// head is the answer without its table and cursor.
	head answer.Events
	// continues is set if the answer's cursor needs what the back end holds for later pages.
	continues bool
}

func (p *eventPage) answer(ctx context.Context) (toolkit.Encoded, error) {
	if err := p.begin(ctx); err != nil {
		return toolkit.Encoded{}, err
	}

	rows := make([][]answer.Value, len(p.events.Rows))
	for i, event := range p.events.Rows {
		rows[i] = make([]answer.Value, len(event))
		for j, v := range event {
			if v != nil {
				rows[i][j] = p.show.Excerpt(p.query.Columns[j].Field, v, p.offset)
			}
		}
	}

	p.payloads = p.show.Payloads(p.query.Columns, p.events.Rows)

	table := answer.Table{Columns: toolkit.Names(p.query.Columns), Rows: rows}
	if p.query.Whole {
		return p.wholeEvents(ctx, table)
	}
	return p.Fit(ctx, len(rows), func(n int) answer.Answer { return p.through(n, table.Head(n)) })
}

func (p *eventPage) begin(ctx context.Context) (err error) {
	p.head.Page = p.mark.page
	meter.Of(ctx).Add(meter.Cost{Page: p.mark.page})

	if p.mark.page == 1 { // A search that was begun may be finished, though more events arrive.
		if err := p.CheckSearchWidth(p.query.Window, p.events.Total); err != nil {
			return err
		}
		if p.events.Total > hintPages*int64(p.query.Limit) {
			p.head.Hint = "Many pages. Count first with event_histogram or top_values, then narrow."
		}
	}

	p.head.Tally, err = p.Tally(ctx, p.query.Scope, p.events.Total)
	return err
}

// showing returns the answer without its cursor.
func (p *eventPage) showing(table answer.Table) answer.Events {
	page := p.head
	page.Table = table
	page.Decoded = p.payloads.Excerpts(table, p.offset)
	return page
}

// through returns the answer whose table ends with the nth event.
func (p *eventPage) through(n int, table answer.Table) answer.Answer {
	page := p.showing(table)

	next := p.events.After(n)
	p.continues = next != nil
	if p.continues {
		page.NextCursor = nextCursor(p.Call, p.mark, place{position: next})
	}
	return &page
}
