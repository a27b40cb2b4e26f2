package workbench

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"picket/internal/client/agent"
	"picket/internal/client/mcpclient"
	"picket/internal/client/walk"
	"picket/internal/core/answer"
	"picket/internal/operator/eval"
	"picket/internal/operator/writeup"
)

// mostSteps bounds one trail. The audit log keeps every call.
const mostSteps = 500

// A step is a call that a page made, however often.
type step struct {
	*reply
	Time      time.Time
	Arguments string
	Shards    int
	// Receipts has one for each time that the same call got the same answer.
	Receipts []string
	// Raw estimates the bytes of the matching documents.
	Raw int64

	// content is what a repeat of the call has in common with it.
	content string
	// matched counts the events of each dataset that the answer is about.
	matched map[string]int64
}

// trails are each persona's steps in each incident, and its last triage by a model. They are safe for concurrent use.
type trails struct {
	mu      sync.Mutex
	trace   mcpclient.Trace
	byOwner map[writeup.Owner]*trail
}

type trail struct {
	Steps   []step
	Dropped int
	Model   *agent.Conversation
}

func (t *trails) change(o writeup.Owner, edit func(*trail)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byOwner == nil {
		t.byOwner = map[writeup.Owner]*trail{}
		t.trace = mcpclient.NewTrace("workbench")
	}
	if t.byOwner[o] == nil {
		t.byOwner[o] = &trail{}
	}
	edit(t.byOwner[o])
}

func (t *trails) of(o writeup.Owner) (copied trail) {
	t.change(o, func(tr *trail) {
		copied = *tr
		copied.Steps = slices.Clone(tr.Steps)
	})
	return copied
}

// begin starts a call through MCP. The function that it returns waits for the reply, and only then adds it
// to the trail, whose order therefore does not depend on which call was quicker.
func (t *trails) begin(ctx context.Context, b eval.Bench, o writeup.Owner, tool string, args arguments) pending {
	maps.DeleteFunc(args, func(_, value string) bool { return value == "" })

	var trace mcpclient.Trace
	t.change(o, func(*trail) {
		t.trace.Step++
		trace = t.trace
	})

	replies := make(chan *reply, 1)
	go func() { replies <- ask(ctx, b, trace, tool, args) }()

	return func() *reply {
		r := <-replies
		if r.Tool != "" { // Else it never reached one.
			s := newStep(b, r)
			t.change(o, func(tr *trail) { tr.add(s) })
		}
		return r
	}
}

// A pending call gives its reply, once.
type pending func() *reply

func ask(ctx context.Context, b eval.Bench, trace mcpclient.Trace, tool string, args arguments) *reply {
	said, err := b.Client.CallTraced(ctx, trace, tool, args)
	if err != nil {
		return &reply{Refusal: err.Error()}
	}
	r := readReply(said)
	r.Tool = tool
	r.args = args
	r.IsFault = said.Refused && b.Reason(trace).IsFault()
	return r
}

func newStep(b eval.Bench, r *reply) step {
	return step{
		reply:     r,
		Time:      time.Now().UTC(),
		Arguments: r.args.String(),
		Shards:    b.Cost(r.Receipt).Shards,
		Receipts:  strings.Fields(r.Receipt),
		content:   r.content(),
		matched:   matchedEvents(r),
	}
}

func matchedEvents(r *reply) map[string]int64 {
	matched := map[string]int64{}
	if dataset := r.args["dataset"]; dataset != "" {
		matched[dataset] = r.Total
	}

	if r.Tool == "trace_indicator" {
		for _, found := range panelOf[answer.Trace](r).Answer.Datasets {
			matched[found.Dataset] = found.Count + found.Mentions
		}
	}
	return matched
}

// add appends a step, or only its receipt if it repeats an earlier one.
func (t *trail) add(s step) {
	if i := slices.IndexFunc(t.Steps, s.repeats); i >= 0 {
		t.Steps[i].Receipts = slices.Concat(t.Steps[i].Receipts, s.Receipts)
		return
	}

	t.Steps = append(t.Steps, s)
	if len(t.Steps) > mostSteps {
		t.Steps = t.Steps[1:]
		t.Dropped++
	}
}

