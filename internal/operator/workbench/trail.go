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
	"picket/internal/core/lazyregexp"
	"picket/internal/operator/eval"
)

// mostSteps bounds one persona's trail. The audit log keeps every call.
const mostSteps = 500

// A step is a call that the Investigate page made, however often.
type step struct {
	*answer
	Time            time.Time
	Tool, Arguments string
	Shards          int
	// Receipts has one for each time that the same call got the same answer.
	Receipts []string
	// Raw estimates the bytes of the matching documents.
	Raw int64

	dataset string
}

// trails are each persona's steps, and the last triage by a model. They are safe for concurrent use.
type trails struct {
	mu        sync.Mutex
	place     mcpclient.Place
	byPersona map[string]*trail
}

type trail struct {
	Steps    []step
	Dropped  int
	Incident string
	Model    *agent.Conversation
}

func (t *trails) change(persona string, edit func(*trail)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byPersona == nil {
		t.byPersona, t.place = map[string]*trail{}, mcpclient.NewPlace("workbench")
	}
	if t.byPersona[persona] == nil {
		t.byPersona[persona] = &trail{}
	}
	edit(t.byPersona[persona])
}

func (t *trails) of(persona string) (copied trail) {
	t.change(persona, func(tr *trail) {
		copied = *tr
		copied.Steps = slices.Clone(tr.Steps)
	})
	return copied
}

// call calls a tool through MCP, and adds it to the trail.
func (t *trails) call(ctx context.Context, b eval.Bench, tool string, args arguments) *answer {
	maps.DeleteFunc(args, func(_, value string) bool { return value == "" })
	var place mcpclient.Place
	t.change(b.View.Persona, func(*trail) {
		t.place.Step++
		place = t.place
	})
	reply, err := b.Client.CallAt(ctx, place, tool, args)
	if err != nil {
		return &answer{Refusal: err.Error()}
	}
	a := readAnswer(reply)
	s := step{answer: a, Time: time.Now().UTC(), Tool: tool, Arguments: args.String(), Shards: b.Cost(a.Receipt).Shards, Receipts: strings.Fields(a.Receipt), dataset: args["dataset"]}
	t.change(b.View.Persona, func(tr *trail) {
		if tool == "get_incident" && a.Refusal == "" {
			tr.Incident = args["id"]
		}
		if i := slices.IndexFunc(tr.Steps, s.repeats); i >= 0 {
			tr.Steps[i].Receipts = append(slices.Clip(tr.Steps[i].Receipts), s.Receipts...)
		} else if tr.Steps = append(tr.Steps, s); len(tr.Steps) > mostSteps {
			tr.Steps, tr.Dropped = tr.Steps[1:], tr.Dropped+1
		}
	})
	return a
}

func (args arguments) String() string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(args)) {
		if value := args[key]; key == "cursor" {
			parts = append(parts, "cursor=…"+value[max(0, len(value)-6):])
		} else {
			parts = append(parts, key+"="+value)
		}
	}
	return strings.Join(parts, " ")
}

var sealed = lazyregexp.New(`,"(receipt|next_cursor)":"[^"]*"`)

func (s step) repeats(other step) bool {
	return s.Tool == other.Tool && s.Arguments == other.Arguments && sealed().ReplaceAllString(s.Text, "") == sealed().ReplaceAllString(other.Text, "")
}

// A route is one way through an incident.
type route struct {
	Name, Note string
	Tools      []string
	Bytes      int
}

func (r *route) add(tool string, bytes int) { r.Tools, r.Bytes = append(r.Tools, tool), r.Bytes+bytes }

type trailPage struct {
	state
	trail
	Routes    []route
	ModelName string
}

func (w *Workbench) showTrail(r *http.Request, b eval.Bench, s state) (any, error) {
	p, ctx := &trailPage{state: s, trail: w.trails.of(b.View.Persona), ModelName: os.Getenv("OPENAI_MODEL")}, r.Context()
	sizes := map[string]int64{"": 0}
	size := func(dataset string) int64 {
		if _, known := sizes[dataset]; !known {
			sizes[dataset] = int64(b.DocumentBytes(ctx, dataset))
		}
		return sizes[dataset]
	}
	mine := route{Name: "Your path"}
	for i, step := range p.Steps {
		p.Steps[i].Raw = step.Total * size(step.dataset)
		for _, found := range step.Datasets {
			p.Steps[i].Raw += found.Count * size(found.Dataset)
		}
		mine.add(step.Tool, len(step.Text))
	}
	if p.Routes = []route{mine}; p.Incident == "" {
		return p, nil
	}
	fixed := route{Name: "The fixed walk"}
	if _, err := walk.Run(ctx, b.Client, walk.PathFor(b.View), p.Incident, func(s walk.Step) { fixed.add(s.Tool, len(s.Answer)) }); err != nil {
		fixed.Note = err.Error()
	}
	if p.Routes = append(p.Routes, fixed); p.Model != nil {
		model := route{Name: "The model", Note: cmp.Or(p.Model.Answer, "Ended by "+p.Model.Ended)}
		for _, call := range p.Model.Calls {
			model.add(call.Tool, call.Bytes)
		}
		p.Routes = append(p.Routes, model)
	}
	return p, nil
}

// changeTrail clears the trail, or lets a model triage its incident.
func (w *Workbench) changeTrail(r *http.Request, b eval.Bench, s state) (any, error) {
	persona := b.View.Persona
	if r.PostFormValue("do") == "clear" {
		w.trails.change(persona, func(tr *trail) { *tr = trail{} })
		return nil, errDone
	}
	model, err := agent.ModelFromEnvironment(r.PostFormValue("model"))
	if err == nil {
		err = w.start("Triage by "+model.Name, persona, func(ctx context.Context, b eval.Bench) error { return w.triage(ctx, b, model) })
	}
	if err == nil {
		return nil, errDone
	}
	page, _ := w.showTrail(r, b, s) // It does not fail.
	return page, err
}

func (w *Workbench) triage(ctx context.Context, b eval.Bench, model agent.Model) error {
	task, err := b.Client.Prompt(ctx, "triage", map[string]string{"incident_id": w.trails.of(b.View.Persona).Incident})
	if err != nil {
		return err
	}
	host, err := agent.New(ctx, model, agent.DefaultLimits(), b.Client)
	if err != nil {
		return err
	}
	c, err := host.Ask(ctx, task)
	if err == nil {
		w.trails.change(b.View.Persona, func(tr *trail) { tr.Model = &c })
	}
	return err
}
