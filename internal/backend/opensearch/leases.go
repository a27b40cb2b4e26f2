package opensearch

import (
	"context"
	"sync"
	"time"

	"picket/internal/core/config"
	"picket/internal/core/meter"
)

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

	caller := meter.Of(ctx).Caller
	held := 0
	for other, lease := range l.byID {
		if time.Now().After(lease.expires) {
			delete(l.byID, other)
		} else if lease.caller == caller && other != id {
			held++
		}
	}
	if held >= limits.OpenCursors {
		return false
	}

	l.byID[id] = lease{caller, time.Now().Add(limits.CursorKeepAlive.Duration())}
	return true
}

// rename keeps a lease under the id that the engine gave it. An empty id ends it.
func (l *leases) rename(from, to string) {
	l.mu.Lock()
	defer l.mu.Unlock()

	lease, held := l.byID[from]
	delete(l.byID, from)
	if held && to != "" {
		l.byID[to] = lease
	}
}
