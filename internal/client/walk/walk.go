// Package walk investigates an incident by a fixed path, with no model.
// Each step takes its arguments from earlier answers.
package walk

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"picket/internal/client/mcpclient"
	"picket/internal/core/answer"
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

// These end the path early, but not the walk.
var (
	errNothingToFollow = errors.New("the last answer leaves nothing to follow")
	errBarred          = errors.New("the persona does not have the dataset")
)

// A Path is what a catalog gives the walk to go by.
type Path struct {
	// Logins is set if there is the dataset of logins that the walk knows.
	Logins bool
	// Granted are those of the walk's datasets that the persona has. A refusal of another bars the walk.
	Granted []string
	// Leads are the fields of an incident that name an address, a host or the like.
	Leads []string
}

// PathFor reads a view.
func PathFor(v *catalog.View) (p Path) {
	for _, name := range []string{logins, endpoints} {
		if _, err := v.Dataset(name); err == nil {
			p.Granted = append(p.Granted, name)
		}
	}

	if d, err := v.Dataset(logins); err == nil {
		lacks := func(field string) bool {
			_, err := d.Path(field)
			return err != nil
		}
		p.Logins = !slices.ContainsFunc([]string{timestamp, host, user, source, outcome}, lacks)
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

// Run walks an incident, and calls onStep after each step.
// Where no guessed login leads anywhere, it traces what the incident names.
func Run(ctx context.Context, client *mcpclient.Client, path Path, incident string, onStep func(Step)) (Report, error) {
	w := &walker{
		client:   client,
		trace:    mcpclient.NewTrace("walk " + incident),
		path:     path,
		incident: incident,
		onStep:   onStep,
	}

	err := w.follow(ctx)
	if errors.Is(err, errBarred) {
		w.Barred = true
		return w.Report, nil // The step shows the refusal.
	}
	if errors.Is(err, errNothingToFollow) {
		err = w.traceLeads(ctx, path.Leads)
	}
	return w.Report, err
}

type walker struct {
	Report
	client   *mcpclient.Client
	trace    mcpclient.Trace
	path     Path
	incident string
	onStep   func(Step)
	window   span
	// fields are the incident's own.
	fields answer.Record
}

func (w *walker) follow(ctx context.Context) error {
	if !w.path.Logins {
		return cmp.Or(w.openIncident(ctx), errNothingToFollow)
	}

	for _, step := range []func(context.Context) error{
		w.listIncidents, w.openIncident, w.failuresOverTime, w.failuresByAddress,
		w.firstSuccess, w.nextHost, w.eventsOnHost,
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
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

// ask makes one call, and lets conclude word its finding. A refusal is recorded, and returned as the error.
func ask[A any](ctx context.Context, w *walker, question, tool string, args arguments, conclude func(A) string) error {
	sent, err := jsonobject.Marshal(args)
	if err != nil {
		return err
	}

	w.trace.Step++
	reply, err := w.client.CallTraced(ctx, w.trace, tool, json.RawMessage(sent))
	if err != nil {
		return err
	}

	step := Step{Question: question, Tool: tool, Arguments: sent, Answer: reply.Text, Refused: reply.Refused}
	var decoded A
	if err = reply.Decode(&decoded); err == nil {
		step.Finding = conclude(decoded)
	} else {
		step.Finding = reply.Text
	}

	w.Steps = append(w.Steps, step)
	w.Bytes += len(reply.Text)
	w.onStep(step)

	if reply.Refused && args.Dataset != "" && !slices.Contains(w.path.Granted, args.Dataset) {
		return errBarred
	}
	return err
}
