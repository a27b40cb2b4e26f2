package opensearch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"time"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/config"
	"picket/internal/core/meter"
	"picket/internal/core/refusal"
)

// mostHits is the engines' default index.max_result_window.
const mostHits = 10_000

// search runs a request, and accepts only a reply from every shard.
// If shards are unavailable it settles for the others, and marks the plan incomplete.
func (p *plan) search(ctx context.Context, req wire.Request) (*wire.Reply, error) {
	if p.vacant && req.PIT == nil {
		return &wire.Reply{}, nil
	}

	if req.Aggs != nil && req.Query.IsNothing() && !p.regular {
		req.Query = p.noEvent()
	}

	readsEvents := req.Source != nil && !req.OnlyTimes && !p.looking
	if readsEvents {
		p.expectEvents(ctx)
	}

	r, err := p.fetch(ctx, req, false)
	e := conn.Engine(err)
	lacksShards := e.Status == http.StatusServiceUnavailable && e.Has("search_phase_execution_exception")
	if lacksShards && req.PIT == nil && !p.http.Collection { // A collection would not say how many are missing.
		r, err = p.fetch(ctx, req, true)
	}
	if err != nil {
		return nil, err
	}

	shards := r.Shards
	searched := shards.Total - shards.Skipped
	meter.Of(ctx).Add(meter.Cost{TookMS: r.Took, Shards: searched, Indexes: min(searched, p.layout.size())})
	if req.PIT == nil {
		if p.reachedOthers(r) {
			return nil, errStale
		}
		p.shards = shards.Total
	}

	if !r.TimedOut {
		if err := p.awaitProofs(); err != nil {
			return nil, err
		}
	}
	if readsEvents {
		if err := p.checkEvents(ctx, r.Hits.Hits); err != nil {
			return nil, err
		}
	}

	uncounted := p.http.Collection && shards.Total == 0 && r.Hits.Hits != nil
	switch {
	case r.TimedOut:
		return nil, conn.TooSlow(errors.New("timed_out"))
	case shards.Total == 0 && r.Hits.Hits != nil && !uncounted:
		return nil, p.noIndex()
	case shards.Successful == 0 && !uncounted, req.Aggs != nil && r.Aggregations == nil, req.TrackTotalHits && r.Hits.Total.Relation != "eq":
		return nil, conn.NotTheEngine(errors.New("a search reply lacks its shards, total or aggregations"))
	case shards.Successful != shards.Total || shards.Failed > 0:
		p.partial = true
		p.warn("%d of %d shards failed or are unavailable, so their events are missing.", max(shards.Total-shards.Successful, shards.Failed), shards.Total)
	}
	return r, nil
}

// reachedOthers reports whether a search reached more or fewer shards than the plan's layout stands for.
func (p *plan) reachedOthers(r *wire.Reply) bool {
	want := p.layout.expectedShards()

	// Any other reply is a fault with a name of its own.
	if isWhole := r.Shards.Total > 0 && r.Shards.Successful == r.Shards.Total; isWhole {
		want = cmp.Or(want, p.shards)
		if p.layout.hasOwnWidth() {
			want = cmp.Or(want, p.layout.width)
		}
	}
	return want != 0 && want != r.Shards.Total
}

// noEvent matches nothing, but only in the plan's own indexes. If the engine could skip every shard,
// it would try the aggregations on any one, which may hold their fields in another way.
func (p *plan) noEvent() wire.Clause {
	hasTime := wire.Exists(p.Dataset.Time.Name)
	return wire.AllOf(wire.AllOf(p.base...), hasTime, wire.NoneOf(hasTime))
}

func (p *plan) send(ctx context.Context, req wire.Request, allowPartial bool) (*wire.Reply, error) {
	path := fmt.Sprintf("/_search?pre_filter_shard_size=1&allow_partial_search_results=%t", allowPartial)
	if req.PIT == nil {
		names, strict := p.layout.searched()
		path = fmt.Sprintf("/%s%s&ignore_unavailable=%t", wire.Escape(names), path, !strict)
		if p.layout.shared { // Else a pattern would pass over an index that has just closed.
			path += "&expand_wildcards=open,closed"
		}
	}
	if deadline, ok := ctx.Deadline(); ok {
		// Whole seconds, so that equal requests stay equal for the node's request cache.
		req.Timeout = fmt.Sprintf("%.0fs", max(1, math.Ceil(time.Until(deadline).Seconds())))
		if p.engine == config.OpenSearch {
			path += "&cancel_after_time_interval=" + req.Timeout
		}
	}

	payload, err := json.Marshal(req)
	if err != nil {
		return nil, err
	}
	text, err := p.http.Send(ctx, http.MethodPost, path, payload)
	if err != nil {
		return nil, err
	}

	r, err := wire.ParseReply(text)
	if err != nil {
		return nil, conn.NotTheEngine(fmt.Errorf("POST: %d bytes that are not the expected JSON", len(text)))
	}
	return r, nil
}

// countOnce counts the plan's events, unless planning has.
func (p *plan) countOnce(ctx context.Context) (int64, error) {
	g := glanceOf(p.Scope)
	hasSearched := p.shards > 0 || g != nil // Only a search shows that shards are missing.

	switch {
	case p.total != nil:
		return *p.total, nil
	case hasSearched && p.query().IsNothing():
		return 0, nil
	case g != nil && len(p.parts) == 1:
		return g.first.total, nil
	}
	return p.count(ctx, nil)
}

func (p *plan) count(ctx context.Context, pit *wire.PointInTime) (int64, error) {
	r, err := p.search(ctx, wire.Request{Query: p.query(), TrackTotalHits: true, PIT: pit})
	if err != nil {
		return 0, err
	}
	return r.Total(), nil
}

// indexesMatching returns the indexes that hold an event which matches q.
func (p *plan) indexesMatching(ctx context.Context, q wire.Clause) ([]string, error) {
	buckets, err := p.byIndex(ctx, q, nil)

	var names []string
	for _, b := range buckets {
		names = append(names, fmt.Sprint(b.Key))
	}
	return names, err
}

// byIndex returns a bucket for each index that has events for a query, with some inner aggregations.
func (p *plan) byIndex(ctx context.Context, q wire.Clause, inner wire.Aggregations) ([]wire.Aggregated, error) {
	each := wire.Aggregation{Terms: &wire.TermsAgg{Field: "_index", Size: mostHits}, Aggs: inner}
	r, err := p.search(ctx, wire.Request{Query: q, Aggs: wire.Aggregations{"values": each}})
	if err != nil {
		return nil, err
	}
	if valuesOf(r).Other > 0 {
		return nil, refusal.New(refusal.OverLimit, "The window covers more than %d indexes. Narrow it.", mostHits)
	}
	return valuesOf(r).Buckets, nil
}

func (p *plan) noIndex() error {
	return refusal.New(refusal.Mismatch, "%s matches no index that is open to you, so nothing was searched. This is not an empty result: "+
		"its indexes are missing or closed, or the catalog names them wrongly. Tell picket's operator.", p.Dataset.Name)
}

// valuesOf returns the aggregation named "values", inside another or not.
func valuesOf(r *wire.Reply) *wire.Aggregated {
	return cmp.Or(r.Aggregation("inside").Values, r.Aggregation("values"))
}
