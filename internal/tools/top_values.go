package tools

import (
	"cmp"
	"context"

	"picket/internal/core/refusal"
)

const defaultTop = 10

type topArgs struct {
	scopeArgs
	Field    string `arg:"field,required"`
	Limit    *int   `arg:"limit"`
	By       string `arg:"by" desc:"Second field: count pairs"`
	Distinct string `arg:"distinct" desc:"Rank by this field's distinct values"`
	Sum      string `arg:"sum" desc:"Rank by this field's sum"`
	Order    string `arg:"order" enum:"top,rare,new,regular" desc:"new: absent from baseline; regular: steadiest gaps (beacons)"`
	Baseline string `arg:"baseline" desc:"Span before start; default 7d"`
}

type topAnswer struct {
	tally
	Baseline *baseline `json:"baseline,omitempty"`
	table
	OtherCount  int64  `json:"other_count"`
	Missing     int64  `json:"missing"`
	Distinct    int64  `json:"distinct"`
	Approximate bool   `json:"distinct_is_approximate,omitempty"`
	Note        string `json:"note,omitempty"`
}

func topValues() Tool {
	return Tool{
		Name: "top_values", Toolset: SIEMSet, Offered: hasLogs,
		Description: "A field's most frequent, rare, new or regular values: find WHO or WHAT, before reading events.",
		Handler:     Handle(top),
	}
}

func top(ctx context.Context, c *Call, a topArgs) (any, error) {
	limit, err := bounded("limit", a.Limit, defaultTop, 1, c.Limits.Rows)
	if err != nil {
		return nil, err
	}
	if a.Baseline != "" && a.Order != "new" {
		return nil, refusal.New(refusal.Invalid, `baseline goes with "order": "new". Send that too, or leave it out.`)
	}
	scope, err := c.aggregationScope(ctx, a.scopeArgs)
	if err != nil {
		return nil, err
	}
	r := &ranking{Call: c}
	if a.By+a.Distinct+a.Sum == "" && cmp.Or(a.Order, "top") == "top" {
		err = r.mostFrequent(ctx, scope, a.Field, limit)
	} else {
		err = r.whole(ctx, scope, a)
	}
	if err != nil {
		return nil, err
	}
	answer := r.answer
	if answer.tally, err = c.tally(ctx, scope, answer.Total); err != nil {
		return nil, err
	}
	shown := r.table(scope.Window.Start.Location(), limit)
	return c.fit(ctx, len(shown.Rows), func(n int) any {
		answer.table, answer.OtherCount = shown.head(n), r.answer.OtherCount
		for _, rest := range r.entries[n:] {
			answer.OtherCount += rest.Count
		}
		return answer
	})
}
