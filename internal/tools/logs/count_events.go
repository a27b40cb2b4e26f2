package logs

import (
	"context"

	"picket/internal/tools/toolkit"
)

func CountEvents() toolkit.Tool {
	return toolkit.Tool{
		Name: "count_events", Toolset: toolkit.SIEMSet, Offered: toolkit.HasLogs,
		Description: "Count events, exactly.",
		Handler: toolkit.Handle(func(ctx context.Context, c *toolkit.Call, a toolkit.ScopeArgs) (any, error) {
			scope, err := c.AggregationScope(ctx, a)
			if err != nil {
				return nil, err
			}
			total, err := c.Count(ctx, scope)
			if err != nil {
				return nil, err
			}
			return c.Tally(ctx, scope, total)
		}),
	}
}
