package cmdb

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/tools/toolkit"
)

// mostDependencies bounds the services, and the dependencies, that one call reads.
const mostDependencies = 100_000

type impactArgs struct {
	Name      string `arg:"name,required" desc:"Service or host"`
	Direction string `arg:"direction" enum:"dependents,dependencies" desc:"Omit for what depends on it"`
	Depth     *int   `arg:"depth" desc:"1 = direct only"`
	toolkit.OffsetArgs
}

type impactAnswer struct {
	// Of names the services at depth 0.
	Of        []query.Value `json:"of"`
	Direction string        `json:"direction"`
	Total     int           `json:"total"`
	toolkit.Page
	// Deeper counts the services beyond the depth asked for.
	Deeper int    `json:"deeper,omitempty"`
	Empty  string `json:"empty,omitempty"`
}

func ServiceImpact() toolkit.Tool {
	return toolkit.Tool{
		Name: "service_impact", Toolset: toolkit.CMDBSet,
		Offered:     func(v *catalog.View) bool { return v.Services != nil && v.Dependencies != nil },
		Description: "Blast radius: what depends on a service or host, or what it needs.",
		Handler:     toolkit.Handle(impact),
	}
}

func impact(ctx context.Context, c *toolkit.Call, a impactArgs) (any, error) {
	depth, err := toolkit.Bounded("depth", a.Depth, mostDependencies, 1, mostDependencies)
	if err != nil {
		return nil, err
	}
	answer := impactAnswer{Direction: cmp.Or(a.Direction, "dependents")}
	g, err := loadServiceGraph(ctx, c, answer.Direction == "dependents")
	if err != nil {
		return nil, err
	}
	roots, err := servicesNamed(ctx, c, g, a.Name)
	if err != nil {
		return nil, err
	}
	show, hidden := c.Display(nil), 0
	shown := func(key string) []query.Value { // The name and the details, or nothing of a hidden service.
		if g.services[key] == nil {
			return []query.Value{nil}
		}
		return show.Rows(g.columns, [][]query.Value{g.services[key]})[0]
	}
	for _, key := range roots {
		answer.Of = append(answer.Of, shown(key)[0])
	}
	reached := slices.DeleteFunc(g.reach(roots), func(s step) bool {
		if g.services[s.key] == nil {
			hidden++
		} else if s.depth > depth {
			answer.Deeper++
		}
		return g.services[s.key] == nil || s.depth > depth
	})
	if hidden > 0 {
		c.Note(fmt.Sprintf("%d services on the way are missing from %s or hidden from you. They are followed, but not listed.", hidden, c.View.Services.Dataset.Name))
	}
	if answer.Total = len(reached); len(g.next) == 0 {
		answer.Empty = "No dependencies are configured at all, so the CMDB cannot tell. This does not mean that there are none."
	} else if answer.Total == 0 {
		answer.Empty = "The CMDB records no " + answer.Direction + " of it that you may see."
	}
	return c.Page(ctx, toolkit.SliceArgs{Limit: &c.Limits.Rows, Offset: a.Offset}, slices.Concat([]string{"service", "depth"}, g.labels[1:], []string{"via"}), len(reached), func(i int) []query.Value {
		row := shown(reached[i].key)
		return slices.Concat(row[:1], []query.Value{reached[i].depth}, row[1:], shown(reached[i].via)[:1])
	}, func(p toolkit.Page) any {
		answer.Page = p
		return answer
	})
}

// servicesNamed returns the keys of the services that have a name, or that a host of that name runs.
func servicesNamed(ctx context.Context, c *toolkit.Call, g *serviceGraph, name string) ([]string, error) {
	if keys := g.named(name); keys != nil {
		return keys, nil
	}
	if role := c.View.Assets; role != nil && role.Service != "" {
		hosts, _, _, err := c.FindAsset(ctx, name, []catalog.Detail{{Path: role.Service}})
		if keys := g.named(toolkit.TextsOf(hosts.Rows, 0)...); err != nil || keys != nil {
			return keys, err
		} else if hosts.Rows != nil {
			return nil, refusal.New(refusal.Unknown, "The CMDB names no service of the host %s that is available to you, so its impact is unknown. get_asset shows what is known.", refusal.Quote(name))
		}
	}
	var known []query.Counted
	for _, key := range g.order {
		known = append(known, query.Counted{Value: g.services[key][0]})
	}
	return nil, refusal.New(refusal.Unknown, "No service or host %s is available to you. The services are: %s.", refusal.Quote(name), c.Quoted(g.columns[0].Field, known))
}
