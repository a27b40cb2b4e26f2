package cmdb

import (
	"context"
	"slices"

	"picket/internal/core/answer"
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

func queryTableTool() toolkit.Tool {
	return toolkit.Tool{
		Name:        "query_table",
		Toolset:     toolkit.CMDBSet,
		Description: "List or count a CMDB table's rows. Any field may follow joins: service.team.name.",
		Offered:     func(v *catalog.View) bool { return len(v.Tables()) > 0 },
		Handler:     toolkit.Handle(queryTable),
	}
}

func queryTable(ctx context.Context, c *toolkit.Call, a queryTableArgs) (answer.Answer, error) {
	d, err := c.View.Dataset(a.Dataset)
	if err != nil {
		return nil, err
	}
	if !d.IsTable() {
		return nil, refusal.New(refusal.Invalid,
			"%s holds events: use count_events, top_values or search_events. The tables are: %s.",
			d.Name, refusal.List(catalog.DatasetNames(c.View.Tables())))
	}
	scope, err := c.Builder().Scope(d, query.FromJSON(a.Filters))
	if err != nil {
		return nil, err
	}

	if len(a.GroupBy) > 0 {
		return groupRows(ctx, c, scope, a)
	}

	q, err := c.RowsQuery(scope, a.Fields, a.SliceArgs)
	if err != nil {
		return nil, err
	}
	return c.List(ctx, q, toolkit.Names(q.Columns), nil)
}

func groupRows(ctx context.Context, c *toolkit.Call, scope query.Scope, a queryTableArgs) (answer.Answer, error) {
	for _, name := range a.Fields {
		if name != "count" && !slices.Contains(a.GroupBy, name) {
			return nil, refusal.New(refusal.Invalid,
				"With group_by, the columns are its fields and count. Leave fields out, or add them to group_by.")
		}
	}
	q, err := scope.Groups(a.GroupBy...)
	if err != nil {
		return nil, err
	}
	slice, err := a.Slice(c)
	if err != nil {
		return nil, err
	}

	groups, err := c.Ranker().ByCount(ctx, q)
	if err != nil {
		return nil, err
	}
	empty, err := c.Explain(ctx, scope, groups.Total)
	if err != nil {
		return nil, err
	}

	return c.FitPage(ctx, c.Display(nil).Ranking(groups), slice, func(page answer.Page) answer.Answer {
		return &answer.Listing{Total: groups.Total, Groups: new(len(groups.Entries)), Page: page, Empty: empty}
	})
}
