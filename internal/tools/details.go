package tools

import (
	"context"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/meter"
	"picket/internal/core/query"
)

// details returns the first rows that match, ready to show under the details' labels, and their total.
func (c *Call) details(ctx context.Context, d *catalog.Dataset, details []catalog.Detail, filters ...query.Filter) (table, int64, error) {
	scope, err := c.builder().Scope(d, filters...)
	if err != nil {
		return table{}, 0, err
	}
	return c.detailsIn(ctx, scope, details)
}

func (c *Call) detailsIn(ctx context.Context, scope query.Scope, details []catalog.Detail) (table, int64, error) {
	labels, paths := split(details)
	q, err := scope.Rows(paths, c.Limits.Rows, 0)
	if err != nil {
		return table{}, 0, err
	}
	found, err := c.rows(ctx, q)
	meter.Of(ctx).Add(meter.Cost{Returned: len(found.Rows)})
	return table{labels, c.display(nil).rows(q.Columns, found.Rows)}, found.Total, err
}

// split returns the labels and paths of details, leaving out a path that is empty or repeated.
func split(details []catalog.Detail) (labels, paths []string) {
	for _, d := range details {
		if d.Path != "" && !slices.Contains(paths, d.Path) {
			labels, paths = append(labels, d.Label), append(paths, d.Path)
		}
	}
	return labels, paths
}

func assetColumns(role *catalog.Assets) []catalog.Detail {
	return []catalog.Detail{
		{Label: "hostname", Path: role.Name}, {Label: "ip", Path: role.Address},
		{Label: "service", Path: role.Service}, {Label: "environment", Path: role.Environment},
	}
}
