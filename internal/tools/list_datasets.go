package tools

import (
	"context"

	"picket/internal/core/query"
)

func listDatasets() Tool {
	return Tool{
		Name: "list_datasets", Toolset: CatalogSet, Offered: hasDatasets,
		Description: "List the log datasets and CMDB tables that you may query.",
		Handler: Handle(func(ctx context.Context, c *Call, a offsetArgs) (any, error) {
			all := table{Columns: []string{"name", "backend", "description"}}
			for _, d := range c.View.Datasets {
				all.Rows = append(all.Rows, []query.Value{d.Name, d.Backend, d.Description})
			}
			return c.catalogPage(ctx, all, a, func(p page) any { return p })
		}),
	}
}

type offsetArgs struct {
	Offset *int `arg:"offset"`
}

// catalogPage answers with as much of a table from the catalog as fits.
func (c *Call) catalogPage(ctx context.Context, all table, a offsetArgs, answer func(page) any) (any, error) {
	whole, n := c.aside(), len(all.Rows)
	whole.Limits.Rows = n
	return whole.page(ctx, sliceArgs{&n, a.Offset}, all.Columns, n, func(i int) []query.Value { return all.Rows[i] }, answer)
}
