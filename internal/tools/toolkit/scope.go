package toolkit

import (
	"context"

	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
)

// WindowArgs say when.
type WindowArgs struct {
	Start      string `arg:"start,required" desc:"now-24h, ISO, earliest" lead:"now-24h, ISO 8601, earliest; with incident_id, incident-1h"`
	End        string `arg:"end" lead:"Exclusive; default now"`
	TZ         string `arg:"tz"`
	IncidentID string `arg:"incident_id"`
}

// ScopeArgs say which events.
type ScopeArgs struct {
	Dataset string `arg:"dataset,required"`
	WindowArgs
	Filters query.Filters `arg:"filters"`
	Text    string        `arg:"text" desc:"Whole words" lead:"Whole words, in any field; \"a phrase\""`
}

// AggregationScope checks the arguments that the counting tools share.
func (c *Call) AggregationScope(ctx context.Context, a ScopeArgs) (query.Scope, error) {
	d, err := c.LogDataset(a.Dataset)
	if err != nil {
		return query.Scope{}, err
	}
	clock, err := c.DatasetClock(ctx, d, a.WindowArgs)
	if err != nil {
		return query.Scope{}, err
	}

	scope, err := c.Scope(ctx, d, clock, a)
	if err != nil {
		return query.Scope{}, err
	}
	return scope, c.CheckAggregationWidth(ctx, scope)
}

// LogDataset returns one of the caller's datasets, and refuses a table.
func (c *Call) LogDataset(name string) (*catalog.Dataset, error) {
	d, err := c.View.Dataset(name)
	if err != nil {
		return nil, err
	}
	if d.IsTable() {
		return nil, refusal.New(refusal.Invalid,
			"%s is a table, and this tool reads logs. Use query_table, or one of: %s.",
			d.Name, refusal.List(catalog.DatasetNames(c.View.Logs())))
	}
	return d, nil
}

// Clock returns what the arguments' times are relative to.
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

// DatasetClock is like Clock, and also knows what earliest means in a dataset if the arguments start there.
func (c *Call) DatasetClock(ctx context.Context, d *catalog.Dataset, a WindowArgs) (window.Clock, error) {
	clock, err := c.Clock(ctx, a)
	if err == nil && window.IsEarliest(a.Start) {
		clock.Earliest, err = c.Earliest(ctx, d)
	}
	return clock, err
}

// Scope checks the arguments' window, filters and text against a dataset. It does not bound the window's width.
func (c *Call) Scope(ctx context.Context, d *catalog.Dataset, clock window.Clock, a ScopeArgs) (query.Scope, error) {
	w, err := clock.Resolve(a.Start, a.End, window.Bounds{Retention: d.Retention})
	if err != nil {
		return query.Scope{}, err
	}

	scope, err := c.BuilderAt(ctx, clock).Events(d, w, a.Text, query.FromJSON(a.Filters))
	if err != nil {
		return query.Scope{}, err
	}
	return scope, c.CheckRetentionEdge(ctx, scope)
}

// BuilderAt checks a caller's own filters, which may hold relative times, in_assets and $rule.
func (c *Call) BuilderAt(ctx context.Context, clock window.Clock) query.Builder {
	b := query.Builder{Clock: clock, Limits: c.Limits, Veil: c.Veil, Assets: c.assetResolver(ctx)}
	if c.Rules != nil {
		b.Rule = func(d *catalog.Dataset, w window.Window, id string) (query.Node, error) {
			return c.Rules.Condition(ctx, c.Reader, d, w, id)
		}
	}
	return b
}

// Narrow adds the filters of a further argument to a scope.
func (c *Call) Narrow(
	ctx context.Context, scope query.Scope, a WindowArgs, filters query.Filters,
) (query.Scope, error) {
	clock, err := c.Clock(ctx, a)
	if err != nil {
		return query.Scope{}, err
	}

	builder := c.BuilderAt(ctx, clock)
	builder.Window = scope.Window

	conditions, err := query.FromJSON(filters)(builder, scope.Dataset)
	return scope.And(conditions...), err
}

// Tally starts the answer about a scope's events. It explains a total of 0.
func (c *Call) Tally(ctx context.Context, scope query.Scope, total int64) (answer.Tally, error) {
	empty, err := c.Explain(ctx, scope, total)

	tally := answer.Tally{Window: scope.Window.Echo(), Total: total, Assets: c.assets, Empty: empty}
	if total > 0 {
		tally.MatchedIn = c.MatchedIn
	}
	return tally, err
}
