package hunt

import (
	"sync"

	"picket/internal/analysis/sigma"
)

// An Observer lets an operator follow hunts. Either function may be nil. Neither is called twice at once for one hunt.
type Observer struct {
	// Progress is told how many of the events are done with.
	Progress func(done, total int64)
	// Skipped is told of each file or rule that could not be loaded or run.
	Skipped func(*sigma.Problem)
}

func (o Observer) skip(p *sigma.Problem) {
	if o.Skipped != nil {
		o.Skipped(p)
	}
}

// progress adds up the work of passes that run at once.
type progress struct {
	tell        func(done, total int64)
	mu          sync.Mutex
	done, total int64
	byPass      map[*pass]int64
}

func newProgress(o Observer, passes []*pass) *progress {
	p := &progress{tell: o.Progress, byPass: map[*pass]int64{}}
	for _, each := range passes {
		p.total += each.source.Events
	}
	return p
}

// reach notes how many of its source's events a pass is done with.
func (p *progress) reach(of *pass, events int64) {
	if p.tell == nil {
		return
	}

	p.mu.Lock()
	defer p.mu.Unlock()

	events = min(events, of.source.Events)
	p.done += events - p.byPass[of]
	p.byPass[of] = events
	p.tell(p.done, p.total)
}
