package workbench

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"picket/internal/client/terminal"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/operator/eval"
	"picket/internal/tools"
)

// A panel is an answer, and what was made of it for the page.
type panel struct {
	*answer
	Cells [][]cell
	Facts []fact
}

// An investigation is the Investigate page. It gets its data only through call; the view tells it what the fields are.
type investigation struct {
	state
	view *catalog.View
	call func(tool string, args arguments) *answer

	Datasets, Fields []string
	Reading          tools.WindowReport
	Histogram        *answer
	Chart            histogram
	// A panel that was not asked for has no answer.
	Incidents, Incident, Top, Events, Trace, Impact panel
	Queue                                           []queued
	Sightings                                       []sighting
	// Blast links to the blast radius of the traced asset.
	Blast string
	Graph graph
}

// Asked reports whether the panel has an answer.
func (p panel) Asked() bool { return p.answer != nil }

// arguments are sent as text, which the tools read as they would a client's.
type arguments map[string]string

func (w *Workbench) investigate(r *http.Request, b eval.Bench, s state) (any, error) {
	v := &investigation{state: s, view: b.View, Datasets: catalog.DatasetNames(b.View.Logs()), call: func(tool string, args arguments) *answer {
		return w.trails.call(r.Context(), b, tool, args)
	}}
	v.openIncident()
	if len(v.Datasets) > 0 {
		v.search(b.Config.Limits)
	}
	v.listIncidents()
	if value := s.Get("trace"); value != "" {
		v.trace(value)
	}
	if name := s.Get("impact"); name != "" {
		v.Impact.answer = v.call("service_impact", arguments{"name": name, "direction": s.Get("direction")})
		v.Graph = drawGraph(v.Impact.answer, v.state)
	}
	return v, nil
}

// preset gives a parameter its default, so that forms and links hold it.
func (v *investigation) preset(key, value string) { v.values.Set(key, cmp.Or(v.Get(key), value)) }

func (v *investigation) openIncident() {
	if id := v.Get("incident"); id != "" && v.view.Incidents != nil {
		incident := v.call("get_incident", arguments{"id": id})
		if v.Get("start") == "" {
			v.preset("start", incident.Suggested.Start)
			v.preset("end", incident.Suggested.End)
		}
		v.Incident = panel{answer: incident, Facts: incident.facts(v.state, v.view.Incidents.Dataset, incident.Members)}
	}
	v.preset("start", "now-24h")
}

// A queued incident is one line of the list.
type queued struct {
	ID, URL, Severity, When string
	Title                   cell
}

func (v *investigation) listIncidents() {
	role := v.view.Incidents
	if role == nil {
		return
	}
	listed := v.call("list_incidents", arguments{"status": "active", "offset": v.Get("older")})
	v.Incidents.answer = listed
	for _, row := range listed.cells(v.state, nil) {
		q := queued{ID: row[0].Text, URL: v.At("/", "incident", row[0].Text)}
		for i, c := range row[1:] {
			switch column := listed.Columns[i+1]; {
			case column == role.Severity:
				q.Severity = c.Text
			case column == role.Dataset.Time.Name:
				q.When = strings.Replace(c.Text[:min(len(c.Text), len("2006-01-02T15:04"))], "T", " ", 1)
			case strings.Count(c.Text, " ") >= strings.Count(q.Title.Text, " "): // The one most like a sentence.
				q.Title = c
			}
		}
		v.Queue = append(v.Queue, q)
	}
}

func (v *investigation) scope(more ...string) arguments {
	args := arguments{}
	for _, key := range []string{"dataset", "start", "end", "tz", "filters", "text"} {
		args[key] = v.Get(key)
	}
	for pair := range slices.Chunk(more, 2) {
		args[pair[0]] = pair[1]
	}
	return args
}

