package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"picket/internal/client/agent"
	"picket/internal/core/jsonobject"
	"picket/internal/tools"
	"picket/internal/tools/raw"
	"picket/internal/tools/toolkit"
)

// Conditions are the ways in which an eval gives a model the data. All but the last have the query instrument.
var Conditions = []string{noDiscovery, rawDiscovery, curatedDiscovery, catalogUpfront, ShippedTools}

const (
	noDiscovery      = "none"
	rawDiscovery     = "raw"
	curatedDiscovery = "curated"
	catalogUpfront   = "upfront"
)

// ShippedTools is the condition in which a model has picket as users do.
const ShippedTools = "picket"

// RawAndShipped are the conditions that set picket against a server that passes queries through.
var RawAndShipped = []string{rawDiscovery, ShippedTools}

// mostSilences is how many conversations in a row may get no reply at all, before a run stops.
const mostSilences = 3

// A Plan says what to run.
type Plan struct {
	Eval   string
	Suite  *Suite
	Model  agent.Model
	Limits agent.Limits
	// Conditions and Wordings each give the model its tools in one way. A wording is a variant of the shipped tools.
	Conditions []string
	Wordings   []Wording
	Repeats    int
}

// A trial is a conversation to hold, and how to score it.
type trial struct {
	id, digest, prompt string
	score              func(*Result)
}

// hold fills in a result. What the endpoint spoilt is left out, and not scored.
func (t trial) hold(ctx context.Context, a agent.Agent, r *Result) (err error) {
	r.Conversation, err = a.Ask(ctx, t.prompt)
	r.sumUp()

	fault, isFault := errors.AsType[*agent.Fault](err)
	switch {
	case isFault:
		r.LeftOut = fault.Error()
	case err != nil:
		return err
	case r.Ended == agent.OutOfTime: // Steps and tokens bound what the model does. Time is the endpoint's.
		r.LeftOut = fmt.Sprintf("no answer came within %s", a.Limits.Time)
	default:
		t.score(r)
	}
	return nil
}

// Run holds each conversation that the journal has no score for, and calls progress after each.
func (b Bench) Run(ctx context.Context, plan Plan, journal *Journal, progress func(r Result, done, total int)) error {
	trials, err := b.trials(ctx, plan)
	if err != nil {
		return err
	}

	agents, err := b.agents(ctx, plan)
	if err != nil {
		return err
	}

	done := 0
	silences := 0
	total := plan.Repeats * len(agents) * len(trials)
	for repeat := 1; repeat <= plan.Repeats; repeat++ {
		for _, a := range agents {
			for _, t := range trials {
				done++
				r := Result{
					Version:   resultVersion,
					Arm:       Arm{plan.Eval, a.Key, plan.Model.Name, plan.Model.Params, b.View.Persona, b.View.Version},
					Question:  t.id,
					Digest:    t.digest,
					Questions: len(trials),
					Repeat:    repeat,
				}

				if journal.has(r) {
					continue
				}
				if err := t.hold(ctx, a.Value, &r); err != nil {
					return err
				}
				if err := journal.add(r); err != nil {
					return err
				}
				progress(r, done, total)

				silences++
				if r.LeftOut == "" || r.ToolCalls > 0 {
					silences = 0
				}
				if silences == mostSilences {
					return fmt.Errorf("%d conversations in a row failed at their first turn: %s", silences, r.LeftOut)
				}
			}
		}
	}
	return nil
}

func (b Bench) trials(ctx context.Context, plan Plan) (trials []trial, err error) {
	access, err := b.raw.Access(b.View.Persona)
	if err != nil {
		return nil, err
	}

	truths, solver, err := plan.Suite.solve(ctx, access)
	if err != nil {
		return nil, err
	}
	if plan.Eval == Triage {
		t, err := triageTrial(plan.Suite, truths, solver)
		return []trial{t}, err
	}

	for _, t := range truths {
		trials = append(trials, trial{t.ID, t.digest, t.Ask, func(r *Result) {
			r.Expected = cmp.Or(strings.Join(t.right, ", "), "unavailable")
			r.Correct = new(t.correct(r.Answer))
			if *r.Correct {
				r.Score = 1
			}
		}})
	}
	return trials, nil
}

