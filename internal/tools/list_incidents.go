package tools

import (
	"context"
	"slices"
	"strings"

	"picket/internal/core/query"
)

// activeStatus stands for every status of an unresolved incident.
const activeStatus = "active"

type listIncidentsArgs struct {
	Status   string `arg:"status" desc:"active = all unresolved"`
	Severity string `arg:"severity"`
	sliceArgs
}

func listIncidents() Tool {
	return Tool{
		Name: "list_incidents", Toolset: SIEMSet, Offered: hasIncidents,
		Description: "List incidents, newest first.",
		Handler: Handle(func(ctx context.Context, c *Call, a listIncidentsArgs) (any, error) {
			role := c.View.Incidents
			var active []query.Filter
			if strings.EqualFold(a.Status, activeStatus) {
				switch {
				case role.Active == nil: // A queue without statuses resolves nothing.
					a.Status = ""
				case role.Status != "":
					a.Status, active = "", []query.Filter{query.Is(role.Status, role.Active...)}
				}
			}
			choices, filters, err := chosen(role.Dataset, choice{"status", role.Status, a.Status}, choice{"severity", role.Severity, a.Severity})
			if err != nil {
				return nil, err
			}
			scope, err := c.builder().Scope(role.Dataset, append(active, filters...)...)
			if err != nil {
				return nil, err
			}
			fields := []string{role.ID}
			for _, f := range role.Dataset.Defaults {
				if !slices.Contains(fields, f.Name) {
					fields = append(fields, f.Name)
				}
			}
			q, err := c.slice(scope, fields, a.sliceArgs)
			if err != nil {
				return nil, err
			}
			q.NewestFirst = true
			return c.choose(ctx, q, names(q.Columns), choices)
		}),
	}
}
