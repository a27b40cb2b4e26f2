package analysis

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/veil"
	"picket/internal/core/window"
)

// A Reader runs the queries of one call, and gathers why their results may be short of the truth.
// It is not safe for concurrent use: give each goroutine an Aside.
type Reader struct {
	Limits config.Limits
	Veil   veil.Veil
	// Now is the time of the call.
	Now time.Time
	// Incomplete holds each reason once, in words fit for the caller.
	Incomplete []string
	// MatchedIn is that of the first result which had any.
	MatchedIn []string

	backends Backends
	shared   *findings
}

// findings are shared by a reader and all its asides.
type findings struct {
	mu        sync.Mutex
	tolerated []refusal.Reason
	assumed   []string
}

// NewReader returns a reader for one call.
func NewReader(backends Backends, limits config.Limits, v veil.Veil, now time.Time) *Reader {
	return &Reader{Limits: limits, Veil: v, Now: now, backends: backends, shared: &findings{}}
}

// Aside returns a reader for queries whose shortcomings are noted apart.
func (r *Reader) Aside() *Reader {
	aside := *r
	aside.Incomplete = nil
	aside.MatchedIn = nil
	return &aside
}

// Note adds to the reasons why the result is incomplete.
func (r *Reader) Note(reasons ...string) {
	for _, reason := range reasons {
		if !slices.Contains(r.Incomplete, reason) {
			r.Incomplete = append(r.Incomplete, reason)
		}
	}
}

func (r *Reader) keep(d *catalog.Dataset, result query.Result) {
	if d.Incomplete != "" {
		r.Note(string(d.Incomplete))
	}
	r.Note(result.Incomplete...)
	if r.MatchedIn == nil {
		r.MatchedIn = result.MatchedIn
	}

	r.shared.mu.Lock()
	defer r.shared.mu.Unlock()
	r.shared.assumed = append(r.shared.assumed, result.Assumed...)
}

// Assumed returns, in order, what the results of this reader and its asides took for true.
func (r *Reader) Assumed() []string {
	const mostListed = 5

	r.shared.mu.Lock()
	defer r.shared.mu.Unlock()

	all := slices.Compact(slices.Sorted(slices.Values(r.shared.assumed)))
	if more := len(all) - mostListed; more > 1 {
		return append(all[:mostListed], fmt.Sprintf("And %d more of this kind.", more))
	}
	return all
}

// Tolerate turns a refusal into a reason why the result is incomplete. Other errors pass unchanged.
func (r *Reader) Tolerate(what string, err error) error {
	refused, ok := errors.AsType[*refusal.Refusal](err)
	if !ok {
		return err
	}
	r.Note(what + ": " + refused.Message)

	r.shared.mu.Lock()
	defer r.shared.mu.Unlock()
	r.shared.tolerated = append(r.shared.tolerated, refused.Reason)
	return nil
}

// Tolerated returns the reason of each refusal that this reader, or any of its asides, went on without.
func (r *Reader) Tolerated() []refusal.Reason {
	r.shared.mu.Lock()
	defer r.shared.mu.Unlock()
	return slices.Clone(r.shared.tolerated)
}

// Builder checks queries that have no time zone of their own.
func (r *Reader) Builder() query.Builder {
	return query.Builder{Clock: window.Clock{Now: r.Now, Zone: time.UTC}, Limits: r.Limits, Veil: r.Veil}
}

// Count counts the events or rows in scope.
func (r *Reader) Count(ctx context.Context, scope query.Scope) (int64, error) {
	result, err := r.backends.Tables[scope.Dataset.Source].Count(ctx, scope)
	r.keep(scope.Dataset, result)
	return result.Total, err
}

// Top returns a field's most frequent values.
func (r *Reader) Top(ctx context.Context, q query.Top) (query.Values, error) {
	result, err := r.backends.Tables[q.Dataset.Source].Top(ctx, q)
	r.keep(q.Dataset, result.Result)
	return result, err
}

// Groups returns every combination of some fields' values.
func (r *Reader) Groups(ctx context.Context, q query.Groups) (query.Grouped, error) {
	result, err := r.backends.Tables[q.Dataset.Source].Groups(ctx, q)
	r.keep(q.Dataset, result.Result)
	return result, err
}

