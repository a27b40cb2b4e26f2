package analysis

import (
	"context"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/window"
)

// WidestAggregation is the longest span that a dataset is counted over.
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

	before, oldest, err := r.Nearest(ctx, scope)
	if before.IsZero() && oldest.Sub(start) > time.Hour {
		r.Note("The window starts at the edge of retention, and the oldest event kept is at " +
			window.Format(oldest.In(start.Location())) + ": any before it are gone.")
	}
	return err
}
