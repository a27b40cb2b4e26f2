package logs

import (
	"cmp"
	"context"
	"strings"

	"picket/internal/analysis/ranking"
	"picket/internal/core/answer"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
	"picket/internal/tools/toolkit"
)

const defaultTop = 10

type topValuesArgs struct {
	toolkit.ScopeArgs
	Field    string `arg:"field,required"`
	Limit    *int   `arg:"limit"`
	By       string `arg:"by" desc:"Second field: count pairs"`
	Distinct string `arg:"distinct" desc:"Rank by a field's distinct values"`
	Part     string `arg:"part" enum:"domain,address" desc:"domain+distinct=field: DNS tunnels"`
	Sum      string `arg:"sum" desc:"Rank by a field's sum"`
	Order    string `arg:"order" enum:"top,rare,new,regular" desc:"new: absent from baseline; regular: steadiest gaps (beacons)"`
	Baseline string `arg:"baseline" desc:"Span before start (7d)"`
}

func topValuesTool() toolkit.Tool {
	return toolkit.Tool{
		Name:        "top_values",
		Toolset:     toolkit.SIEMSet,
		Description: "A field's most frequent, rare, new or regular values: find WHO or WHAT, before reading events.",
		Offered:     hasLogs,
		Handler:     toolkit.Handle(topValues),
	}
}

func topValues(ctx context.Context, c *toolkit.Call, a topValuesArgs) (answer.Answer, error) {
	limit, err := toolkit.Bounded("limit", a.Limit, defaultTop, 1, c.Limits.Rows)
	if err != nil {
		return nil, err
	}
	order := cmp.Or(ranking.Order(a.Order), ranking.Top)
	if a.Baseline != "" && order != ranking.New {
		return nil, refusal.New(refusal.Invalid, `baseline goes with "order": "new". Send that too, or leave it out.`)
	}
	scope, err := c.AggregationScope(ctx, a.ScopeArgs)
	if err != nil {
		return nil, err
	}

	req := ranking.Request{
		Field: a.Field, By: a.By, Distinct: a.Distinct, Sum: a.Sum, Part: ranking.Part(a.Part),
		Order: order, Baseline: a.Baseline, Limit: limit,
	}
	ranked, err := c.Ranker().Rank(ctx, scope, req)
	if err != nil {
		return nil, err
	}
	tally, err := c.Tally(ctx, scope, ranked.Total)
	if err != nil {
		return nil, err
	}
	cautions := c.Ranker().Cautions(ctx, scope, req, ranked)

	show := c.Display(scope.Window.Start.Location())
	shown := show.Ranking(ranked).Table(toolkit.Slice{Limit: limit})

	var keys [][]query.Value
	for _, entry := range ranked.Entries[:len(shown.Rows)] {
		keys = append(keys, entry.Key)
	}
	payloads := show.Payloads(ranked.Keys, keys)

	return c.Fit(ctx, len(shown.Rows), func(n int) answer.Answer {
		top := topAnswer(tally, ranked, shown.Head(n))
		top.Decoded = payloads.Head(n)
		top.Note = strings.TrimSpace(top.Note + " " + strings.Join(cautions, " "))
		return top
	})
}

// topAnswer shows a ranking's first entries, and counts the rest among the others.
func topAnswer(tally answer.Tally, ranked *ranking.Ranking, first answer.Table) *answer.Top {
	top := &answer.Top{
		Tally:       tally,
		Table:       first,
		OtherCount:  ranked.Other,
		Missing:     ranked.Missing,
		Distinct:    ranked.Distinct,
		Approximate: ranked.DistinctEstimated,
		Note:        ranked.Note,
	}
	if len(ranked.Keys) > 1 && ranked.Missing > ranked.Total/2 {
		top.Note = strings.TrimSpace(top.Note + " Only events with both fields make a pair; missing counts the others. Rank each field alone.")
	}
	for _, rest := range ranked.Entries[len(first.Rows):] {
		top.OtherCount += rest.Count
	}

	if b := ranked.Baseline; b != nil {
		top.Baseline = &answer.Baseline{
			Start: window.Format(b.Window.Start),
			End:   window.Format(b.Window.End),
			Total: b.Total,
		}
	}
	return top
}
