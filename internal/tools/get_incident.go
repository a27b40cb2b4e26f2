package tools

import (
	"context"
	"fmt"
	"slices"
	"time"

	"picket/internal/core/meter"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
)

const (
	suggestedMargin    = time.Hour
	mostIncidentFields = 60
)

type getIncidentArgs struct {
	ID string `arg:"id,required"`
}

type suggestedWindow struct {
	Start string `json:"start"`
	End   string `json:"end"`
}

func getIncident() Tool {
	return Tool{
		Name: "get_incident", Toolset: SIEMSet, Offered: hasIncidents,
		Description: "One incident, with a suggested window for the log tools.",
		Handler: Handle(func(ctx context.Context, c *Call, a getIncidentArgs) (any, error) {
			d := c.View.Incidents.Dataset
			var fields []string
			for _, f := range d.Fields[:min(len(d.Fields), mostIncidentFields)] {
				fields = append(fields, f.Name)
			}
			if len(fields) < len(d.Fields) {
				c.note(fmt.Sprintf("Only the first %d of %s's fields are shown.", len(fields), d.Name))
			}
			incident, created, err := c.incident(ctx, a.ID, fields)
			if err != nil {
				return nil, err
			}
			meter.Of(ctx).Add(meter.Cost{Returned: 1})
			if !created.IsZero() {
				incident.Add("suggested_window", suggestedWindow{window.Format(created.Add(-suggestedMargin)), window.Format(created.Add(suggestedMargin))})
			}
			return incident, nil
		}),
	}
}

// incidentTime returns when an incident was created.
func (c *Call) incidentTime(ctx context.Context, id string) (time.Time, error) {
	if c.View.Incidents == nil {
		return time.Time{}, refusal.New(refusal.Invalid, "incident_id: no incidents are available to you. Leave it out, and send the times themselves.")
	}
	_, created, err := c.incident(ctx, id, nil)
	if refusal.Is(err, refusal.Unknown) { // Models fill in an argument that they do not need.
		err = refusal.New(refusal.Unknown, "incident_id: %s Or leave incident_id out: only times such as incident-1h need it.", err)
	} else if err == nil && created.IsZero() {
		err = refusal.New(refusal.Invalid, "incident_id: %s has no creation time. Leave it out, and send the times themselves.", refusal.Quote(id))
	}
	return created, err
}

// incident returns some fields of an incident, and when it was created, if that is known.
func (c *Call) incident(ctx context.Context, id string, fields []string) (record, time.Time, error) {
	role := c.View.Incidents
	timeField := role.Dataset.Time.Name
	for _, filter := range []query.Filter{query.Is(role.ID, id), sameName(role.Dataset, role.ID, id)} {
		scope, err := c.builder().Scope(role.Dataset, filter)
		if refusal.Is(err, refusal.Invalid) || refusal.Is(err, refusal.OverLimit) {
			break // It is not of the ids' type.
		} else if err != nil {
			return nil, time.Time{}, err
		}
		q, err := scope.Rows(append(slices.Clip(fields), timeField), 1, 0)
		if err != nil {
			return nil, time.Time{}, err
		}
		q.NewestFirst = true
		found, err := c.rows(ctx, q)
		if err != nil {
			return nil, time.Time{}, err
		}
		if len(found.Rows) == 0 {
			continue
		}
		if found.Total > 1 {
			c.note(fmt.Sprintf("%d incidents have this id; the newest is used.", found.Total))
		}
		shown := table{names(q.Columns), c.display(nil).rows(q.Columns, found.Rows)}
		// What was shown parses whether the back end held a time or a date.
		created, _ := c.builder().Clock.Parse(fmt.Sprint(shown.Rows[0][slices.Index(shown.Columns, timeField)]))
		return shown.record(0), created, nil
	}
	return nil, time.Time{}, refusal.New(refusal.Unknown, "No incident %s is available to you. Call list_incidents for the ids.", refusal.Quote(id))
}
