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

const (
	// burst is the share of a minute's calls that may come at once.
	burst = 6
	// refusalsAtOnce of a caller's throttled calls get a record each. After those, one a second does.
	refusalsAtOnce = 10
)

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
	// refusals paces the records of throttled calls, and unrecorded counts those that got none.
	refusals   *rate.Limiter
	unrecorded int64
}

// admit counts a call against its caller's limits. Unless it refuses, call done when the call ends.
func (all *allowances) admit(caller string) (done func(), err error) {
	all.mu.Lock()
	defer all.mu.Unlock()

	all.forgetIdle()
	a := all.of(caller)
	if a.running >= all.limits.CallerConcurrency {
		return nil, refusal.New(refusal.Throttled,
			"You have %d calls under way, which is the limit. Retry when one has ended, in about 1 s.", a.running)
	}
	if !a.rate.Allow() {
		wait := math.Ceil((1 - a.rate.Tokens()) / float64(a.rate.Limit()))
		return nil, refusal.New(refusal.Throttled,
			"You are over the limit of %d calls a minute. Retry in %.0f s.", all.limits.CallsPerMinute, wait)
	}

	a.running++
	return func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		a.running--
	}, nil
}

// recordsRefusal reports whether a throttled call gets a record, and if so how many before it did not.
func (all *allowances) recordsRefusal(caller string) (unrecorded int64, ok bool) {
	all.mu.Lock()
	defer all.mu.Unlock()

	a := all.of(caller)
	if !a.refusals.Allow() {
		a.unrecorded++
		return 0, false
	}

	unrecorded = a.unrecorded
	a.unrecorded = 0
	return unrecorded, true
}

// forgetIdle drops, once a minute, the callers who have all their allowance: they are as good as unknown.
func (all *allowances) forgetIdle() {
	if time.Since(all.swept) <= time.Minute {
		return
	}
	maps.DeleteFunc(all.byName, func(_ string, a *allowance) bool {
		return a.running == 0 && a.unrecorded == 0 && a.rate.Tokens() >= float64(a.rate.Burst())
	})
	all.swept = time.Now()
}

func (all *allowances) of(caller string) *allowance {
	if all.byName[caller] == nil {
		perMinute := all.limits.CallsPerMinute
		atOnce := max(perMinute/burst, min(perMinute, 10))
		all.byName[caller] = &allowance{
			rate:     rate.NewLimiter(rate.Limit(perMinute)/60, atOnce),
			refusals: rate.NewLimiter(1, refusalsAtOnce),
		}
	}
	return all.byName[caller]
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
		return nil, refusal.New(refusal.Throttled,
			"The back end is busy with other calls, and this one timed out in the queue. "+
				"This is not an empty result. Retry in 5 s.")
	}
}

// RecordFailedLogin writes an audit record.
// Of a flood it writes ten a second, and counts the rest in the next one.
func (g *Gate) RecordFailedLogin(ctx context.Context, caller Caller, cause error) {
	if !g.failedLogins.Allow() {
		g.unrecorded.Add(1)
		return
	}

	record := g.newRecord(caller, Trace{})
	record.Tool = "login"
	record.Outcome = audit.Refused
	record.Reason = "login_failed"
	record.Cause = clip(cause.Error())
	record.Unrecorded = g.unrecorded.Swap(0)
	if err := g.record(ctx, record); err != nil {
		slog.Error("a failed login could not be recorded", "error", err)
	}
}
