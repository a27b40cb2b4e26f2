package opensearch

import (
	"maps"
	"sync"
	"time"
)

const (
	layoutLifetime = 5 * time.Second
	mostLayouts    = 256
)

// A layoutCache keeps layouts for a few seconds. Its zero value is ready.
type layoutCache struct {
	mu      sync.Mutex
	entries map[string]*layout
}

func (c *layoutCache) get(key string) *layout {
	c.mu.Lock()
	defer c.mu.Unlock()
	if l := c.entries[key]; l != nil && time.Since(l.read) < layoutLifetime {
		return l
	}
	return nil
}

func (c *layoutCache) put(key string, l *layout) {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.entries, func(_ string, l *layout) bool { return time.Since(l.read) >= layoutLifetime })
	if c.entries == nil || len(c.entries) >= mostLayouts {
		c.entries = map[string]*layout{}
	}
	c.entries[key] = l
}

func (c *layoutCache) drop(key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.entries, key)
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
