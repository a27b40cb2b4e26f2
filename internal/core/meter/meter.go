// Package meter follows a call into the back ends, and adds up what it costs them.
package meter

import (
	"context"
	"sync"
)

// A Meter follows one call into the back ends: it names the call to them, and adds up its cost.
// It is safe for concurrent use.
type Meter struct {
	// Label is printable ASCII, for the back ends' own logs.
	Label string
	// Caller is whose turn and allowance the call uses.
	Caller string

	mu   sync.Mutex
	cost Cost

	// results are those of Once, by key.
	results sync.Map
}

type meterKey struct{}

// With returns a context whose back-end requests count on m.
func With(ctx context.Context, m *Meter) context.Context {
	return context.WithValue(ctx, meterKey{}, m)
}

// Of returns the call's meter. Outside a call, it returns one that nobody reads.
func Of(ctx context.Context) *Meter {
	if m, ok := ctx.Value(meterKey{}).(*Meter); ok {
		return m
	}
	return &Meter{Label: "picket"}
}

// Add counts a part of the call's cost.
func (m *Meter) Add(c Cost) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.cost.Requests += c.Requests
	m.cost.TookMS += c.TookMS
	m.cost.Hits += c.Hits
	m.cost.Returned += c.Returned
	m.cost.Indexes = max(m.cost.Indexes, c.Indexes)
	m.cost.Shards = max(m.cost.Shards, c.Shards)
	m.cost.Page = max(m.cost.Page, c.Page)
}

// Cost returns the cost so far.
func (m *Meter) Cost() Cost {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.cost
}

// Cost is what a call asked of the back ends.
type Cost struct {
	Requests int `json:"requests"`
	// Indexes and Shards are those of the call's widest search. Skipped shards do not count.
	Indexes  int   `json:"indexes"`
	Shards   int   `json:"shards"`
	TookMS   int64 `json:"took_ms"`
	Hits     int64 `json:"hits"`
	Returned int   `json:"returned"`
	Page     int   `json:"page,omitempty"`
}
