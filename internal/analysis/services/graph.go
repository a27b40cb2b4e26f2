// Package services follows the dependencies between the services of a CMDB.
package services

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"picket/internal/analysis"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// MostRows bounds the services, and the dependencies, that one graph holds.
const MostRows = 500_000

// A Direction is which way a graph's edges lead from a service.
type Direction string

// The directions.
const (
	Dependents   Direction = "dependents"
	Dependencies Direction = "dependencies"
)

// A Graph is the services that a caller may see, and their dependencies in one direction.
// An edge may lead through a service that the caller may not see.
type Graph struct {
	// Columns are a service's name, and then its details. Labels are theirs.
	Columns []catalog.Path
	Labels  []string
	// Keys are those of the services that the caller may see, in the table's order.
	Keys []string

	rows  map[string][]query.Value
	edges map[string][]string
}

// Load reads the graph of a view that has the roles of services and dependencies.
func Load(ctx context.Context, r *analysis.Reader, view *catalog.View, direction Direction) (*Graph, error) {
	dependencies := view.Dependencies
	ends := []string{dependencies.Service, dependencies.DependsOn}
	if direction == Dependents {
		slices.Reverse(ends)
	}

	g := &Graph{rows: map[string][]query.Value{}, edges: map[string][]string{}}
	if err := g.loadEdges(ctx, r, dependencies.Dataset, ends); err != nil {
		return nil, err
	}

	// Without a declared reference, the ends are names.
	key := view.Services.Name
	end, _ := dependencies.Dataset.Path(ends[0]) // The role has checked its paths.
	if end.References != nil {
		key = end.References.Name
	}
	if err := g.loadServices(ctx, r, view.Services, key); err != nil {
		return nil, err
	}
	return g, nil
}

func (g *Graph) loadEdges(ctx context.Context, r *analysis.Reader, d *catalog.Dataset, ends []string) error {
	rows, err := wholeTable(ctx, r, d, ends)
	if err != nil {
		return err
	}

	for _, row := range rows {
		if row[0] != nil && row[1] != nil {
			from := fmt.Sprint(row[0])
			g.edges[from] = append(g.edges[from], fmt.Sprint(row[1]))
		}
	}
	return nil
}

func (g *Graph) loadServices(ctx context.Context, r *analysis.Reader, role *catalog.Services, keyField string) error {
	labels, paths := analysis.SplitDetails(append([]catalog.Detail{{Path: role.Name}}, role.Details...))
	g.Labels = labels
	for _, path := range paths {
		column, _ := role.Dataset.Path(path) // The role has checked its paths.
		g.Columns = append(g.Columns, column)
	}

	rows, err := wholeTable(ctx, r, role.Dataset, append(paths, keyField))
	if err != nil {
		return err
	}

	for _, row := range rows {
		key := fmt.Sprint(row[len(paths)])
		g.rows[key] = row[:len(paths)]
		g.Keys = append(g.Keys, key)
	}
	return nil
}

func wholeTable(ctx context.Context, r *analysis.Reader, d *catalog.Dataset, fields []string) ([][]query.Value, error) {
	scope, err := r.Builder().Scope(d)
	if err != nil {
		return nil, err
	}

	rows, err := r.EveryRow(ctx, scope, MostRows, fields...)
	if refusal.Is(err, refusal.OverLimit) {
		return nil, refusal.New(refusal.OverLimit,
			"%s has over %d rows, too many to follow. Call query_table on it, one step at a time.", d.Name, MostRows)
	}
	return rows, err
}

// HasEdges reports whether the caller may see any dependency at all.
func (g *Graph) HasEdges() bool { return len(g.edges) > 0 }

// Row returns a service's values for Columns, or nil if it is missing or hidden.
func (g *Graph) Row(key string) []query.Value { return g.rows[key] }

func (g *Graph) name(key string) string {
	if g.rows[key] == nil {
		return ""
	}
	return fmt.Sprint(g.rows[key][0])
}

// Named returns the keys of the services that have any of the names, in any letter case.
func (g *Graph) Named(names ...string) []string {
	var keys []string
	for _, key := range g.Keys {
		isItsName := func(name string) bool { return strings.EqualFold(name, g.name(key)) }
		if slices.ContainsFunc(names, isItsName) {
			keys = append(keys, key)
		}
	}
	return keys
}

// A Step is a service, and the one before it on the shortest path from a root.
type Step struct {
	Key, Via string
	Depth    int
}

// Reach returns each service that the roots lead to once, nearest first. A cycle does not bring a root back.
func (g *Graph) Reach(roots []string) []Step {
	seen := map[string]bool{}
	var queue []Step
	for _, key := range roots {
		seen[key] = true
		queue = append(queue, Step{Key: key})
	}

	for i := 0; i < len(queue); i++ {
		from := queue[i]
		for _, key := range g.edges[from.Key] {
			if !seen[key] {
				seen[key] = true
				queue = append(queue, Step{Key: key, Via: from.Key, Depth: from.Depth + 1})
			}
		}
	}

	reached := queue[len(roots):]
	slices.SortStableFunc(reached, func(a, b Step) int {
		return cmp.Or(cmp.Compare(a.Depth, b.Depth), strings.Compare(g.name(a.Key), g.name(b.Key)))
	})
	return reached
}
