package opensearch

import (
	"context"
	"net/http"
	"sync"
	"time"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/config"
	"picket/internal/core/meter"
	"picket/internal/core/refusal"
)

// countShards returns how many shards a query would search, at the cost of a look at each. It is 0 if that fails:
// the real search then names the fault.
func (c *Client) countShards(ctx context.Context, target string, q wire.Clause) (all, searched int) {
	var r wire.Reply
	_ = c.http.JSON(ctx, http.MethodPost, "/"+wire.Escape(target)+"/_search?pre_filter_shard_size=1&ignore_unavailable=true&terminate_after=1", wire.Request{Query: q}, &r)
	return r.Shards.Total, r.Shards.Total - r.Shards.Skipped
}

// checkShards refuses a window that reaches too many shards. Only a target with that many costs a request.
func (p *plan) checkShards(ctx context.Context) error {
	if p.layout.width <= p.limits.Shards || !p.HasWindow() {
		return nil
	}
	if _, n := p.countShards(ctx, p.layout.target, p.inWindow()); n > p.limits.Shards {
		return refusal.New(refusal.OverLimit, "The window reaches %d shards, over the limit of %d. Narrow it, and retry.", n, p.limits.Shards)
	}
	return nil
}

// leases are the points in time that this process has open, by id. They are safe for concurrent use.
type leases struct {
	mu   sync.Mutex
	byID map[string]lease
}

type lease struct {
	caller  string
	expires time.Time
}

// take renews a lease, or grants one if the caller has room for it.
func (l *leases) take(ctx context.Context, id string, limits config.Limits) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	caller, held := meter.Of(ctx).Caller, 0
	for other, lease := range l.byID {
		if time.Now().After(lease.expires) {
			delete(l.byID, other)
		} else if lease.caller == caller && other != id {
			held++
		}
	}
	if held < limits.OpenCursors {
		l.byID[id] = lease{caller, time.Now().Add(limits.CursorKeepAlive.Duration())}
	}
	return held < limits.OpenCursors
}

// rename keeps a lease under the id that the engine gave it. An empty id ends it.
func (l *leases) rename(from, to string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if lease, ok := l.byID[from]; ok {
		if delete(l.byID, from); to != "" {
			l.byID[to] = lease
		}
	}
}
