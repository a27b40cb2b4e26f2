package sigma

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// An Outcome says what a rule can tell of a dataset.
type Outcome int

// The outcomes.
const (
	// DoesNotApply is for a rule of a log source that has no events here.
	DoesNotApply Outcome = iota
	// Runs is for a rule whose parts find exactly its matches.
	Runs
	// CannotRun is for a rule that needs a field which is withheld, masked or without a mapping, or that has
	// a problem. Finding nothing then proves nothing. A caller must not be told which field, nor which of these.
	CannotRun
)

// Compiled is a rule for one target.
type Compiled struct {
	Rule    *Rule
	Outcome Outcome
	// Parts match events. Under CannotRun, they match only those of which that is certain.
	Parts []Part
	// Problem is set if the rule itself is at fault.
	Problem *Problem
}

// A Part is a rule for one log source. An event matches if it meets both Source.Selects and Detection.
type Part struct {
	Source    *Source
	Detection query.Node
}

// RunsInPart reports whether a rule that cannot run still finds some of its matches:
// each is true, but there may be more.
// That is usual where a few hosts have only Security's 4688.
func (c Compiled) RunsInPart() bool { return c.Outcome == CannotRun && c.Parts != nil }

// Node returns the condition that the matching events meet.
func (c Compiled) Node() query.Node {
	var either []query.Node
	for _, p := range c.Parts {
		either = append(either, and(p.Source.Selects, p.Detection))
	}
	return or(either...)
}

// Compile compiles a rule about single events. A correlation does not apply: compile its steps.
func (t *Target) Compile(r *Rule) Compiled {
	compiled := Compiled{Rule: r}
	if r.Correlation != nil {
		return compiled
	}

	for _, source := range t.Sources {
		if !source.serves(r.LogSource) {
			continue
		}

		parsed, problem := r.condition()
		if problem != nil {
			return Compiled{Rule: r, Outcome: CannotRun, Problem: problem}
		}

		c := compiler{source: source, lack: source.lack}
		detection := c.compile(parsed, false)

		compiled.Outcome = max(compiled.Outcome, Runs)
		if c.lack != noLack {
			compiled.Outcome = CannotRun
		}
		if c.lack != noAccess && !isNever(detection) {
			compiled.Parts = append(compiled.Parts, Part{Source: source, Detection: detection})
		}
	}
	return compiled
}

// CompileAll compiles rules on every core, and keeps their order.
func (t *Target) CompileAll(rules []*Rule) []Compiled {
	all := make([]Compiled, len(rules))

	var taken atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := int(taken.Add(1)) - 1; i < len(rules); i = int(taken.Add(1)) - 1 {
				all[i] = t.Compile(rules[i])
			}
		})
	}
	workers.Wait()
	return all
}

// A compiler turns conditions into trees for one source, and keeps the gravest lack that it meets.
type compiler struct {
	source *Source
	lack   lack
}

// compile translates a condition. negated says whether it stands under an odd number of nots.
func (c *compiler) compile(parsed condition, negated bool) query.Node {
	switch parsed := parsed.(type) {
	case allOf:
		return and(c.compileEach(parsed, negated)...)
	case anyOf:
		return or(c.compileEach(parsed, negated)...)
	case not:
		return negate(c.compile(parsed.of, !negated))
	}

	node, missing := c.compileItem(parsed.(*item))
	c.lack = max(c.lack, missing)
	if missing != noLack && negated {
		return always // What cannot be tested counts against a match.
	}
	return node
}

func (c *compiler) compileEach(conditions []condition, negated bool) []query.Node {
	nodes := make([]query.Node, len(conditions))
	for i, parsed := range conditions {
		nodes[i] = c.compile(parsed, negated)
	}
	return nodes
}

// compileItem returns, with a lack, a node that some of the passing events meet.
func (c *compiler) compileItem(it *item) (query.Node, lack) {
	bound := c.source.bind(it.field)
	if bound.lack != noLack {
		return never, bound.lack
	}

	missing := noLack
	if c.source.Escaped {
		it = it.escaped()
	}
	if (c.source.Escaped && it.hasBackslashPattern) || (bound.wide && it.field != "" && it.readsJSON()) {
		missing = noMapping
	}

	var either, filled []query.Node
	for _, f := range bound.fields {
		for _, test := range it.tests(f) {
			test.InSearch = bound.wide
			either = append(either, test)
		}
		if bound.wide && it.field != "" && it.isInName(f) {
			either = append(either, query.Has(f))
		}
		if it.absent {
			filled = append(filled, query.Has(f))
		}
	}
	if it.absent {
		either = append(either, negate(or(filled...)))
	}

	for _, ref := range it.references {
		other := c.source.bind(ref.field)
		missing = max(missing, other.lack)
		either = append(either, ref.nodes(bound.fields, other.fields, it.cased)...)
	}
	return or(either...), missing
}

// readsJSON reports whether a value is about how an object was written, of which only the members are kept.
func (it *item) readsJSON() bool {
	return slices.ContainsFunc(it.globs, func(g glob) bool { return strings.ContainsAny(string(g), `"{}`) })
}

// isInName reports whether a part that is looked for in an object is in the name of one of its members.
func (it *item) isInName(member *catalog.Field) bool {
	name := member.Name[strings.LastIndexByte(member.Name, '.')+1:]
	parts := query.Substring{Values: it.parts[query.Anywhere], IgnoreCase: !it.cased}
	return query.Test{Predicate: parts}.Holds(name)
}

func (ref reference) nodes(own, others []*catalog.Field, cased bool) []query.Node {
	like := query.LikeField{
		Whole:      !ref.openStart && !ref.openEnd,
		Place:      placeOf(ref.openStart, ref.openEnd),
		IgnoreCase: !cased,
	}

	var nodes []query.Node
	for _, f := range own {
		for _, other := range others {
			like.Other = other
			nodes = append(nodes, like.On(f))
		}
	}
	return nodes
}
