package opensearch

import (
	"context"
	"slices"
	"time"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
)

// Rows returns a slice of the documents in scope, in order of time.
func (c *Client) Rows(ctx context.Context, q query.Rows) (query.Table, error) {
	if len(q.Columns) == 0 {
		return query.Table{}, query.ErrUnchecked
	}
	if q.Offset > mostHits-q.Limit {
		return query.Table{}, refusal.New(refusal.OverLimit,
			"offset: only the first %d rows can be reached. Add filters.", mostHits)
	}
	return c.table(ctx, asked{Scope: q.Scope, shown: q.Columns}, func(p *plan) wire.Request {
		return wire.Request{Query: p.query(), Size: q.Limit, From: q.Offset, Sort: p.order(q.NewestFirst)}
	})
}

// Nearest looks on either side of the window's start. Without one, it finds the last and the first event of all.
func (c *Client) Nearest(ctx context.Context, scope query.Scope) (near query.Nearest, err error) {
	start := scope.Window.Start
	scope = scope.Bare()
	scope.Window = window.Window{}

	near.Result, err = c.answer(ctx, asked{Scope: scope}, func(p *plan) (_ int64, err error) {
		near.Before, err = p.first(ctx, time.Time{}, start, true)
		if err != nil {
			return 0, err
		}
		near.After, err = p.first(ctx, start, time.Time{}, false)
		return 0, err
	})
	return near, err
}

// first returns the time of the first event from one time up to another, in some direction.
func (p *plan) first(ctx context.Context, from, to time.Time, descending bool) (time.Time, error) {
	decided := p.parts
	defer func() { p.parts = decided }()

	p.parts = append(slices.Clip(decided), p.around(from, to))
	if err := p.requireEdges(ctx, from, to); err != nil {
		return time.Time{}, err
	}

	_, hits, err := p.readUntied(ctx, wire.Request{Query: p.query(), Size: 2, Sort: p.order(descending)}, descending)
	if err != nil || len(hits) == 0 {
		return time.Time{}, err
	}

	times := p.cutTimes()
	return times.of(times.sorted(hits, descending)[0]), nil
}

func (c *Client) table(ctx context.Context, n asked, build func(*plan) wire.Request) (table query.Table, err error) {
	table.Result, err = c.answer(ctx, n, func(p *plan) (int64, error) {
		req := p.reading(build(p), p.shown)
		req.TrackTotalHits = true
		r, err := p.search(ctx, req)
		if err != nil {
			return 0, err
		}

		table.Rows = make([][]query.Value, len(r.Hits.Hits))
		for i, h := range r.Hits.Hits {
			table.Rows[i] = p.row(h)
		}
		return r.Total(), nil
	})
	return table, err
}
