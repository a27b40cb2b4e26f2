package workbench

import (
	"slices"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/window"
	"picket/internal/operator/eval"
)

// rowActions are what can be done with a row of a chart, or of a table of findings. A link may be empty.
type rowActions struct {
	// Open leads to the row's event, and List to a search for those around it.
	Open string
	List link
	Pin  pinButton
}

func hasLogs(b eval.Bench) bool { return len(b.View.Logs()) > 0 }

// searchIn is the state of Investigate for a dataset, in this page's incident and window.
func (s state) searchIn(dataset string) state {
	return s.only("as", "tz", "incident", "start", "end").on("/").with("dataset", dataset)
}

// during sets the window to hold two events, whose times an answer may have cut to the millisecond.
func (s state) during(first, last time.Time) state {
	return s.with("start", window.Format(first), "end", window.Format(last.Add(time.Millisecond)))
}

// around sets the window to the minutes before and after a time.
func (s state) around(t time.Time) state {
	const nearby = 5 * time.Minute

	second := t.In(s.Zone()).Truncate(time.Second)
	return s.with("start", window.Format(second.Add(-nearby)), "end", window.Format(second.Add(nearby)))
}

// TimelineURL links to the timeline of what Investigate has found.
func (v *investigation) TimelineURL() string {
	return v.Within("/timeline", "dataset", v.Get("dataset"), "text", v.Get("text"), "filters", v.Get("filters"))
}

// ProcessURL links to the tree of the event's process. It is empty if the event names none.
func (p *eventPage) ProcessURL() string {
	if !p.Event.namesProcess() {
		return ""
	}

	only := string(encode(operator(catalog.EventID, p.Get("id"))))
	return p.searchIn(p.Event.dataset.Name).around(p.Event.time).on("/processes").With("filters", only)
}

func (e *wholeEvent) namesProcess() bool {
	isFilled := func(f *catalog.Field) bool { return e.fields.Get(f.Name) != nil }
	return slices.ContainsFunc(e.dataset.Processes, func(log catalog.ProcessLog) bool {
		return slices.ContainsFunc(slices.Concat(log.Self.PID, log.Self.GUID, log.Actor.PID, log.Actor.GUID), isFilled)
	})
}

// ForeignDataset returns the state's dataset if it is none of the choices, so that the control can match the refusal.
func (q *inquiry) ForeignDataset() string {
	if slices.Contains(q.Datasets, q.Get("dataset")) {
		return ""
	}
	return q.Get("dataset")
}
