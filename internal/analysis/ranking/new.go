package ranking

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
)

const defaultBaseline = "7d"

// A Baseline is the time before the window, and how many events of the same filters it held.
type Baseline struct {
	Window window.Window
	Total  int64
}

// keepNew keeps the groups that the span before the window lacks.
func (k Ranker) keepNew(ctx context.Context, r *Ranking, q query.Groups, sent string) error {
	span, ok := window.ParseSpan(cmp.Or(sent, defaultBaseline))
	if !ok || span == 0 {
		return refusal.New(refusal.Invalid,
			"baseline: %s is not a length of time. Send one such as 24h or 7d: it ends where the window starts.",
			refusal.Quote(sent))
	}
	if widest := k.Reader.WidestAggregation(q.Dataset); span > widest {
		return refusal.New(refusal.OverLimit,
			"baseline: %s is over the limit of %s. Send a shorter one.", span, widest)
	}

	start := q.Window.Start
	q.Window = window.Window{Start: start.Add(-span.Duration()), End: start}
	q.Sum = catalog.Path{}
	before, err := k.baselineGroups(ctx, q)
	if err != nil {
		return err
	}

	known := map[string]bool{}
	for _, g := range before.Groups {
		known[query.Identity(g.Key)] = true
	}
	r.Entries = slices.DeleteFunc(r.Entries, func(e Entry) bool { return known[query.Identity(e.Key)] })
	r.Baseline = &Baseline{Window: q.Window, Total: before.Total}
	r.Note = fmt.Sprintf("%d of the %d are new.", len(r.Entries), r.Distinct)
	return nil
}

// baselineGroups also notes when the baseline cannot show what was usual.
func (k Ranker) baselineGroups(ctx context.Context, q query.Groups) (query.Grouped, error) {
	aside := k.Reader.Aside()
	before, err := k.groups(ctx, aside, q)
	if err != nil {
		return before, refusal.About("baseline", err)
	}
	for _, reason := range aside.Incomplete {
		k.Reader.Note("In the baseline: " + reason)
	}

	if len(before.Groups) == 0 {
		k.Reader.Note("The baseline has no data for these filters and fields, so every value counts as new.")
		return before, nil
	}

	w := q.Window
	earlier, oldest, err := k.Reader.Nearest(ctx, q.Scope)
	if earlier.IsZero() && oldest.Sub(w.Start) > w.Span().Duration()/10 {
		k.Reader.Note("The baseline has no data before " + window.Format(oldest.In(w.Start.Location())) +
			", so a value may be older than it looks.")
	}
	return before, err
}
