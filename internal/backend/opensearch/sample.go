package opensearch

import (
	"context"
	"iter"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// A sample's first batch shows how large its values are. Later ones grow towards batchBytes.
const firstSampled, sampleGrowth = 16, 8

// Sample reads one field of all the events in scope, or of a random choice of them that is the same each time.
// It chooses first and reads after, so that the choice is made once however long the values are.
func (c *Client) Sample(ctx context.Context, q query.Sample) (query.Stream, error) {
	if q.Field.Field == nil {
		return query.Stream{}, query.ErrUnchecked
	}

	var events iter.Seq2[query.Scanned, error]
	result, err := c.answer(ctx, asked{Scope: q.Scope, shown: []catalog.Path{q.Field}, streamed: true}, func(p *plan) (int64, error) {
		chosen, err := p.search(ctx, wire.Request{Query: p.shuffled(p.query()), Size: q.Limit, TrackTotalHits: true})
		if err != nil {
			return 0, err
		}

		events = p.readEach(ctx, chosen.Hits.Hits)
		return chosen.Total(), nil
	})
	return query.Stream{Result: result, Events: events}, err
}

// shuffled ranks a query's events at random, but the same way each time.
// Without sequence numbers, the events of one time in one shard rank together.
func (p *plan) shuffled(c wire.Clause) wire.Clause {
	random := wire.Random{Seed: 1, Field: sequence}
	if p.layout.unsequenced {
		random.Field = p.Dataset.Time.Name
	}
	return wire.Clause{Scored: &wire.Scored{Query: c, Random: random, BoostMode: "replace"}}
}

// readEach yields the shown fields of some hits, without their times. It fails rather than end short.
func (p *plan) readEach(ctx context.Context, hits []wire.Hit) iter.Seq2[query.Scanned, error] {
	return func(yield func(query.Scanned, error) bool) {
		for size := firstSampled; len(hits) > 0; {
			batch := hits[:min(size, len(hits))]
			hits = hits[len(batch):]

			events, bytes, err := p.readBatch(ctx, batch)
			if err != nil {
				yield(query.Scanned{}, err)
				return
			}
			for _, event := range events {
				if !yield(event, nil) {
					return
				}
			}
			size = max(1, min(size*sampleGrowth, size*batchBytes/bytes))
		}
	}
}

func (p *plan) readBatch(ctx context.Context, batch []wire.Hit) (events []query.Scanned, bytes int, err error) {
	var wanted eventSet
	for _, h := range batch {
		wanted.add(h.Index, h.ID)
	}

	// With routing, events of one index can share an id. So the plan's own query still applies.
	r, err := p.search(ctx, p.reading(wire.Request{Query: p.query(wanted.clause()), Size: len(batch)}, p.shown))
	if err != nil {
		return nil, 0, err
	}
	if len(r.Hits.Hits) < len(batch) {
		return nil, 0, refusal.New(refusal.Unavailable,
			"Some events were removed or became unavailable while they were being read. Retry.")
	}

	for _, h := range r.Hits.Hits {
		events = append(events, query.Scanned{ID: h.ID, Values: p.row(h)})
	}
	return events, r.Bytes, nil
}
