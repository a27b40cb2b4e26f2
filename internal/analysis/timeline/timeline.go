// Package timeline merges the events of several datasets by time, and folds runs of like events into rows.
//
// An event becomes a line (line.go): the fields that its dataset's summary names, and the words of their
// texts (words.go). Each value has a role (role.go). Events whose fixed values agree are of one kind, and
// fold.go divides a kind until what is left are runs. summary.go then says what a run's events share,
// and turns.go finds where a long run ends in another outcome.
//
// Runs overlap in time, so no event marks where a page of rows ends. Events are therefore read a
// [Stretch] at a time. A stretch is folded whole, and read again for each page of its rows.
//
// Unlike the other analyses, this one compares values as the caller is shown them:
// whether two events fold would otherwise tell whether their secrets are equal.
package timeline

import (
	"context"
	"iter"
	"slices"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
)

// A stretch starts at fewEvents, and doubles while they fold into few rows, up to manyEvents.
const (
	fewEvents  = 2500
	manyEvents = 40_000
	// Up to patientEvents, it also doubles to see how a flood ends.
	patientEvents = 10_000
)

// A Source is one dataset's events, oldest first, with the values of its [Columns].
type Source struct {
	Dataset *catalog.Dataset
	Events  iter.Seq2[query.Scanned, error]
}

// A Request says which stretch to read.
type Request struct {
	Sources []Source
	// Show spells a value as the caller may read it, uncut.
	Show func(*catalog.Field, query.Value) string
	// From is the Until of the stretch before, or zero.
	From time.Time
	// Until is that of the same stretch when it was first read, or zero.
	Until time.Time
	// Rows is how many are enough.
	Rows int
	// Most bounds the events of a stretch, but for those that share its last time. It bounds those too.
	Most int
}

// A Stretch is all the events of some time. It never ends between two events of one instant.
type Stretch struct {
	// Rows are in the order of their first events.
	Rows []Row
	// Until is where the next stretch starts. It is zero if no event follows.
	Until time.Time
	// Repeated counts the events that were left out since they also have a time before From.
	Repeated int64
}

// Read folds the next stretch. A new one stops growing once a third of the time left has gone.
func Read(ctx context.Context, req Request) (Stretch, error) {
	r := reading{Request: req, goal: fewEvents}
	if deadline, ok := ctx.Deadline(); ok {
		r.stopAt = time.Now().Add(time.Until(deadline) / 3)
	}

	for e, err := range merge(req) {
		switch {
		case err != nil:
			return Stretch{}, err
		case e.time.Before(req.From):
			r.repeated++
			continue
		case r.endsBefore(e):
			return r.stretch(r.events, e.time), nil
		}

		r.add(e)
		if len(r.events)-r.instant <= req.Most {
			continue
		}
		if r.instant > 0 {
			return r.stretch(r.events[:r.instant], e.time), nil
		}
		return Stretch{}, refusal.New(refusal.OverLimit,
			"Over %d events have the time %s, too many to fold. Add text or filters, or start just after it.",
			req.Most, window.Format(e.time.UTC()))
	}
	return r.stretch(r.events, time.Time{}), nil
}

// A reading is a stretch that is being read.
type reading struct {
	Request
	events   []*event
	repeated int64
	// instant is where the events of the latest time begin.
	instant int
	// goal is the number of events at which to look whether there are enough rows.
	goal   int
	stopAt time.Time
}

func (r *reading) startsInstant(e *event) bool {
	return len(r.events) > 0 && e.time.After(r.events[len(r.events)-1].time)
}

func (r *reading) add(e *event) {
	if r.startsInstant(e) {
		r.instant = len(r.events)
	}
	e.place = len(r.events)
	r.events = append(r.events, e)
}

func (r *reading) endsBefore(e *event) bool {
	switch {
	case !r.Until.IsZero():
		return !e.time.Before(r.Until)
	case !r.startsInstant(e):
		return false
	case len(r.events) >= min(manyEvents, r.Most), len(r.events) >= fewEvents && r.isLate():
		return true
	case len(r.events) < r.goal:
		return false
	}

	r.goal *= 2
	rows := fold(r.events)
	mayYetTurn := func(row Row) bool { return row.mayYetTurn(r.events) }
	return len(rows) >= r.Rows && (len(r.events) >= patientEvents || !slices.ContainsFunc(rows, mayYetTurn))
}

func (r *reading) isLate() bool { return !r.stopAt.IsZero() && time.Now().After(r.stopAt) }

func (r *reading) stretch(events []*event, until time.Time) Stretch {
	return Stretch{Rows: fold(events), Until: until, Repeated: r.repeated}
}

// merge yields the sources' events by time. Of those that tie, the earlier source's come first.
func merge(req Request) iter.Seq2[*event, error] {
	return func(yield func(*event, error) bool) {
		queues := make([]*queue, len(req.Sources))
		for i, source := range req.Sources {
			next, stop := iter.Pull2(source.Events)
			defer stop()
			queues[i] = &queue{reader: newLineReader(source.Dataset, req.Show), next: next}
		}

		for {
			var oldest *queue
			for _, q := range queues {
				if err := q.fill(); err != nil {
					yield(nil, err)
					return
				}
				if q.head != nil && (oldest == nil || q.head.time.Before(oldest.head.time)) {
					oldest = q
				}
			}

			if oldest == nil || !yield(oldest.head, nil) {
				return
			}
			oldest.head = nil
		}
	}
}

// A queue holds a source's next event.
type queue struct {
	reader *lineReader
	next   func() (query.Scanned, error, bool)
	head   *event
}

// fill leaves the head nil once the source has ended.
func (q *queue) fill() error {
	if q.head != nil {
		return nil
	}

	scanned, err, ok := q.next()
	if ok && err == nil {
		q.head = q.reader.read(scanned)
	}
	return err
}
