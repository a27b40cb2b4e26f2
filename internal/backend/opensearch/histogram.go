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
	var counts []int64
	result, err := c.answer(ctx, asked{Scope: scope}, func(p *plan) (total int64, err error) {
		counts, total, err = p.histogram(ctx, buckets)
		return total, err
	})
	return query.Histogram{Result: result, Counts: counts}, err
}

func (p *plan) histogram(ctx context.Context, buckets []window.Bucket) (counts []int64, total int64, err error) {
	if len(buckets) == 1 {
		total, err := p.count(ctx, nil)
		return []int64{total}, total, err
	}

	r, err := p.search(ctx, p.histogramRequest(buckets))
	if err != nil {
		return nil, 0, err
	}

	counts = make([]int64, len(buckets))
	var sum int64
	for _, b := range valuesOf(r).Buckets {
		key, _ := b.Key.(string)
		i, err := strconv.Atoi(key)
		if err != nil || i < 0 || i >= len(buckets) {
			return nil, 0, conn.NotTheEngine(errors.New("a bucket that was not asked for"))
		}
		counts[i] = b.DocCount
		sum += b.DocCount
	}

	if sum != r.Total() {
		p.warn("The buckets add up to %d, not to the total: some documents have several times, "+
			"or are roll-ups (_doc_count) that stand for many events.", sum)
	}
	return counts, r.Total(), nil
}

func (p *plan) histogramRequest(buckets []window.Bucket) wire.Request {
	ranges := make([]wire.DateRange, len(buckets))
	for i, b := range buckets {
		ranges[i].Key = strconv.Itoa(i)
		if i > 0 { // The query bounds the first and the last.
			edge := strconv.FormatInt(b.Start.UnixMilli(), 10)
			ranges[i-1].To = edge
			ranges[i].From = edge
		}
	}

	// Inside a filter, because at the top level the engine takes a shortcut that puts all of date_nanos in one bucket.
	values := wire.Aggregation{
		DateRange: &wire.DateRangeAgg{Field: p.Dataset.Time.Name, Format: "epoch_millis", Ranges: ranges},
	}
	inside := wire.Aggregation{Filter: &wire.Everything, Aggs: wire.Aggregations{"values": values}}
	return wire.Request{Query: p.query(), TrackTotalHits: true, Aggs: wire.Aggregations{"inside": inside}}
}
