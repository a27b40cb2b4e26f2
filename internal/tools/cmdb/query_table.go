package cmdb

import (
	"context"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/tools/toolkit"
)

type queryTableArgs struct {
	Dataset string        `arg:"dataset,required"`
	Filters query.Filters `arg:"filters"`
	Fields  []string      `arg:"fields"`
	GroupBy []string      `arg:"group_by" desc:"Count by these"`
	toolkit.SliceArgs
}

type groupedAnswer struct {
	Total  int64 `json:"total"`
	Groups int   `json:"groups"`
	toolkit.Page
	Empty string `json:"empty,omitempty"`
}

func QueryTable() toolkit.Tool {
	return toolkit.Tool{
		Name: "query_table", Toolset: toolkit.CMDBSet, Offered: toolkit.HasTables,
		Description: "List or count a CMDB table's rows. Any field may follow joins: service.team.name.",
		Handler: toolkit.Handle(func(ctx context.Context, c *toolkit.Call, a queryTableArgs) (any, error) {
			d, err := c.View.Dataset(a.Dataset)
			if err != nil {
				return nil, err
			} else if !d.IsTable() {
				return nil, refusal.New(refusal.Invalid, "%s holds events: use count_events, top_values or search_events. The tables are: %s.", d.Name, refusal.List(catalog.DatasetNames(c.View.Tables())))
			}
			scope, err := c.Builder().Scope(d, a.Filters...)
			if err != nil {
				return nil, err
			} else if len(a.GroupBy) > 0 {
				return groupRows(ctx, c, scope, a)
			}
			q, err := c.Slice(scope, a.Fields, a.SliceArgs)
			if err != nil {
				return nil, err
			}
			return c.Choose(ctx, q, toolkit.Names(q.Columns), nil)
		}),
	}
}

func groupRows(ctx context.Context, c *toolkit.Call, scope query.Scope, a queryTableArgs) (any, error) {
	if slices.ContainsFunc(a.Fields, func(name string) bool { return name != "count" && !slices.Contains(a.GroupBy, name) }) {
		return nil, refusal.New(refusal.Invalid, "With group_by, the columns are its fields and count. Leave fields out, or add them to group_by.")
	}
	q, err := scope.Groups(a.GroupBy...)
	if err != nil {
		return nil, err
	}
	r := &toolkit.Ranking{Call: c}
	if err := r.List(ctx, q); err != nil {
		return nil, err
	}
	r.Sort()
	empty, err := c.Explain(ctx, scope, r.Answer.Total)
	if err != nil {
		return nil, err
	}
	return c.Page(ctx, a.SliceArgs, r.Columns(), len(r.Entries), func(i int) []query.Value { return r.Row(c.Display(nil), i) }, func(p toolkit.Page) any {
		return groupedAnswer{r.Answer.Total, len(r.Entries), p, empty}
	})
}