// Rows returns a slice of a dataset.
func (r *Reader) Rows(ctx context.Context, q query.Rows) (query.Table, error) {
	result, err := r.backends.Tables[q.Dataset.Source].Rows(ctx, q)
	r.keep(q.Dataset, result.Result)
	return result, err
}

// Histogram counts the events in each bucket.
func (r *Reader) Histogram(
	ctx context.Context, scope query.Scope, buckets []window.Bucket,
) (query.Histogram, error) {
	result, err := r.backends.Logs[scope.Dataset.Source].Histogram(ctx, scope, buckets)
	if err != nil {
		return query.Histogram{}, err
	}
	r.keep(scope.Dataset, result.Result)
	return result, nil
}

// Page returns the next events in order of time.
func (r *Reader) Page(ctx context.Context, q query.Page) (query.Events, error) {
	result, err := r.backends.Logs[q.Dataset.Source].Page(ctx, q)
	if err != nil {
		return query.Events{}, err
	}
	r.keep(q.Dataset, result.Result)
	return result, nil
}

// Pin counts the events in scope, and returns a scope for the same events on which further queries are cheap.
func (r *Reader) Pin(ctx context.Context, scope query.Scope) (query.Scope, query.Result, error) {
	pinned, result, err := r.backends.Logs[scope.Dataset.Source].Pin(ctx, scope)
	r.keep(scope.Dataset, result)
	return pinned, result, err
}

// Glance returns a scope for the same events, through which a search is cheap if they are few.
func (r *Reader) Glance(ctx context.Context, scope query.Scope) (query.Scope, error) {
	pinned, result, err := r.backends.Logs[scope.Dataset.Source].Glance(ctx, scope)
	r.keep(scope.Dataset, result)
	return pinned, err
}

// Prepare lets the back ends learn at once what queries on many datasets will need.
func (r *Reader) Prepare(ctx context.Context, scopes []query.Scope) {
	bySource := map[string][]query.Scope{}
	for _, scope := range scopes {
		bySource[scope.Dataset.Source] = append(bySource[scope.Dataset.Source], scope)
	}

	for source, its := range bySource {
		r.backends.Logs[source].Prepare(ctx, its)
	}
}

// Stream returns every event in scope, oldest first.
func (r *Reader) Stream(ctx context.Context, q query.Scan) (query.Stream, error) {
	result, err := r.backends.Logs[q.Dataset.Source].Stream(ctx, q)
	if err != nil {
		return query.Stream{}, err
	}
	r.keep(q.Dataset, result.Result)
	return result, nil
}

// Sample returns a field of every event, or of some chosen at random.
func (r *Reader) Sample(ctx context.Context, q query.Sample) (query.Stream, error) {
	result, err := r.backends.Logs[q.Dataset.Source].Sample(ctx, q)
	if err != nil {
		return query.Stream{}, err
	}
	r.keep(q.Dataset, result.Result)
	return result, nil
}

// WideSample returns many fields of every event, or of some chosen at random.
func (r *Reader) WideSample(ctx context.Context, q query.WideSample) (query.Table, error) {
	result, err := r.backends.Logs[q.Dataset.Source].WideSample(ctx, q)
	r.keep(q.Dataset, result.Result)
	return result, err
}

// Extent returns the times of the first and the last event in scope.
func (r *Reader) Extent(ctx context.Context, scope query.Scope) (query.Extent, error) {
	result, err := r.backends.Logs[scope.Dataset.Source].Extent(ctx, scope)
	r.keep(scope.Dataset, result.Result)
	return result, err
}

// Nearest returns the times of the dataset's events on either side of the window's start.
// What it could not search may lie outside the window, so the caller decides whether to note that.
func (r *Reader) Nearest(ctx context.Context, scope query.Scope) (query.Nearest, error) {
	return r.backends.Logs[scope.Dataset.Source].Nearest(ctx, scope)
}

// Mapped names the fields that a dataset's indexes have, catalogued or not. They must not be shown.
// It is nil if the back end cannot tell.
func (r *Reader) Mapped(ctx context.Context, scope query.Scope) ([]string, error) {
	return r.backends.Logs[scope.Dataset.Source].Mapped(ctx, scope)
}
