package toolkit

import (
	"context"
	"math"

	"picket/internal/core/answer"
	"picket/internal/core/jsonobject"
	"picket/internal/core/refusal"
)

// DefaultRows is how many rows a caller gets who does not say.
const DefaultRows = 20

// A Slice is the rows that a caller asked for.
type Slice struct{ Limit, Offset int }

// SliceArgs say which rows.
type SliceArgs struct {
	Limit *int `arg:"limit"`
	OffsetArgs
}

// OffsetArgs say from which row on.
type OffsetArgs struct {
	Offset *int `arg:"offset"`
}

// Slice checks the arguments against the call's limits.
func (a SliceArgs) Slice(c *Call) (Slice, error) {
	limit, err := Bounded("limit", a.Limit, DefaultRows, 1, c.Limits.Rows)
	if err != nil {
		return Slice{}, err
	}
	return a.UpTo(limit)
}

// UpTo checks the offset, for a tool that sets the limit itself.
func (a OffsetArgs) UpTo(limit int) (Slice, error) {
	offset, err := Bounded("offset", a.Offset, 0, 0, math.MaxInt32)
	return Slice{Limit: limit, Offset: offset}, err
}

// A LazyTable is a table that picket holds whole. Only the rows that are asked for are made ready to show.
type LazyTable struct {
	Columns []string
	Len     int
	Row     func(i int) []answer.Value
}

// Table returns the rows of a slice.
func (t LazyTable) Table(s Slice) answer.Table {
	shown := answer.Table{Columns: t.Columns}
	for i := s.Offset; i < min(t.Len, s.Offset+s.Limit); i++ {
		shown.Rows = append(shown.Rows, t.Row(i))
	}
	return shown
}

// RowsWithin returns how many of a slice's first rows take no more than some bytes.
func (t LazyTable) RowsWithin(bytes int, s Slice) int {
	rows := t.Table(s).Rows
	for i, row := range rows {
		encoded, _ := jsonobject.Marshal(row) // Shown values always encode.
		bytes -= len(encoded)
		if bytes < 0 {
			return i
		}
	}
	return len(rows)
}

// FitPage answers with as many rows of a slice as fit, and says where the next ones start.
// build is as for Fit.
func (c *Call) FitPage(
	ctx context.Context, all LazyTable, s Slice, build func(answer.Page) answer.Answer,
) (Encoded, error) {
	if s.Offset > 0 && s.Offset >= all.Len {
		return Encoded{}, pastTheEnd(s.Offset, int64(all.Len))
	}

	shown := all.Table(s)
	return c.Fit(ctx, len(shown.Rows), func(n int) answer.Answer {
		return build(pageOf(shown.Head(n), s.Offset, int64(all.Len)))
	})
}

// pageOf places rows that start at an offset within a total.
func pageOf(rows answer.Table, offset int, total int64) answer.Page {
	page := answer.Page{Table: rows}
	if next := offset + len(rows.Rows); int64(next) < total {
		page.NextOffset = next
	}
	return page
}

func pastTheEnd(offset int, total int64) error {
	return refusal.New(refusal.Invalid, "offset: %d is past the last of %d rows. Send a smaller one.", offset, total)
}
