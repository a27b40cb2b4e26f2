package opensearch

import (
	"context"
	"errors"
	"strconv"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/query"
	"picket/internal/core/window"
)

// Histogram counts the events of each bucket. The edges are sent as they are,
// so the engine's own ideas of zones and bounds play no part.
func (c *Client) Histogram(ctx context.Context, scope query.Scope, buckets []window.Bucket) (query.Histogram, error) {
	ranges := make([]wire.DateRange, len(buckets))
	for i, b := range buckets {
		ranges[i].Key = strconv.Itoa(i)
		if i > 0 { // The query bounds the first and the last.
			edge := strconv.FormatInt(b.Start.UnixMilli(), 10)
			ranges[i-1].To, ranges[i].From = edge, edge
		}
	}
	var h query.Histogram
	var err error
	h.Result, err = c.answer(ctx, need{Scope: scope}, func(p *plan) (int64, error) {
		h.Counts = make([]int64, len(buckets))
		if len(buckets) == 1 {
			total, err := p.count(ctx, nil)
			h.Counts[0] = total
			return total, err
		}
		// Inside a filter, because at the top level the engine takes a shortcut that puts all of date_nanos in one bucket.
		r, err := p.search(ctx, wire.Request{Query: p.query(), TrackTotalHits: true, Aggs: wire.Aggregations{"inside": {Filter: &wire.Everything, Aggs: wire.Aggregations{
			"values": {DateRange: &wire.DateRangeAgg{Field: scope.Dataset.Time.Name, Format: "epoch_millis", Ranges: ranges}},
		}}}})
		if err != nil {
			return 0, err
		}
		var sum int64
		for _, b := range valuesOf(r).Buckets {
			key, _ := b.Key.(string)
			i, err := strconv.Atoi(key)
			if err != nil || i < 0 || i >= len(buckets) {
				return 0, conn.NotTheEngine(errors.New("a bucket that was not asked for"))
			}
			h.Counts[i] = b.DocCount
			sum += b.DocCount
		}
		if sum != r.Total() {
			p.warn("The buckets add up to %d, not to the total: some documents have several times, or are roll-ups (_doc_count) that stand for many events.", sum)
		}
		return r.Total(), nil
	})
	return h, err
}
