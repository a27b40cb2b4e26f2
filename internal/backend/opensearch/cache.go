package opensearch

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"picket/internal/core/meter"
)

const (
	mostLayouts = 256
	// A layout is kept for layoutLifetime, or for guessLifetime if it is worth a guess.
	layoutLifetime = 5 * time.Second
	guessLifetime  = time.Minute
	// mostGuessed bounds the fields of a guess, counted in each of its indexes.
	mostGuessed = 200
)

// A layoutCache keeps layouts for the call that read them, and as guesses for others. Its zero value is ready.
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

// suits reports whether the layout has the indexes that a request needs.
func (e cachedLayout) suits(n asked) bool {
	return e.strayKey == n.strayKey(e.target) && (e.focus == nil || e.focus.covers(n))
}

// isWorthAGuess is false of a layout that gave cause for care, is large, or has more indexes than a focus may need.
// Only a request that it would spare can show that an engine is no longer frugal.
func (e cachedLayout) isWorthAGuess() bool {
	isNarrow := e.focus != nil || e.strayKey != "" || len(e.indexes) <= fewIndexes
	return e.shards != 0 && !e.frugal && isNarrow && len(e.indexes)*len(e.fields) <= mostGuessed
}

func (e cachedLayout) isExpired() bool {
	if e.isWorthAGuess() {
		return time.Since(e.read) >= guessLifetime
	}
	return time.Since(e.read) >= layoutLifetime
}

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

// get returns a layout that this call has read, with at least some fields.
func (c *layoutCache) get(ctx context.Context, n asked, target string, fields []string) *layout {
	return c.latest(target, func(e cachedLayout) bool {
		return e.isOfCall(ctx) && e.suits(n) && !slices.ContainsFunc(fields, e.lacks)
	})
}

// guess returns any call's layout of just some fields.
func (c *layoutCache) guess(n asked, target string, fields []string) *layout {
	return c.latest(target, func(e cachedLayout) bool { return e.isWorthAGuess() && e.suits(n) && slices.Equal(e.fields, fields) })
}

// ofCall returns a layout that this call has read of all of some target and no more, whatever its fields.
func (c *layoutCache) ofCall(ctx context.Context, target string) *layout {
	return c.latest(target, func(e cachedLayout) bool {
		return e.layout.target == target && e.hasOwnWidth() && e.isOfCall(ctx)
	})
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

func (c *layoutCache) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries = nil
}

const (
	memoLifetime   = time.Minute
	mostRemembered = 4096
)

// A memo keeps what is costly to learn and seldom changes. Its zero value is ready.
type memo[K comparable, V any] struct {
	// lifetime is the longest that it keeps anything: memoLifetime, unless it is set.
	lifetime time.Duration

	mu      sync.Mutex
	since   time.Time
	entries map[K]V
}

// memoOfCall returns the memo that this call keeps under a key.
func memoOfCall[V any](ctx context.Context, key any) *memo[string, V] {
	m, _ := meter.Once(ctx, key, func() (*memo[string, V], error) { return &memo[string, V]{}, nil })
	return m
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

func (m *memo[K, V]) clear() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.entries = nil
}
