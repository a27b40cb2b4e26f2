package cmdb

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/tools/toolkit"
)

// A serviceGraph is the services that a caller may see, and their dependencies in one direction.
type serviceGraph struct {
	// services holds each one's name and details, by key.
	services map[string][]query.Value
	order    []string
	labels   []string
	columns  []catalog.Path
	next     map[string][]string
}

func loadServiceGraph(ctx context.Context, c *toolkit.Call, towardsDependents bool) (*serviceGraph, error) {
	services, dependencies := c.View.Services, c.View.Dependencies
	g := &serviceGraph{services: map[string][]query.Value{}, next: map[string][]string{}}
	ends := []string{dependencies.Service, dependencies.DependsOn}
	if towardsDependents {
		slices.Reverse(ends)
	}
	edges, err := wholeTable(ctx, c, dependencies.Dataset, ends...)
	if err != nil {
		return nil, err
	}
	for _, edge := range edges {
		if from, to := edge[0], edge[1]; from != nil && to != nil {
			g.next[fmt.Sprint(from)] = append(g.next[fmt.Sprint(from)], fmt.Sprint(to))
		}
	}
	// Without a declared reference, the ends are names.
	key := services.Name
	if end, _ := dependencies.Dataset.Path(ends[0]); end.References != nil { // The role has checked its paths.
		key = end.References.Name
	}
	var paths []string
	g.labels, paths = toolkit.Split(append([]catalog.Detail{{Path: services.Name}}, services.Details...))
	for _, path := range paths {
		p, _ := services.Dataset.Path(path)
		g.columns = append(g.columns, p)
	}
	rows, err := wholeTable(ctx, c, services.Dataset, append(paths, key)...)
	for _, row := range rows {
		key := fmt.Sprint(row[len(paths)])
		g.services[key], g.order = row[:len(paths)], append(g.order, key)
	}
	return g, err
}

func wholeTable(ctx context.Context, c *toolkit.Call, d *catalog.Dataset, fields ...string) ([][]query.Value, error) {
	scope, err := c.Builder().Scope(d)
	if err != nil {
		return nil, err
	}
	return c.EveryRow(ctx, scope, mostDependencies, fields...)
}

func (g *serviceGraph) name(key string) string {
	if g.services[key] == nil {
		return ""
	}
	return fmt.Sprint(g.services[key][0])
}

// named returns the keys of the services that have any of the names, in any letter case.
func (g *serviceGraph) named(names ...string) (keys []string) {
	for _, key := range g.order {
		if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, g.name(key)) }) {
			keys = append(keys, key)
		}
	}
	return keys
}

// A step is a service, by the shortest way to it.
type step struct {
	key, via string
	depth    int
}

// reach returns each service that the roots lead to once, nearest first. A cycle does not bring a root back.
func (g *serviceGraph) reach(roots []string) []step {
	seen, queue := map[string]bool{}, []step{}
	for _, key := range roots {
		seen[key], queue = true, append(queue, step{key: key})
	}
	for i := 0; i < len(queue); i++ {
		for _, key := range g.next[queue[i].key] {
			if !seen[key] {
				seen[key], queue = true, append(queue, step{key, queue[i].key, queue[i].depth + 1})
			}
		}
	}
	queue = queue[len(roots):]
	slices.SortStableFunc(queue, func(a, b step) int {
		return cmp.Or(cmp.Compare(a.depth, b.depth), strings.Compare(g.name(a.key), g.name(b.key)))
	})
	return queue
}
