package logs

import (
	"context"

	"picket/internal/core/answer"
	"picket/internal/tools/toolkit"
)

func countEventsTool() toolkit.Tool {
	return toolkit.Tool{
		Name:        "count_events",
		Toolset:     toolkit.SIEMSet,
		Description: "Count events, exactly.",
		Offered:     hasLogs,
		Handler:     toolkit.Handle(countEvents),
	}
}

func countEvents(ctx context.Context, c *toolkit.Call, a toolkit.ScopeArgs) (answer.Answer, error) {
	scope, err := c.AggregationScope(ctx, a)
	if err != nil {
		return nil, err
	}
	total, err := c.Count(ctx, scope)
	if err != nil {
		return nil, err
	}

	tally, err := c.Tally(ctx, scope, total)
	return &answer.Count{Tally: tally}, err
}
