// Package walk investigates an incident by a fixed path, with no model.
// Each step takes its arguments from earlier answers.
package walk

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"picket/internal/client/mcpclient"
	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
)

// A Step is one call, and what it showed.
type Step struct {
	Question  string          `json:"question"`
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
	Answer    string          `json:"answer"`
	Refused   bool            `json:"refused,omitempty"`
	Finding   string          `json:"finding"`
}

// Findings are the facts that a walk established. Those that it did not are empty.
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
	// Barred is set when the walk ended at a dataset that the persona does not have.
	Barred bool `json:"barred,omitempty"`
}

// errTrailEnds stops a walk whose last answer leaves nothing to follow.
var errTrailEnds = errors.New("the trail ends")

// A Path is what a catalog gives the walk to go by.
type Path struct {
	// Logins is set if there is the dataset of logins that the walk knows.
	Logins bool
	// Leads are the fields of an incident that name an address, a host or the like.
	Leads []string
}

// PathFor reads a view.
func PathFor(v *catalog.View) (p Path) {
	if d, err := v.Dataset(logins); err == nil {
		p.Logins = !slices.ContainsFunc([]string{timestamp, host, user, source, outcome}, func(name string) bool { _, err := d.Path(name); return err != nil })
	}
	if v.Incidents != nil {
		for _, f := range slices.Concat(v.Incidents.Dataset.Defaults, v.Incidents.Dataset.Fields) {
			if f.Entity != "" && !f.Masked && !slices.Contains(p.Leads, f.Name) {
				p.Leads = append(p.Leads, f.Name)
			}
		}
	}
	return p
}

// Run walks an incident, and calls onStep after each step. Where no guessed login leads anywhere, it traces what the incident names.
func Run(ctx context.Context, client *mcpclient.Client, path Path, incident string, onStep func(Step)) (Report, error) {
	w := &walker{client: client, incident: incident, onStep: onStep, place: mcpclient.NewPlace("walk " + incident)}
	steps := []func(context.Context) error{w.open}
	if path.Logins {
		steps = []func(context.Context) error{w.queue, w.open, w.when, w.who, w.firstSuccess, w.nextHost, w.onHost}
	}
	var err error
	for i := 0; i < len(steps) && err == nil; i++ {
		err = steps[i](ctx)
	}
	switch {
	case err != nil && strings.HasPrefix(err.Error(), "No dataset"):
		w.Barred, err = true, nil // The step shows the refusal.
	case errors.Is(err, errTrailEnds), err == nil && !path.Logins:
		err = w.traceLeads(ctx, path.Leads)
	}
	return w.Report, err
}

type walker struct {
	Report
	client   *mcpclient.Client
	place    mcpclient.Place
	incident string
	onStep   func(Step)
	window   span
	// fields are the incident's own.
	fields map[string]any
}

type span struct {
	Start string `json:"start,omitempty"`
	End   string `json:"end,omitempty"`
}

// arguments are those of every tool on the path.
type arguments struct {
	ID       string `json:"id,omitempty"`
	Value    string `json:"value,omitempty"`
	Status   string `json:"status,omitempty"`
	Severity string `json:"severity,omitempty"`
	Dataset  string `json:"dataset,omitempty"`
	span
	Filters map[string]string `json:"filters,omitempty"`
	Field   string            `json:"field,omitempty"`
	Fields  []string          `json:"fields,omitempty"`
	Limit   int               `json:"limit,omitempty"`
}

// answer holds what the path reads of any tool's answer.
type answer struct {
	Total   int64   `json:"total"`
	Rows    [][]any `json:"rows"`
	Title   string  `json:"title"`
	Created string  `json:"created"`
	Window  span    `json:"suggested_window"`
	Peak    struct {
		Start string `json:"start"`
		Count int64  `json:"count"`
	} `json:"peak"`
	Interval string `json:"interval"`
	Datasets []struct {
		Dataset, First, Last string
		Count                int64
	} `json:"datasets"`
	text string
}

func (a answer) cell(row, column int) string { return fmt.Sprint(a.Rows[row][column]) }

// ask makes one call, and lets conclude word its finding. A refusal is recorded, and returned as the error.
func (w *walker) ask(ctx context.Context, question, tool string, args arguments, conclude func(answer) string) error {
	sent, err := jsonobject.Marshal(args)
	if err != nil {
		return err
	}
	w.place.Step++
	reply, err := w.client.CallAt(ctx, w.place, tool, json.RawMessage(sent))
	if err != nil {
		return err
	}
	step := Step{Question: question, Tool: tool, Arguments: sent, Answer: reply.Text, Refused: reply.Refused, Finding: reply.Text}
	a := answer{text: reply.Text}
	if err = reply.Decode(&a); err == nil {
		step.Finding = conclude(a)
	}
	w.Steps, w.Bytes = append(w.Steps, step), w.Bytes+len(reply.Text)
	w.onStep(step)
	return err
}
