package tools

import (
	"context"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

type queryTableArgs struct {
	Dataset string        `arg:"dataset,required"`
	Filters query.Filters `arg:"filters"`
	Fields  []string      `arg:"fields"`
	GroupBy []string      `arg:"group_by" desc:"Count by these"`
	sliceArgs
}

type groupedAnswer struct {
	Total  int64 `json:"total"`
	Groups int   `json:"groups"`
	page
	Empty string `json:"empty,omitempty"`
}

func queryTable() Tool {
	return Tool{
		Name: "query_table", Toolset: CMDBSet, Offered: hasTables,
		Description: "List or count a CMDB table's rows. Any field may follow joins: service.team.name.",
		Handler: Handle(func(ctx context.Context, c *Call, a queryTableArgs) (any, error) {
			d, err := c.View.Dataset(a.Dataset)
			if err != nil {
				return nil, err
			} else if !d.IsTable() {
				return nil, refusal.New(refusal.Invalid, "%s holds events: use count_events, top_values or search_events. The tables are: %s.", d.Name, refusal.List(catalog.DatasetNames(c.View.Tables())))
			}
			scope, err := c.builder().Scope(d, a.Filters...)
			if err != nil {
				return nil, err
			} else if len(a.GroupBy) > 0 {
				return c.groupRows(ctx, scope, a)
			}
			q, err := c.slice(scope, a.Fields, a.sliceArgs)
			if err != nil {
				return nil, err
			}
			return c.choose(ctx, q, names(q.Columns), nil)
		}),
	}
}

func (c *Call) groupRows(ctx context.Context, scope query.Scope, a queryTableArgs) (any, error) {
	if slices.ContainsFunc(a.Fields, func(name string) bool { return name != "count" && !slices.Contains(a.GroupBy, name) }) {
		return nil, refusal.New(refusal.Invalid, "With group_by, the columns are its fields and count. Leave fields out, or add them to group_by.")
	}
	q, err := scope.Groups(a.GroupBy...)
	if err != nil {
		return nil, err
	}
	r := &ranking{Call: c}
	if err := r.list(ctx, q); err != nil {
		return nil, err
	}
	r.sort()
	empty, err := c.explain(ctx, scope, r.answer.Total)
	if err != nil {
		return nil, err
	}
	return c.page(ctx, a.sliceArgs, r.columns(), len(r.entries), func(i int) []query.Value { return r.row(c.display(nil), i) }, func(p page) any {
		return groupedAnswer{r.answer.Total, len(r.entries), p, empty}
	})
}
