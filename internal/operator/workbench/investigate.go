package workbench

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"picket/internal/client/terminal"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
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
	Events    *panel[answer.Events]
	Patterns  *panel[answer.Patterns]
	Trace     *panel[answer.Trace]
	Impact    *panel[answer.Impact]

	Fields    []string
	Reading   logs.WindowReport
	Chart     histogram
	Queue     []incidentLine
	Sightings []sightingBlock
	// Blast links to the blast radius of the traced asset.
	Blast string
	Graph graph
}

func (w *Workbench) investigate(r *http.Request, b eval.Bench, s state) (any, error) {
	v := &investigation{inquiry: w.inquire(r, b, s)}
	if len(v.Datasets) > 0 {
		v.search()
	}

	if p := v.Incident; p != nil {
		for _, f := range p.Answer.Fields {
			p.Facts = append(p.Facts, p.fact(v.state, v.view.Incidents.Dataset, f.Key, p.members.Get(f.Key)))
		}
	}
	if v.view.Incidents != nil {
		v.listIncidents()
	}
	if value := s.Get("trace"); value != "" {
		v.trace(value)
	}

	if name := s.Get("impact"); name != "" {
		args := arguments{"name": name, "direction": s.Get("direction")}
		v.Impact = panelOf[answer.Impact](v.call("service_impact", args))
		v.Graph = drawGraph(v.Impact.Answer, v.state)
	}
	return v, nil
}

// An incidentLine is one entry of the list of active incidents.
type incidentLine struct {
	ID, URL, Severity, When string
	Title                   cell
}

func (v *investigation) listIncidents() {
	args := arguments{"status": "active", "offset": v.Get("older")}
	v.Incidents = panelOf[answer.Listing](v.call("list_incidents", args))

	role := v.view.Incidents
	table := v.Incidents.Answer.Table
	for _, row := range v.Incidents.cells(v.state, nil, table) {
		line := incidentLine{ID: row[0].Text, URL: v.At("/", "incident", row[0].Text)}
		for i, c := range row[1:] {
			switch column := table.Columns[i+1]; {
			case column == role.Severity:
				line.Severity = c.Text
			case column == role.Dataset.Time.Name:
				toMinute := c.Text[:min(len(c.Text), len("2006-01-02T15:04"))]
				line.When = strings.Replace(toMinute, "T", " ", 1)
			case strings.Count(c.Text, " ") >= strings.Count(line.Title.Text, " "): // The most like a sentence.
				line.Title = c
			}
		}
		v.Queue = append(v.Queue, line)
	}
}

func (v *investigation) search() {
	v.preset("dataset", v.Datasets[0])
	v.Histogram = panelOf[answer.Histogram](v.call("event_histogram", v.scope()))
	d, err := v.view.Dataset(v.Get("dataset"))
	if err != nil || v.Histogram.Refusal != "" {
		return
	}

	// As the answer resolved it, so that the bars are its buckets.
	read := v.Histogram.Answer.Window
	v.Reading, _ = logs.ReadWindow(read.Start, read.End, v.Get("tz"), d, v.limits) // It has just been accepted.
	v.Chart = drawHistogram(v.Histogram.Answer, v.Reading.Buckets, v.state)
	if v.Histogram.Answer.Total == 0 {
		return
	}

	v.Fields = countableFields(d)
	if v.Fields != nil {
		v.topValues(d)
	}

	if v.Get("view") == "patterns" {
		v.Patterns = panelOf[answer.Patterns](v.call("log_patterns", v.scope("offset", v.Get("offset"))))
		v.Patterns.Cells = v.Patterns.cells(v.state, nil, v.Patterns.Answer.Table)
	} else {
		v.Events = panelOf[answer.Events](v.paged("search_events", v.scope()))
		v.Events.Cells = v.Events.cells(v.state, d, v.Events.Answer.Table)
	}
}

func countableFields(d *catalog.Dataset) (names []string) {
	for _, f := range slices.Concat(d.Defaults, d.Fields) {
		countable := f.Use != catalog.UseSearch && f.Kind != catalog.Instant && f.Kind != catalog.Object
		if countable && !slices.Contains(names, f.Name) {
			names = append(names, f.Name)
		}
	}
	return names
}

func (v *investigation) topValues(d *catalog.Dataset) {
	if !slices.Contains(v.Fields, v.Get("field")) {
		v.values.Set("field", d.FirstToCount().Name)
	}

	args := v.scope("field", v.Get("field"), "order", v.Get("order"), "limit", "8")
	v.Top = panelOf[answer.Top](v.call("top_values", args))
	v.Top.Cells = v.Top.cells(v.state, d, v.Top.Answer.Table)
}

// A sightingBlock shows one dataset of a trace.
type sightingBlock struct {
	answer.Sighting
	// URL links to the events.
	URL   string
	Facts []fact
}

func (v *investigation) trace(value string) {
	p := panelOf[answer.Trace](v.call("trace_indicator", v.window("value", value)))
	v.Trace = p

	for _, found := range p.Answer.Datasets {
		d, _ := v.view.Dataset(found.Dataset) // The answer came from this view.
		v.Sightings = append(v.Sightings, sightingBlock{
			Sighting: found,
			URL:      v.eventsWith(d, found, cmp.Or(p.Answer.ReadAs, value)),
			Facts:    v.seenWith(d, found.With),
		})
	}

	known := p.members.Get("cmdb")
	asset, isAsset := known.(answer.Record)
	if !isAsset && known != nil {
		asset.Add("CMDB", known)
	}
	for _, m := range asset {
		p.Facts = append(p.Facts, p.fact(v.state, nil, m.Key, m.Value))
	}

	if name := asset.Get("hostname"); name != nil && v.view.Dependencies != nil {
		v.Blast = v.Keeping("impact", terminal.Flatten(name))
	}
}

// eventsWith links to the events in which a value was sighted: by its field if that is one of addresses, else as text.
func (v *investigation) eventsWith(d *catalog.Dataset, found answer.Sighting, value string) string {
	if len(found.Fields) == 1 && found.Mentions == 0 {
		if f := field(d, found.Fields[0]); f != nil && f.Entity == catalog.IP {
			only := filters{{Key: f.Name, Value: encode(value)}}
			return v.With("dataset", found.Dataset, "text", "", "filters", string(encode(only)))
		}
	}

	phrase := `"` + strings.ReplaceAll(value, `"`, " ") + `"`
	return v.With("dataset", found.Dataset, "text", phrase, "filters", "")
}

// seenWith lists each field's values, under its outcome if it has one.
func (v *investigation) seenWith(d *catalog.Dataset, members answer.Record) (all []fact) {
	for _, m := range members {
		switch inner := m.Value.(type) {
		case answer.Record:
			heading := fmt.Sprintf("%s: %s, from %s",
				m.Key, number(inner.Get("count")), terminal.Flatten(inner.Get("first")))
			all = append(all, fact{Name: heading})
			all = append(all, v.seenWith(d, inner)...)

		case []answer.Value:
			f := fact{Name: m.Key}
			for _, value := range inner {
				// Each is a value and its count, but the last may only say how many more there are.
				if counted, ok := value.([]answer.Value); ok {
					value = counted[0]
				}
				f.Cells = append(f.Cells, v.Trace.cell(v.state, field(d, m.Key), value))
			}
			all = append(all, f)
		}
	}
	return all
}
