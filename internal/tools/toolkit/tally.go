package toolkit

import (
	"context"

	"picket/internal/core/query"
	"picket/internal/core/window"
)

// tally is how every answer about events starts.
type Tally struct {
	Window window.Echo `json:"window"`
	Total  int64       `json:"total"`
	// Assets is how many of those that the caller may see matched in_assets.
	Assets int    `json:"assets,omitempty"`
	Empty  string `json:"empty,omitempty"`
}

func (c *Call) Tally(ctx context.Context, scope query.Scope, total int64) (Tally, error) {
	empty, err := c.Explain(ctx, scope, total)
	return Tally{Window: scope.Window.Echo(), Total: total, Assets: c.assets, Empty: empty}, err
}
