package opensearch

import (
	"context"
	"iter"
	"slices"
	"time"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// The engine orders by the indexed time, in which all the events of a millisecond may tie.
// Such a tie is read whole, and put in the order of the logged times.

// Up to mostUntied events of one millisecond are read to order a page, if one has a finer time.
const mostUntied = 2000

// readUntied sends a request that is sorted by time, of which all hits but the last will be used.
// If those end inside a tie in which finer times than a millisecond could matter, it adds the rest of the tie.
func (p *plan) readUntied(ctx context.Context, req wire.Request, descending bool) (*wire.Reply, []keyedHit, error) {
	times := p.cutTimes()
	req = times.ask(req)

	r, hits, err := p.searchKeyed(ctx, req)
	if err != nil || len(times) == 0 || len(hits) < req.Size || hits[len(hits)-2].endsMillisecond {
		return r, hits, err
	}

	tied := millisecondOf(hits[len(hits)-1].time)
	inTie := p.during(tied, tied.Add(time.Millisecond))

	// Whole milliseconds are the oldest of their tie. Only newest first could a finer time that is not yet seen precede them.
	matters := times.haveFine(hits)
	if descending && !matters {
		matters, err = p.lookForFine(ctx, tied, inTie)
	}
	if err != nil || !matters {
		return r, hits, err
	}

	req.Query = wire.AllOf(req.Query, inTie)
	req.Size = mostUntied + 1
	req.TrackTotalHits = false

	_, tie, err := p.searchKeyed(ctx, req)
	if len(tie) > mostUntied {
		p.warnOfOrder(tied)
		return r, hits, nil
	}

	// An event with several times may have its place elsewhere.
	tie = slices.DeleteFunc(tie, func(h keyedHit) bool { return !h.isIn(tied) })
	if start := firstIn(hits, tied); start+len(tie) >= len(hits) {
		hits = append(hits[:start], tie...)
	}
	return r, hits, err
}

// lookForFine reports whether an event of a tie was logged with a finer time than its millisecond.
func (p *plan) lookForFine(ctx context.Context, tied time.Time, inTie wire.Clause) (bool, error) {
	times := p.cutTimes()
	shows := func(h wire.Hit) bool { return isFine(times.of(keyedHit{Hit: h, key: key{time: tied}})) }

	found, err := p.look(ctx, lookout{what: finerThanIndexed, among: inTie, fields: times.ask(wire.Request{}), shows: shows})
	if found == notInSample {
		p.assumeNone(p.Dataset.Time.Name+" at "+query.Instant(tied), finerThanIndexed)
	}
	return found == inSome, err
}

func (p *plan) searchKeyed(ctx context.Context, req wire.Request) (*wire.Reply, []keyedHit, error) {
	r, err := p.search(ctx, req)
	if err != nil {
		return nil, nil, err
	}
	hits, err := p.keyed(r.Hits.Hits)
	return r, hits, err
}

// firstIn returns the place of a millisecond's first hit.
func firstIn(hits []keyedHit, millisecond time.Time) int {
	return slices.IndexFunc(hits, func(h keyedHit) bool { return h.isIn(millisecond) })
}

func (p *plan) warnOfOrder(at time.Time) {
	p.warn("The events of the millisecond %s may be out of order: the log store keeps no finer times, "+
		"and picket could not sort them all. Add filters.", query.Instant(millisecondOf(at)))
}

func (paths cutTimes) haveFine(hits []keyedHit) bool {
	return slices.ContainsFunc(hits, func(h keyedHit) bool { return isFine(paths.of(h)) })
}

// sorted returns some hits in the order of their logged times.
func (paths cutTimes) sorted(hits []keyedHit, descending bool) []keyedHit {
	return slices.SortedStableFunc(slices.Values(hits), func(a, b keyedHit) int {
		return inDirection(paths.of(a), paths.of(b), descending)
	})
}

func inDirection(a, b time.Time, descending bool) int {
	if descending {
		return b.Compare(a)
	}
	return a.Compare(b)
}

// scanned yields a scan's events in the order of their logged times.
// Those at a whole millisecond are the first of their tie, so only the others wait for its end.
func (s *scan) scanned(ctx context.Context) iter.Seq2[query.Scanned, error] {
	return func(yield func(query.Scanned, error) bool) {
		shown := s.plan.newSieve(s.plan.shown)
		times := s.plan.cutTimes()
		mostWaiting := max(mostHits, s.plan.limits.ScanEvents)

		var waiting []query.Scanned
		release := func() bool {
			slices.SortStableFunc(waiting, func(a, b query.Scanned) int { return a.Time.Compare(b.Time) })
			for _, e := range waiting {
				if !yield(e, nil) {
					return false
				}
			}
			waiting = waiting[:0]
			return true
		}

		for h, err := range s.hits(ctx) {
			if err == nil && len(waiting) >= mostWaiting {
				err = refusal.New(refusal.OverLimit, "Over %d events lie in the millisecond %s, too many to put in order. Add filters.",
					mostWaiting, query.Instant(millisecondOf(h.time)))
			}
			if err != nil {
				yield(query.Scanned{}, err)
				return
			}

			e := query.Scanned{ID: h.ID, Time: times.of(h), Values: shown.row(h.Hit)}
			if len(times) > 0 && isFine(e.Time) {
				waiting = append(waiting, e)
			} else if !yield(e, nil) {
				return
			}

			if h.endsMillisecond && !release() {
				return
			}
		}
		release()
	}
}
