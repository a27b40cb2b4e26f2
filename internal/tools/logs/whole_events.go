package logs

import (
	"context"
	"slices"

	"picket/internal/core/answer"
	"picket/internal/core/query"
	"picket/internal/tools/toolkit"
)

// fewNulls is how many empty cells a table of whole events may have, however few are filled.
const fewNulls = 200

// wholeEvents answers with the filled columns of as many events as go together, or with part of one that is too large.
func (p *eventPage) wholeEvents(ctx context.Context, all answer.Table) (toolkit.Encoded, error) {
	if p.mark.column > 0 && len(all.Rows) > 0 {
		if p.firstEvent() == p.mark.event {
			return p.partOfEvent(ctx, all, p.mark.column)
		}
		p.Note("The event that the last page began is no longer next: events arrived or were removed. " +
			"Ask for it by its _id.")
	}

	build := func(n int) answer.Answer {
		table := all.Head(n)
		return p.through(n, project(table, filled(table, p.query.Heading, 0)))
	}
	if len(all.Rows) > 0 && !p.WouldFit(build(1)) {
		return p.partOfEvent(ctx, all, p.query.Heading)
	}
	return p.Fit(ctx, alike(all), build)
}

// partOfEvent answers with the first event's heading, and as many of its fields from some column on as fit.
func (p *eventPage) partOfEvent(ctx context.Context, all answer.Table, from int) (toolkit.Encoded, error) {
	event := all.Head(1)
	heading := p.query.Heading
	columns := filled(event, heading, from)

	build := func(n int) answer.Answer {
		table := project(event, columns[:heading+n])
		if heading+n == len(columns) {
			return p.through(1, table)
		}

		page := p.showing(table)
		page.Hint = "This event has more fields than fit: next_cursor goes on with them."
		page.NextCursor = nextCursor(p.Call, p.mark, place{p.mark.position, columns[heading+n], p.firstEvent()})
		p.continues = false
		return &page
	}

	// A value that is too large by itself is cut sooner, and its mark says how to read on.
	for show := p.show; len(columns) > heading && show.Chars > 1 && !p.WouldFit(build(1)); {
		show.Chars /= 2
		p.payloads = p.payloads.CutAt(show.Chars)
		at := columns[heading]
		event.Rows[0][at] = show.Excerpt(p.query.Columns[at].Field, p.events.Rows[0][at], p.offset)
	}
	return p.FitColumns(ctx, len(columns)-heading, build)
}

// firstEvent tells the page's first event from any other.
func (p *eventPage) firstEvent() string { return query.Identity(p.events.Rows[0][:p.query.Heading]) }

// filled returns the columns of the heading, and those from some column on in which a row has a value.
func filled(table answer.Table, heading, from int) []int {
	var columns []int
	for i := range table.Columns {
		hasValue := func(row []answer.Value) bool { return row[i] != nil }
		if i < heading || i >= from && slices.ContainsFunc(table.Rows, hasValue) {
			columns = append(columns, i)
		}
	}
	return columns
}

// project keeps some columns of a table.
func project(table answer.Table, columns []int) answer.Table {
	kept := answer.Table{Rows: make([][]answer.Value, len(table.Rows))}
	for _, column := range columns {
		kept.Columns = append(kept.Columns, table.Columns[column])
		for i, row := range table.Rows {
			kept.Rows[i] = append(kept.Rows[i], row[column])
		}
	}
	return kept
}

// alike returns how many of the first rows can share their columns without being mostly nulls.
func alike(table answer.Table) int {
	used := map[int]bool{}
	values := 0
	for n, row := range table.Rows {
		for i, v := range row {
			if v != nil {
				used[i] = true
				values++
			}
		}

		if nulls := (n+1)*len(used) - values; nulls > max(values, fewNulls) {
			return n
		}
	}
	return len(table.Rows)
}
