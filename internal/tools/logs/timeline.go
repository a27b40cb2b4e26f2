package logs

import (
	"context"
	"math"
	"slices"

	"picket/internal/analysis/timeline"
	"picket/internal/analysis/trace"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/tools/toolkit"
)

type timelineArgs struct {
	toolkit.WindowArgs
	Datasets []string      `arg:"datasets"`
	Value    string        `arg:"value"`
	Text     string        `arg:"text" desc:"Whole words"`
	Filters  query.Filters `arg:"filters"`
	Limit    *int          `arg:"limit"`
	Cursor   string        `arg:"cursor"`
}

func timelineTool() toolkit.Tool {
	return toolkit.Tool{
		Name:    "timeline",
		Toolset: toolkit.SIEMSet,
		Description: "What happened, in order, across logs; like events fold into a row. " +
			"value: an IP, host, user, domain or hash. " +
			"search_events opens an _id.",
		Offered: hasLogs,
		Handler: toolkit.Handle(tellTimeline),
	}
}

func tellTimeline(ctx context.Context, c *toolkit.Call, a timelineArgs) (answer.Answer, error) {
	limit, err := toolkit.Bounded("limit", a.Limit, c.Limits.Rows, 1, c.Limits.Rows)
	if err != nil {
		return nil, err
	}
	t, err := newTimelineCall(ctx, c, a)
	if err != nil {
		return nil, err
	}

	sources, err := t.openSources(ctx)
	if err != nil {
		return nil, err
	}

	page := timelinePage{timelineCall: t, show: c.Display(t.sweep.zone())}
	page.composer = page.show.Composer()
	page.stretch, err = timeline.Read(ctx, timeline.Request{
		Sources: sources,
		Show:    page.composer.Spell,
		From:    t.at.from,
		Until:   t.at.until,
		Rows:    limit,
		Most:    c.Limits.ScanEvents,
	})
	if err != nil {
		return nil, err
	}
	return page.answer(ctx, limit)
}

// A timelineCall is a call whose arguments have been checked.
type timelineCall struct {
	*toolkit.Call
	args timelineArgs
	// indicator is nil without a value.
	indicator *query.Indicator
	sweep     *sweep
	mark      bookmark
	at        timelinePlace

	// These are known once the sources are open. ahead counts the events from the stretch's start on.
	coverage answer.Coverage
	ahead    int64
}

func newTimelineCall(ctx context.Context, c *toolkit.Call, a timelineArgs) (*timelineCall, error) {
	t := &timelineCall{Call: c, args: a}

	datasets, err := a.datasets(c)
	if err != nil {
		return nil, err
	}
	if a.Value != "" {
		in, err := query.ReadIndicator(a.Value)
		if err != nil {
			return nil, refusal.About("value", err)
		}
		t.indicator = &in
	}

	if err := t.openBookmark(ctx); err != nil {
		return nil, err
	}
	t.sweep, err = sweepOf(ctx, c, datasets, t.mark.clock, a.WindowArgs)
	if err != nil {
		return nil, err
	}
	t.mark.clock = t.sweep.clock
	return t, nil
}

// datasets returns the named ones, each once, or else all the caller's logs.
func (a timelineArgs) datasets(c *toolkit.Call) ([]*catalog.Dataset, error) {
	var datasets []*catalog.Dataset
	for _, name := range a.Datasets {
		d, err := c.LogDataset(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(datasets, d) {
			datasets = append(datasets, d)
		}
	}
	if datasets == nil {
		datasets = c.View.Logs()
	}

	if len(a.Filters) > 0 && len(datasets) > 1 {
		return nil, refusal.New(refusal.Invalid,
			"filters name the fields of one dataset. Send just one in datasets, or use value or text, which suit all.")
	}
	return datasets, nil
}

// openSources starts to read each dataset where the page's stretch begins.
func (t *timelineCall) openSources(ctx context.Context) ([]timeline.Source, error) {
	searches := t.sweep.searches
	scopes := make([]query.Scope, len(searches))
	refused := make([]error, len(searches))
	for i, search := range searches {
		if t.at.from.After(search.window.Start) {
			search.window.Start = t.at.from.In(t.sweep.zone())
		}
		scopes[i], refused[i] = t.scopeOf(ctx, search)
	}
	if !slices.Contains(refused, nil) { // The fault is the arguments', and no dataset's.
		return nil, refused[0]
	}

	streams := make([]query.Stream, len(searches))
	open := func(i int, tracer trace.Tracer) (found bool, err error) {
		if refused[i] != nil {
			return false, refused[i]
		}
		streams[i], err = t.stream(ctx, tracer, scopes[i])
		return err == nil && streams[i].Total > 0, err
	}

	var err error
	t.coverage, err = t.sweep.run(ctx, open)

	var sources []timeline.Source
	for i, search := range searches {
		if search.found {
			t.ahead += streams[i].Total
			sources = append(sources, timeline.Source{Dataset: search.dataset, Events: streams[i].Events})
		}
	}
	return sources, err
}

func (t *timelineCall) scopeOf(ctx context.Context, search *datasetSearch) (query.Scope, error) {
	builder := t.BuilderAt(ctx, t.mark.clock)
	return builder.Events(search.dataset, search.window, t.args.Text, query.FromJSON(t.args.Filters))
}

func (t *timelineCall) stream(ctx context.Context, tracer trace.Tracer, scope query.Scope) (query.Stream, error) {
	if t.indicator != nil {
		var err error
		scope, err = tracer.Among(ctx, scope, *t.indicator)
		if err != nil {
			return query.Stream{}, err
		}
	}

	// A stretch bounds how many are read.
	scan := query.Scan{Scope: scope, Columns: timeline.Columns(scope.Dataset), Most: math.MaxInt}
	return tracer.Reader.Stream(ctx, scan)
}
