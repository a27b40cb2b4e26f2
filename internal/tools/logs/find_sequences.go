package logs

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"picket/internal/analysis/sequences"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
	"picket/internal/tools/toolkit"
)

type sequenceArgs struct {
	toolkit.ScopeArgs
	By      []string      `arg:"by,required"`
	First   query.Filters `arg:"first,required" desc:"JSON: {\"outcome\":\"failure\"}"`
	Then    query.Filters `arg:"then,required" desc:"JSON: {\"outcome\":\"success\"}"`
	AtLeast *int          `arg:"at_least"`
	Within  string        `arg:"within,required" desc:"5m"`
	Limit   *int          `arg:"limit"`
}

func findSequencesTool() toolkit.Tool {
	return toolkit.Tool{
		Name:        "find_sequences",
		Toolset:     toolkit.SIEMSet,
		Description: "Who (by: 1-2 fields) had at_least N `first` events and then a `then` event, within a time.",
		Offered:     hasLogs,
		Handler:     toolkit.Handle(findSequences),
	}
}

func findSequences(ctx context.Context, c *toolkit.Call, a sequenceArgs) (answer.Answer, error) {
	limit, err := toolkit.Bounded("limit", a.Limit, defaultTop, 1, c.Limits.Rows)
	if err != nil {
		return nil, err
	}
	req, err := sequenceRequest(ctx, c, a)
	if err != nil {
		return nil, err
	}
	found, err := sequences.Find(ctx, c.Reader, req)
	if err != nil {
		return nil, err
	}

	total := len(found.Matches)
	tally := answer.Tally{Window: req.First.Window.Echo(), Total: int64(total)}
	if total == 0 {
		if tally.Empty, err = whyNoSequence(ctx, c, req, found); err != nil {
			return nil, err
		}
	}

	show := c.Display(req.First.Window.Start.Location())
	sortMatches(show, req.By, found.Matches)
	table, payloads := sequenceTable(show, req, found.Matches[:min(total, limit)])

	return c.Fit(ctx, len(table.Rows), func(n int) answer.Answer {
		shown := &answer.Sequences{Tally: tally, Table: table.Head(n), Decoded: payloads.Head(n)}
		shown.Note = spellingsNote(show, req.By, found.Matches[:n])
		if n < total {
			shown.Hint = "These have the highest counts. For the others, raise limit or leave these out with filters."
		}
		return shown
	})
}

func sequenceRequest(ctx context.Context, c *toolkit.Call, a sequenceArgs) (req sequences.Request, err error) {
	if req.AtLeast, err = toolkit.Bounded("at_least", a.AtLeast, 1, 1, math.MaxInt32); err != nil {
		return req, err
	}
	within, ok := window.ParseSpan(a.Within)
	if !ok || within == 0 {
		return req, refusal.New(refusal.Invalid,
			"within: %s is not a length of time. Send one such as 30s, 5m or 1h.", refusal.Quote(a.Within))
	}
	req.Within = within.Duration()
	if len(a.By) < 1 || len(a.By) > 2 {
		return req, refusal.New(refusal.Invalid, "by: name one or two fields that the events share, not %d.", len(a.By))
	}

	scope, err := c.AggregationScope(ctx, a.ScopeArgs)
	if err != nil {
		return req, err
	}
	keys, err := scope.Groups(a.By...)
	if err != nil {
		return req, refusal.About("by", err)
	}
	req.By = keys.Keys

	if req.First, err = c.Narrow(ctx, scope, a.WindowArgs, a.First); err != nil {
		return req, refusal.About("first", err)
	}
	if req.Then, err = c.Narrow(ctx, scope, a.WindowArgs, a.Then); err != nil {
		return req, refusal.About("then", err)
	}

	usual, err := req.Then.Page(nil, 1)
	req.Columns = slices.DeleteFunc(usual.Columns, func(p catalog.Path) bool {
		return p.Field == scope.Dataset.Time || slices.Contains(a.By, p.String())
	})
	return req, err
}

