package opensearch

import (
	"context"
	"net/http"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/refusal"
)

// countShards returns how many shards a query would search, at the cost of a look at each. It is 0 if that fails:
// the real search then names the fault.
func (c *Client) countShards(ctx context.Context, target string, q wire.Clause) (all, searched int) {
	path := "/" + wire.Escape(target) + "/_search?pre_filter_shard_size=1&ignore_unavailable=true&terminate_after=1"

	var r wire.Reply
	_ = c.http.JSON(ctx, http.MethodPost, path, wire.Request{Query: q}, &r)
	return r.Shards.Total, r.Shards.Total - r.Shards.Skipped
}

// checkShards refuses a window that reaches too many shards. Only a target with that many costs a request.
func (p *plan) checkShards(ctx context.Context) error {
	if p.layout.width <= p.limits.Shards || !p.HasWindow() {
		return nil
	}

	names, _ := p.layout.searched()
	if _, n := p.countShards(ctx, names, p.inWindow()); n > p.limits.Shards {
		return refusal.New(refusal.OverLimit,
			"The window reaches %d shards, over the limit of %d. Narrow it, and retry.", n, p.limits.Shards)
	}
	return nil
}
