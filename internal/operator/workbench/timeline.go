package workbench

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"

	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/chart"
	"picket/internal/core/query"
	"picket/internal/core/window"
	"picket/internal/operator/eval"
)

type timelinePage struct {
	*inquiry
	Timeline *panel[answer.Timeline]
	Chart    chart.Timeline
}

func (w *Workbench) showTimeline(r *http.Request, b eval.Bench, s state) (any, error) {
	p := &timelinePage{inquiry: w.inquire(r, b, s)}
	if len(p.Datasets) == 1 { // Filters can then be picked at once.
		p.preset("dataset", p.Datasets[0])
	}

	args := p.window("value", s.Get("value"), "text", s.Get("text"), "filters", s.Get("filters"))
	args["limit"] = strconv.Itoa(p.limits.Rows)
	if name := s.Get("dataset"); name != "" {
		args["datasets"] = string(encode([]string{name}))
	}

	p.Timeline = panelOf[answer.Timeline](p.paged("timeline", args))
	p.Chart = chart.NewTimeline(p.Timeline.Answer)
	for i, run := range p.Chart.Rows {
		run.Anchor = fmt.Sprint("row", i)
		run.Actions = p.actions(i, run)
	}
	return p, nil
}

// actions pin a single event as itself, and a run as a finding.
func (p *timelinePage) actions(row int, run *chart.Run) rowActions {
	dataset := run.Lane.Dataset
	id := p.Timeline.Answer.Record(row).Get(catalog.EventID)
	at := window.Format(run.First)

	a := rowActions{Open: p.EventURL(dataset, id, at)}
	if run.Count == 1 && id != nil {
		a.Pin = p.PinEvent(dataset, id, at)
		return a
	}

	title := fmt.Sprintf("%s× in %s: %s", chart.Number(run.Count), dataset, run.Summary.Text)
	a.Pin = p.PinRow(p.Timeline, row, title, at)

	search := p.searchIn(dataset).during(run.First, run.Last).with("text", p.Get("text"), "filters", p.Get("filters"))
	a.List = link{"meanwhile", search.With()}
	if value := p.Get("value"); value != "" {
		a.List.URL = search.narrowed(query.TraceKey, value)
	}
	return a
}

// Title names the page's answer in the write-up.
func (p *timelinePage) Title() string {
	return "Timeline of " + cmp.Or(p.Get("value"), p.Get("text"), p.Get("dataset"), "all logs")
}

// Start is the time of the page's first row, or "".
func (p *timelinePage) Start() string {
	if len(p.Chart.Rows) == 0 {
		return ""
	}
	return window.Format(p.Chart.Rows[0].First)
}
