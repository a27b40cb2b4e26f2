package logs

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"picket/internal/analysis/patterns"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/tools/toolkit"
)

const (
	sampledEvents = 5000
	// foldedChars bounds the work on one message.
	foldedChars = 2000
)

type patternArgs struct {
	toolkit.ScopeArgs
	Field string `arg:"field"`
	Order string `arg:"order" enum:"top,rare"`
	toolkit.SliceArgs
}

type patternAnswer struct {
	toolkit.Tally
	Sampled  bool  `json:"sampled"`
	Patterns int   `json:"patterns"`
	Missing  int64 `json:"missing,omitempty"`
	toolkit.Page
}

func LogPatterns() toolkit.Tool {
	return toolkit.Tool{
		Name: "log_patterns", Toolset: toolkit.SIEMSet, Offered: toolkit.HasLogs,
		Description: "Fold messages into templates with counts: what is usual, or with order rare, what is not.",
		Handler:     toolkit.Handle(fold),
	}
}

func fold(ctx context.Context, c *toolkit.Call, a patternArgs) (any, error) {
	if _, _, err := c.Bounds(a.SliceArgs); err != nil {
		return nil, err
	}
	scope, err := c.AggregationScope(ctx, a.ScopeArgs)
	if err != nil {
		return nil, err
	}
	field := cmp.Or(a.Field, messageField(scope))
	if field == "" {
		return nil, refusal.New(refusal.Invalid, "%s has no message field. Name a text or keyword field in field; describe_dataset lists them.", scope.Dataset.Name)
	}
	q, err := scope.Sample(field, sampledEvents)
	if err != nil {
		return nil, err
	}
	sample, err := c.Backends.Logs[scope.Dataset.Source].Sample(ctx, q)
	if err != nil {
		return nil, err
	}
	c.Note(sample.Incomplete...)
	var messages, folded []string
	for _, row := range sample.Rows {
		if lines := toolkit.TextsOf([][]query.Value{row}, 0); lines != nil {
			message := strings.Join(lines, "\n")
			// Redacted first: a template could split a credential beyond recognition.
			messages, folded = append(messages, message), append(folded, toolkit.Cut(c.Redacted(message), foldedChars))
		}
	}
	found := patterns.Fold(folded)
	if a.Order == "rare" {
		slices.SortStableFunc(found, func(a, b patterns.Pattern) int { return len(a.Members) - len(b.Members) })
	}
	weight := float64(sample.Total) / float64(max(1, len(sample.Rows)))
	count := func(n int) int64 { return int64(math.Round(float64(n) * weight)) }
	answer := patternAnswer{Sampled: weight > 1, Patterns: len(found), Missing: count(len(sample.Rows) - len(messages))}
	if answer.Sampled {
		c.Note(fmt.Sprintf("Counts are estimated from a random sample of %d events, which may lack a pattern of under %d. Narrow the window for exact ones.", len(sample.Rows), count(3)))
	}
	if answer.Tally, err = c.Tally(ctx, scope, sample.Total); err != nil {
		return nil, err
	}
	show := c.Display(nil)
	return c.Page(ctx, a.SliceArgs, []string{"pattern", "count", "example"}, len(found), func(i int) []query.Value {
		p := found[i]
		return []query.Value{show.Text(p.Template), count(len(p.Members)), show.Text(messages[p.Members[0]])}
	}, func(p toolkit.Page) any {
		answer.Page = p
		return answer
	})
}

// messageField returns the search field that the dataset shows by default, else its first, else "".
func messageField(scope query.Scope) string {
	searched := scope.SearchFields()
	for _, f := range slices.Concat(scope.Dataset.Defaults, searched) {
		if slices.Contains(searched, f) {
			return f.Name
		}
	}
	return ""
}
