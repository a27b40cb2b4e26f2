package gate

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"math"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"picket/internal/backend/conn"
	"picket/internal/core/config"
	"picket/internal/core/meter"
	"picket/internal/core/refusal"
	"picket/internal/server/audit"
	"picket/internal/server/fairqueue"
)

// burst is the share of a minute's calls that may come at once.
const burst = 6

// allowances hold what each remote caller has left. They are safe for concurrent use.
type allowances struct {
	limits config.Limits
	mu     sync.Mutex
	byName map[string]*allowance
	swept  time.Time
}

type allowance struct {
	rate    *rate.Limiter
	running int
}

// admit counts a call against its caller's limits. Unless it refuses, call done when the call ends.
func (all *allowances) admit(caller string) (done func(), err error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if time.Since(all.swept) > time.Minute { // A caller with all its allowance is as good as unknown.
		maps.DeleteFunc(all.byName, func(_ string, a *allowance) bool { return a.running == 0 && a.rate.Tokens() >= float64(a.rate.Burst()) })
		all.swept = time.Now()
	}
	a, perMinute := all.byName[caller], all.limits.CallsPerMinute
	if a == nil {
		a = &allowance{rate: rate.NewLimiter(rate.Limit(perMinute)/60, max(perMinute/burst, min(perMinute, 10)))}
		all.byName[caller] = a
	}
	if a.running >= all.limits.CallerConcurrency {
		return nil, refusal.New(refusal.Throttled, "You have %d calls under way, which is the limit. Retry when one has ended, in about 1 s.", a.running)
	}
	if !a.rate.Allow() {
		return nil, refusal.New(refusal.Throttled, "You are over the limit of %d calls a minute. Retry in %.0f s.", perMinute, math.Ceil((1-a.rate.Tokens())/float64(a.rate.Limit())))
	}
	a.running++
	return func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		a.running--
	}, nil
}

// turnstile makes the requests of all personas take turns at one source.
func turnstile(limits config.Limits) conn.Turnstile {
	queue := fairqueue.New(limits.SourceConcurrency)
	return func(ctx context.Context) (func(), error) {
		switch {
		case queue.Acquire(ctx, meter.Of(ctx).Caller, limits.QueueWait.Duration()):
			return queue.Release, nil
		case errors.Is(ctx.Err(), context.Canceled):
			return nil, ctx.Err()
		}
		return nil, refusal.New(refusal.Throttled, "The back end is busy with other calls, and this one timed out in the queue. This is not an empty result. Retry in 5 s.")
	}
}

// RecordFailedLogin writes an audit record. Of a flood it writes ten a second, and counts the rest in the next one.
func (g *Gate) RecordFailedLogin(caller Caller, cause error) {
	if !g.failedLogins.Allow() {
		g.unrecorded.Add(1)
		return
	}
	record := g.newRecord(caller, Trace{})
	record.Tool, record.Outcome, record.Reason, record.Cause = "login", audit.Refused, "login_failed", clip(cause.Error())
	record.Unrecorded = g.unrecorded.Swap(0)
	if err := g.record(record); err != nil {
		slog.Error("a failed login could not be recorded", "error", err)
	}
}
