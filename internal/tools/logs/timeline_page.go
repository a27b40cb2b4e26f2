package logs

import (
	"context"
	"fmt"
	"slices"
	"time"

	"picket/internal/analysis/timeline"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/cursor"
	"picket/internal/core/jsonobject"
	"picket/internal/core/meter"
	"picket/internal/core/window"
	"picket/internal/tools/toolkit"
)

const (
	// summaryChars is where a summary cuts each value.
	summaryChars = 140
	// briefBytes is what the rows of a page take if the caller sets no limit.
	briefBytes = 2500
	// mostTurns is how many a page shows ahead.
	mostTurns = 2
)

// A timelinePlace is where a page of a timeline starts. It is zero for the first.
type timelinePlace struct {
	// from and until bound a stretch, and row is the next of its rows.
	from, until time.Time
	row         int
	// total is the first page's, and passed counts the events of the earlier stretches.
	total, passed int64
}

func (at timelinePlace) encode() []byte {
	var w cursor.Writer
	w.Time(at.from)
	w.Time(at.until)
	w.Int(int64(at.row))
	w.Int(at.total)
	w.Int(at.passed)
	return w
}

// openBookmark opens the call's cursor, or starts at the first page. A later page may have another limit.
func (t *timelineCall) openBookmark(ctx context.Context) error {
	plain := t.args
	plain.Cursor = ""
	plain.Filters = nil
	plain.Limit = nil
	binding, err := bindingOf(t.Call, "timeline", plain, t.args.Filters)
	if err != nil {
		return err
	}

	if t.args.Cursor == "" {
		t.mark = bookmark{page: 1, binding: binding}
		t.mark.clock, err = t.Clock(ctx, t.args.WindowArgs)
		return err
	}

	t.mark, err = unseal(t.Call, t.args.Cursor, binding, t.args.TZ)
	if err != nil {
		return err
	}
	r := cursor.NewReader(t.mark.position)
	t.at = timelinePlace{from: r.Time(), until: r.Time(), row: int(r.Int()), total: r.Int(), passed: r.Int()}
	return r.Err()
}

// A timelinePage turns the rows of a stretch into an answer.
type timelinePage struct {
	*timelineCall
	stretch  timeline.Stretch
	show     toolkit.Display
	composer toolkit.Composer
}

func (p timelinePage) answer(ctx context.Context, limit int) (answer.Answer, error) {
	meter.Of(ctx).Add(meter.Cost{Page: p.mark.page})

	head, err := p.head(ctx)
	if err != nil {
		return nil, err
	}
	table := p.table(limit)
	payloads := p.payloads(len(table.Rows))
	turns := p.stretch.Turns(mostTurns)

	return p.Fit(ctx, len(table.Rows), func(n int) answer.Answer {
		page := head
		page.Table = table.Head(n)
		page.Later = p.later(turns, n)
		page.Decoded = payloads.Head(n)
		if next, goesOn := p.after(n, head.Total); goesOn {
			page.NextCursor = nextCursor(p.Call, p.mark, place{position: next.encode()})
		}
		return &page
	})
}

// head returns the answer without its table and cursor.
func (p timelinePage) head(ctx context.Context) (head answer.Timeline, err error) {
	head.Window = p.sweep.window.Echo()
	head.Total = p.at.passed + p.ahead - p.stretch.Repeated
	if p.indicator != nil && p.indicator.Value != p.args.Value {
		head.ReadAs = p.show.Text(p.indicator.Value)
	}

	if p.mark.page == 1 {
		head.Coverage = p.coverage
		if head.Total == 0 {
			head.Empty, err = p.whyEmpty(ctx)
		}
		return head, err
	}

	head.NotSearched = p.coverage.NotSearched
	if head.Total != p.at.total {
		p.Note(fmt.Sprintf("The total changed from %d to %d since the last page, so rows may be repeated or missed. "+
			"Start again to see all.", p.at.total, head.Total))
	}
	return head, nil
}

func (p timelinePage) whyEmpty(ctx context.Context) (string, error) {
	searches := p.sweep.searches
	if len(searches) > 1 || p.indicator != nil {
		return "No searched dataset has such an event in the window. count_events says why, for one of them.", nil
	}

	scope, err := p.scopeOf(ctx, searches[0])
	if err != nil {
		return "", err
	}
	return p.Explain(ctx, scope, 0)
}

func (p timelinePage) table(limit int) answer.Table {
	table := answer.Table{Columns: []string{"time", "dataset", "count", "summary", "last", catalog.EventID}}
	rows := p.stretch.Rows[min(p.at.row, len(p.stretch.Rows)):]

	size := 0
	for i, row := range rows[:min(limit, len(rows))] {
		shown := p.row(row)
		encoded, _ := jsonobject.Marshal(shown) // It holds only text and numbers.
		size += len(encoded)
		if p.args.Limit == nil && size > briefBytes && i > 0 {
			break
		}
		table.Rows = append(table.Rows, shown)
	}
	return table
}

// later returns the rows of some turns that come after the first n of a stretch's first page.
// Unrelated events would otherwise keep the success that ends a flood of failures many pages away.
func (p timelinePage) later(turns []timeline.Turn, n int) [][]answer.Value {
	if p.at.row > 0 {
		return nil
	}

	var places []int
	for _, turn := range turns {
		places = append(places, turn.Run, turn.Then)
	}
	slices.Sort(places)

	var rows [][]answer.Value
	for _, i := range slices.Compact(places) {
		if i >= n {
			rows = append(rows, p.row(p.stretch.Rows[i]))
		}
	}
	return rows
}

// payloads decodes the commands of the page's first n rows.
func (p timelinePage) payloads(n int) toolkit.Payloads {
	payloads := p.show.Payloads(nil, nil)
	for i := range n {
		for field, value := range p.stretch.Rows[p.at.row+i].Shared() {
			payloads.Add(i, catalog.Path{Field: field}, value)
		}
	}
	return payloads.CutAt(min(summaryChars, p.show.Chars))
}

func (p timelinePage) row(row timeline.Row) []answer.Value {
	d := row.Dataset()
	cut := func(value string) string { return toolkit.CutWithin(value, min(summaryChars, p.show.Chars)) }
	summary := p.composer.Composed(row.Summary(cut))

	var last, id answer.Value
	if row.Count() > 1 {
		last = p.spellTime(row.Last())
	}
	if path, err := d.Path(catalog.EventID); err == nil { // The catalog may withhold it.
		id = p.show.Excerpt(path.Field, row.ID(), 0)
	}
	return []answer.Value{p.spellTime(row.First()), d.Name, row.Count(), summary, last, id}
}

func (p timelinePage) spellTime(t time.Time) string { return window.Format(t.In(p.sweep.zone())) }

// after returns the place that follows the page's first n rows, and whether anything is there.
func (p timelinePage) after(n int, total int64) (timelinePlace, bool) {
	next := p.at
	next.total = total
	next.until = p.stretch.Until
	next.row += n
	if next.row < len(p.stretch.Rows) {
		return next, true
	}

	for _, row := range p.stretch.Rows {
		next.passed += int64(row.Count())
	}
	return timelinePlace{from: p.stretch.Until, total: total, passed: next.passed}, !p.stretch.Until.IsZero()
}
