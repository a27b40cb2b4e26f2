package logs

import (
	"context"

	"picket/internal/core/jsonobject"
	"picket/internal/core/meter"
	"picket/internal/core/window"
	"picket/internal/tools/toolkit"
)

type histogramArgs struct {
	toolkit.ScopeArgs
	Interval string `arg:"interval" desc:"auto, 5m, 1h, 1d"`
}

type histogramAnswer struct {
	toolkit.Tally
	Interval string                   `json:"interval"`
	Buckets  jsonobject.Object[int64] `json:"buckets"`
	// Partial labels the buckets that the window cuts short.
	Partial []string `json:"partial,omitempty"`
	Peak    *peak    `json:"peak,omitempty"`
}

type peak struct {
	Start string `json:"start"`
	Count int64  `json:"count"`
}

func EventHistogram() toolkit.Tool {
	return toolkit.Tool{
		Name: "event_histogram", Toolset: toolkit.SIEMSet, Offered: toolkit.HasLogs,
		Description: "Count events over time: find WHEN, before reading events.",
		Handler:     toolkit.Handle(histogram),
	}
}

func histogram(ctx context.Context, c *toolkit.Call, a histogramArgs) (any, error) {
	scope, err := c.AggregationScope(ctx, a.ScopeArgs)
	if err != nil {
		return nil, err
	}
	buckets, interval, err := scope.Window.Buckets(a.Interval, c.Limits.Buckets)
	if err != nil {
		return nil, err
	}
	h, err := c.Backends.Logs[scope.Dataset.Source].Histogram(ctx, scope, buckets)
	if err != nil {
		return nil, err
	}
	c.Note(h.Incomplete...)
	meter.Of(ctx).Add(meter.Cost{Returned: len(buckets)})
	answer := histogramAnswer{Interval: interval}
	var highest int64
	for i, b := range buckets {
		n := h.Counts[i]
		answer.Buckets.Add(b.Label, n)
		if b.Partial {
			answer.Partial = append(answer.Partial, b.Label)
		}
		if n > highest {
			highest, answer.Peak = n, &peak{window.Format(b.Start), n}
		}
	}
	answer.Tally, err = c.Tally(ctx, scope, h.Total)
	return answer, err
}
