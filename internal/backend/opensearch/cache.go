package opensearch

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"
)

const (
	layoutLifetime = 5 * time.Second
	mostLayouts    = 256
)

// A layoutCache keeps layouts for a few seconds. Its zero value is ready.
type layoutCache struct {
	mu sync.Mutex
	// entries has the oldest first.
	entries []cachedLayout
}

// A cachedLayout is that of a target for some fields, which are sorted.
type cachedLayout struct {
	target string
	fields []string
	*layout
}

// serves reports whether the layout may be tried for a request. One that gave cause for care serves only its own call.
func (e cachedLayout) serves(ctx context.Context, n asked) bool {
	suits := e.strayKey == n.strayKey(e.target) && (e.focus == nil || e.focus.covers(n))
	return suits && (e.shards != 0 || e.isOfCall(ctx))
}

func (e cachedLayout) isExpired() bool { return time.Since(e.read) >= layoutLifetime }

func (e cachedLayout) lacks(field string) bool {
	_, found := slices.BinarySearch(e.fields, field)
	return !found
}

// latest returns the latest layout of a target that suits, or nil.
func (c *layoutCache) latest(target string, suits func(cachedLayout) bool) *layout {
	c.mu.Lock()
	defer c.mu.Unlock()

	for _, e := range slices.Backward(c.entries) {
		if e.target == target && !e.isExpired() && suits(e) {
			return e.layout
		}
	}
	return nil
}

// get returns a layout that serves a request, and has at least some fields.
func (c *layoutCache) get(ctx context.Context, n asked, target string, fields []string) *layout {
	return c.latest(target, func(e cachedLayout) bool { return e.serves(ctx, n) && !slices.ContainsFunc(fields, e.lacks) })
}

// ofCall returns a layout that this call has read of just some target, whatever its fields.
func (c *layoutCache) ofCall(ctx context.Context, target string) *layout {
	return c.latest(target, func(e cachedLayout) bool { return e.layout.target == target && e.isOfCall(ctx) })
}

func (c *layoutCache) put(target string, fields []string, l *layout) {
	c.mu.Lock()
	defer c.mu.Unlock()

	c.entries = slices.DeleteFunc(c.entries, cachedLayout.isExpired)
	if len(c.entries) >= mostLayouts {
		c.entries = slices.Delete(c.entries, 0, 1)
	}
	c.entries = append(c.entries, cachedLayout{target, fields, l})
}

// drop forgets a layout that may be outdated, and those of its target that are no newer.
func (c *layoutCache) drop(l *layout) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries = slices.DeleteFunc(c.entries, func(e cachedLayout) bool { return e.layout.target == l.target && !e.read.After(l.read) })
}

const (
	memoLifetime   = time.Minute
	mostRemembered = 4096
)

// A memo keeps what costs the engine far more than a layout, and seldom changes. Its zero value is ready.
type memo[K comparable, V any] struct {
	// lifetime is the longest that it keeps anything: memoLifetime, unless it is set.
	lifetime time.Duration

	mu      sync.Mutex
	since   time.Time
	entries map[K]V
}

func (m *memo[K, V]) get(key K) (V, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if time.Since(m.since) >= cmp.Or(m.lifetime, memoLifetime) {
		m.entries = nil
	}

	value, ok := m.entries[key]
	return value, ok
}

func (m *memo[K, V]) put(key K, value V) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.entries == nil || len(m.entries) >= mostRemembered {
		m.since = time.Now()
		m.entries = map[K]V{}
	}
	m.entries[key] = value
}
