package toolkit

import (
	"cmp"
	"context"
	"math"

	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

type OffsetArgs struct {
	Offset *int `arg:"offset"`
}

const DefaultRows = 20

// A table names its columns once.
type Table struct {
	Columns []string        `json:"columns"`
	Rows    [][]query.Value `json:"rows"`
}

// head returns the table's first n rows.
func (t Table) Head(n int) Table {
	t.Rows = append([][]query.Value{}, t.Rows[:n]...)
	return t
}

// A record is one row, keyed by its columns.
type Record = jsonobject.Object[query.Value]

// record returns a row without its nulls.
func (t Table) Record(row int) Record {
	var r Record
	for i, name := range t.Columns {
		if name == "incomplete" || name == "receipt" { // The answer's own keys.
			name = "field." + name
		}
		if value := t.Rows[row][i]; value != nil {
			r.Add(name, value)
		}
	}
	return r
}

func Names(columns []catalog.Path) []string {
	all := make([]string, len(columns))
	for i, p := range columns {
		all[i] = p.String()
	}
	return all
}

type SliceArgs struct {
	Limit  *int `arg:"limit"`
	Offset *int `arg:"offset"`
}

func (c *Call) Bounds(a SliceArgs) (limit, offset int, err error) {
	limit, err = Bounded("limit", a.Limit, DefaultRows, 1, c.Limits.Rows)
	offset, offsetErr := Bounded("offset", a.Offset, 0, 0, math.MaxInt32)
	return limit, offset, cmp.Or(err, offsetErr)
}

// A page is some rows of a table that picket holds whole.
type Page struct {
	Table
	NextOffset int `json:"next_offset,omitempty"`
}

// page answers with as many of the asked rows as fit. row makes each, of n in all.
func (c *Call) Page(ctx context.Context, a SliceArgs, columns []string, n int, row func(int) []query.Value, answer func(Page) any) (any, error) {
	limit, offset, err := c.Bounds(a)
	if err != nil {
		return nil, err
	} else if offset > 0 && offset >= n {
		return nil, pastTheEnd(offset, int64(n))
	}
	shown := Table{Columns: columns}
	for i := offset; i < min(n, offset+limit); i++ {
		shown.Rows = append(shown.Rows, row(i))
	}
	return c.Fit(ctx, len(shown.Rows), func(rows int) any { return answer(Page{shown.Head(rows), nextOffset(offset+rows, int64(n))}) })
}

// slice checks a request for some of a scope's rows.
func (c *Call) Slice(scope query.Scope, fields []string, a SliceArgs) (query.Rows, error) {
	limit, offset, err := c.Bounds(a)
	if err != nil {
		return query.Rows{}, err
	}
	return scope.Rows(fields, limit, offset)
}

type listing struct {
	Total int64 `json:"total"`
	Table
	NextOffset int    `json:"next_offset,omitempty"`
	Empty      string `json:"empty,omitempty"`
}

// list answers with the rows that were found, and where the next ones start.
func (c *Call) list(ctx context.Context, q query.Rows, found query.Table, labels []string) (any, error) {
	if q.Offset > 0 && found.Total > 0 && len(found.Rows) == 0 {
		return nil, pastTheEnd(q.Offset, found.Total)
	}
	empty, err := c.Explain(ctx, q.Scope, found.Total)
	if err != nil {
		return nil, err
	}
	shown := Table{labels, c.Display(nil).Rows(q.Columns, found.Rows)}
	return c.Fit(ctx, len(shown.Rows), func(n int) any {
		return listing{Total: found.Total, Table: shown.Head(n), NextOffset: nextOffset(q.Offset+n, found.Total), Empty: empty}
	})
}

func pastTheEnd(offset int, total int64) error {
	return refusal.New(refusal.Invalid, "offset: %d is past the last of %d rows. Send a smaller one.", offset, total)
}

func nextOffset(next int, total int64) int {
	if int64(next) < total {
		return next
	}
	return 0
}