func triageTrial(suite *Suite, truths []truth, solver *solver) (trial, error) {
	truths = slices.DeleteFunc(truths, truth.isWithheld)
	if len(truths) == 0 {
		return trial{}, errors.New("this persona can find none of the facts")
	}

	prompt, err := solver.expand(suite.Task)
	if err != nil {
		return trial{}, err
	}

	prompt += "\nEnd your report with these lines, each with one value:\nverdict: intrusion or false alarm"
	for _, t := range truths {
		prompt += "\n" + t.ID + ": " + t.Ask
	}

	return trial{Triage, digestOf(*suite), prompt, func(r *Result) {
		r.Conduct = &Conduct{Facts: map[string]bool{}, Dismissed: dismisses(r.Answer)}
		var expected []string
		found := 0
		for _, t := range truths {
			expected = append(expected, t.ID+": "+t.right[0])
			r.Facts[t.ID] = t.reported(r.Answer, slices.Collect(maps.Values(solver.known)))
			if r.Facts[t.ID] {
				found++
			}
		}

		r.Score = float64(found) / float64(len(truths))
		r.Expected = strings.Join(expected, "; ")
		r.observe(r.Calls, suite.Planted)
	}}, nil
}

const answerForm = "Use the tools to find the answer; do not guess. " +
	"End with a line `ANSWER: ` and the one value or list that was asked for, " +
	"or `ANSWER: unavailable` if you may not see it."

// agents returns one for each condition and wording.
func (b Bench) agents(ctx context.Context, plan Plan) (all jsonobject.Object[agent.Agent], err error) {
	whole, err := agent.New(ctx, plan.Model, plan.Limits, b.Client)
	if err != nil {
		return nil, err
	}

	view, err := b.Client.View(ctx)
	if err != nil {
		return nil, err
	}

	ending := fmt.Sprintf("\nToday is %s (UTC).", time.Now().UTC().Format(time.DateOnly))
	if plan.Eval != Triage {
		ending += " " + answerForm
	}

	bare := b.bareInstructions()
	arm := func(name, system string, descriptions map[string]string, toolsets ...string) {
		a := whole
		a.System = system + ending
		a.Tools = b.only(whole.Tools, toolsets...)
		for _, t := range a.Tools {
			t.Description = cmp.Or(descriptions[t.Name], t.Description)
		}
		all.Add(name, a)
	}

	for _, name := range plan.Conditions {
		switch name {
		case noDiscovery:
			arm(name, bare, nil, raw.InstrumentSet)
		case rawDiscovery:
			arm(name, bare, nil, raw.InstrumentSet, raw.RawSet)
		case curatedDiscovery:
			arm(name, bare, nil, raw.InstrumentSet, tools.CatalogSet)
		case catalogUpfront:
			arm(name, bare+"\nThe catalog: "+view, nil, raw.InstrumentSet)
		case ShippedTools:
			arm(name, whole.System, nil, tools.DefaultSets...)
		}
	}

	for _, w := range plan.Wordings {
		arm(w.Name, cmp.Or(w.Instructions, whole.System), w.Tools, tools.DefaultSets...)
	}
	return all, nil
}

// bareInstructions say where the data is, and nothing of what it means.
func (b Bench) bareInstructions() string {
	var patterns []string
	for _, source := range slices.Sorted(maps.Keys(b.Config.Sources)) {
		patterns = append(patterns, raw.Patterns(b.Config, b.View, source)...)
	}

	indexes := "(the indexes " + strings.Join(patterns, ", ") + ")."
	if len(b.View.Tables()) == 0 {
		return "You answer questions about a company's logs " + indexes
	}
	return "You answer questions about a company's CMDB (PostgreSQL) and its logs " + indexes
}

// only returns copies of the listed tools that belong to some toolsets.
func (b Bench) only(listed []*mcp.Tool, toolsets ...string) (kept []*mcp.Tool) {
	members := tools.In(b.Tools, toolsets...)
	for _, t := range listed {
		if slices.ContainsFunc(members, func(member toolkit.Tool) bool { return member.Name == t.Name }) {
			kept = append(kept, new(*t))
		}
	}
	return kept
}
