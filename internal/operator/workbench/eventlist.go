package workbench

import (
	"slices"
	"time"

	"picket/internal/analysis"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/chart"
	"picket/internal/core/window"
)

// An eventList is a page of events, in the columns that were chosen.
type eventList struct {
	*panel[answer.Events]
	Columns []string
	Lines   []eventLine
	// IsPart is set if the list covers only part of the window. Rest then links to the remainder if there is any.
	IsPart bool
	Rest   string
}

type eventLine struct {
	// URL opens the event. It is empty, and Pin is zero, if the persona cannot read ids.
	URL   string
	Pin   pinButton
	Cells []chart.Cell
}

// Shows reports whether a field is among the columns.
func (l *eventList) Shows(field string) bool { return slices.Contains(l.Columns, field) }

// NewestFirst reports the order of the events.
func (v *investigation) NewestFirst() bool { return v.Get("sort") == "newest" }

func (v *investigation) listEvents() {
	d := v.Dataset
	list := &eventList{}
	v.Events = list

	args := v.scope()
	if v.NewestFirst() {
		args["order"] = "desc"
	}

	// Columns that were chosen in another dataset are passed over.
	chosen := slices.DeleteFunc(slices.Clone(v.values["column"]), func(name string) bool {
		return field(d, name) == nil
	})
	if len(chosen) > 0 {
		fields := append([]string{d.Time.Name}, chosen...)
		if field(d, catalog.EventID) != nil {
			fields = append(fields, catalog.EventID)
		}
		args["fields"] = string(encode(fields))
	}

	if v.isTooWideToList() {
		list.IsPart = true
		list.Rest = v.narrowToList(args)
	}

	list.panel = panelOf[answer.Events](v.paged("search_events", args))
	list.Columns = chosen // After a refusal, so that the choice can be mended.
	if list.Refusal == "" {
		v.fillLines(list, chosen)
	}
}

// fillLines leaves out the id, and columns that are empty on this page, unless they were chosen.
func (v *investigation) fillLines(list *eventList, chosen []string) {
	d := v.Dataset
	table := list.Answer.Table
	isHidden := func(name string) bool {
		column := slices.Index(table.Columns, name)
		isFilled := slices.ContainsFunc(table.Rows, func(row []answer.Value) bool { return row[column] != nil })
		return !slices.Contains(chosen, name) && (name == catalog.EventID || !isFilled)
	}
	list.Columns = slices.DeleteFunc(slices.Clone(table.Columns), isHidden)

	for i, cells := range list.cells(v.state, d, table) {
		event := table.Record(i)
		id := event.Get(catalog.EventID)
		at := event.Get(d.Time.Name)

		line := eventLine{URL: v.EventURL(d.Name, id, at), Pin: v.PinEvent(d.Name, id, at)}
		for j, c := range cells {
			if !isHidden(table.Columns[j]) {
				line.Cells = append(line.Cells, c)
			}
		}
		list.Lines = append(list.Lines, line)
	}
}

func (v *investigation) isTooWideToList() bool {
	start, end := bounds(v.Histogram.Answer.Window.Start, v.Histogram.Answer.Window.End)
	return end.Sub(start) > v.limits.SearchWindow.Duration() && v.Histogram.Answer.Total > analysis.MostInWideSearch
}

// narrowToList gives a search the widest window that can be listed, from where the list's first event lies.
// It returns the link to what remains of the page's window.
func (v *investigation) narrowToList(args arguments) (rest string) {
	widest := v.limits.SearchWindow.Duration()
	first, last := bounds(v.Histogram.Answer.Window.Start, v.Histogram.Answer.Window.End)
	start, end := v.leadingBar(v.Chart)

	if v.NewestFirst() {
		args["end"] = window.Format(end)
		if from := end.Add(-widest); from.After(first) {
			args["start"] = window.Format(from)
			return v.With("end", args["start"])
		}
		return ""
	}

	if start.After(first) {
		args["start"] = window.Format(start)
	}
	if to := start.Add(widest); to.Before(last) {
		args["end"] = window.Format(to)
		return v.With("start", args["end"])
	}
	return ""
}

// leadingBar returns the bounds of the bar that holds the list's first event. It looks into one that is too wide.
func (v *investigation) leadingBar(h histogram) (start, end time.Time) {
	filled := slices.DeleteFunc(slices.Clone(h.Bars), func(b chart.Bar) bool { return b.Count == 0 })
	if len(filled) == 0 {
		return bounds(v.Histogram.Answer.Window.Start, v.Histogram.Answer.Window.End)
	}
	if v.NewestFirst() {
		slices.Reverse(filled)
	}

	start, end = bounds(filled[0].Start, filled[0].End)
	if end.Sub(start) <= v.limits.SearchWindow.Duration() || len(h.Bars) == 1 {
		return start, end
	}
	_, _, closer := v.histogram(v.scope("start", filled[0].Start, "end", filled[0].End))
	return v.leadingBar(closer)
}

// bounds reads two times that an answer gave.
func bounds(from, to string) (start, end time.Time) {
	start, _ = time.Parse(time.RFC3339, from)
	end, _ = time.Parse(time.RFC3339, to)
	return start, end
}
