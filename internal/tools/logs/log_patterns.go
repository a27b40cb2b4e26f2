package logs

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"picket/internal/analysis"
	"picket/internal/analysis/patterns"
	"picket/internal/core/answer"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/tools/toolkit"
)

const (
	sampledEvents = 5000
	// foldedChars bounds the work on one message.
	foldedChars = 2000
)

type logPatternsArgs struct {
	toolkit.ScopeArgs
	Field string `arg:"field"`
	Order string `arg:"order" enum:"top,rare"`
	toolkit.SliceArgs
}

func logPatternsTool() toolkit.Tool {
	return toolkit.Tool{
		Name:        "log_patterns",
		Toolset:     toolkit.SIEMSet,
		Description: "Fold messages into templates with counts: what is usual, or with order rare, what is not.",
		Offered:     hasLogs,
		Handler:     toolkit.Handle(logPatterns),
	}
}

func logPatterns(ctx context.Context, c *toolkit.Call, a logPatternsArgs) (answer.Answer, error) {
	slice, err := a.Slice(c)
	if err != nil {
		return nil, err
	}
	scope, err := c.AggregationScope(ctx, a.ScopeArgs)
	if err != nil {
		return nil, err
	}
	sample, err := sampleMessages(ctx, c, scope, a.Field)
	if err != nil {
		return nil, err
	}

	found := foldMessages(c, sample.messages)
	if a.Order == "rare" {
		slices.SortStableFunc(found, func(a, b patterns.Pattern) int { return len(a.Members) - len(b.Members) })
	}

	tally, err := c.Tally(ctx, scope, sample.total)
	if err != nil {
		return nil, err
	}
	show := c.Display(nil)
	table := toolkit.LazyTable{
		Columns: []string{"pattern", "count", "example"},
		Len:     len(found),
		Row: func(i int) []answer.Value {
			p := found[i]
			example := sample.messages[p.Members[0]]
			return []answer.Value{show.Text(p.Template), sample.estimate(len(p.Members)), show.Text(example)}
		},
	}
	return c.FitPage(ctx, table, slice, func(page answer.Page) answer.Answer {
		return &answer.Patterns{
			Tally:    tally,
			Sampled:  sample.weight() > 1,
			Patterns: len(found),
			Missing:  sample.estimate(sample.events - len(sample.messages)),
			Page:     page,
		}
	})
}

// A messageSample is the messages of some events, out of a total. An event may lack one.
type messageSample struct {
	messages []string
	events   int
	total    int64
}

// weight is how many events each sampled one stands for.
func (s messageSample) weight() float64 { return float64(s.total) / float64(max(1, s.events)) }

func (s messageSample) estimate(sampled int) int64 {
	return int64(math.Round(float64(sampled) * s.weight()))
}

func sampleMessages(ctx context.Context, c *toolkit.Call, scope query.Scope, field string) (messageSample, error) {
	field = cmp.Or(field, messageField(scope))
	if field == "" {
		return messageSample{}, refusal.New(refusal.Invalid,
			"%s has no message field. Name a text or keyword field in field; describe_dataset lists them.",
			scope.Dataset.Name)
	}
	q, err := scope.Sample(field, sampledEvents)
	if err != nil {
		return messageSample{}, err
	}
	found, err := c.Sample(ctx, q)
	if err != nil {
		return messageSample{}, err
	}

	sample := messageSample{events: len(found.Rows), total: found.Total}
	for _, row := range found.Rows {
		if lines := analysis.Texts([][]query.Value{row}, 0); lines != nil {
			sample.messages = append(sample.messages, strings.Join(lines, "\n"))
		}
	}

	if sample.weight() > 1 {
		c.Note(fmt.Sprintf("Counts are estimated from a random sample of %d events, "+
			"which may lack a pattern of under %d. Narrow the window for exact ones.",
			sample.events, sample.estimate(3)))
	}
	return sample, nil
}

// foldMessages redacts first: a template could split a credential beyond recognition.
func foldMessages(c *toolkit.Call, messages []string) []patterns.Pattern {
	redacted := make([]string, len(messages))
	for i, message := range messages {
		redacted[i] = toolkit.Cut(c.Redacted(message), foldedChars)
	}
	return patterns.Fold(redacted)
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
