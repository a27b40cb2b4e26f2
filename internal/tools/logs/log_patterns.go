package logs

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"picket/internal/analysis"
	"picket/internal/analysis/logtext"
	"picket/internal/analysis/patterns"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/payload"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/tools/toolkit"
)

const (
	sampledEvents = 5000
	// keptBytes bounds the messages that are kept whole once they are folded.
	keptBytes = 16 << 20
	// Without a limit, a page of rare patterns goes on past the usual rows while they are within pageBytes.
	pageBytes = 4500
)

// messageNames are what logs call their message, in order of preference.
var messageNames = []string{"message", "msg", "body", "log", "_raw", "event.original"}

type logPatternsArgs struct {
	toolkit.ScopeArgs
	Field   string `arg:"field" desc:"Default: the message"`
	Order   string `arg:"order" enum:"top,rare"`
	Pattern string `arg:"pattern" desc:"One returned: top values of each <*>"`
	toolkit.SliceArgs
}

// needsWhole tells the messages of which the answer may need more than the start:
// those that fill a pattern's slots, or else those with payloads to decode.
func (a logPatternsArgs) needsWhole() func(message string) bool {
	if a.Pattern != "" {
		return patterns.MayFollow(a.Pattern)
	}
	return payload.IsHinted
}

func logPatternsTool() toolkit.Tool {
	return toolkit.Tool{
		Name:    "log_patterns",
		Toolset: toolkit.SIEMSet,
		Description: "Fold messages into templates with counts: what is usual, or with order rare, what is not. " +
			"Samples over 5000 events.",
		Offered: hasLogs,
		Handler: toolkit.Handle(logPatterns),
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
	field, err := messageField(scope.Dataset, a.Field)
	if err != nil {
		return nil, err
	}

	var memory thrift
	defer memory.end()

	folded, err := foldMessages(ctx, c, scope, field, a.needsWhole(), &memory)
	if err != nil {
		return nil, err
	}

	found := answer.Patterns{
		Sampled:  folded.weight() > 1,
		Field:    field,
		Patterns: len(folded.patterns),
		Missing:  max(0, folded.total-folded.withField),
	}
	found.Tally, err = c.Tally(ctx, scope, folded.total)
	if err != nil {
		return nil, err
	}
	if found.Total > 0 && found.Patterns == 0 {
		found.Empty = fmt.Sprintf("None of the events has %s. Name another in field.", field)
	}

	if a.Pattern != "" {
		return slotValues(ctx, c, a, folded, found)
	}

	table := folded.table(c)
	if a.Order == "rare" {
		patterns.SortRarestFirst(folded.patterns)
		if a.Limit == nil {
			longest := toolkit.Slice{Limit: c.Limits.Rows, Offset: slice.Offset}
			slice.Limit = max(slice.Limit, table.RowsWithin(pageBytes, longest))
		}
	}

	payloads := folded.payloads(c, slice)
	return c.FitPage(ctx, table, slice, func(page answer.Page) answer.Answer {
		shown := found
		shown.Page = page
		shown.Decoded = payloads.Head(len(page.Rows))
		return &shown
	})
}

// foldedMessages are the patterns of all the events that have a field, or of a sample of them.
type foldedMessages struct {
	patterns []patterns.Pattern
	// examples has the start of each message, as it may be shown.
	examples []string
	// whole has the first of them, up to keptBytes: in full where that is needed, and else as "".
	whole []string
	field catalog.Path
	// total counts the events in scope, and withField those of them that have the field.
	total, withField int64
}

// weight is how many events each sampled one stands for.
func (f foldedMessages) weight() float64 { return max(1, float64(f.withField)/sampledEvents) }

func (f foldedMessages) estimate(sampled int) int64 {
	return int64(math.Round(float64(sampled) * f.weight()))
}

func (f foldedMessages) table(c *toolkit.Call) toolkit.LazyTable {
	uncut := uncutDisplay(c)

	return toolkit.LazyTable{
		Columns: []string{"pattern", "count", "example"},
		Len:     len(f.patterns),
		Row: func(i int) []answer.Value {
			p := f.patterns[i]
			return []answer.Value{shownTemplate(c, p), f.estimate(len(p.Members)), uncut.Text(f.examples[p.Members[0]])}
		},
	}
}

func uncutDisplay(c *toolkit.Call) toolkit.Display {
	uncut := c.Display(nil)
	uncut.Chars = math.MaxInt
	return uncut
}

// shownTemplate keeps the end of a long one, since those often differ last.
func shownTemplate(c *toolkit.Call, p patterns.Pattern) string {
	return toolkit.CutWithin(uncutDisplay(c).Text(p.Template), c.Limits.ValueChars)
}

// payloads decodes the examples of some patterns.
func (f foldedMessages) payloads(c *toolkit.Call, s toolkit.Slice) toolkit.Payloads {
	var examples [][]query.Value
	for i := s.Offset; i < min(len(f.patterns), s.Offset+s.Limit); i++ {
		member := f.patterns[i].Members[0]

		example := f.examples[member]
		if member < len(f.whole) {
			example = f.whole[member]
		}
		examples = append(examples, []query.Value{example})
	}
	return c.Display(nil).Payloads([]catalog.Path{f.field}, examples)
}

func foldMessages(
	ctx context.Context, c *toolkit.Call, scope query.Scope, field string, needsWhole func(string) bool, memory *thrift,
) (foldedMessages, error) {
	sample, total, err := sampleMessages(ctx, c, scope, field)
	if err != nil {
		return foldedMessages{}, err
	}

	folded := foldedMessages{total: total, withField: sample.Total}
	if folded.field, err = scope.Dataset.Path(field); err != nil {
		return foldedMessages{}, err
	}

	var folder patterns.Folder
	kept := 0
	for event, err := range sample.Events {
		if err != nil {
			return foldedMessages{}, err
		}

		lines := analysis.Texts([][]query.Value{event.Values}, 0)
		if lines == nil {
			c.Note("Some events have " + field + " in the log store's index but not in their stored text, " +
				"and are in no pattern.")
			continue
		}

		// Redacted first: a template could split a credential beyond recognition.
		message := c.Veil.Redact(strings.Join(lines, "\n"))
		folder.Add(message)
		folded.examples = append(folded.examples, toolkit.Cut(logtext.Visible(message), c.Limits.ValueChars))

		if !needsWhole(message) {
			message = ""
		}
		kept += len(message)
		if kept <= keptBytes {
			folded.whole = append(folded.whole, message)
		}
		memory.hold(folder.Held() + min(kept, keptBytes))
	}
	folded.patterns = folder.Patterns()

	if folded.weight() > 1 {
		c.Note(fmt.Sprintf("Counts are estimated from a random sample of %d events, "+
			"which may lack a pattern of under %d. Narrow the window for exact ones.",
			sampledEvents, folded.estimate(3)))
	}
	return folded, nil
}

// sampleMessages also counts the events in scope, with the field or without.
func sampleMessages(
	ctx context.Context, c *toolkit.Call, scope query.Scope, field string,
) (sample query.Stream, total int64, err error) {
	if _, err := scope.Sample(field, sampledEvents); err != nil { // Refused before any work.
		return sample, 0, err
	}
	pinned, all, err := c.Pin(ctx, scope)
	if err != nil {
		return sample, 0, err
	}

	q, err := pinned.Sample(field, sampledEvents)
	if err != nil {
		return sample, 0, err
	}
	sample, err = c.Sample(ctx, q)
	return sample, all.Total, err
}

// messageField returns the field that the caller named; else the one that is called a message; else one of free text.
func messageField(d *catalog.Dataset, named string) (string, error) {
	if named != "" {
		return named, nil
	}

	texts := slices.DeleteFunc(slices.Concat(d.Defaults, d.Fields), func(f *catalog.Field) bool {
		return !query.HoldsText(f)
	})
	for _, name := range messageNames {
		isNamed := func(f *catalog.Field) bool { return strings.EqualFold(f.Name, name) }
		if i := slices.IndexFunc(texts, isNamed); i >= 0 {
			return texts[i].Name, nil
		}
	}
	if i := slices.IndexFunc(texts, func(f *catalog.Field) bool { return f.Use == catalog.UseSearch }); i >= 0 {
		return texts[i].Name, nil
	}

	return "", refusal.New(refusal.Invalid,
		"%s has no message field. Name a text or keyword field in field; describe_dataset lists them.", d.Name)
}
