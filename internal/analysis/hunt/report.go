package hunt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"picket/internal/analysis/sigma"
	"picket/internal/core/catalog"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
)

// These are the reasons of a sound rule that needs a field which some dataset does not give.
const (
	NotRun    sigma.Reason = "not run"
	RunInPart sigma.Reason = "run in part"
)

// conclude gathers what the passes found, and what they left out. It refuses if nothing at all was searched.
func (h *hunt) conclude() (*Report, error) {
	if failure := h.utterFailure(); failure != nil {
		return nil, refusal.About("No rule could be run, so this is not an empty result", failure)
	}

	for _, p := range h.plans {
		h.gather(p)
		h.noteGaps(p)
	}

	for _, r := range h.rules {
		if r.Correlation != nil {
			h.gatherCorrelation(r)
		}

		switch h.outcomes[r] {
		case sigma.Runs:
			h.report.Ran++
		case sigma.DoesNotApply:
			h.report.DidNotApply++
		case sigma.CannotRun:
			h.report.CouldNotRun++
		}
	}

	slices.SortStableFunc(h.report.Findings, func(a, b *Finding) int {
		return cmp.Or(
			cmp.Compare(b.Rule.Level, a.Rule.Level),
			a.First.Compare(b.First),
			cmp.Compare(a.Rule.ID, b.Rule.ID),
		)
	})
	return &h.report, nil
}

func (h *hunt) utterFailure() *refusal.Refusal {
	if slices.ContainsFunc(h.plans, func(p *plan) bool { return p.failure == nil }) {
		return nil
	}
	return h.plans[0].failure
}

// gather adds a dataset's findings, and its outcome of each rule about single events.
func (h *hunt) gather(p *plan) {
	d := p.scope.Dataset
	if p.failure != nil {
		for _, r := range h.rules {
			if p.mayApply(r) {
				h.outcomes[r] = sigma.CannotRun
			}
		}
		return
	}

	findings := map[*sigma.Rule]*Finding{}
	for _, c := range p.compiled {
		findings[c.Rule] = &Finding{
			Rule:     c.Rule,
			Datasets: []*catalog.Dataset{d},
			Partial:  c.Outcome == sigma.CannotRun,
		}
	}

	blind := map[*sigma.Rule]bool{}
	for _, each := range p.passes {
		if each.step != nil {
			continue
		}
		for _, c := range each.checks {
			found := findings[c.rule]
			found.merge(c.found)
			found.Partial = found.Partial || each.failure != nil
			blind[c.rule] = blind[c.rule] || p.isBlind(c)
		}
	}

	for _, c := range p.compiled {
		found := findings[c.Rule]
		if found.Count > 0 && !blind[c.Rule] {
			h.report.Findings = append(h.report.Findings, found)
		}

		outcome := c.Outcome
		if outcome == sigma.CannotRun || blind[c.Rule] {
			h.observer.skip(cmp.Or(c.Problem, lacking(c, d)))
		}
		if found.Partial || blind[c.Rule] {
			outcome = sigma.CannotRun
		}
		h.outcomes[c.Rule] = max(h.outcomes[c.Rule], outcome)
	}
}

func lacking(c sigma.Compiled, d *catalog.Dataset) *sigma.Problem {
	reason := NotRun
	if c.RunsInPart() {
		reason = RunInPart
	}

	detail := "it needs a field that the dataset " + d.Name + " withholds, masks or has no mapping for"
	return &sigma.Problem{File: c.Rule.File, Title: c.Rule.Title, Reason: reason, Detail: detail}
}

func (h *hunt) gatherCorrelation(r *sigma.Rule) {
	found, outcome := h.correlate(r)
	h.outcomes[r] = outcome

	if found.Count > 0 {
		h.report.Findings = append(h.report.Findings, found)
	}
	if outcome == sigma.CannotRun {
		const detail = "one of its rules could not be run in full, or a field of its group cannot be read"
		h.observer.skip(&sigma.Problem{File: r.File, Title: r.Title, Reason: NotRun, Detail: detail})
	}
}

// mayApply reports whether the catalog gives the dataset a rule's log source.
func (p *plan) mayApply(r *sigma.Rule) bool {
	if p.catalogued == nil {
		p.catalogued = sigma.NewTarget(p.scope.Dataset, nil)
	}
	return p.catalogued.Serves(r)
}

// noteGaps tells the reader which part of a dataset was not covered, and why.
func (h *hunt) noteGaps(p *plan) {
	name := p.scope.Dataset.Name
	reasons := p.reader.Incomplete
	if p.failure != nil {
		_ = h.reader.Tolerate(name+" was not searched", p.failure) // It takes any refusal.
	}

	var failures []*refusal.Refusal
	gaps := map[string][]string{}
	for _, each := range p.passes {
		reasons = append(reasons, each.reader.Incomplete...)
		if each.failure == nil {
			continue
		}

		why := each.failure.Message
		if gaps[why] == nil {
			failures = append(failures, each.failure)
		}
		if gap := each.gap(); !slices.Contains(gaps[why], gap) {
			gaps[why] = append(gaps[why], gap)
		}
	}

	for _, failure := range failures {
		what := fmt.Sprintf("In %s, all log sources were covered but %s", name, refusal.List(gaps[failure.Message]))
		_ = h.reader.Tolerate(what, failure)
	}
	for _, reason := range reasons {
		h.reader.Note(name + ": " + reason)
	}
}

// gap names the log source of a pass that did not finish, and the time from which it is not covered.
func (p *pass) gap() string {
	parts := []string{p.source.Product, p.source.Service, p.source.Category}
	name := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "/")
	if p.until.IsZero() {
		return name
	}
	return name + " from " + window.Format(p.until.In(p.scope.Window.End.Location())) + " on"
}
