package logs

import (
	"context"
	"fmt"
	"time"

	"picket/internal/core/answer"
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

func getIncidentTool() toolkit.Tool {
	return toolkit.Tool{
		Name:        "get_incident",
		Toolset:     toolkit.SIEMSet,
		Description: "One incident, with a suggested window for the log tools.",
		Offered:     hasIncidents,
		Handler:     toolkit.Handle(getIncident),
	}
}

func getIncident(ctx context.Context, c *toolkit.Call, a getIncidentArgs) (answer.Answer, error) {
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

	facts := &answer.Facts{Fields: incident}
	if !created.IsZero() {
		facts.Suggested = &answer.SuggestedWindow{
			Start: window.Format(created.Add(-suggestedMargin)),
			End:   window.Format(created.Add(suggestedMargin)),
		}
	}
	return facts, nil
}
