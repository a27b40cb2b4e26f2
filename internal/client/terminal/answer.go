package terminal

import (
	"encoding/json"
	"strconv"
	"strings"

	"picket/internal/core/answer"
	"picket/internal/core/jsonobject"
)

// Answer prints any tool's answer: its facts, then its table or chart, then its warnings.
func (p Printer) Answer(text string) {
	var members answer.Record
	if json.Unmarshal([]byte(text), &members) != nil {
		p.Line(Plain, "%s", text)
		return
	}

	facts := factsOf(members)
	p.Table(nil, facts)

	rows, _ := members.Get("rows").([]answer.Value)
	if len(rows) > 0 || members.Get("buckets") != nil {
		if facts != nil {
			p.Blank()
		}
		p.Figure(text)
	}

	p.decoded(text)

	if cursor := members.Get("next_cursor"); cursor != nil {
		p.Blank()
		p.Line(Faint, "next_cursor  %s", answer.Flatten(cursor))
	}
	p.Warnings(text)
}

// decoded prints each payload under where it was found. Rows are counted from 1 here.
func (p Printer) decoded(text string) {
	var a struct{ Decoded []answer.Decoded }
	_ = json.Unmarshal([]byte(text), &a) // It is JSON, and most answers have none.

	for _, d := range a.Decoded {
		var rows []string
		for _, row := range d.Rows {
			rows = append(rows, strconv.Itoa(row+1))
		}

		p.Blank()
		p.Line(Bold, "decoded%s from %s, row %s",
			strings.Repeat(" again", d.Depth), strings.Join(d.Fields, ", "), strings.Join(rows, ", "))
		for line := range strings.Lines(d.Text) {
			p.Line(Plain, "  %s", strings.TrimRight(line, "\r\n"))
		}
	}
}

// factsOf gives a line to each member that is not printed in a way of its own.
// It goes by the text, not by a type, so that the lines have the answer's order whatever the tool.
func factsOf(members answer.Record) (facts [][]string) {
	for _, m := range members {
		switch m.Key {
		case "columns", "rows", "buckets", "incomplete", "assumed", "empty", "next_cursor", "untrusted", "decoded":
		case "datasets":
			sightings, _ := m.Value.([]answer.Value) // Only a trace has them.
			for _, item := range sightings {
				if sighting, _ := item.(answer.Record); len(sighting) > 0 {
					facts = appendFacts(facts, answer.Flatten(sighting.Get("dataset"))+" ", sighting[1:])
				}
			}
		default:
			facts = append(facts, []string{m.Key, answer.Flatten(m.Value)})
		}
	}
	return facts
}

// appendFacts gives each member a line, and so each member of an object within.
func appendFacts(facts [][]string, prefix string, members answer.Record) [][]string {
	for _, m := range members {
		if inner, ok := m.Value.(answer.Record); ok {
			facts = appendFacts(facts, prefix+m.Key+" ", inner)
		} else {
			facts = append(facts, []string{prefix + m.Key, answer.Flatten(m.Value)})
		}
	}
	return facts
}

// Figure prints an answer's table or histogram, if it has one.
func (p Printer) Figure(text string) {
	var histogram answer.Histogram
	if jsonobject.Unmarshal([]byte(text), &histogram) == nil {
		var bars []Bar
		for _, b := range histogram.Buckets {
			bars = append(bars, Bar{Label: b.Key, Value: float64(b.Value), Text: strconv.FormatInt(b.Value, 10)})
		}
		p.Bars(bars)
	}

	var table answer.Table
	if jsonobject.Unmarshal([]byte(text), &table) == nil && len(table.Rows) > 0 {
		rows := make([][]string, len(table.Rows))
		for i, row := range table.Rows {
			rows[i] = answer.FlattenEach(row)
		}
		indentProcesses(table.Columns, rows)
		p.Table(table.Columns, rows)
	}
}

// Warnings prints why an answer is empty or incomplete.
func (p Printer) Warnings(text string) {
	// Every answer spells these as a count does. What else it holds need not fit.
	var a answer.Count
	_ = json.Unmarshal([]byte(text), &a)

	if a.Empty != "" {
		p.Line(Warning, "empty: %s", a.Empty)
	}
	if a.Untrusted != nil {
		for _, start := range a.Untrusted.Starts {
			p.Line(Warning, "untrusted: the text that starts %q addresses an AI reader", start)
		}
	}
	for _, reason := range a.Incomplete {
		p.Line(Warning, "incomplete: %s", reason)
	}
	for _, assumption := range a.Assumed {
		p.Line(Faint, "assumed: %s", assumption)
	}
}
