// Package walk investigates an incident or an indicator by a fixed method, with no model.
//
// It traces each lead. If an address both failed and succeeded at logging in, the walk follows the
// account that it got; otherwise it puts the lead on a timeline, and looks for the processes behind it.
// Each step takes its arguments from earlier answers and from the caller's view, and none knows a dataset by name.
package walk

import (
	"context"
	"encoding/json"

	"picket/internal/client/mcpclient"
	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
)

// A Subject is what a walk starts from: an incident's id, or an indicator.
type Subject struct {
	Incident, Value string
	// Start and End take the place of an incident's suggested window. A value needs a Start.
	Start, End string
}

// A Step is one call, and what it showed.
type Step struct {
	Question  string          `json:"question"`
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
	Answer    string          `json:"answer"`
	Refused   bool            `json:"refused,omitempty"`
	Finding   string          `json:"finding"`
}

// Findings are the facts that a walk established about a guessed login. Those that it did not are empty.
type Findings struct {
	Address      string `json:"address,omitempty"`
	Failures     int64  `json:"failures,omitempty"`
	Account      string `json:"account,omitempty"`
	FirstSuccess string `json:"first_success,omitempty"`
	FirstHost    string `json:"first_host,omitempty"`
	NextHost     string `json:"next_host,omitempty"`
}

// A Report is a whole walk.
type Report struct {
	Steps    []Step   `json:"steps"`
	Findings Findings `json:"findings"`
	// Bytes is the size of all answers together.
	Bytes int `json:"bytes"`
	// Barred is set when the next step needed a kind of log that the view does not have.
	Barred bool `json:"barred,omitempty"`
}

// Run walks from a subject, and calls onStep after each step. A refusal ends the walk with an error
// only if there is nothing to go on without that answer.
func Run(
	ctx context.Context, client *mcpclient.Client, view *catalog.View, subject Subject, onStep func(Step),
) (Report, error) {
	w := &walker{
		client: client,
		trace:  mcpclient.NewTrace("walk " + subject.Incident + subject.Value),
		view:   view,
		onStep: onStep,
		window: span{Start: subject.Start, End: subject.End},
	}

	leads := []string{subject.Value}
	if subject.Incident != "" {
		var err error
		if leads, err = w.openIncident(ctx, subject.Incident); err != nil {
			return w.Report, err
		}
	}

	err := w.follow(ctx, leads)
	return w.Report, err
}

type walker struct {
	Report
	client *mcpclient.Client
	trace  mcpclient.Trace
	view   *catalog.View
	onStep func(Step)
	window span
}

type span struct {
	Start string `json:"start,omitempty"`
	End   string `json:"end,omitempty"`
}

// filters are tests of equality.
type filters map[string]string

// arguments are those of every tool that a walk calls.
type arguments struct {
	ID      string `json:"id,omitempty"`
	Value   string `json:"value,omitempty"`
	Dataset string `json:"dataset,omitempty"`
	span
	Filters  filters  `json:"filters,omitempty"`
	Text     string   `json:"text,omitempty"`
	Fields   []string `json:"fields,omitempty"`
	By       []string `json:"by,omitempty"`
	First    filters  `json:"first,omitempty"`
	Then     filters  `json:"then,omitempty"`
	AtLeast  int      `json:"at_least,omitempty"`
	Interval string   `json:"interval,omitempty"`
	Within   string   `json:"within,omitempty"`
}

// A question is a call that has yet to be made.
type question struct {
	text, tool string
	arguments
	// needed questions end the walk if they are refused.
	needed bool
}

// ask makes one call and records it. Unless it is refused, conclude words its finding.
func ask[A any](ctx context.Context, w *walker, q question, conclude func(A) string) error {
	sent, err := jsonobject.Marshal(q.arguments)
	if err != nil {
		return err
	}

	w.trace.Step++
	reply, err := w.client.CallTraced(ctx, w.trace, q.tool, json.RawMessage(sent))
	if err != nil {
		return err
	}

	step := Step{Question: q.text, Tool: q.tool, Arguments: sent, Answer: reply.Text, Refused: reply.Refused}
	var decoded A
	if err = reply.Decode(&decoded); err == nil {
		step.Finding = conclude(decoded)
	} else {
		step.Finding = reply.Text
	}

	w.Steps = append(w.Steps, step)
	w.Bytes += len(reply.Text)
	w.onStep(step)

	if reply.Refused && !q.needed {
		return nil
	}
	return err
}
