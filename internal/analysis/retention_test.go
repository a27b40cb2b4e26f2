package analysis

import (
	"context"
	"testing"
	"time"

	"picket/internal/backend"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/veil"
	"picket/internal/core/window"
)

// holding is a source in which every scope has the same number of events.
type holding struct {
	backend.Tables
	events int64
}

func (h holding) Count(context.Context, query.Scope) (query.Result, error) {
	return query.Result{Total: h.events}, nil
}

func TestAWideAggregationIsRefusedOnlyWhenFull(t *testing.T) {
	now := time.Now()
	for _, c := range []struct {
		span, retention window.Span
		events          int64
		refused         bool
	}{
		{span: 31 * window.Day, events: 1_000_001},
		{span: 32 * window.Day, events: 1_000_000},
		{span: 32 * window.Day, events: 1_000_001, refused: true},
		{span: 32 * window.Day, retention: 90 * window.Day, events: 1_000_001},
	} {
		sources := Backends{Tables: map[string]backend.Tables{"": holding{events: c.events}}}
		scope := query.Scope{
			Dataset: &catalog.Dataset{Retention: c.retention},
			Window:  window.Window{Start: now.Add(-c.span.Duration()), End: now},
		}

		err := NewReader(sources, config.DefaultLimits(), veil.Veil{}, now).CheckAggregationWidth(t.Context(), scope)
		if refusal.Is(err, refusal.OverLimit) != c.refused {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
