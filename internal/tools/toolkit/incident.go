package toolkit

import (
	"context"
	"fmt"
	"slices"
	"time"

	"picket/internal/analysis"
	"picket/internal/core/answer"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// incidentTime returns when an incident was created.
func (c *Call) incidentTime(ctx context.Context, id string) (time.Time, error) {
	if c.View.Incidents == nil {
		return time.Time{}, refusal.New(refusal.Invalid,
			"incident_id: no incidents are available to you. Leave it out, and send the times themselves.")
	}

	_, created, err := c.Incident(ctx, id, nil)
	switch {
	case refusal.Is(err, refusal.Unknown): // Models fill in an argument that they do not need.
		return time.Time{}, refusal.New(refusal.Unknown,
			"incident_id: %s Or leave incident_id out: only times such as incident-1h need it.", err)
	case err == nil && created.IsZero():
		return time.Time{}, refusal.New(refusal.Invalid,
			"incident_id: %s has no creation time. Leave it out, and send the times themselves.",
			refusal.Quote(id))
	}
	return created, err
}

// Incident returns some fields of an incident, ready to show, and when it was created, if that is known.
func (c *Call) Incident(ctx context.Context, id string, fields []string) (answer.Record, time.Time, error) {
	timeField := c.View.Incidents.Dataset.Time.Name
	shown, err := c.findIncident(ctx, id, append(slices.Clip(fields), timeField))
	if err != nil {
		return nil, time.Time{}, err
	}

	// What was shown parses whether the back end held a time or a date.
	shownTime := shown.Rows[0][slices.Index(shown.Columns, timeField)]
	created, _ := c.Builder().Clock.Parse(fmt.Sprint(shownTime))
	return shown.Record(0), created, nil
}

// findIncident returns one row: the newest incident with exactly this id, or else with it in another letter case.
func (c *Call) findIncident(ctx context.Context, id string, fields []string) (answer.Table, error) {
	role := c.View.Incidents
	for _, filter := range []query.Filter{query.Is(role.ID, id), analysis.SameName(role.Dataset, role.ID, id)} {
		scope, err := c.Builder().Scope(role.Dataset, filter)
		if refusal.Is(err, refusal.Invalid) || refusal.Is(err, refusal.OverLimit) {
			break // It is not of the ids' type.
		}
		if err != nil {
			return answer.Table{}, err
		}

		q, err := scope.Rows(fields, 1, 0)
		if err != nil {
			return answer.Table{}, err
		}
		q.NewestFirst = true
		found, err := c.Rows(ctx, q)
		if err != nil {
			return answer.Table{}, err
		}
		if len(found.Rows) == 0 {
			continue
		}

		if found.Total > 1 {
			c.Note(fmt.Sprintf("%d incidents have this id; the newest is used.", found.Total))
		}
		return c.Display(nil).Table(q.Columns, found.Rows), nil
	}

	return answer.Table{}, refusal.New(refusal.Unknown,
		"No incident %s is available to you. Call list_incidents for the ids.", refusal.Quote(id))
}
