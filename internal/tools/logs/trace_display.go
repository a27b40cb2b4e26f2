package logs

import (
	"fmt"
	"time"

	"picket/internal/analysis/trace"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/window"
	"picket/internal/tools/toolkit"
)

// mostFieldsNamed keeps a sighting small in a wide dataset.
const mostFieldsNamed = 10

// A traceDisplay shows what a trace found.
type traceDisplay struct {
	toolkit.Display
	zone *time.Location
}

func (d traceDisplay) sighting(dataset *catalog.Dataset, s trace.Sighting) answer.Sighting {
	shown := answer.Sighting{
		Dataset:  dataset.Name,
		Count:    s.Count,
		Mentions: s.Mentions,
		First:    d.time(s.First),
		Last:     d.time(s.Last),
		Fields:   firstNames(s.Fields),
	}
	if s.Mentions > 0 {
		shown.MentionedIn = firstNames(s.MentionedIn)
	}

	for _, part := range s.Parts {
		with := d.companions(part.With)
		if part.Count == 0 { // The dataset has no outcomes.
			shown.With = with
			continue
		}

		shown.OutcomeField = dataset.Outcome.Name
		head := answer.Record{{Key: "count", Value: part.Count}, {Key: "first", Value: d.time(part.First)}}
		shown.With.Add(d.outcome(dataset.Outcome, part), append(head, with...))
	}
	return shown
}

func (d traceDisplay) outcome(f *catalog.Field, part trace.Part) string {
	switch {
	case part.IsRarer:
		return "(other)"
	case part.Outcome == nil:
		return "(none)"
	}
	return fmt.Sprint(d.Value(f, part.Outcome))
}

func (d traceDisplay) companions(all []trace.Values) answer.Record {
	var with answer.Record
	for _, values := range all {
		var shown []answer.Value
		for _, v := range values.Top {
			shown = append(shown, []answer.Value{d.Value(values.Field, v.Value), v.Count})
		}
		if values.More > 0 {
			shown = append(shown, fmt.Sprintf("…[+%d values]", values.More))
		}
		with.Add(values.Field.Name, shown)
	}
	return with
}

// time is empty for one that could not be found.
func (d traceDisplay) time(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return window.Format(t.In(d.zone))
}

func firstNames(fields []string) []string {
	if more := len(fields) - mostFieldsNamed; more > 0 {
		return append(fields[:mostFieldsNamed:mostFieldsNamed], fmt.Sprintf("…[+%d fields]", more))
	}
	return fields
}

func (d traceDisplay) hit(value, dataset string, t trace.Tally) []answer.Value {
	return []answer.Value{d.Text(value), dataset, t.Count, t.Mentions, d.time(t.First), d.time(t.Last)}
}
