package toolkit

import (
	"context"
	"fmt"
	"slices"
	"time"

	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// incidentTime returns when an incident was created.
func (c *Call) incidentTime(ctx context.Context, id string) (time.Time, error) {
	if c.View.Incidents == nil {
		return time.Time{}, refusal.New(refusal.Invalid, "incident_id: no incidents are available to you. Leave it out, and send the times themselves.")
	}
	_, created, err := c.Incident(ctx, id, nil)
	if refusal.Is(err, refusal.Unknown) { // Models fill in an argument that they do not need.
		err = refusal.New(refusal.Unknown, "incident_id: %s Or leave incident_id out: only times such as incident-1h need it.", err)
	} else if err == nil && created.IsZero() {
		err = refusal.New(refusal.Invalid, "incident_id: %s has no creation time. Leave it out, and send the times themselves.", refusal.Quote(id))
	}
	return created, err
}

// incident returns some fields of an incident, and when it was created, if that is known.
func (c *Call) Incident(ctx context.Context, id string, fields []string) (Record, time.Time, error) {
	role := c.View.Incidents
	timeField := role.Dataset.Time.Name
	for _, filter := range []query.Filter{query.Is(role.ID, id), SameName(role.Dataset, role.ID, id)} {
		scope, err := c.Builder().Scope(role.Dataset, filter)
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
		found, err := c.Rows(ctx, q)
		if err != nil {
			return nil, time.Time{}, err
		}
		if len(found.Rows) == 0 {
			continue
		}
		if found.Total > 1 {
			c.Note(fmt.Sprintf("%d incidents have this id; the newest is used.", found.Total))
		}
		shown := Table{Names(q.Columns), c.Display(nil).Rows(q.Columns, found.Rows)}
		// What was shown parses whether the back end held a time or a date.
		created, _ := c.Builder().Clock.Parse(fmt.Sprint(shown.Rows[0][slices.Index(shown.Columns, timeField)]))
		return shown.Record(0), created, nil
	}
	return nil, time.Time{}, refusal.New(refusal.Unknown, "No incident %s is available to you. Call list_incidents for the ids.", refusal.Quote(id))
}

// activeStatus stands for every status of an unresolved incident.
const ActiveStatus = "active"
