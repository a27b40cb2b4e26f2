package tools

import (
	"context"

	"picket/internal/core/query"
	"picket/internal/core/window"
)

// tally is how every answer about events starts.
type tally struct {
	Window window.Echo `json:"window"`
	Total  int64       `json:"total"`
	// Assets is how many of those that the caller may see matched in_assets.
	Assets int    `json:"assets,omitempty"`
	Empty  string `json:"empty,omitempty"`
}

func (c *Call) tally(ctx context.Context, scope query.Scope, total int64) (tally, error) {
	empty, err := c.explain(ctx, scope, total)
	return tally{Window: scope.Window.Echo(), Total: total, Assets: c.assets, Empty: empty}, err
}

func countEvents() Tool {
	return Tool{
		Name: "count_events", Toolset: SIEMSet, Offered: hasLogs,
		Description: "Count events, exactly.",
		Handler: Handle(func(ctx context.Context, c *Call, a scopeArgs) (any, error) {
			scope, err := c.aggregationScope(ctx, a)
			if err != nil {
				return nil, err
			}
			total, err := c.count(ctx, scope)
			if err != nil {
				return nil, err
			}
			return c.tally(ctx, scope, total)
		}),
	}
}
