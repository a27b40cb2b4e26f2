package logs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"picket/internal/analysis/hunt"
	"picket/internal/analysis/sigma"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
	"picket/internal/tools/toolkit"
)

const hostsShown = 3

type huntArgs struct {
	toolkit.WindowArgs
	Dataset string `arg:"dataset"`
	Level   string `arg:"level" desc:"Lowest; default medium"`
	Tag     string `arg:"tag"`
	toolkit.SliceArgs
}

func huntTool() toolkit.Tool {
	return toolkit.Tool{
		Name:        "hunt",
		Toolset:     toolkit.SIEMSet,
		Description: "Run Sigma rules on all logs, for leads.",
		Offered:     hasLogs,
		NeedsRules:  true,
		Handler:     toolkit.Handle(huntWithRules),
	}
}

func huntWithRules(ctx context.Context, c *toolkit.Call, a huntArgs) (answer.Answer, error) {
	slice, err := a.Slice(c)
	if err != nil {
		return nil, err
	}
	level, ok := sigma.ParseLevel(cmp.Or(a.Level, sigma.Medium.String()))
	if !ok {
		return nil, refusal.New(refusal.Invalid, "level: %s is none of %s.",
			refusal.Quote(a.Level), refusal.List(sigma.Levels))
	}

	head := &answer.Hunt{}
	s, err := a.sweep(ctx, c, head)
	if err != nil {
		return nil, err
	}

	request := hunt.Request{Level: level, Tag: a.Tag}
	for _, search := range s.searches {
		if search.beyondRetention {
			head.BeyondRetention.Add(search.dataset.Name, search.dataset.Retention.String())
		}
		if !search.isKept() {
			continue
		}

		scope, err := c.Builder().Events(search.dataset, search.window, "")
		if err != nil {
			return nil, err
		}
		request.Scopes = append(request.Scopes, scope)
	}
	if request.Scopes == nil {
		return nil, beforeRetention()
	}

	report, err := c.Rules.Hunt(ctx, c.Reader, request)
	if err != nil {
		return nil, err
	}
	return showHunt(ctx, c, s, head, report, slice)
}

// sweep covers the datasets that rules can be run on, and names the others in the answer.
func (a huntArgs) sweep(ctx context.Context, c *toolkit.Call, head *answer.Hunt) (*sweep, error) {
	asked := c.View.Logs()
	if a.Dataset != "" {
		d, err := c.LogDataset(a.Dataset)
		if err != nil {
			return nil, err
		}
		asked = []*catalog.Dataset{d}
	}

	var datasets []*catalog.Dataset
	for _, d := range asked {
		if len(d.LogSources()) > 0 {
			datasets = append(datasets, d)
		} else {
			head.NoLogSource = append(head.NoLogSource, d.Name)
		}
	}
	if datasets == nil {
		return nil, refusal.New(refusal.Invalid, "No rule can be run on %s, as the catalog gives no logsource. "+
			"This is not an empty result. picket's operator can add one.", refusal.List(head.NoLogSource))
	}

	clock, err := c.Clock(ctx, a.WindowArgs)
	if err != nil {
		return nil, err
	}
	s, err := sweepOf(ctx, c, datasets, clock, a.WindowArgs)
	if err != nil {
		return nil, err
	}

	for _, search := range s.searches {
		for _, reason := range search.Incomplete {
			c.Note(search.dataset.Name + ": " + reason)
		}
	}
	return s, nil
}

func showHunt(
	ctx context.Context, c *toolkit.Call, s *sweep, head *answer.Hunt, report *hunt.Report, slice toolkit.Slice,
) (answer.Answer, error) {
	show := c.Display(s.zone())
	findings := report.Findings

	var partial []string
	for _, f := range findings[min(slice.Offset, len(findings)):min(slice.Offset+slice.Limit, len(findings))] {
		if id := show.Text(f.Rule.ID); f.Partial && !slices.Contains(partial, id) {
			partial = append(partial, id)
		}
	}
	if partial != nil {
		c.Note("These rules could be run only in part, so their counts may be too low: " + refusal.List(partial) + ".")
	}

	head.Window = s.window.Echo()
	head.Total = len(findings)
	head.Hint = huntHint(report)
	head.Rules = answer.RuleCounts{
		Ran: report.Ran, DidNotApply: report.DidNotApply, CouldNotRun: report.CouldNotRun, NotLoaded: report.NotLoaded,
	}

	table := toolkit.LazyTable{
		Columns: []string{"rule", "title", "level", "author", "count", "first", "hosts", "dataset"},
		Len:     len(findings),
		Row: func(i int) []answer.Value {
			f := findings[i]
			return []answer.Value{
				show.Text(f.Rule.ID), show.Text(f.Rule.Title), f.Rule.Level.String(), show.Text(f.Rule.Author), f.Count,
				window.Format(f.First.In(s.zone())), showHosts(show, f),
				strings.Join(catalog.DatasetNames(f.Datasets), ", "),
			}
		},
	}

	return c.FitPage(ctx, table, slice, func(page answer.Page) answer.Answer {
		whole := *head
		whole.Page = page
		for _, f := range findings[min(slice.Offset, len(findings)):][:len(page.Rows)] {
			if id := show.Text(f.Rule.ID); f.Rule.Correlation != nil && whole.RestsOn.Get(id) == nil {
				whole.RestsOn.Add(id, showSteps(show, f))
			}
		}
		return &whole
	})
}

func showSteps(show toolkit.Display, f *hunt.Finding) (steps answer.Steps) {
	for _, d := range f.Datasets {
		var ids []string
		for _, step := range f.Rule.Correlation.Steps() {
			if sigma.NewTarget(d, nil).Serves(step.Rule) {
				ids = append(ids, show.Text(step.Rule.ID))
			}
		}
		steps.Add(d.Name, ids)
	}
	return steps
}

func showHosts(show toolkit.Display, f *hunt.Finding) []string {
	hosts := f.BusiestHosts()

	shown := []string{}
	for _, host := range hosts[:min(len(hosts), hostsShown)] {
		shown = append(shown, show.Text(host))
	}
	if more := len(hosts) - len(shown); more > 0 {
		shown = append(shown, fmt.Sprintf("…[+%d hosts]", more))
	}
	return shown
}

func huntHint(report *hunt.Report) string {
	var hints []string
	switch {
	case report.Findings != nil:
		hints = append(hints, `A match is a lead, not a verdict. `+
			`For its events, send search_events the dataset and filters {"$rule":"ID"}.`)
	case report.Ran+report.CouldNotRun == 0:
		hints = append(hints, "The window has no events of the kinds that the rules are for, so nothing was tested.")
	}

	if slices.ContainsFunc(report.Findings, func(f *hunt.Finding) bool { return f.Rule.Correlation != nil }) {
		hints = append(hints, "A correlation counts runs of events.")
	}
	if report.CouldNotRun > 0 {
		hints = append(hints, "A rule that could not be run needs a field that some events cannot give you, and proves nothing.")
	}
	return strings.Join(hints, " ")
}
