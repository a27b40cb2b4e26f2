package terminal

import (
	"encoding/json"
	"strings"

	"picket/internal/core/jsonobject"
)

type object = jsonobject.Object[json.RawMessage]

// Answer prints any tool's answer: its facts, then its table or chart, then its warnings.
func (p Printer) Answer(text string) {
	var answer object
	if json.Unmarshal([]byte(text), &answer) != nil {
		p.Line(Plain, "%s", text)
		return
	}
	var facts [][]string
	for _, m := range answer {
		switch m.Key {
		case "datasets":
			var each []object
			_ = json.Unmarshal(m.Value, &each) // Only a trace has them.
			for _, sighting := range each {
				facts = appendFacts(facts, Flatten(sighting.Get("dataset"))+" ", sighting[1:])
			}
		case "columns", "rows", "buckets", "incomplete", "empty", "next_cursor", "untrusted":
		default:
			facts = append(facts, []string{m.Key, Flatten(m.Value)})
		}
	}
	p.Table(nil, facts)
	if rows := answer.Get("rows"); len(rows) > len("[]") || answer.Get("buckets") != nil {
		if facts != nil {
			p.Blank()
		}
		p.Figure(text)
	}
	if cursor := answer.Get("next_cursor"); cursor != nil {
		p.Blank()
		p.Line(Faint, "next_cursor  %s", Flatten(cursor))
	}
	p.Warnings(text)
}

// appendFacts gives each member a line, and so each member of an object within.
func appendFacts(facts [][]string, prefix string, members object) [][]string {
	for _, m := range members {
		var inner object
		if json.Unmarshal(m.Value, &inner) == nil {
			facts = appendFacts(facts, prefix+m.Key+" ", inner)
		} else {
			facts = append(facts, []string{prefix + m.Key, Flatten(m.Value)})
		}
	}
	return facts
}

// Figure prints an answer's table or histogram, if it has one.
func (p Printer) Figure(text string) {
	var answer struct {
		Columns []string                       `json:"columns"`
		Rows    [][]json.RawMessage            `json:"rows"`
		Buckets jsonobject.Object[json.Number] `json:"buckets"`
	}
	if json.Unmarshal([]byte(text), &answer) != nil {
		return
	}
	var bars []Bar
	for _, b := range answer.Buckets {
		count, _ := b.Value.Float64()
		bars = append(bars, Bar{b.Key, count, b.Value.String()})
	}
	p.Bars(bars)
	rows := make([][]string, len(answer.Rows))
	for i, row := range answer.Rows {
		for _, cell := range row {
			rows[i] = append(rows[i], Flatten(cell))
		}
	}
	if len(rows) > 0 {
		p.Table(answer.Columns, rows)
	}
}

// Warnings prints why an answer is empty or incomplete.
func (p Printer) Warnings(text string) {
	var answer struct {
		Empty      string   `json:"empty"`
		Incomplete []string `json:"incomplete"`
		Untrusted  struct {
			Starts []string `json:"values_starting"`
		} `json:"untrusted"`
	}
	_ = json.Unmarshal([]byte(text), &answer) // Other text has no warnings.
	if answer.Empty != "" {
		p.Line(Warning, "empty: %s", answer.Empty)
	}
	for _, start := range answer.Untrusted.Starts {
		p.Line(Warning, "untrusted: the text that starts %q addresses an AI reader", start)
	}
	for _, reason := range answer.Incomplete {
		p.Line(Warning, "incomplete: %s", reason)
	}
}

// Flatten writes JSON on one line, without its punctuation.
func Flatten(raw json.RawMessage) string {
	var (
		text    string
		list    []json.RawMessage
		members object
		parts   []string
	)
	switch {
	case json.Unmarshal(raw, &text) == nil: // Also null.
		return text
	case json.Unmarshal(raw, &list) == nil:
		for _, item := range list {
			parts = append(parts, Flatten(item))
		}
	case json.Unmarshal(raw, &members) == nil:
		for _, m := range members {
			parts = append(parts, m.Key+" "+Flatten(m.Value))
		}
	default:
		return string(raw)
	}
	return strings.Join(parts, ", ")
}
