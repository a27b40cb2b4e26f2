package opensearch

import (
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

func (e cachedLayout) isExpired() bool { return time.Since(e.read) >= layoutLifetime }

func (e cachedLayout) lacks(field string) bool {
	_, found := slices.BinarySearch(e.fields, field)
	return !found
}

// get returns the latest layout that has at least some fields, or nil.
func (c *layoutCache) get(target string, fields []string) *layout {
	c.mu.Lock()
	defer c.mu.Unlock()

	for _, e := range slices.Backward(c.entries) {
		if e.target == target && !e.isExpired() && !slices.ContainsFunc(fields, e.lacks) {
			return e.layout
		}
	}
	return nil
}

func (c *layoutCache) put(target string, fields []string, l *layout) {
	c.mu.Lock()
	defer c.mu.Unlock()

	c.entries = slices.DeleteFunc(c.entries, cachedLayout.isExpired)
	if len(c.entries) >= mostLayouts {
		c.entries = nil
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

// A memo keeps for up to a minute what costs the engine far more than a layout, and seldom changes. Its zero value is ready.
type memo[V any] struct {
	mu      sync.Mutex
	since   time.Time
	entries map[string]V
}

func (m *memo[V]) get(key string) (V, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if time.Since(m.since) >= memoLifetime {
		m.entries = nil
	}

	value, ok := m.entries[key]
	return value, ok
}

func (m *memo[V]) put(key string, value V) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.entries == nil || len(m.entries) >= mostRemembered {
		m.since = time.Now()
		m.entries = map[string]V{}
	}
	m.entries[key] = value
}
