package opensearch

import (
	"context"
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/query"
	"picket/internal/core/window"
)

// A pin is a plan's finished query, with what was said of it.
type pin struct {
	window     window.Window
	clause     wire.Clause
	where      []wire.Clause
	incomplete []string
	// glance may be nil.
	glance *glance
}

func (p pin) Window() window.Window { return p.window }

// Pin counts the events in scope, and returns a scope for the same events on which further requests are cheap.
func (c *Client) Pin(ctx context.Context, scope query.Scope) (query.Scope, query.Result, error) {
	var pinned pin
	result, err := c.answer(ctx, asked{Scope: scope}, func(p *plan) (int64, error) {
		pinned = p.pin()
		return p.countOnce(ctx)
	})
	return scope.Pinned(pinned), result, err
}

func (p *plan) pin() pin {
	// The whole query: its parts may suit only the indexes that its base names.
	pinned := pin{window: p.Window, clause: p.query(), where: p.where, incomplete: slices.Clone(p.incomplete)}
	if p.vacant {
		pinned.clause = wire.Nothing
	}
	return pinned
}
