package trace

import (
	"context"
	"errors"
	"slices"

	"picket/internal/analysis"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
)

// probedEvents are read at a time, to find a value of each field.
const probedEvents = 50

// vouch makes sure that the search could see the fields in which the indicators would be expected
// and were not found, and notes those in which it could not.
func (t Tracer) vouch(ctx context.Context, wanted *query.Indicators, found query.Result) error {
	return t.Reader.Tolerate("The search could not be checked", t.noteBlindSpots(ctx, wanted, found))
}

func (t Tracer) noteBlindSpots(ctx context.Context, wanted *query.Indicators, found query.Result) error {
	var masked, silent []*catalog.Field
	for _, f := range FieldsFor(t.Scope.Dataset, wanted.List...) {
		if f.Masked {
			masked = append(masked, f)
		} else if !slices.Contains(found.MatchedIn, f.Name) {
			silent = append(silent, f)
		}
	}
	if found.Total > 0 && masked == nil && silent == nil {
		return nil
	}

	aside := t.Reader.Aside() // What these queries lack is no flaw of the trace.
	probes, events, err := t.probes(ctx, aside, silent)
	if err != nil {
		return err
	}
	if events == 0 {
		return t.noteMissedEvent(ctx)
	}
	if masked != nil {
		t.Reader.Note("Masked for you, and so not searched: " + listOf(masked) + ".")
	}

	blind, err := t.unsearchable(ctx, aside, probes)
	if blind != nil {
		t.Reader.Note("The log store masks " + listOf(blind) + " for your login, or has not indexed it, so it was " +
			"not searched. Tell picket's operator that the catalog may lack masked_for.")
	}
	return err
}

// probes returns a test for one stored value of each field that has any, and counts the events in the window.
func (t Tracer) probes(
	ctx context.Context, r *analysis.Reader, fields []*catalog.Field,
) (probes []query.Test, events int64, err error) {
	// Whether a masked field "exists" depends on its type, so the first events are read whatever they have.
	among := t.Scope
	for round := 0; ; round++ {
		columns := pathsOf(append(slices.Clip(fields), t.Scope.Dataset.Time))
		found, err := r.Rows(ctx, query.Rows{Scope: among, Columns: columns, Limit: probedEvents})
		if err != nil {
			return nil, 0, err
		}
		events = max(events, found.Total)

		var unseen []*catalog.Field
		var hasUnseen query.Or
		for i, f := range fields {
			if values := analysis.Texts(found.Rows, i); values != nil {
				probes = append(probes, searchIn(f, query.Equals{Values: values[:1]}))
			} else {
				unseen = append(unseen, f)
				hasUnseen = append(hasUnseen, searchIn(f, query.Exists{}))
			}
		}

		isStuck := round > 0 && len(unseen) == len(fields)
		if unseen == nil || found.Total <= probedEvents || isStuck {
			return probes, events, nil
		}
		fields = unseen
		among = t.Scope.And(hasUnseen)
	}
}

func searchIn(f *catalog.Field, p query.Predicate) query.Test {
	return query.Test{Path: catalog.Path{Field: f}, Predicate: p, InSearch: true}
}

// unsearchable returns the fields whose own values are not found. One search clears most of them.
func (t Tracer) unsearchable(ctx context.Context, r *analysis.Reader, probes []query.Test) ([]*catalog.Field, error) {
	if probes == nil {
		return nil, nil
	}

	var anyProbe query.Or
	for _, probe := range probes {
		anyProbe = append(anyProbe, probe)
	}
	_, found, err := r.Pin(ctx, t.Scope.And(anyProbe))
	if err != nil {
		return nil, err
	}

	var blind []*catalog.Field
	for _, probe := range probes {
		if slices.Contains(found.MatchedIn, probe.Name) {
			continue
		}

		err := r.CheckSearchable(ctx, t.Scope, probe.Field)
		if errors.Is(err, analysis.ErrUnsearchable) {
			blind = append(blind, probe.Field)
		} else if err != nil {
			return blind, err
		}
	}
	return blind, nil
}

// noteMissedEvent looks behind a window that seems to be empty.
func (t Tracer) noteMissedEvent(ctx context.Context) error {
	w := t.Scope.Window
	_, next, err := t.Reader.Nearest(ctx, t.Scope)
	if !next.IsZero() && next.Before(w.End) {
		t.Reader.Note("The search missed an event at " + window.Format(next.In(w.Start.Location())) +
			": it has just arrived, or lies in another day's index. Retry; if it lasts, tell picket's operator.")
	}
	return err
}

func listOf(fields []*catalog.Field) string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	return refusal.List(names)
}