func (v *investigation) search(limits config.Limits) {
	v.preset("dataset", v.Datasets[0])
	v.Histogram = v.call("event_histogram", v.scope())
	d, err := v.view.Dataset(v.Get("dataset"))
	if err != nil || v.Histogram.Refusal != "" {
		return
	}
	// As the answer resolved it, so that the bars are its buckets.
	read := v.Histogram.Window
	v.Reading, _ = tools.ReadWindow(read.Start, read.End, v.Get("tz"), d, limits) // It has just been accepted.
	v.Chart = drawHistogram(v.Histogram, v.Reading.Buckets, v.state)
	for _, f := range slices.Concat(d.Defaults, d.Fields) {
		if f.Use != catalog.UseSearch && f.Kind != catalog.Instant && f.Kind != catalog.Object && !slices.Contains(v.Fields, f.Name) {
			v.Fields = append(v.Fields, f.Name)
		}
	}
	if v.Histogram.Total == 0 {
		return
	}
	if v.Fields != nil {
		if !slices.Contains(v.Fields, v.Get("field")) {
			v.values.Set("field", d.Telling().Name)
		}
		top := v.call("top_values", v.scope("field", v.Get("field"), "order", v.Get("order"), "limit", "8"))
		v.Top = panel{answer: top, Cells: top.cells(v.state, d)}
	}
	if v.Get("view") == "patterns" {
		v.Events.answer = v.call("log_patterns", v.scope("offset", v.Get("offset")))
		d = nil
	} else {
		v.Events.answer = v.call("search_events", v.scope("cursor", v.Get("cursor")))
	}
	v.Events.Cells = v.Events.cells(v.state, d)
}

// A sighting is one dataset of a trace.
type sighting struct {
	Dataset, URL, First, Last string
	Count                     int64
	With                      []fact
}

func (v *investigation) trace(value string) {
	a := v.call("trace_indicator", arguments{"value": value, "start": v.Get("start"), "end": v.Get("end"), "tz": v.Get("tz")})
	v.Trace.answer = a
	for _, found := range a.Datasets {
		d, _ := v.view.Dataset(found.Dataset) // The answer came from this view.
		condition := encode(value)
		if f := field(d, found.Fields[0]); f != nil && f.Entity != catalog.IP {
			condition = encode(map[string]string{"ignore_case": value})
		}
		events := v.With("dataset", found.Dataset, "text", "", "filters", string(encode(filters{{Key: found.Fields[0], Value: condition}})))
		v.Sightings = append(v.Sightings, sighting{found.Dataset, events, found.First, found.Last, found.Count, v.seenWith(a, d, found.With)})
	}
	var asset filters
	if known := a.Members.Get("cmdb"); json.Unmarshal(known, &asset) != nil && known != nil {
		asset = filters{{Key: "CMDB", Value: known}}
	}
	v.Trace.Facts = a.facts(v.state, nil, asset)
	if name := asset.Get("hostname"); name != nil && v.view.Dependencies != nil {
		v.Blast = v.Keeping("impact", terminal.Flatten(name))
	}
}

// seenWith lists each field's values, under its outcome if it has one.
func (v *investigation) seenWith(a *answer, d *catalog.Dataset, members filters) (all []fact) {
	for _, m := range members {
		var inner filters
		var values []json.RawMessage
		if json.Unmarshal(m.Value, &inner) == nil {
			all = append(all, fact{Name: fmt.Sprintf("%s: %s, from %s", m.Key, number(string(inner.Get("count"))), terminal.Flatten(inner.Get("first")))})
			all = append(all, v.seenWith(a, d, inner)...)
		} else if json.Unmarshal(m.Value, &values) == nil {
			f := fact{Name: m.Key}
			for _, value := range values {
				pair := []json.RawMessage{value}
				_ = json.Unmarshal(value, &pair) // The last may only say how many more there are.
				f.Cells = append(f.Cells, a.cell(v.state, field(d, m.Key), pair[0]))
			}
			all = append(all, f)
		}
	}
	return all
}
