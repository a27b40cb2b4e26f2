package toolkit

import (
	"context"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
)

// windowArgs say when.
type WindowArgs struct {
	Start      string `arg:"start,required" desc:"now-24h, ISO 8601, or with incident_id incident-1h"`
	End        string `arg:"end" desc:"Exclusive; default now"`
	TZ         string `arg:"tz"`
	IncidentID string `arg:"incident_id"`
}

// scopeArgs say which events.
type ScopeArgs struct {
	Dataset string `arg:"dataset,required"`
	WindowArgs
	Filters query.Filters `arg:"filters" desc:"; {in_assets: CMDB filters}"`
	Text    string        `arg:"text" desc:"Words in the message; \"a phrase\""`
}

// aggregationBounds are what the window of a count, histogram or top list must stay within.
func AggregationBounds(d *catalog.Dataset, limits config.Limits) window.Bounds {
	if d.Retention > 0 {
		return window.Bounds{Retention: d.Retention}
	}
	return window.Bounds{Widest: limits.AggregationWindow}
}

// widestAggregation is the longest span that a dataset is counted over.
func (c *Call) WidestAggregation(d *catalog.Dataset) window.Span {
	return max(d.Retention, c.Limits.AggregationWindow)
}

// searchBounds are what the window of search_events must stay within.
func SearchBounds(d *catalog.Dataset, limits config.Limits) window.Bounds {
	return window.Bounds{Retention: d.Retention, Widest: limits.SearchWindow, WhenTooWide: " event_histogram takes wider windows, and shows where to look."}
}

// aggregationScope checks the arguments that the counting tools share.
func (c *Call) AggregationScope(ctx context.Context, a ScopeArgs) (query.Scope, error) {
	d, err := c.LogDataset(a.Dataset)
	if err != nil {
		return query.Scope{}, err
	}
	clock, err := c.Clock(ctx, a.WindowArgs)
	if err != nil {
		return query.Scope{}, err
	}
	return c.Scope(ctx, d, clock, AggregationBounds(d, c.Limits), a)
}

func (c *Call) LogDataset(name string) (*catalog.Dataset, error) {
	d, err := c.View.Dataset(name)
	if err == nil && d.IsTable() {
		return nil, refusal.New(refusal.Invalid, "%s is a table, and this tool reads logs. Use query_table, or one of: %s.", d.Name, refusal.List(catalog.DatasetNames(c.View.Logs())))
	}
	return d, err
}

func (c *Call) Clock(ctx context.Context, a WindowArgs) (window.Clock, error) {
	zone, err := window.Zone(a.TZ)
	if err != nil {
		return window.Clock{}, refusal.About("tz", err)
	}
	clock := window.Clock{Now: c.Now, Zone: zone}
	if a.IncidentID != "" {
		clock.Incident, err = c.incidentTime(ctx, a.IncidentID)
	}
	return clock, err
}

func (c *Call) Scope(ctx context.Context, d *catalog.Dataset, clock window.Clock, bounds window.Bounds, a ScopeArgs) (query.Scope, error) {
	w, err := clock.Resolve(a.Start, a.End, bounds)
	if err != nil {
		return query.Scope{}, err
	}
	scope, err := query.Builder{Clock: clock, Limits: c.Limits, Assets: c.assetResolver(ctx)}.Events(d, w, a.Text, a.Filters...)
	if err != nil {
		return query.Scope{}, err
	}
	return scope, c.CheckRetentionEdge(ctx, scope)
}

// checkRetentionEdge looks at a window that starts in the last day of retention:
// that day's index may be gone already, and would read as a quiet day.
func (c *Call) CheckRetentionEdge(ctx context.Context, scope query.Scope) error {
	d, w := scope.Dataset, scope.Window
	if d.Retention <= window.Day || c.Now.Sub(w.Start) <= (d.Retention-window.Day).Duration() {
		return nil
	}
	before, oldest, err := c.Backends.Logs[d.Source].Nearest(ctx, scope)
	if before.IsZero() && oldest.Sub(w.Start) > time.Hour {
		c.Note("The window starts at the edge of retention, and the oldest event kept is at " + window.Format(oldest.In(w.Start.Location())) + ": any before it are gone.")
	}
	return err
}
