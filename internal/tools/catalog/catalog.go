// Package catalog holds the tools that say what a caller may query. They read only the view.
package catalog

import (
	"context"

	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/tools/toolkit"
)

// Tools returns the toolset, in the order in which a model reads it.
func Tools() []toolkit.Tool {
	return []toolkit.Tool{listDatasetsTool(), describeDatasetTool()}
}

func hasDatasets(v *catalog.View) bool { return len(v.Datasets) > 0 }

// fitPage answers with as much of a table from the catalog as fits.
func fitPage(
	ctx context.Context, c *toolkit.Call, all answer.Table, a toolkit.OffsetArgs,
	build func(answer.Page) answer.Answer,
) (answer.Answer, error) {
	slice, err := a.UpTo(len(all.Rows))
	if err != nil {
		return nil, err
	}

	row := func(i int) []answer.Value { return all.Rows[i] }
	return c.FitPage(ctx, toolkit.LazyTable{Columns: all.Columns, Len: len(all.Rows), Row: row}, slice, build)
}
