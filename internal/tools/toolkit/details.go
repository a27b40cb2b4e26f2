package toolkit

import (
	"context"

	"picket/internal/analysis"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/meter"
	"picket/internal/core/query"
)

// Details returns the first rows that match, ready to show under the details' labels, and their total.
func (c *Call) Details(
	ctx context.Context, d *catalog.Dataset, details []catalog.Detail, filters ...query.Filter,
) (answer.Table, int64, error) {
	scope, err := c.Builder().Scope(d, filters...)
	if err != nil {
		return answer.Table{}, 0, err
	}

	labels, paths := analysis.SplitDetails(details)
	q, err := scope.Rows(paths, c.Limits.Rows, 0)
	if err != nil {
		return answer.Table{}, 0, err
	}
	found, err := c.Rows(ctx, q)
	if err != nil {
		return answer.Table{}, 0, err
	}

	meter.Of(ctx).Add(meter.Cost{Returned: len(found.Rows)})
	return answer.Table{Columns: labels, Rows: c.Display(nil).Rows(q.Columns, found.Rows)}, found.Total, nil
}
