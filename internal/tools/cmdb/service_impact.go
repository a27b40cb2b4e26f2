package cmdb

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"picket/internal/analysis"
	"picket/internal/analysis/services"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/tools/toolkit"
)

type serviceImpactArgs struct {
	Name      string `arg:"name,required" desc:"Service or host"`
	Direction string `arg:"direction" enum:"dependents,dependencies" desc:"Omit for what depends on it"`
	Depth     *int   `arg:"depth" desc:"1 = direct only"`
	toolkit.OffsetArgs
}

func serviceImpactTool() toolkit.Tool {
	return toolkit.Tool{
		Name:        "service_impact",
		Toolset:     toolkit.CMDBSet,
		Description: "Blast radius: what depends on a service or host, or what it needs.",
		Offered:     func(v *catalog.View) bool { return v.Services != nil && v.Dependencies != nil },
		Handler:     toolkit.Handle(serviceImpact),
	}
}

func serviceImpact(ctx context.Context, c *toolkit.Call, a serviceImpactArgs) (answer.Answer, error) {
	depth, err := toolkit.Bounded("depth", a.Depth, services.MostRows, 1, services.MostRows)
	if err != nil {
		return nil, err
	}
	direction := cmp.Or(services.Direction(a.Direction), services.Dependents)

	graph, err := services.Load(ctx, c.Reader, c.View, direction)
	if err != nil {
		return nil, err
	}
	roots, err := servicesNamed(ctx, c, graph, a.Name)
	if err != nil {
		return nil, err
	}
	listed, deeper := stepsToList(c, graph, roots, depth)

	impact := answer.Impact{Direction: string(direction), Total: len(listed), Deeper: deeper}
	for _, key := range roots {
		impact.Of = append(impact.Of, showService(c, graph, key)[0])
	}
	switch {
	case !graph.HasEdges():
		impact.Empty = "No dependencies are configured at all, so the CMDB cannot tell. " +
			"This does not mean that there are none."
	case len(listed) == 0:
		impact.Empty = "The CMDB records no " + impact.Direction + " of it that you may see."
	}

	slice, err := a.UpTo(c.Limits.Rows)
	if err != nil {
		return nil, err
	}
	return c.FitPage(ctx, showSteps(c, graph, listed), slice, func(page answer.Page) answer.Answer {
		paged := impact
		paged.Page = page
		return &paged
	})
}

// stepsToList returns the services within a depth that the caller may see, and counts those beyond it.
func stepsToList(
	c *toolkit.Call, graph *services.Graph, roots []string, depth int,
) (listed []services.Step, deeper int) {
	hidden := 0
	for _, step := range graph.Reach(roots) {
		switch {
		case graph.Row(step.Key) == nil:
			hidden++
		case step.Depth > depth:
			deeper++
		default:
			listed = append(listed, step)
		}
	}

	if hidden > 0 {
		c.Note(fmt.Sprintf(
			"%d services on the way are missing from %s or hidden from you. They are followed, but not listed.",
			hidden, c.View.Services.Dataset.Name))
	}
	return listed, deeper
}

func showSteps(c *toolkit.Call, graph *services.Graph, steps []services.Step) toolkit.LazyTable {
	return toolkit.LazyTable{
		Columns: slices.Concat([]string{"service", "depth"}, graph.Labels[1:], []string{"via"}),
		Len:     len(steps),
		Row: func(i int) []answer.Value {
			service := showService(c, graph, steps[i].Key)
			via := showService(c, graph, steps[i].Via)
			return slices.Concat([]answer.Value{service[0], steps[i].Depth}, service[1:], via[:1])
		},
	}
}

// showService returns a service's name and details, or one null for a hidden service.
func showService(c *toolkit.Call, graph *services.Graph, key string) []answer.Value {
	row := graph.Row(key)
	if row == nil {
		return []answer.Value{nil}
	}
	return c.Display(nil).Row(graph.Columns, row)
}

// servicesNamed returns the keys of the services that have a name, or that a host of that name runs.
func servicesNamed(ctx context.Context, c *toolkit.Call, graph *services.Graph, name string) ([]string, error) {
	if keys := graph.Named(name); keys != nil {
		return keys, nil
	}

	if role := c.View.Assets; role != nil && role.Service != "" {
		hosts, err := c.FindAsset(ctx, name, []catalog.Detail{{Path: role.Service}})
		if err != nil {
			return nil, err
		}
		if keys := graph.Named(analysis.Texts(hosts.Rows, 0)...); keys != nil {
			return keys, nil
		}
		if hosts.Total > 0 {
			return nil, refusal.New(refusal.Unknown,
				"The CMDB names no service of the host %s that is available to you, so its impact is unknown. "+
					"get_asset shows what is known.", refusal.Quote(name))
		}
	}

	var known []query.Counted
	for _, key := range graph.Keys {
		known = append(known, query.Counted{Value: graph.Row(key)[0]})
	}
	return nil, refusal.New(refusal.Unknown, "No service or host %s is available to you. The services are: %s.",
		refusal.Quote(name), c.Quoted(graph.Columns[0].Field, known))
}
