package workbench

import (
	"fmt"
	"time"

	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/chart"
	"picket/internal/core/query"
)

// A sightingBlock shows one dataset of a trace.
type sightingBlock struct {
	answer.Sighting
	// URL links to just the events that Events counts.
	URL   string
	Facts []fact
}

// Events counts those that hold the value, whole or inside text.
func (s sightingBlock) Events() int64 { return s.Count + s.Mentions }

func (v *investigation) showTrace(r *reply) {
	p := panelOf[answer.Trace](r)
	v.Trace = p

	traced := string(encode(operator(query.TraceKey, v.Get("trace"))))
	for _, found := range p.Answer.Datasets {
		d, _ := v.view.Dataset(found.Dataset) // The answer came from this view.
		v.Sightings = append(v.Sightings, sightingBlock{
			Sighting: found,
			URL:      v.With("dataset", found.Dataset, "text", "", "filters", traced),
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
		v.Blast = v.Keeping("impact", answer.Flatten(name))
	}
}

// FirstSighting returns the earliest time in the trace, or "".
func (v *investigation) FirstSighting() (first string) {
	var earliest time.Time
	for _, found := range v.Sightings {
		t, err := time.Parse(time.RFC3339, found.First)
		if err == nil && (first == "" || t.Before(earliest)) {
			earliest = t
			first = found.First
		}
	}
	return first
}

// seenWith lists each field's values, under its outcome if it has one.
func (v *investigation) seenWith(d *catalog.Dataset, members answer.Record) (all []fact) {
	for _, m := range members {
		switch inner := m.Value.(type) {
		case answer.Record:
			heading := fmt.Sprintf("%s: %s, from %s",
				m.Key, chart.Number(inner.Get("count")), answer.Flatten(inner.Get("first")))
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
