package logs

import (
	"context"

	"picket/internal/core/answer"
	"picket/internal/core/meter"
	"picket/internal/core/window"
	"picket/internal/tools/toolkit"
)

type eventHistogramArgs struct {
	toolkit.ScopeArgs
	Interval string `arg:"interval" desc:"auto, 5m, 1h, 1d"`
}

func eventHistogramTool() toolkit.Tool {
	return toolkit.Tool{
		Name:        "event_histogram",
		Toolset:     toolkit.SIEMSet,
		Description: "Count events over time: find WHEN, before reading events.",
		Offered:     hasLogs,
		Handler:     toolkit.Handle(eventHistogram),
	}
}

func eventHistogram(ctx context.Context, c *toolkit.Call, a eventHistogramArgs) (answer.Answer, error) {
	scope, err := c.AggregationScope(ctx, a.ScopeArgs)
	if err != nil {
		return nil, err
	}
	if scope.Window.FromEarliest && scope.Window.Live { // Old logs would fill only the first bucket.
		last, err := c.Latest(ctx, scope)
		if err != nil {
			return nil, err
		}
		scope.Window = scope.Window.Trimmed(last)
	}

	buckets, interval, err := scope.Window.Buckets(a.Interval, c.Limits.Buckets)
	if err != nil {
		return nil, err
	}

	found, err := c.Histogram(ctx, scope, buckets)
	if err != nil {
		return nil, err
	}
	meter.Of(ctx).Add(meter.Cost{Returned: len(buckets)})

	histogram := &answer.Histogram{Interval: interval}
	var highest int64
	for i, bucket := range buckets {
		n := found.Counts[i]
		histogram.Buckets.Add(bucket.Label, n)
		if bucket.Partial {
			histogram.Partial = append(histogram.Partial, bucket.Label)
		}
		if n > highest {
			highest = n
			histogram.Peak = &answer.Peak{Start: window.Format(bucket.Start), Count: n}
		}
	}

	histogram.Tally, err = c.Tally(ctx, scope, found.Total)
	return histogram, err
}
