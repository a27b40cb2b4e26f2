package opensearch

import (
	"context"
	"iter"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// A stream's first batch shows how large its events are. Later ones aim at batchBytes, which bounds its memory.
const (
	firstBatch = 500
	batchBytes = 2 << 20
)

// Stream returns every event in scope, oldest first unless they are folded.
func (c *Client) Stream(ctx context.Context, q query.Scan) (query.Stream, error) {
	var stream query.Stream

	result, err := c.answer(ctx, asked{Scope: q.Scope, shown: q.Columns, streamed: true}, func(p *plan) (int64, error) {
		stream = query.Stream{}
		if q.Fold {
			f, err := p.openFold(ctx)
			if err != nil {
				return 0, err
			}
			if f != nil {
				stream = query.Stream{Events: f.scanned(ctx), Folded: true}
				return f.total(), nil
			}
		}

		s, err := p.openScan(ctx, p.cutTimes().ask(p.reading(wire.Request{Query: p.query()}, p.shown)))
		if err != nil {
			return 0, err
		}
		if s.total > int64(q.Most) {
			return 0, query.TooManyEvents(s.total, q.Most)
		}

		stream.Events = s.scanned(ctx)
		return s.total, nil
	})

	stream.Result = result
	return stream, err
}

// A scan reads all the hits of a request in batches, oldest first. Like the first page of a
// search, it holds nothing open: a position in that order stays valid by itself.
type scan struct {
	plan    *plan
	request wire.Request
	// total is how many events matched when the scan began.
	total int64
	// batch has one hit more than the request's size allows to deliver, unless it is the last.
	batch *wire.Reply
}

// openScan reads the first batch.
func (p *plan) openScan(ctx context.Context, req wire.Request) (*scan, error) {
	req.Size = firstBatch + 1
	req.Sort = p.order(false)

	first := req
	first.TrackTotalHits = true
	batch, err := p.search(ctx, first)
	if err != nil {
		return nil, err
	}
	return &scan{plan: p, request: req, total: batch.Total(), batch: batch}, nil
}

// hits yields each event once. It fails rather than end short.
func (s *scan) hits(ctx context.Context) iter.Seq2[keyedHit, error] {
	return func(yield func(keyedHit, error) bool) {
		var at position
		for {
			hits, err := s.plan.keyed(s.batch.Hits.Hits)
			if err != nil {
				yield(keyedHit{}, err)
				return
			}

			n := min(len(hits), s.request.Size-1)
			for _, h := range hits[:n] {
				if !yield(h, nil) {
					return
				}
			}
			if n == len(hits) {
				return
			}

			at = at.advance(hits, n)
			if err := s.readBeyond(ctx, at); err != nil {
				yield(keyedHit{}, err)
				return
			}
		}
	}
}

func (s *scan) readBeyond(ctx context.Context, at position) error {
	if at.delivered > s.total+mostHits {
		return refusal.New(refusal.OverLimit, "Events arrive faster than they can be read. End the window earlier.")
	}

	eventBytes := max(1, s.batch.Bytes/len(s.batch.Hits.Hits))
	s.request.Size = min(mostHits, max(batchBytes/eventBytes, 2))

	req := s.request
	req.Query = wire.AllOf(req.Query, s.plan.beyond(at, false))

	s.batch = nil // It takes several times its text, so it is let go of first.

	wasPartial := s.plan.partial
	batch, err := s.plan.search(ctx, req)
	if err != nil {
		return err
	}
	if s.plan.partial && !wasPartial {
		return refusal.New(refusal.Unavailable,
			"Some shards became unavailable while their events were being read. Retry.")
	}

	s.batch = batch
	return nil
}
