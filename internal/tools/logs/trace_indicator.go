package logs

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"picket/internal/analysis/trace"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
	"picket/internal/tools/toolkit"
)

const datasetsAtOnce = 6

type traceArgs struct {
	Value string `arg:"value,required"`
	toolkit.WindowArgs
}

func traceIndicatorTool() toolkit.Tool {
	return toolkit.Tool{
		Name: "trace_indicator", Toolset: toolkit.SIEMSet,
		Offered: func(v *catalog.View) bool {
			return slices.ContainsFunc(v.Logs(), trace.Possible)
		},
		Description: "Find an IP, host, user, domain or hash in all datasets' fields: counts, first and last seen, seen with what, CMDB facts.",
		Handler:     toolkit.Handle(traceIndicator),
	}
}

func traceIndicator(ctx context.Context, c *toolkit.Call, a traceArgs) (answer.Answer, error) {
	in, err := trace.ParseIndicator(a.Value)
	if err != nil {
		return nil, err
	}
	clock, err := c.Clock(ctx, a.WindowArgs)
	if err != nil {
		return nil, err
	}
	logs, widest := c.View.Logs(), window.Span(0)
	for _, d := range logs {
		widest = max(widest, c.WidestAggregation(d))
	}
	w, err := clock.Resolve(a.Start, a.End, window.Bounds{Widest: widest})
	if err != nil {
		return nil, err
	}
	traced := answer.Trace{Window: w.Echo(), Datasets: []answer.Sighting{}}
	cmdb := c.Aside()
	tasks := []func() error{func() (err error) {
		traced.CMDB, err = cmdbFacts(ctx, cmdb, in)
		return cmdb.Tolerate("The CMDB could not be asked", err)
	}}
	sweeps := make([]*trace.Sweep, len(logs))
	for i, d := range logs {
		sweeps[i] = &trace.Sweep{Reader: c.Reader.Aside(), Indicator: in, Dataset: d, Window: w, Show: c.Display(w.Start.Location())}
		tasks = append(tasks, func() error { return sweeps[i].Run(ctx) })
	}
	if err := concurrently(tasks); err != nil {
		return nil, err
	}
	for _, s := range sweeps {
		addSweep(c, &traced, s)
	}
	c.Note(cmdb.Incomplete...)
	return concludeTrace(ctx, c, traced)
}

func addSweep(c *toolkit.Call, a *answer.Trace, s *trace.Sweep) {
	switch name := s.Dataset.Name; {
	case s.Found != nil:
		a.Total += s.Found.Count
		a.Datasets = append(a.Datasets, answer.Sighting(*s.Found))
	case s.Incomplete != nil:
		a.NotSearched.Add(name, strings.Join(s.Incomplete, " "))
		c.Note("Some datasets could not be searched, or only in part: see not_searched.")
		return
	case s.Searched:
		a.None = append(a.None, name)
	default:
		a.NoField = append(a.NoField, name)
	}
	for _, reason := range s.Incomplete {
		c.Note(s.Dataset.Name + ": " + reason)
	}
}

func concludeTrace(ctx context.Context, c *toolkit.Call, traced answer.Trace) (answer.Answer, error) {
	if traced.Total == 0 && traced.None == nil && traced.NotSearched != nil {
		first := traced.NotSearched[0]
		return nil, refusal.New(refusal.Unavailable, "No dataset could be searched in full, so this is not an empty result. In %s: %s", first.Key, first.Value)
	} else if traced.Total == 0 {
		traced.Empty = "No searched field of this kind has exactly that value in the window. Free text is not searched: send it in `text` to count_events for that."
	}
	return c.Fit(ctx, len(traced.Datasets), func(n int) answer.Answer {
		brief := traced
		brief.Datasets = slices.Clone(traced.Datasets)
		for i := n; i < len(brief.Datasets); i++ { // Where room is short, what it was seen with goes first.
			brief.Datasets[i].With = nil
		}
		return &brief
	})
}

// concurrently runs tasks, a few at a time. A panic in one ends only the call.
func concurrently(tasks []func() error) error {
	var group errgroup.Group
	group.SetLimit(datasetsAtOnce)
	for _, task := range tasks {
		group.Go(func() (err error) {
			defer func() {
				if p := recover(); p != nil {
					err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
				}
			}()
			return task()
		})
	}
	return group.Wait()
}

// cmdbFacts returns the asset that an indicator names, or else the rows of other tables that hold it. It is nil without a CMDB.
func cmdbFacts(ctx context.Context, c *toolkit.Call, in trace.Indicator) (query.Value, error) {
	if c.View.Assets != nil && in.Entities[0] != catalog.Hash {
		if facts, err := c.AssetFacts(ctx, in.Value); err != nil || facts != nil {
			return facts, err
		}
	}
	for _, d := range c.View.Tables() {
		for _, f := range slices.DeleteFunc(trace.FieldsOf(d, in.Entities), func(f *catalog.Field) bool { return f.Masked }) {
			var details []catalog.Detail
			for _, shown := range d.Defaults {
				details = append(details, catalog.Detail{Label: shown.Name, Path: shown.Name})
			}
			found, total, err := c.Details(ctx, d, details, in.Filter(f))
			if err != nil {
				return nil, err
			} else if total > 0 {
				return answer.Record{{Key: "dataset", Value: d.Name}, {Key: "total", Value: total}, {Key: "first_row", Value: found.Record(0)}}, nil
			}
		}
	}
	if len(c.View.Tables()) == 0 {
		return nil, nil
	}
	return "not in what you may see", nil
}
