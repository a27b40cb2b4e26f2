package trace

import (
	"context"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
)

// IsQuiet reports whether the window has no events, so that there is nothing to trace.
// It notes one that is there, and that searches miss.
func (t Tracer) IsQuiet(ctx context.Context) (bool, error) {
	events, err := t.Reader.Count(ctx, t.Scope)
	if err != nil || events > 0 {
		return false, err
	}

	w := t.Scope.Window
	near, err := t.Reader.Nearest(ctx, t.Scope)
	if next := near.After; !next.IsZero() && next.Before(w.End) {
		t.Reader.Note("The search missed an event at " + window.Format(next.In(w.Start.Location())) +
			": it has just arrived. Retry; if it lasts, tell picket's operator.")
	}
	return true, err
}

// vouch notes the fields in which the indicators would be expected, and into which the search could not see.
func (t Tracer) vouch(ctx context.Context, wanted *query.Indicators, found query.Result) error {
	var masked []string
	var silent []*catalog.Field
	for _, f := range t.Scope.Dataset.Fields {
		fits := func(in query.Indicator) bool {
			return slices.Contains(in.Entities(), f.Entity) ||
				(in.IsPseudonym() && f.Masked && !query.TakesPseudonyms(f))
		}

		switch {
		case !slices.ContainsFunc(wanted.List, fits):
		case f.Masked:
			masked = append(masked, f.Name)
		case !slices.Contains(found.MatchedIn, f.Name):
			silent = append(silent, f)
		}
	}

	if masked != nil {
		t.Reader.Note("Masked for you, and so not searched: " + refusal.List(masked) + ".")
	}
	return t.Reader.Tolerate("Not every field was searched", t.Reader.CheckSearchable(ctx, t.Scope, silent...))
}