// with returns a copy that has some more keys and values.
func (args arguments) with(pairs ...string) arguments {
	args = maps.Clone(args)
	for pair := range slices.Chunk(pairs, 2) {
		args[pair[0]] = pair[1]
	}
	return args
}

func (args arguments) String() string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(args)) {
		value := args[key]
		if key == "cursor" {
			parts = append(parts, "cursor=…"+value[max(0, len(value)-6):])
		} else {
			parts = append(parts, key+"="+value)
		}
	}
	return strings.Join(parts, " ")
}

func (s step) repeats(other step) bool {
	return s.Tool == other.Tool && s.Arguments == other.Arguments && s.content == other.content
}

// A route is one way through an incident.
type route struct {
	Name, Note string
	Tools      []string
	Bytes      int
}

func (r *route) add(tool string, bytes int) {
	r.Tools = append(r.Tools, tool)
	r.Bytes += bytes
}

type trailPage struct {
	state
	trail
	Incident  string
	Routes    []route
	ModelName string
}

func (w *Workbench) showTrail(r *http.Request, b eval.Bench, s state) (any, error) {
	p := &trailPage{
		state:     s,
		trail:     w.trails.of(s.owner()),
		Incident:  s.Get("incident"),
		ModelName: os.Getenv("OPENAI_MODEL"),
	}
	estimateRaw(r.Context(), b, p.Steps)

	own := route{Name: "Your path"}
	for _, step := range p.Steps {
		own.add(step.Tool, len(step.Text))
	}
	p.Routes = []route{own}
	if p.Incident == "" {
		return p, nil
	}

	p.Routes = append(p.Routes, fixedRoute(r.Context(), b, p.Incident))
	if p.Model != nil {
		p.Routes = append(p.Routes, modelRoute(p.Model))
	}
	return p, nil
}

// estimateRaw sets each step's Raw. It samples each dataset once.
func estimateRaw(ctx context.Context, b eval.Bench, steps []step) {
	sizes := map[string]int64{}
	for i, step := range steps {
		for dataset, events := range step.matched {
			if _, known := sizes[dataset]; !known {
				sizes[dataset] = int64(b.DocumentBytes(ctx, dataset))
			}
			steps[i].Raw += events * sizes[dataset]
		}
	}
}

func fixedRoute(ctx context.Context, b eval.Bench, incident string) route {
	r := route{Name: "The fixed walk"}
	onStep := func(s walk.Step) { r.add(s.Tool, len(s.Answer)) }
	if _, err := walk.Run(ctx, b.Client, b.View, walk.Subject{Incident: incident}, onStep); err != nil {
		r.Note = err.Error()
	}
	return r
}

func modelRoute(c *agent.Conversation) route {
	r := route{Name: "The model", Note: cmp.Or(c.Answer, "Ended by "+c.Ended)}
	for _, call := range c.Calls {
		r.add(call.Tool, call.Bytes)
	}
	return r
}

// changeTrail clears the trail, or lets a model triage its incident.
func (w *Workbench) changeTrail(r *http.Request, b eval.Bench, s state) (any, error) {
	if r.PostFormValue("do") == "clear" {
		w.trails.change(s.owner(), func(tr *trail) { *tr = trail{} })
		return redirect(s.With()), nil
	}

	model, err := agent.ModelFromEnvironment(r.PostFormValue("model"), "")
	if err == nil {
		err = w.start("Triage by "+model.Name, b.View.Persona, func(ctx context.Context, b eval.Bench) error {
			return w.triage(ctx, b, s.owner(), model)
		})
	}
	if err == nil {
		return redirect(s.With()), nil
	}
	page, _ := w.showTrail(r, b, s) // It does not fail.
	return page, err
}

func (w *Workbench) triage(ctx context.Context, b eval.Bench, o writeup.Owner, model agent.Model) error {
	task, err := b.Client.Prompt(ctx, "triage", map[string]string{"incident_id": o.Incident})
	if err != nil {
		return err
	}

	host, err := agent.New(ctx, model, agent.DefaultLimits(), b.Client)
	if err != nil {
		return err
	}

	c, err := host.Ask(ctx, task)
	if err == nil {
		w.trails.change(o, func(tr *trail) { tr.Model = &c })
	}
	return err
}
