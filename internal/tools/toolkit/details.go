package toolkit

import (
	"context"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/meter"
	"picket/internal/core/query"
)

// details returns the first rows that match, ready to show under the details' labels, and their total.
func (c *Call) Details(ctx context.Context, d *catalog.Dataset, details []catalog.Detail, filters ...query.Filter) (Table, int64, error) {
	scope, err := c.Builder().Scope(d, filters...)
	if err != nil {
		return Table{}, 0, err
	}
	return c.detailsIn(ctx, scope, details)
}

func (c *Call) detailsIn(ctx context.Context, scope query.Scope, details []catalog.Detail) (Table, int64, error) {
	labels, paths := Split(details)
	q, err := scope.Rows(paths, c.Limits.Rows, 0)
	if err != nil {
		return Table{}, 0, err
	}
	found, err := c.Rows(ctx, q)
	meter.Of(ctx).Add(meter.Cost{Returned: len(found.Rows)})
	return Table{labels, c.Display(nil).Rows(q.Columns, found.Rows)}, found.Total, err
}

// split returns the labels and paths of details, leaving out a path that is empty or repeated.
func Split(details []catalog.Detail) (labels, paths []string) {
	for _, d := range details {
		if d.Path != "" && !slices.Contains(paths, d.Path) {
			labels, paths = append(labels, d.Label), append(paths, d.Path)
		}
	}
	return labels, paths
}

func AssetColumns(role *catalog.Assets) []catalog.Detail {
	return []catalog.Detail{
		{Label: "hostname", Path: role.Name}, {Label: "ip", Path: role.Address},
		{Label: "service", Path: role.Service}, {Label: "environment", Path: role.Environment},
	}
}
