package analysis

import (
	"context"
	"fmt"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/window"
)

// A window past its limit is served all the same while the work is small.
const (
	// MostInWideSearch is how many events may match a search that is wider than search_window.
	MostInWideSearch = 1000
	// MostInWideAggregation is how many events a window that is wider than aggregation_window may hold.
	MostInWideAggregation = 1_000_000
)

// Earliest returns the time of a dataset's first event, or the start of its retention if there are older ones.
// It is the present for a dataset without events.
func (r *Reader) Earliest(ctx context.Context, d *catalog.Dataset) (time.Time, error) {
	var kept window.Window
	if d.Retention > 0 {
		kept.Start = r.Now.Add(-d.Retention.Duration())
	}
	scope, err := r.Builder().Events(d, kept, "")
	if err != nil {
		return time.Time{}, err
	}

	near, err := r.Nearest(ctx, scope)
	if d.Retention > 0 && !near.Before.IsZero() {
		return kept.Start, err
	}

	r.Note(near.Incomplete...) // An earlier event may lie there.
	if near.After.IsZero() {
		return r.Now, err
	}
	return near.After.Truncate(time.Millisecond), err // A finer edge would cost requests, and leave out no event.
}

// Latest returns the time of the dataset's last event before the end of a scope's window, or zero.
func (r *Reader) Latest(ctx context.Context, scope query.Scope) (time.Time, error) {
	scope.Window.Start = scope.Window.End
	near, err := r.Nearest(ctx, scope)
	r.Note(near.Incomplete...)
	return near.Before, err
}

// CheckAggregationWidth refuses a window that is both too wide and too full to be counted over.
// The scope's conditions play no part: the engine would have to try them on every event.
func (r *Reader) CheckAggregationWidth(ctx context.Context, scope query.Scope) error {
	widest := r.WidestAggregation(scope.Dataset)
	if scope.Window.Span() <= widest {
		return nil
	}

	held, err := r.Aside().Count(ctx, scope.Bare())
	if err != nil || held <= MostInWideAggregation {
		return err
	}
	return scope.Window.TooWide(widest, fmt.Sprintf(
		" A wider one may hold %d events before any filter, and this one holds %d.", MostInWideAggregation, held))
}

// CheckSearchWidth refuses a window that is too wide for the number of events that match to be read.
func (r *Reader) CheckSearchWidth(w window.Window, matching int64) error {
	if w.Span() <= r.Limits.SearchWindow || matching <= MostInWideSearch {
		return nil
	}
	return w.TooWide(r.Limits.SearchWindow, fmt.Sprintf(
		" Or add filters: a wider one is served when at most %d events "+
			"match, and %d do. event_histogram takes wider windows, and shows where to look.",
		MostInWideSearch, matching))
}

// WidestAggregation is the longest span that a dataset is counted over, however many events it holds.
func (r *Reader) WidestAggregation(d *catalog.Dataset) window.Span {
	return max(d.Retention, r.Limits.AggregationWindow)
}

// CheckRetentionEdge looks at a window that starts in the last day of retention:
// that day's index may be gone already, and would read as a quiet day.
func (r *Reader) CheckRetentionEdge(ctx context.Context, scope query.Scope) error {
	retention := scope.Dataset.Retention
	start := scope.Window.Start
	if retention <= window.Day || r.Now.Sub(start) <= (retention-window.Day).Duration() {
		return nil
	}

	near, err := r.Nearest(ctx, scope)
	if near.Before.IsZero() && near.After.Sub(start) > time.Hour {
		r.Note("The window starts at the edge of retention, and the oldest event kept is at " +
			window.Format(near.After.In(start.Location())) + ": any before it are gone.")
	}
	return err
}
