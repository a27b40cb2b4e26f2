package workbench

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/chart"
	"picket/internal/operator/eval"
	"picket/internal/tools/logs"
)

// An investigation is the Investigate page.
type investigation struct {
	*inquiry

	// A panel that was not asked for is nil.
	Incidents *panel[answer.Listing]
	Histogram *panel[answer.Histogram]
	Top       *panel[answer.Top]
	Events    *eventList
	Patterns  *panel[answer.Patterns]
	Trace     *panel[answer.Trace]
	Impact    *panel[answer.Impact]

	// Dataset is nil unless the persona has the one that was chosen. Fields are those of it that can be counted.
	Dataset   *catalog.Dataset
	Fields    []string
	Reading   logs.WindowReport
	Chart     histogram
	Ranking   chart.Top
	Queue     []incidentLine
	Sightings []sightingBlock
	// Blast links to the blast radius of the traced asset.
	Blast string
	Graph graph
}

func (w *Workbench) investigate(r *http.Request, b eval.Bench, s state) (any, error) {
	v := &investigation{inquiry: w.inquire(r, b, s)}

	// These run beside the search, but are drawn after it, since their links hold what it has chosen.
	var incidents, trace, impact pending
	if v.view.Incidents != nil {
		incidents = v.begin("list_incidents", arguments{"status": "active", "offset": s.Get("older")})
	}
	if value := s.Get("trace"); value != "" {
		trace = v.begin("trace_indicator", v.window("value", value, "offset", s.Get("further")))
	}
	if name := s.Get("impact"); name != "" {
		impact = v.begin("service_impact", arguments{"name": name, "direction": s.Get("direction")})
	}

	if len(v.Datasets) > 0 {
		v.search()
	}

	if p := v.Incident; p != nil {
		for _, f := range p.Answer.Fields {
			p.Facts = append(p.Facts, p.fact(v.state, v.view.Incidents.Dataset, f.Key, p.members.Get(f.Key)))
		}
	}
	if incidents != nil {
		v.listIncidents(incidents())
	}
	if trace != nil {
		v.showTrace(trace())
	}
	if impact != nil {
		v.Impact = panelOf[answer.Impact](impact())
		v.Graph = drawGraph(v.Impact.Answer, v.state)
	}
	return v, nil
}

// An incidentLine is one entry of the list of active incidents.
type incidentLine struct {
	ID, URL, Severity, When string
	Title                   chart.Cell
}

func (v *investigation) listIncidents(r *reply) {
	v.Incidents = panelOf[answer.Listing](r)

	role := v.view.Incidents
	table := v.Incidents.Answer.Table
	for _, row := range v.Incidents.cells(v.state, nil, table) {
		line := incidentLine{ID: row[0].Text, URL: v.At("/", "incident", row[0].Text)}
		for i, c := range row[1:] {
			switch column := table.Columns[i+1]; {
			case column == role.Severity:
				line.Severity = c.Text
			case column == role.Dataset.Time.Name:
				when := v.local(c.Text)
				toMinute := when[:min(len(when), len("2006-01-02T15:04"))]
				line.When = strings.Replace(toMinute, "T", " ", 1)
			case line.Title.Text == "" || isMoreLikeTitle(c.Text, line.Title.Text):
				line.Title = c
			}
		}
		v.Queue = append(v.Queue, line)
	}
}

func (v *investigation) search() {
	v.preset("dataset", v.Datasets[0])
	v.Dataset, _ = v.view.Dataset(v.Get("dataset")) // The histogram's refusal says what is wrong.
	v.Histogram, v.Reading, v.Chart = v.histogram(v.scope())
	if v.Histogram.Answer.Total == 0 {
		return
	}

	var top pending
	v.Fields = countable(v.Choices())
	if v.Fields != nil {
		top = v.beginTopValues()
	}

	if v.Get("view") == "patterns" {
		v.Patterns = panelOf[answer.Patterns](v.call("log_patterns", v.scope("offset", v.Get("offset"))))
		v.Patterns.Cells = v.Patterns.cells(v.state, nil, v.Patterns.Answer.Table)
	} else {
		v.listEvents()
	}

	if top != nil {
		v.Top = panelOf[answer.Top](top())
		v.Ranking = chart.NewTop(v.Top.Answer, v.Top.cells(v.state, v.Dataset, v.Top.Answer.Table))
	}
}

func (v *investigation) histogram(args arguments) (*panel[answer.Histogram], logs.WindowReport, histogram) {
	p := panelOf[answer.Histogram](v.call("event_histogram", args))
	if p.Refusal != "" {
		return p, logs.WindowReport{}, histogram{}
	}

	// As the answer resolved it, so that the bars are its buckets. It has just been accepted.
	reading, _ := logs.ReadWindow(p.Answer.Window.Start, p.Answer.Window.End, v.Get("tz"), v.Dataset, v.limits)
	return p, reading, drawHistogram(p.Answer, reading.Buckets, v.state)
}

// Choices returns the fields to filter on or to show, the usual ones first. The time has controls of its own.
func (v *investigation) Choices() []*catalog.Field { return choices(v.Dataset) }

func choices(d *catalog.Dataset) (fields []*catalog.Field) {
	for _, f := range slices.Concat(d.Defaults, d.Fields) {
		if f != d.Time && !slices.Contains(fields, f) {
			fields = append(fields, f)
		}
	}
	return fields
}

func countable(fields []*catalog.Field) (names []string) {
	for _, f := range fields {
		if f.Use != catalog.UseSearch && f.Kind != catalog.Instant && f.Kind != catalog.Object {
			names = append(names, f.Name)
		}
	}
	return names
}

// fewTopValues are shown until more are asked for.
const fewTopValues = 8

func (v *investigation) beginTopValues() pending {
	if !slices.Contains(v.Fields, v.Get("field")) {
		v.values.Set("field", v.Dataset.FirstToCount().Name)
	}

	limit := min(fewTopValues, v.limits.Rows)
	if v.Get("more") != "" {
		limit = v.limits.Rows
	}

	args := v.scope("field", v.Get("field"), "order", v.Get("order"), "limit", strconv.Itoa(limit))
	return v.begin("top_values", args)
}

// HasMoreValues reports whether there are values beyond the top ones that are shown.
func (v *investigation) HasMoreValues() bool {
	shown := len(v.Ranking.Rows)
	return shown >= min(fewTopValues, v.limits.Rows) && int64(shown) < v.Top.Answer.Distinct
}
