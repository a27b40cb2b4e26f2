package catalog

import (
	"context"

	"picket/internal/core/query"
	"picket/internal/tools/toolkit"
)

func ListDatasets() toolkit.Tool {
	return toolkit.Tool{
		Name: "list_datasets", Toolset: toolkit.CatalogSet, Offered: toolkit.HasDatasets,
		Description: "List the log datasets and CMDB tables that you may query.",
		Handler: toolkit.Handle(func(ctx context.Context, c *toolkit.Call, a toolkit.OffsetArgs) (any, error) {
			all := toolkit.Table{Columns: []string{"name", "backend", "description"}}
			for _, d := range c.View.Datasets {
				all.Rows = append(all.Rows, []query.Value{d.Name, d.Backend, d.Description})
			}
			return catalogPage(ctx, c, all, a, func(p toolkit.Page) any { return p })
		}),
	}
}

// catalogPage answers with as much of a table from the catalog as fits.
func catalogPage(ctx context.Context, c *toolkit.Call, all toolkit.Table, a toolkit.OffsetArgs, answer func(toolkit.Page) any) (any, error) {
	whole, n := c.Aside(), len(all.Rows)
	whole.Limits.Rows = n
	return whole.Page(ctx, toolkit.SliceArgs{&n, a.Offset}, all.Columns, n, func(i int) []query.Value { return all.Rows[i] }, answer)
}
