package opensearch

import (
	"context"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/window"
)

// Extent returns the times of the first and last event in scope. It counts nothing, so the engine can
// pass over most shards, and the window may be of any width. A window without a start reaches all the way back.
func (c *Client) Extent(ctx context.Context, scope query.Scope) (extent query.Extent, err error) {
	w := scope.Window
	scope.Window = window.Window{}

	extent.Result, err = c.answer(ctx, asked{Scope: scope}, func(p *plan) (_ int64, err error) {
		extent.First, err = p.first(ctx, w.Start, w.End, false)
		if err != nil || extent.First.IsZero() {
			return 0, err
		}

		extent.Last, err = p.first(ctx, w.Start, w.End, true)
		return 0, err
	})
	return extent, err
}

// WideSample reads all the events in scope, or a random choice of them that is the same each time.
//
// It asks for no mapping of the columns, which for a thousand would cost more than the search.
// So it finds only what events store under a column's own name, and not an alias or a multi-field.
func (c *Client) WideSample(ctx context.Context, q query.WideSample) (table query.Table, err error) {
	var names []string
	for _, column := range q.Columns {
		names = append(names, column.Name)
	}

	table.Result, err = c.answer(ctx, asked{Scope: q.Scope}, func(p *plan) (int64, error) {
		r, err := p.search(ctx, wire.Request{Query: p.shuffled(p.query()), Size: q.Limit, Source: names})
		if err != nil {
			return 0, err
		}

		table.Rows = nil
		for _, h := range r.Hits.Hits {
			table.Rows = append(table.Rows, storedRow(h, q.Columns))
		}
		return int64(len(table.Rows)), nil
	})
	return table, err
}

// storedRow has the first value of each column.
func storedRow(h wire.Hit, columns []catalog.Path) []query.Value {
	row := make([]query.Value, len(columns))
	for i, column := range columns {
		if values := valuesAt(h.Source, column.Name, column.Kind == catalog.Object); len(values) > 0 {
			row[i] = values[0]
		}
	}
	return row
}
