package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"picket/internal/analysis/sigma"
	"picket/internal/client/terminal"
	"picket/internal/core/answer"
	"picket/internal/core/query"
)

// A huntSummary is what --json prints.
type huntSummary struct {
	Incomplete []string      `json:"incomplete,omitempty"`
	Assumed    []string      `json:"assumed,omitempty"`
	Rules      []matchedRule `json:"rules"`
}

// A matchedRule has its count over all datasets.
type matchedRule struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Level string `json:"level"`
	Count int64  `json:"count"`
}

func summarizeHunt(found answer.Hunt) huntSummary {
	summary := huntSummary{Incomplete: found.Incomplete, Assumed: found.Assumed, Rules: []matchedRule{}}
	for _, row := range found.Rows {
		cell := cellsByName(found.Columns, row)
		at := slices.IndexFunc(summary.Rules, func(r matchedRule) bool { return r.ID == cell("rule") })
		if at < 0 {
			at = len(summary.Rules)
			rule := matchedRule{ID: cell("rule"), Title: cell("title"), Level: cell("level")}
			summary.Rules = append(summary.Rules, rule)
		}

		count, _ := strconv.ParseInt(cell("count"), 10, 64) // The tool wrote a whole number.
		summary.Rules[at].Count += count
	}
	return summary
}

func cellsByName(columns []string, row []answer.Value) func(name string) string {
	return func(name string) string {
		var items []string
		for _, item := range query.Scalars(row[slices.Index(columns, name)]) {
			items = append(items, fmt.Sprint(item))
		}
		return strings.Join(items, ", ")
	}
}

func showHunt(p terminal.Printer, found answer.Hunt, args huntArguments) {
	header := []string{"level", "count", "first", "title", "hosts", "dataset", "rule", "author"}
	var rows [][]string
	for _, row := range found.Rows {
		cell := cellsByName(found.Columns, row)
		var shown []string
		for _, name := range header {
			shown = append(shown, cell(name))
		}
		rows = append(rows, shown)
	}

	if rows != nil {
		p.Table(header, rows)
		p.Blank()
	}

	p.Line(terminal.Plain,
		"From %s to %s, at level %s and above: %d matched, %d ran, %d did not apply, %d could not be run.",
		found.Window.Start, found.Window.End, args.Level, len(summarizeHunt(found).Rules),
		found.Rules.Ran, found.Rules.DidNotApply, found.Rules.CouldNotRun)
	if rows != nil {
		p.Line(terminal.Faint, `For a rule's events, call search_events with "filters": {"$rule": "RULE"}.`)
	}
}

func showHuntGaps(p terminal.Printer, found answer.Hunt, skipped []*sigma.Problem, all bool) {
	showProblems(p, skipped, all)
	if found.Rules.Ran+found.Rules.CouldNotRun == 0 {
		p.Line(terminal.Warning, "No rule applies to the events from %s to %s. Try an earlier --start.",
			found.Window.Start, found.Window.End)
	}
	if found.NoLogSource != nil {
		p.Line(terminal.Warning, "Not searched, as the catalog gives no logsource: %s",
			strings.Join(found.NoLogSource, ", "))
	}
	for _, dataset := range found.BeyondRetention {
		p.Line(terminal.Warning, "%s keeps only the last %s.", dataset.Key, dataset.Value)
	}
	for _, reason := range found.Incomplete {
		p.Line(terminal.Warning, "Incomplete: %s", reason)
	}
	for _, assumption := range found.Assumed {
		p.Line(terminal.Faint, "Assumed: %s", assumption)
	}
}

// showProblems names a few rules for each reason, or all.
func showProblems(p terminal.Printer, problems []*sigma.Problem, all bool) {
	const few = 5

	seen := map[sigma.Reason]int{}
	unnamed := 0
	for _, problem := range problems {
		seen[problem.Reason]++
		if all || seen[problem.Reason] <= few {
			p.Line(terminal.Faint, "%s", problem)
		} else {
			unnamed++
		}
	}

	if unnamed > 0 {
		p.Line(terminal.Faint, "And %d more, which `picket hunt --verbose` names.", unnamed)
	}
}
