package opensearch

import (
	"context"
	"net/http"
	"time"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// These bound the ids in a cursor.
const mostTiedBytes, mostEarlyBytes = 8000, 4000

// Page returns the next events in order of time, each exactly once.
// The first page holds nothing open, since most are never continued.
func (c *Client) Page(ctx context.Context, q query.Page) (query.Events, error) {
	if len(q.Columns) == 0 {
		return query.Events{}, query.ErrUnchecked
	}

	var from position
	if q.From != nil {
		var err error
		if from, err = decodePosition(q.From); err != nil {
			return query.Events{}, err
		}
	}

	if from.sequence == noSequence && from.tied.bytes() > mostTiedBytes {
		return query.Events{}, refusal.New(refusal.OverLimit, "Too many events have the time %s to page through them: "+
			"the log store keeps no sequence numbers to order them by. Add filters that split them, or go on with a window that leaves that time out.",
			from.time.Format(time.RFC3339Nano))
	}

	var events query.Events
	result, err := c.answer(ctx, asked{Scope: q.Scope, shown: q.Columns}, func(p *plan) (total int64, err error) {
		if q.From != nil {
			p.resumed = &from.key
		}

		pg := &pager{plan: p, q: q, at: from}
		events, err = pg.read(ctx)
		if err != nil && pg.at.snapshot != from.snapshot {
			c.closeSnapshot(ctx, pg.at.snapshot)
		}
		return pg.at.total, err
	})

	events.Result = result
	return events, err
}

// A pager reads one page.
type pager struct {
	*plan
	q  query.Page
	at position
}

func (pg *pager) read(ctx context.Context) (query.Events, error) {
	fetch := pg.later
	if pg.q.From == nil {
		fetch = pg.opening
	}
	hits, err := fetch(ctx)
	if err != nil {
		return query.Events{}, err
	}
	if pg.at.partial && !pg.partial {
		pg.warn("Some shards were unavailable for an earlier page, so their events may be missing.")
	}
	pg.at.partial = pg.at.partial || pg.partial

	sorted := pg.sorted(hits)
	var events []wire.Hit
	for _, h := range sorted {
		events = append(events, h.Hit)
	}

	if !pg.q.Whole { // A whole event shows only the fields that are filled.
		pg.noteHidden(events)
	}

	delivered := pg.at.delivered + int64(len(hits))
	if len(hits) <= pg.q.Limit && delivered != pg.at.total {
		pg.warn("The pages held %d events, and the total is %d: events arrived or were removed while paging. "+
			"Start again to see all.", delivered, pg.at.total)
	}
	return query.Events{
		Table:   query.Table{Rows: pg.rows(events[:min(len(hits), pg.q.Limit)])},
		After:   func(n int) []byte { return pg.after(hits, sorted[:n]) },
		Release: func() { pg.closeSnapshot(ctx, pg.at.snapshot) },
	}, nil
}

// request asks for one event more than a page, which tells whether any follow and whether they tie.
func (pg *pager) request(more ...wire.Clause) wire.Request {
	return pg.reading(wire.Request{Query: pg.query(more...), Size: pg.q.Limit + 1, Sort: pg.order(pg.q.Descending)}, pg.shown)
}

func (pg *pager) opening(ctx context.Context) ([]keyedHit, error) {
	req := pg.request()
	req.TrackTotalHits = true
	r, hits, err := pg.readUntied(ctx, req, pg.q.Descending)
	if err != nil {
		return nil, err
	}
	pg.at.total = r.Total()
	return hits, nil
}

// later reads on within the point in time. If there is none, or it has expired, it opens one if it can, and counts again.
func (pg *pager) later(ctx context.Context) ([]keyedHit, error) {
	if pg.at.snapshot != "" {
		hits, err := pg.following(ctx)
		if !snapshotLost(err) {
			return hits, err
		}
		pg.closeSnapshot(ctx, pg.at.snapshot)
		pg.at.snapshot = ""
	}
	if pg.at.total-pg.at.delivered > int64(pg.q.Limit) {
		var err error
		if pg.at.snapshot, err = pg.openSnapshot(ctx); err != nil {
			return nil, err
		}
	}

	hits, err := pg.following(ctx)
	if err != nil {
		return nil, err
	}

	total, err := pg.count(ctx, pg.pointInTime(pg.at.snapshot))
	if err == nil && total != pg.at.total {
		pg.warn("The total changed from %d to %d since the last page: events that arrived behind the cursor are not shown. "+
			"Start again to see all.", pg.at.total, total)
		pg.at.total = total
	}
	return hits, err
}

func (pg *pager) following(ctx context.Context) ([]keyedHit, error) {
	req := pg.request(pg.beyond(pg.at, pg.q.Descending))
	req.PIT = pg.pointInTime(pg.at.snapshot)
	r, hits, err := pg.readUntied(ctx, req, pg.q.Descending)
	if err != nil {
		return nil, err
	}
	if r.PITID != "" {
		pg.leases.rename(pg.at.snapshot, r.PITID)
		pg.leases.take(ctx, r.PITID, pg.limits)
		pg.at.snapshot = r.PITID
	}
	return hits, nil
}

// snapshotLost reports whether the engine itself turned a point in time down, for any reason but load.
func snapshotLost(err error) bool {
	e := conn.Engine(err)
	return e.Types != nil && e.Status != http.StatusTooManyRequests && !refusal.Is(err, refusal.Timeout)
}

// sorted returns hits in the order in which they are delivered.
func (pg *pager) sorted(hits []keyedHit) []keyedHit {
	if pg.at.early.bytes() > mostEarlyBytes {
		pg.warnOfOrder(pg.at.last)
		return hits
	}

	times := pg.cutTimes()
	hits = times.sorted(hits, pg.q.Descending)
	if pg.q.From != nil && len(hits) > 0 && inDirection(times.of(hits[0]), pg.at.last, pg.q.Descending) < 0 {
		pg.warnOfOrder(pg.at.last)
	}
	return hits
}

// after returns the position that follows some delivered hits, or nil if they are the last.
func (pg *pager) after(hits, delivered []keyedHit) []byte {
	if len(delivered) == len(hits) || len(delivered) == 0 {
		return nil
	}

	next := pg.at.pass(hits, delivered, pg.q.Descending)
	next.last = pg.cutTimes().of(delivered[len(delivered)-1])
	return next.encode()
}
