package catalog

import (
	"context"

	"picket/internal/core/answer"
	"picket/internal/tools/toolkit"
)

func listDatasetsTool() toolkit.Tool {
	return toolkit.Tool{
		Name:        "list_datasets",
		Toolset:     toolkit.CatalogSet,
		Description: "List the log datasets and CMDB tables that you may query.",
		Offered:     hasDatasets,
		Handler:     toolkit.Handle(listDatasets),
	}
}

func listDatasets(ctx context.Context, c *toolkit.Call, a toolkit.OffsetArgs) (answer.Answer, error) {
	all := answer.Table{Columns: []string{"name", "backend", "description"}}
	for _, d := range c.View.Datasets {
		all.Rows = append(all.Rows, []answer.Value{d.Name, d.Backend, d.Description})
	}

	return fitPage(ctx, c, all, a, func(page answer.Page) answer.Answer {
		return &answer.Datasets{Page: page}
	})
}
