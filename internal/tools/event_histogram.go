package tools

import (
	"context"

	"picket/internal/core/jsonobject"
	"picket/internal/core/meter"
	"picket/internal/core/window"
)

type histogramArgs struct {
	scopeArgs
	Interval string `arg:"interval" desc:"auto, 5m, 1h, 1d"`
}

type histogramAnswer struct {
	tally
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

func eventHistogram() Tool {
	return Tool{
		Name: "event_histogram", Toolset: SIEMSet, Offered: hasLogs,
		Description: "Count events over time: find WHEN, before reading events.",
		Handler:     Handle(histogram),
	}
}

func histogram(ctx context.Context, c *Call, a histogramArgs) (any, error) {
	scope, err := c.aggregationScope(ctx, a.scopeArgs)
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
	c.note(h.Incomplete...)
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
	answer.tally, err = c.tally(ctx, scope, h.Total)
	return answer, err
}
