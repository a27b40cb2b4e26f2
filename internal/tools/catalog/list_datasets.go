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
	datasets := c.View.Datasets
	slice, err := a.UpTo(len(datasets))
	if err != nil {
		return nil, err
	}

	all := toolkit.LazyTable{
		Columns: []string{"name", "backend", "description"},
		Len:     len(datasets),
		Row: func(i int) []answer.Value {
			return []answer.Value{datasets[i].Name, datasets[i].Backend, datasets[i].Description}
		},
	}
	return c.FitPage(ctx, all, slice, func(page answer.Page) answer.Answer {
		return &answer.Datasets{Page: page}
	})
}
