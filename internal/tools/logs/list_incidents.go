package logs

import (
	"context"
	"slices"
	"strings"

	"picket/internal/core/query"
	"picket/internal/tools/toolkit"
)

type listIncidentsArgs struct {
	Status   string `arg:"status" desc:"active = all unresolved"`
	Severity string `arg:"severity"`
	toolkit.SliceArgs
}

func ListIncidents() toolkit.Tool {
	return toolkit.Tool{
		Name: "list_incidents", Toolset: toolkit.SIEMSet, Offered: toolkit.HasIncidents,
		Description: "List incidents, newest first.",
		Handler: toolkit.Handle(func(ctx context.Context, c *toolkit.Call, a listIncidentsArgs) (any, error) {
			role := c.View.Incidents
			var active []query.Filter
			if strings.EqualFold(a.Status, toolkit.ActiveStatus) {
				switch {
				case role.Active == nil: // A queue without statuses resolves nothing.
					a.Status = ""
				case role.Status != "":
					a.Status, active = "", []query.Filter{query.Is(role.Status, role.Active...)}
				}
			}
			choices, filters, err := toolkit.Chosen(role.Dataset, toolkit.Choice{"status", role.Status, a.Status}, toolkit.Choice{"severity", role.Severity, a.Severity})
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
			q, err := c.Slice(scope, fields, a.SliceArgs)
			if err != nil {
				return nil, err
			}
			q.NewestFirst = true
			return c.Choose(ctx, q, toolkit.Names(q.Columns), choices)
		}),
	}
}
