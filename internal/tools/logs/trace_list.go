package logs

import (
	"context"
	"slices"
	"strings"

	"picket/internal/analysis/trace"
	"picket/internal/core/answer"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/tools/toolkit"
)

func traceList(ctx context.Context, c *toolkit.Call, a traceArgs) (answer.Answer, error) {
	values, list, err := readIndicators(a.Values, c.Limits.ListValues)
	if err != nil {
		return nil, refusal.About("values", err)
	}
	// Each page costs a whole search, so it holds all the rows that fit.
	slice, err := a.UpTo(len(list) * len(c.View.Logs()))
	if err != nil {
		return nil, err
	}
	s, err := newSweep(ctx, c, a.WindowArgs)
	if err != nil {
		return nil, err
	}

	tallies := make([][]trace.Tally, len(s.searches))
	coverage, err := s.run(ctx, func(i int, t trace.Tracer) (found bool, err error) {
		tallies[i], err = t.Count(ctx, list)
		return slices.ContainsFunc(tallies[i], func(t trace.Tally) bool { return t.Total() > 0 }), err
	})
	if err != nil {
		return nil, err
	}

	show := traceDisplay{c.Display(s.zone()), s.zone()}
	var rows [][]answer.Value
	found := 0
	for place, value := range values {
		before := len(rows)
		for i, search := range s.searches {
			if tallies[i] != nil && tallies[i][place].Total() > 0 {
				rows = append(rows, show.hit(value, search.dataset.Name, tallies[i][place]))
			}
		}
		if len(rows) > before {
			found++
		}
	}

	hits := toolkit.LazyTable{
		Columns: []string{"value", "dataset", "count", "mentions", "first", "last"},
		Len:     len(rows),
		Row:     func(i int) []answer.Value { return rows[i] },
	}
	return c.FitPage(ctx, hits, slice, func(page answer.Page) answer.Answer {
		return &answer.TraceList{
			Window:   s.window.Echo(),
			Found:    found,
			NotFound: len(values) - found,
			Page:     page,
			Coverage: coverage,
		}
	})
}

// readIndicators returns the values without blanks and repeats, and what each is read as.
func readIndicators(sent []string, most int) (values []string, list []query.Indicator, err error) {
	if len(sent) > most {
		return nil, nil, refusal.New(refusal.OverLimit,
			"%d is over the limit of %d. Send them in several calls.", len(sent), most)
	}

	for _, value := range sent {
		value = strings.TrimSpace(value)
		if value == "" || slices.Contains(values, value) {
			continue
		}

		in, err := query.ReadIndicator(value)
		if err != nil {
			return nil, nil, refusal.About(refusal.Quote(value), err)
		}
		values = append(values, value)
		list = append(list, in)
	}

	if list == nil {
		return nil, nil, refusal.New(refusal.Invalid, "all are blank. Send addresses, hosts, users, domains or hashes.")
	}
	return values, list, nil
}
