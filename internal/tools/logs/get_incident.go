package logs

import (
	"context"
	"fmt"
	"time"

	"picket/internal/core/meter"
	"picket/internal/core/window"
	"picket/internal/tools/toolkit"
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

func GetIncident() toolkit.Tool {
	return toolkit.Tool{
		Name: "get_incident", Toolset: toolkit.SIEMSet, Offered: toolkit.HasIncidents,
		Description: "One incident, with a suggested window for the log tools.",
		Handler: toolkit.Handle(func(ctx context.Context, c *toolkit.Call, a getIncidentArgs) (any, error) {
			d := c.View.Incidents.Dataset
			var fields []string
			for _, f := range d.Fields[:min(len(d.Fields), mostIncidentFields)] {
				fields = append(fields, f.Name)
			}
			if len(fields) < len(d.Fields) {
				c.Note(fmt.Sprintf("Only the first %d of %s's fields are shown.", len(fields), d.Name))
			}
			incident, created, err := c.Incident(ctx, a.ID, fields)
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
