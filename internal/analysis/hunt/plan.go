package hunt

import (
	"context"
	"slices"

	"picket/internal/analysis"
	"picket/internal/analysis/sigma"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

const (
	// fewEvents are read at once: anything cleverer would cost more than it saves.
	fewEvents = 2000
	// fewRules are left to the engine, a query each, rather than that many events are read for them.
	fewRules = 10
)

// A plan is the work of a hunt in one dataset.
type plan struct {
	reader *analysis.Reader
	scope  query.Scope

	// compiled has each rule about single events that is reported, and steps those of each correlation.
	compiled []sigma.Compiled
	steps    map[*sigma.Rule][]step
	passes   []*pass
	// unsearchable are the tested fields of which the log store does not give the true values.
	unsearchable []*catalog.Field
	// failure is set if nothing could be run. catalogued then tells which rules might have been.
	failure    *refusal.Refusal
	catalogued *sigma.Target
}

// A check is one rule's detection in one log source, and what it has found.
type check struct {
	rule      *sigma.Rule
	detection query.Node
	found     Finding
}

// draw compiles the rules, and splits the work into passes.
func (p *plan) draw(ctx context.Context, rules []*sigma.Rule) error {
	if err := p.reader.CheckAggregationWidth(ctx, p.scope); err != nil {
		return err
	}
	if err := p.reader.CheckRetentionEdge(ctx, p.scope); err != nil {
		return err
	}
	target, err := sigma.Survey(ctx, p.reader, p.scope)
	if err != nil {
		return err
	}

	p.compiled = target.CompileAll(rules)
	checks := map[*sigma.Source][]*check{}
	for _, c := range p.compiled {
		for _, part := range disjoint(c.Parts) {
			checks[part.Source] = append(checks[part.Source], &check{rule: c.Rule, detection: part.Detection})
		}
	}

	for _, source := range target.Sources {
		p.addPasses(source, checks[source])
	}
	p.addSteps(target, rules)
	return p.findUnsearchable(ctx)
}

// disjoint keeps each part from the events that an earlier one matches. A stand-in shares none with others.
func disjoint(parts []sigma.Part) []sigma.Part {
	apart := slices.Clone(parts)
	for i, part := range parts {
		for _, earlier := range parts[:i] {
			if part.Source.StandIn == earlier.Source.StandIn {
				counted := query.And{earlier.Source.Selects, earlier.Detection}
				apart[i].Detection = query.And{apart[i].Detection, query.Not{Of: counted}}
			}
		}
	}
	return apart
}

// addPasses lets a source's checks share as few passes as is quick.
func (p *plan) addPasses(source *sigma.Source, checks []*check) {
	// A few rules need not stop at the bound on what is read.
	isSparse := len(checks) <= fewRules && source.Events > int64(max(fewEvents, p.reader.Limits.ScanEvents))

	var folding, reading []*check
	for _, c := range checks {
		if isSparse || needsEvents(c.detection) {
			reading = append(reading, c)
		} else {
			folding = append(folding, c)
		}
	}

	switch {
	case reading != nil && source.Events <= fewEvents:
		p.addPass(source, checks)
		return
	case len(reading) > fewRules:
		p.addPass(source, reading)
	default:
		for _, c := range reading {
			p.addPass(source, []*check{c}).leaveToEngine()
		}
	}

	if folding != nil {
		p.addPass(source, folding).fold = true
	}
}

func (p *plan) addPass(source *sigma.Source, checks []*check) *pass {
	added := &pass{
		reader: p.reader.Aside(),
		scope:  p.scope.And(query.OfRule(source.Selects)),
		source: source,
		checks: checks,
	}
	p.passes = append(p.passes, added)
	return added
}

// needsEvents reports whether a detection tests what an index does not keep:
// free text, every field, or how a value was spelled.
func needsEvents(detection query.Node) bool {
	for test := range query.Tests(detection) {
		switch test.Predicate.(type) {
		case query.Substring, query.Pattern, query.LikeField:
			if test.Kind == catalog.Address || test.Kind == catalog.Decimal {
				return true
			}
		default:
		}

		if test.InSearch || !slices.Contains(foldable, test.Kind) {
			return true
		}
	}
	return false
}

var foldable = []catalog.Kind{catalog.Keyword, catalog.Integer, catalog.Decimal, catalog.Boolean, catalog.Address}

// findUnsearchable looks for fields that the log store masks, though the catalog does not say so.
// The back end thereby learns how the fields are held, once for all passes.
func (p *plan) findUnsearchable(ctx context.Context) error {
	var fields []*catalog.Field
	use := func(f *catalog.Field) {
		if !slices.Contains(fields, f) {
			fields = append(fields, f)
		}
	}

	for _, each := range p.passes {
		tested := query.And{each.source.Selects}
		for _, c := range each.checks {
			tested = append(tested, c.detection)
		}
		for test := range query.Tests(tested) {
			if !test.InSearch {
				use(test.Field)
			}
		}
		for _, f := range each.hostFields() {
			use(f)
		}
	}

	var err error
	p.unsearchable, err = p.reader.Unsearchable(ctx, p.scope, fields)
	if failure, _ := asRefusal(err); failure != nil {
		return p.reader.Tolerate("Whether the log store masks what rules test could not be checked", failure)
	}
	return err
}

// isBlind reports whether a check was made on values that are not the true ones.
func (p *plan) isBlind(c *check) bool {
	for test := range query.Tests(c.detection) {
		if slices.Contains(p.unsearchable, test.Field) {
			return true
		}
	}
	return false
}
