package opensearch

import (
	"context"
	"net/http"
	"reflect"
	"sync"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/meter"
)

// A focus holds if its target resolves as the outline says, every index has the time field, and no other than its own
// has an event of its days. To ask any of that takes the engine through all the indexes, which costs as much as the
// answer. So one search is made to show all three, once in a call, and beside the call's other requests.

// A claim is that, during one call, only a list of indexes has events on some days.
type claim struct {
	call *meter.Meter
	days days
	list string
}

// prove starts to check a focus, unless this call has, and returns a function that waits for the verdict.
func (c *Client) prove(ctx context.Context, target string, f *focus) (holds func() bool) {
	key := claim{meter.Of(ctx), f.days, f.list}
	holds, started := f.proofs.get(key)
	if !started {
		holds = inBackground(func() bool {
			return c.findsNoOther(ctx, target, f) && (f.isUnchanged == nil || f.isUnchanged())
		})
		f.proofs.put(key, holds)
	}
	return holds
}

// findsNoOther reports whether as many shards answer as before, and none has an event that a focus would miss.
func (c *Client) findsNoOther(ctx context.Context, target string, f *focus) bool {
	req := wire.Request{Query: wire.Nothing, TrackTotalHits: true}
	if !f.days.areAllTime() {
		req.Query = wire.AllOf(halfOpen(f.time, f.days.from, f.days.to), wire.NoneOf(wire.InIndexes(f.indexes...)))
	}

	// A query skips an index without the time field as it does one of other days, but a sort fails on it.
	names := "ignore_unavailable=true"
	if f.isUnchanged == nil {
		names = "ignore_unavailable=false&allow_no_indices=false&expand_wildcards=all"
		req.Sort = []wire.SortKey{{f.time.name: {Order: "asc", NumericType: f.time.typeName}}}
	}

	var r wire.Reply
	path := "/" + wire.Escape(target) + "/_search?pre_filter_shard_size=1&terminate_after=1&" + names
	if c.http.JSON(ctx, http.MethodPost, path, req, &r) != nil {
		return false
	}

	allAnswered := r.Shards.Total == f.shards && r.Shards.Successful == f.shards && !r.TimedOut
	return allAnswered && r.Hits.Total.Relation == "eq" && r.Total() == 0
}

// checkOutline starts to ask whether a target resolves as before, and whether all its indexes give the time
// field one type. It returns a function that waits for the verdict.
func (c *Client) checkOutline(ctx context.Context, target string, o *outline) func() bool {
	resolvesAlike := inBackground(func() bool {
		now, err := c.resolveInCall(ctx, target)
		return err == nil && reflect.DeepEqual(now, o.resolved)
	})

	allHaveTime := inBackground(func() bool {
		const options = "?ignore_unavailable=true&include_unmapped=true&fields="

		var caps capabilities
		path := "/" + wire.Escape(target) + "/_field_caps" + options + lists([]string{o.time.name})[0]
		return c.http.JSON(ctx, http.MethodGet, path, nil, &caps) == nil && len(caps.Fields[o.time.name]) == 1
	})
	return func() bool { return resolvesAlike() && allHaveTime() }
}

// inBackground starts a check, and returns a function that waits for its verdict.
func inBackground(check func() bool) func() bool {
	verdict := sync.OnceValue(check)
	go verdict()
	return verdict
}
