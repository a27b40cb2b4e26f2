// Package fairqueue shares a few slots among callers, who take turns however much each has waiting.
package fairqueue

import (
	"context"
	"slices"
	"sync"
	"time"
)

// A Queue is safe for concurrent use.
type Queue struct {
	mu   sync.Mutex
	free int
	// turns lists the callers that wait, next first.
	turns   []string
	waiting map[string][]chan struct{}
}

// New returns a queue for some slots.
func New(slots int) *Queue { return &Queue{free: slots, waiting: map[string][]chan struct{}{}} }

// Acquire waits for a slot, at most for patience. If it reports true, call Release.
func (q *Queue) Acquire(ctx context.Context, caller string, patience time.Duration) bool {
	q.mu.Lock()
	if q.free > 0 {
		q.free--
		q.mu.Unlock()
		return true
	}

	granted := make(chan struct{})
	if q.waiting[caller] == nil {
		q.turns = append(q.turns, caller)
	}
	q.waiting[caller] = append(q.waiting[caller], granted)
	q.mu.Unlock()

	select {
	case <-granted:
		return true
	case <-ctx.Done():
	case <-time.After(patience):
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	return !q.remove(caller, granted) // The slot may have come in the meantime.
}

// Release hands a slot to the caller whose turn it is.
func (q *Queue) Release() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.turns) == 0 {
		q.free++
		return
	}
	caller := q.turns[0]
	q.turns = append(q.turns[1:], caller)
	granted := q.waiting[caller][0]
	q.remove(caller, granted)
	close(granted)
}

func (q *Queue) remove(caller string, granted chan struct{}) bool {
	i := slices.Index(q.waiting[caller], granted)
	if i < 0 {
		return false
	}

	q.waiting[caller] = slices.Delete(q.waiting[caller], i, i+1)
	if len(q.waiting[caller]) == 0 {
		delete(q.waiting, caller)
		q.turns = slices.DeleteFunc(q.turns, func(other string) bool { return other == caller })
	}
	return true
}