// sortMatches puts the highest count first. Ties go by time, and then by the keys as the caller sees them.
func sortMatches(show toolkit.Display, by []catalog.Path, matches []sequences.Match) {
	slices.SortFunc(matches, func(a, b sequences.Match) int {
		if order := cmp.Or(cmp.Compare(b.Count, a.Count), a.Then.Time.Compare(b.Then.Time)); order != 0 {
			return order
		}
		return strings.Compare(fmt.Sprint(show.Row(by, a.Key)), fmt.Sprint(show.Row(by, b.Key)))
	})
}

// sequenceTable leaves out the columns that none of the events that followed has filled.
func sequenceTable(
	show toolkit.Display, req sequences.Request, matches []sequences.Match,
) (answer.Table, toolkit.Payloads) {
	all := answer.Table{
		Columns: slices.Concat(toolkit.Names(req.By), []string{"count", "first", "then"}, toolkit.Names(req.Columns)),
	}
	timeField := req.First.Dataset.Time

	var values [][]query.Value
	for _, m := range matches {
		times := []answer.Value{m.Count, show.Value(timeField, m.Start), show.Value(timeField, m.Then.Time)}
		all.Rows = append(all.Rows, slices.Concat(show.Row(req.By, m.Key), times, show.Row(req.Columns, m.Then.Values)))
		values = append(values, slices.Concat(m.Key, m.Then.Values))
	}

	heading := len(all.Columns) - len(req.Columns)
	return project(all, filled(all, heading, heading)), show.Payloads(slices.Concat(req.By, req.Columns), values)
}

// spellingsNote names the other spellings of some keys, which a filter on the key would miss.
func spellingsNote(show toolkit.Display, by []catalog.Path, matches []sequences.Match) string {
	const most = 10

	var others []string
	for _, m := range matches {
		for i, spellings := range m.Spellings {
			for _, spelling := range spellings[1:] {
				others = append(others, fmt.Sprint(show.Value(by[i].Field, spelling)))
			}
		}
	}
	if others == nil {
		return ""
	}

	others = slices.Compact(slices.Sorted(slices.Values(others)))
	if more := len(others) - most; more > 0 {
		others = append(others[:most], fmt.Sprintf("and %d more", more))
	}
	return "Also counted, as other spellings of these keys: " + strings.Join(others, ", ") + "."
}

// whyNoSequence names the first step that left nothing.
func whyNoSequence(ctx context.Context, c *toolkit.Call, req sequences.Request, found sequences.Found) (string, error) {
	switch {
	case found.First.Total == 0:
		why, err := c.Explain(ctx, req.First, 0)
		return "No event matches first. " + why, err
	case found.Then.Total == 0:
		why, err := c.Explain(ctx, req.Then, 0)
		return "No event matches then. " + why, err
	}

	key := strings.Join(toolkit.Names(req.By), " and ")
	why := fmt.Sprintf("Events that match first: %d; then: %d. ", found.First.Total, found.Then.Total)
	switch {
	case found.First.Keyless:
		why += fmt.Sprintf("None of those of first has %s. Name a field that both kinds have in by.", key)
	case found.Then.Keyless:
		why += fmt.Sprintf("None of those of then has %s. Name a field that both kinds have in by.", key)
	case found.Candidates == 0:
		why += fmt.Sprintf("No %s has both %d of first and one of then, at any time in the window.", key, req.AtLeast)
	default:
		why += fmt.Sprintf("Keys with enough of both: %d, but never %d of first in the %s before one of then.",
			found.Candidates, req.AtLeast, window.Span(req.Within))
	}

	for _, p := range req.By {
		isExact := p.Masked || p.Entity != catalog.IP && !sequences.HoldsNames(p)
		if p.Kind == catalog.Keyword && isExact && !found.First.Keyless && !found.Then.Keyless {
			why += fmt.Sprintf(" Values of %s that differ in letter case or domain are different keys.", p)
		}
	}

	if c.Incomplete != nil {
		why = toolkit.OnlyInSearched + why
	}
	return why, nil
}
