package opensearch

import (
	"context"
	"math"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/config"
	"picket/internal/core/meter"
)

// A focus holds if its target resolves as the outline says, every index has the time field, and no other than its own
// has an event of its days, or one whose time is malformed. To ask any of that takes the engine through all the indexes,
// which costs as much as the answer. So one search is made to show it all, once in a call, and beside the call's other requests.

// A proof waits for a check that runs beside a call's searches, and fails if that has.
type proof = func() error

// inBackground starts a check, and returns a function that waits for its verdict.
func inBackground[T any](check func() T) func() T {
	verdict := sync.OnceValue(check)
	go func() {
		defer func() { _ = recover() }() // Whoever waits gets the panic again, where the call can be failed.
		verdict()
	}()
	return verdict
}

func staleUnless(holds bool) error {
	if holds {
		return nil
	}
	return errStale
}

// awaitProofs fails unless each of the plan's proofs holds.
func (p *plan) awaitProofs() error {
	for _, verdict := range p.proofs {
		if err := verdict(); err != nil {
			return err
		}
	}
	return nil
}

// beside returns a plan for the same events that shares nothing which changes, so that it can run a proof.
func (p *plan) beside() *plan {
	return &plan{
		Client: p.Client, asked: p.asked, layout: p.layout, indexes: p.indexes,
		base: slices.Clone(p.base), parts: slices.Clone(p.parts), vacant: p.vacant, regular: p.regular,
		sources: map[indexField]origin{}, late: map[witness]finding{},
	}
}

// A claim is that, of an outline's indexes, only a list has events on some days.
type claim struct {
	outline *outline
	days    days
	list    string
}

// prove starts to check a focus, unless this call has.
func (c *Client) prove(ctx context.Context, target string, f *focus) proof {
	return inBackground(func() error {
		holds, _ := meter.Once(ctx, claim{f.outline, f.days, f.list}, func() (bool, error) {
			return c.holds(ctx, target, f), ctx.Err()
		})
		return staleUnless(holds)
	})
}

func (c *Client) holds(ctx context.Context, target string, f *focus) bool {
	// Elasticsearch skips an index before it looks at the sort, and drops a forbidden one without a word.
	if c.engine == config.OpenSearch && f.hasPlainNames(target) {
		return c.findsNoOther(ctx, target, f, true)
	}

	resolvesAlike := inBackground(func() bool { return c.resolvesTo(ctx, target, f.resolved) })
	allHaveTime := inBackground(func() bool { return c.hasOneType(ctx, target, f.time.name) })
	return c.findsNoOther(ctx, target, f, false) && resolvesAlike() && allHaveTime()
}

// findsNoOther reports whether as many shards answer as before, and none has an event that a focus would miss.
// If strict, it also fails on an index that is closed, or lacks the time field.
func (c *Client) findsNoOther(ctx context.Context, target string, f *focus, strict bool) bool {
	req := wire.Request{Query: f.missed(), TrackTotalHits: true}

	// OpenSearch can skip no shard that is asked for malformed times, and to try would cost as much again.
	skipping := "pre_filter_shard_size=1"
	if c.engine == config.OpenSearch && !f.days.areAllTime() {
		skipping = "request_cache=false&pre_filter_shard_size=" + strconv.Itoa(math.MaxInt32)
	}

	// A query skips an index without the time field as it does one of other days, but a sort fails on it.
	names := "ignore_unavailable=true"
	if strict {
		names = "ignore_unavailable=false&allow_no_indices=false&expand_wildcards=all"
		req.Sort = []wire.SortKey{{f.time.name: {Order: "asc", NumericType: f.time.typeName}}}
	}

	var r wire.Reply
	path := "/" + wire.Escape(target) + "/_search?terminate_after=1&" + skipping + "&" + names
	if c.http.JSON(ctx, http.MethodPost, path, req, &r) != nil {
		return false
	}

	allAnswered := r.Shards.Total == f.shards && r.Shards.Successful == f.shards && !r.TimedOut
	return allAnswered && r.Hits.Total.Relation == "eq" && r.Total() == 0
}

// missed matches the events that a focus must not leave out. Elasticsearch's frozen tier takes no new ones, and is slow to ask.
func (f *focus) missed() wire.Clause {
	if f.days.areAllTime() {
		return wire.Nothing
	}

	elsewhere := wire.AllOf(halfOpen(f.time, f.days.from, f.days.to), wire.NoneOf(wire.InIndexes(f.indexes...)))
	timeless := wire.AllOf(wire.Terms("_ignored", f.time.name), wire.NoneOf(wire.Terms("_tier", "data_frozen")))
	return wire.AnyOf(elsewhere, timeless)
}

// hasOneType reports whether all of a target's indexes map a field, and alike.
func (c *Client) hasOneType(ctx context.Context, target, field string) bool {
	const options = "?ignore_unavailable=true&include_unmapped=true&fields="

	var caps capabilities
	path := "/" + wire.Escape(target) + "/_field_caps" + options + lists([]string{field})[0]
	return c.http.JSON(ctx, http.MethodGet, path, nil, &caps) == nil && len(caps.Fields[field]) == 1
}
