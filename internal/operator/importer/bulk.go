package importer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"picket/internal/backend/conn"
)

const (
	batchBytes = 2 << 20
	// batchesInFlight keeps the engine busy while the next batch is read.
	batchesInFlight = 2
	// A busy engine is asked again after firstPause, and then after twice as long each time, up to lastPause.
	firstPause = 100 * time.Millisecond
	lastPause  = time.Minute
)

// A batch is the body of one bulk request.
type batch struct {
	body  []byte
	items []item
}

// An item is one event of a batch, which ends at an offset in its body.
type item struct {
	report *FileReport
	place  int
	end    int
}

// A sender writes events to an index in the background, and counts in their files' reports what became of each.
type sender struct {
	batch
	index *index
	// ctx ends when a request has failed.
	ctx      context.Context
	requests *errgroup.Group
	// reports guards every FileReport until close has returned.
	reports sync.Mutex
}

func newSender(ctx context.Context, x *index) *sender {
	s := &sender{index: x}
	s.requests, s.ctx = errgroup.WithContext(ctx)
	s.requests.SetLimit(batchesInFlight)
	return s
}

// begin returns the body with an event's action line. The caller appends the document, and calls end.
func (s *sender) begin(action, id string) []byte {
	if s.body == nil {
		s.body = make([]byte, 0, batchBytes+batchBytes/16)
	}

	b := append(append(s.body, `{"`...), action...)
	b = appendString(append(b, `":{"_id":`...), id)
	return append(b, "}}\n"...)
}

func (s *sender) end(report *FileReport, place int) error {
	s.body = append(s.body, '\n')
	s.items = append(s.items, item{report, place, len(s.body)})
	if len(s.body) >= batchBytes {
		s.flush()
	}
	return context.Cause(s.ctx)
}

func (s *sender) flush() {
	full := s.batch
	s.batch = batch{}
	s.requests.Go(func() error { return s.send(full) })
}

// close sends what is left, unless the caller has failed, and waits for every request.
func (s *sender) close(failure error) error {
	if failure == nil && s.items != nil {
		s.flush()
	}
	return cmp.Or(s.requests.Wait(), failure)
}

// update changes reports that requests in flight may change too.
func (s *sender) update(change func()) {
	s.reports.Lock()
	defer s.reports.Unlock()
	change()
}

func (s *sender) send(b batch) error {
	for pause := firstPause; pause < lastPause; pause *= 2 {
		outcomes, err := s.post(b)
		if err == nil {
			b, err = s.count(b, outcomes)
		}
		if err != nil && conn.Engine(err).Status != http.StatusTooManyRequests {
			return err
		}
		if b.items == nil {
			return nil
		}

		select {
		case <-time.After(pause):
		case <-s.ctx.Done():
			return context.Cause(s.ctx)
		}
	}
	return errors.New("the log store stays too busy to take events, or its disk is nearly full")
}

type outcome struct {
	Status int
	Error  struct{ Type string }
}

func (s *sender) post(b batch) ([]outcome, error) {
	path := "/" + s.index.name + "/_bulk?filter_path=items.*.status,items.*.error.type"
	text, err := s.index.store.Send(s.ctx, http.MethodPost, path, b.body)
	if err != nil {
		return nil, err
	}

	var reply struct {
		Items []struct{ Create, Index outcome }
	}
	if json.Unmarshal(text, &reply) != nil || len(reply.Items) != len(b.items) {
		return nil, conn.NotTheEngine(errors.New("a bulk reply lacks its items"))
	}

	outcomes := make([]outcome, len(reply.Items))
	for i, item := range reply.Items {
		outcomes[i] = cmp.Or(item.Create, item.Index)
	}
	return outcomes, nil
}

// count reports each event's outcome, and returns those for which the engine was too busy.
func (s *sender) count(b batch, outcomes []outcome) (again batch, err error) {
	s.reports.Lock()
	defer s.reports.Unlock()

	start := 0
	for i, it := range b.items {
		switch o := outcomes[i]; o.Status {
		case http.StatusCreated:
			it.report.Loaded++
		case http.StatusOK, http.StatusConflict:
			it.report.Present++
		case http.StatusTooManyRequests:
			again.body = append(again.body, b.body[start:it.end]...)
			again.items = append(again.items, item{it.report, it.place, len(again.body)})
		case http.StatusBadRequest:
			it.report.reject(it.place, "the log store turned it down: "+o.Error.Type, "")
		default:
			return again, errors.New("the log store takes no events: " + o.Error.Type)
		}
		start = it.end
	}
	return again, nil
}
