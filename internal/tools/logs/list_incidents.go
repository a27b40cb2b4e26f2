package logs

import (
	"context"
	"slices"
	"strings"

	"picket/internal/core/answer"
	"picket/internal/core/query"
	"picket/internal/tools/toolkit"
)

// activeStatus stands for every status of an unresolved incident.
const activeStatus = "active"

type listIncidentsArgs struct {
	Status   string `arg:"status" desc:"active = all unresolved"`
	Severity string `arg:"severity"`
	toolkit.SliceArgs
}

func listIncidentsTool() toolkit.Tool {
	return toolkit.Tool{
		Name:        "list_incidents",
		Toolset:     toolkit.SIEMSet,
		Description: "List incidents, newest first.",
		Offered:     hasIncidents,
		Handler:     toolkit.Handle(listIncidents),
	}
}

func listIncidents(ctx context.Context, c *toolkit.Call, a listIncidentsArgs) (answer.Answer, error) {
	role := c.View.Incidents
	var active []query.Filter
	if strings.EqualFold(a.Status, activeStatus) {
		switch {
		case role.Active == nil: // A queue without statuses resolves nothing.
			a.Status = ""
		case role.Status != "":
			a.Status = ""
			active = []query.Filter{query.Is(role.Status, role.Active...)}
		}
	}

	choices := []toolkit.Choice{
		{Argument: "status", Path: role.Status, Value: a.Status, Special: []string{activeStatus}},
		{Argument: "severity", Path: role.Severity, Value: a.Severity},
	}
	filters, err := toolkit.Chosen(role.Dataset, choices)
	if err != nil {
		return nil, err
	}
	scope, err := c.Builder().Scope(role.Dataset, append(active, filters...)...)
	if err != nil {
		return nil, err
	}

	fields := []string{role.ID}
	for _, f := range role.Dataset.Defaults {
		if !slices.Contains(fields, f.Name) {
			fields = append(fields, f.Name)
		}
	}
	q, err := c.RowsQuery(scope, fields, a.SliceArgs)
	if err != nil {
		return nil, err
	}
	q.NewestFirst = true

	return c.List(ctx, q, toolkit.Names(q.Columns), choices)
}
