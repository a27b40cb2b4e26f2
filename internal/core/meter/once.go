package meter

import (
	"context"
	"sync"
)

// A result is what some work came to. It is locked while that is under way.
type result[T any] struct {
	mu    sync.Mutex
	done  bool
	value T
}

// Forget lets go of the results of Once.
func (m *Meter) Forget() { m.results.Clear() }

// Once does some work for a call, unless the call has done it under the same key. A key's type must be
// the work's own. A failure is not kept, since it may be that of a context which others do not share.
func Once[T any](ctx context.Context, key any, work func() (T, error)) (T, error) {
	kept, _ := Of(ctx).results.LoadOrStore(key, &result[T]{})
	r, _ := kept.(*result[T])

	r.mu.Lock()
	defer r.mu.Unlock()
	if r.done {
		return r.value, nil
	}

	var err error
	r.value, err = work()
	r.done = err == nil
	return r.value, err
}
