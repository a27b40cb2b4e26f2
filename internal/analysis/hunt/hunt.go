// Package hunt runs thousands of Sigma rules on what one caller may see, and counts their matches exactly.
//
// A query for each rule would take minutes, and reading every event several seconds. But rules test few fields,
// and most events are alike in those. So the work is split into passes (plan.go), most of which put all the
// rules of one log source to a folded stream: each combination of values once, with its count (pass.go).
// A batch of those is held by column, so that a test is decided once for each distinct value (batch.go).
//
// Rules see values as the caller is shown them, so a count equals that of the filter {"$rule": ID} (filter.go).
// A pass that fails or runs out of time costs only its own rules, and the reader is told what it left out.
package hunt

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"picket/internal/analysis"
	"picket/internal/analysis/sigma"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// A Request says which rules to run, and where.
type Request struct {
	// Scopes has a dataset and a window for each place to look.
	Scopes []query.Scope
	// Level is the lowest.
	Level sigma.Level
	// Tag, unless it is empty, is one that the rules have, or some of its parts between dots.
	Tag string
}

// A Report is what a hunt found, gravest first, and what became of each rule.
type Report struct {
	Findings                                 []*Finding
	Ran, DidNotApply, CouldNotRun, NotLoaded int
}

// Hunt runs rules. It ends somewhat before the context does, so that what was found by then can be told.
func (l *Library) Hunt(ctx context.Context, reader *analysis.Reader, req Request) (*Report, error) {
	set, err := l.current(reader)
	if err != nil {
		return nil, err
	}

	h := &hunt{reader: reader, observer: l.Observer, outcomes: map[*sigma.Rule]sigma.Outcome{}}
	h.rules, err = req.choose(set.Rules)
	if err != nil {
		return nil, err
	}

	for _, problem := range set.Problems {
		if problem.Reason != sigma.Retired {
			h.report.NotLoaded++
			h.observer.skip(problem)
		}
	}

	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-min(time.Until(deadline)/10, time.Second)))
		defer cancel()
	}

	if err := h.search(ctx, req.Scopes); err != nil {
		return nil, err
	}
	return h.conclude()
}

func (req Request) choose(all []*sigma.Rule) ([]*sigma.Rule, error) {
	wanted := strings.ToLower(strings.TrimSpace(req.Tag))
	isWanted := func(tag string) bool {
		tag = "." + strings.ToLower(tag) + "."
		return strings.Contains(tag, "."+wanted+".")
	}

	var chosen []*sigma.Rule
	isKnown := false
	for _, r := range all {
		isTagged := wanted == "" || slices.ContainsFunc(r.Tags, isWanted)
		isKnown = isKnown || isTagged
		if isTagged && r.Level >= req.Level && !r.Quiet {
			chosen = append(chosen, r)
		}
	}

	switch {
	case !isKnown:
		return nil, refusal.New(refusal.Unknown,
			"tag: no rule has %s. Send one such as attack.t1003, or leave it out.", refusal.Quote(req.Tag))
	case chosen == nil:
		return nil, refusal.New(refusal.Invalid, "level: no such rule is %s or graver. Send a lower one.", req.Level)
	}
	return chosen, nil
}

// A hunt is one run of some rules.
type hunt struct {
	reader   *analysis.Reader
	observer Observer
	rules    []*sigma.Rule

	plans []*plan
	// outcomes has each rule's worst over all datasets.
	outcomes map[*sigma.Rule]sigma.Outcome
	report   Report
}

// passesAtOnce bounds a hunt's memory: each holds a page of the log store's, decoded.
const passesAtOnce = 3

// search plans each dataset, and then runs the passes of all.
func (h *hunt) search(ctx context.Context, scopes []query.Scope) error {
	var tasks []func() error
	for _, scope := range scopes {
		p := &plan{reader: h.reader.Aside(), scope: scope}
		h.plans = append(h.plans, p)
		tasks = append(tasks, func() (err error) {
			p.failure, err = asRefusal(p.draw(ctx, h.rules))
			return err
		})
	}
	if err := analysis.Concurrently(tasks); err != nil {
		return err
	}

	var passes []*pass
	for _, p := range h.plans {
		passes = append(passes, p.passes...)
	}

	// The longest must not be the last to start.
	slices.SortStableFunc(passes, func(a, b *pass) int { return cmp.Compare(b.source.Events, a.source.Events) })
	progress := newProgress(h.observer, passes)

	turns := make(chan struct{}, passesAtOnce)

	tasks = nil
	for _, p := range passes {
		tasks = append(tasks, func() (err error) {
			turns <- struct{}{}
			defer func() { <-turns }()

			p.failure, err = asRefusal(p.run(ctx, progress))
			return err
		})
	}
	return analysis.Concurrently(tasks)
}
