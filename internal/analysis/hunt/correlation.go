package hunt

import (
	"slices"

	"picket/internal/analysis/sigma"
	"picket/internal/core/query"
)

// hostField is a name that no rule gives a field, under which a match gives its host.
const hostField = ""

// A step is one of the rules on which a correlation rests, in one dataset.
type step struct {
	rule    *sigma.Rule
	outcome sigma.Outcome
	passes  []*pass
}

// A stepPass keeps the matches of a step in one log source.
type stepPass struct {
	fields  map[string]func(query.Scanned) query.Value
	matches []sigma.Match
}

// addSteps adds a pass for each step of each correlation. They need every match, with its time.
func (p *plan) addSteps(target *sigma.Target, rules []*sigma.Rule) {
	p.steps = map[*sigma.Rule][]step{}
	for _, r := range rules {
		if r.Correlation == nil {
			continue
		}
		for _, needed := range r.Correlation.Steps() {
			p.steps[r] = append(p.steps[r], p.addStep(target.Compile(needed.Rule), needed.Fields))
		}
	}
}

func (p *plan) addStep(compiled sigma.Compiled, names []string) step {
	s := step{rule: compiled.Rule, outcome: compiled.Outcome}
	if s.outcome != sigma.Runs {
		return s
	}

	for _, part := range disjoint(compiled.Parts) {
		added := p.addPass(part.Source, []*check{{rule: s.rule, detection: part.Detection}})
		added.leaveToEngine()
		added.fold = false
		added.step = &stepPass{fields: map[string]func(query.Scanned) query.Value{}}
		s.passes = append(s.passes, added)

		for _, name := range names {
			fields, ok := part.Source.Fields(name)
			if !ok {
				s.outcome = sigma.CannotRun
			}
			added.step.fields[name] = added.valueOf(fields)
		}
	}
	return s
}

// keep does nothing on nil.
func (s *stepPass) keep(e query.Scanned, host query.Value) {
	if s == nil {
		return
	}

	value := func(name string) query.Value {
		if name == hostField {
			return host
		}
		return s.fields[name](e)
	}
	s.matches = append(s.matches, sigma.Match{ID: e.ID + " " + query.Instant(e.Time), Time: e.Time, Value: value})
}

// correlate evaluates a correlation over all datasets.
// With only some of the matches a hit might be false, so then it gives none.
func (h *hunt) correlate(r *sigma.Rule) (*Finding, sigma.Outcome) {
	found := &Finding{Rule: r}
	outcome := sigma.DoesNotApply
	matches := map[*sigma.Rule][]sigma.Match{}

	for _, p := range h.plans {
		for _, s := range p.steps[r] {
			outcome = max(outcome, s.outcome)

			for _, each := range s.passes {
				if each.failure != nil || p.isBlind(each.checks[0]) {
					outcome = sigma.CannotRun
				}
				if each.step.matches != nil && !slices.Contains(found.Datasets, p.scope.Dataset) {
					found.Datasets = append(found.Datasets, p.scope.Dataset)
				}
				matches[s.rule] = append(matches[s.rule], each.step.matches...)
			}
		}

		isNeeded := func(s sigma.Step) bool { return p.mayApply(s.Rule) }
		if p.failure != nil && slices.ContainsFunc(r.Correlation.Steps(), isNeeded) {
			outcome = sigma.CannotRun
		}
	}

	if outcome == sigma.Runs {
		for _, hit := range sigma.Correlate(r.Correlation, func(r *sigma.Rule) []sigma.Match { return matches[r] }) {
			found.add(1, hit.Start, hit.Last.Value(hostField))
		}
	}
	return found, outcome
}
