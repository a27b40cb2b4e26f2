package logs

import (
	"cmp"
	"context"

	"picket/internal/core/refusal"
	"picket/internal/tools/toolkit"
)

const defaultTop = 10

func TopValues() toolkit.Tool {
	return toolkit.Tool{
		Name: "top_values", Toolset: toolkit.SIEMSet, Offered: toolkit.HasLogs,
		Description: "A field's most frequent, rare, new or regular values: find WHO or WHAT, before reading events.",
		Handler:     toolkit.Handle(top),
	}
}

func top(ctx context.Context, c *toolkit.Call, a toolkit.TopArgs) (any, error) {
	limit, err := toolkit.Bounded("limit", a.Limit, defaultTop, 1, c.Limits.Rows)
	if err != nil {
		return nil, err
	}
	if a.Baseline != "" && a.Order != "new" {
		return nil, refusal.New(refusal.Invalid, `baseline goes with "order": "new". Send that too, or leave it out.`)
	}
	scope, err := c.AggregationScope(ctx, a.ScopeArgs)
	if err != nil {
		return nil, err
	}
	r := &toolkit.Ranking{Call: c}
	if a.By+a.Distinct+a.Sum == "" && cmp.Or(a.Order, "top") == "top" {
		err = r.MostFrequent(ctx, scope, a.Field, limit)
	} else {
		err = r.Whole(ctx, scope, a)
	}
	if err != nil {
		return nil, err
	}
	answer := r.Answer
	if answer.Tally, err = c.Tally(ctx, scope, answer.Total); err != nil {
		return nil, err
	}
	shown := r.Table(scope.Window.Start.Location(), limit)
	return c.Fit(ctx, len(shown.Rows), func(n int) any {
		answer.Table, answer.OtherCount = shown.Head(n), r.Answer.OtherCount
		for _, rest := range r.Entries[n:] {
			answer.OtherCount += rest.Count
		}
		return answer
	})
}
