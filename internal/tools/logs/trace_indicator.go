package logs

import (
	"context"
	"fmt"
	"slices"

	"picket/internal/analysis/trace"
	"picket/internal/core/answer"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/tools/toolkit"
)

type traceArgs struct {
	Value  string   `arg:"value"`
	Values []string `arg:"values" desc:"Up to 500, in place of value"`
	toolkit.WindowArgs
	toolkit.OffsetArgs
}

func traceIndicatorTool() toolkit.Tool {
	return toolkit.Tool{
		Name:    "trace_indicator",
		Toolset: toolkit.SIEMSet,
		Description: "Find an IP, CIDR, host, user, domain or hash in every field of all logs, however spelled. " +
			"count: events with it as a whole value; mentions: more, inside text.",
		Offered: hasLogs,
		Handler: toolkit.Handle(traceIndicator),
	}
}

func traceIndicator(ctx context.Context, c *toolkit.Call, a traceArgs) (answer.Answer, error) {
	switch {
	case a.Value == "" && len(a.Values) == 0:
		return nil, refusal.New(refusal.Invalid, "Send value, or a list in values.")
	case a.Value != "" && len(a.Values) > 0:
		return nil, refusal.New(refusal.Invalid, "Send value or values, not both.")
	case a.Value == "":
		return traceList(ctx, c, a)
	}
	return traceOne(ctx, c, a)
}

func traceOne(ctx context.Context, c *toolkit.Call, a traceArgs) (answer.Answer, error) {
	in, err := query.ReadIndicator(a.Value)
	if err != nil {
		return nil, refusal.About("value", err)
	}
	slice, err := a.UpTo(len(c.View.Logs()))
	if err != nil {
		return nil, err
	}
	s, err := newSweep(ctx, c, a.WindowArgs)
	if err != nil {
		return nil, err
	}

	traced := answer.Trace{Window: s.window.Echo()}
	cmdb := c.Aside()
	askCMDB := func() (err error) {
		traced.CMDB, err = cmdbFacts(ctx, cmdb, in)
		return cmdb.Tolerate("The CMDB could not be asked", err)
	}

	sightings := make([]trace.Sighting, len(s.searches))
	follow := func(i int, t trace.Tracer) (found bool, err error) {
		sightings[i], err = t.Follow(ctx, in)
		return sightings[i].Total() > 0, err
	}
	traced.Coverage, err = s.run(ctx, follow, askCMDB)
	if err != nil {
		return nil, err
	}
	for _, reason := range cmdb.Incomplete {
		c.Note(forTrace(reason))
	}

	show := traceDisplay{c.Display(s.zone()), s.zone()}
	for i, found := range sightings {
		if found.Total() > 0 {
			traced.Total += found.Total()
			traced.Datasets = append(traced.Datasets, show.sighting(s.searches[i].dataset, found))
		}
	}
	if in.Value != a.Value {
		traced.ReadAs = show.Text(in.Value)
	}
	if traced.Total == 0 {
		traced.Empty = "No searched field holds it in the window, whole or inside text. " +
			"For part of a name, use count_events with a contains filter."
	}
	return fitTrace(ctx, c, traced, slice.Offset)
}

// fitTrace makes room: first by leaving out what the last datasets saw it with, and then by paging them.
func fitTrace(ctx context.Context, c *toolkit.Call, traced answer.Trace, offset int) (answer.Answer, error) {
	if offset > 0 && offset >= len(traced.Datasets) {
		return nil, refusal.New(refusal.Invalid,
			"offset: %d is past the last of %d datasets. Send a smaller one.", offset, len(traced.Datasets))
	}
	all := traced.Datasets[offset:]
	reasons := slices.Clip(c.Incomplete)

	build := func(shown, detailed int) answer.Answer {
		brief := traced
		brief.Datasets = append([]answer.Sighting{}, all[:shown]...)
		if shown < len(all) {
			brief.NextOffset = offset + shown
		}

		cut := 0
		for i := detailed; i < shown; i++ {
			if brief.Datasets[i].With != nil {
				brief.Datasets[i].With = nil
				brief.Datasets[i].OutcomeField = ""
				cut++
			}
		}

		c.Incomplete = reasons
		if cut > 0 {
			c.Note(fmt.Sprintf("For lack of room, seen_with was cut from %d datasets. The counts are whole.", cut))
		}
		return &brief
	}

	encoded, err := c.Fit(ctx, len(all), func(n int) answer.Answer { return build(len(all), n) })
	if err != nil || c.Fits(encoded) {
		return encoded, err
	}
	return c.Fit(ctx, len(all), func(n int) answer.Answer { return build(n, 0) })
}
