package workbench

import (
	"context"
	"fmt"
	"sync"

	"picket/internal/operator/eval"
)

// A job is work for a model, which outlasts a request.
type job struct {
	Title, Persona   string
	Running, Stopped bool
	Done, Total      int
	Error            string
}

// jobs run one at a time. They are safe for concurrent use.
type jobs struct {
	mu     sync.Mutex
	last   job
	cancel context.CancelFunc
	ended  sync.WaitGroup
}

func (j *jobs) update(edit func(*job)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	edit(&j.last)
}

func (j *jobs) current() (copied job) {
	j.update(func(last *job) { copied = *last })
	return copied
}

func (j *jobs) stop() {
	j.update(func(last *job) {
		if last.Running {
			j.cancel()
		}
	})
	j.ended.Wait()
}

// start runs a job as a persona, unless one is running.
func (w *Workbench) start(title, persona string, run func(context.Context, eval.Bench) error) error {
	j := &w.jobs
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.last.Running {
		return fmt.Errorf("%s is still running: wait for it, or stop it", j.last.Title)
	}
	ctx, cancel := context.WithCancel(context.Background())
	j.last = job{Title: title, Persona: persona, Running: true}
	j.cancel = cancel

	j.ended.Go(func() {
		defer cancel()
		err := w.lab.With(ctx, persona, func(b eval.Bench) error { return run(ctx, b) })
		j.update(func(last *job) {
			last.Running = false
			last.Stopped = err != nil && ctx.Err() != nil
			if err != nil && !last.Stopped {
				last.Error = err.Error()
			}
		})
	})
	return nil
}
