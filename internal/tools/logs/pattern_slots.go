package logs

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"picket/internal/analysis/patterns"
	"picket/internal/core/answer"
	"picket/internal/core/refusal"
	"picket/internal/tools/toolkit"
)

const valuesPerSlot = 5

// slotValues answers log_patterns with the top values of each slot of one pattern.
func slotValues(
	ctx context.Context, c *toolkit.Call, a logPatternsArgs, folded foldedMessages, found answer.Patterns,
) (answer.Answer, error) {
	perSlot, limitErr := toolkit.Bounded("limit", a.Limit, valuesPerSlot, 1, c.Limits.Rows)
	slice, offsetErr := a.UpTo(c.Limits.Rows)
	if err := cmp.Or(limitErr, offsetErr); err != nil {
		return nil, err
	}

	template, members := folded.following(c, a.Pattern)
	switch {
	case len(members) == 0 && len(folded.patterns) > 0:
		return nil, refusal.New(refusal.Invalid,
			"pattern: none of the %d messages that were read follows it. "+
				"Send one as log_patterns returned it, for the same field and events.",
			len(folded.examples))
	case template.Slots() == 0:
		return nil, refusal.New(refusal.Invalid, "pattern: it has no %s, so all its messages are the same.",
			patterns.Variable)
	}

	var rows [][]answer.Value
	show := c.Display(nil)
	for i, counts := range folded.countSlots(c, template, members) {
		values := byCount(counts, a.Order == "rare")
		for _, value := range values[:min(len(values), perSlot)] {
			rows = append(rows, []answer.Value{i + 1, len(values), show.Text(value), folded.estimate(counts[value])})
		}
	}

	found.Count = folded.estimate(len(members))
	table := toolkit.LazyTable{
		Columns: []string{"slot", "distinct", "value", "count"},
		Len:     len(rows),
		Row:     func(i int) []answer.Value { return rows[i] },
	}
	return c.FitPage(ctx, table, slice, func(page answer.Page) answer.Answer {
		shown := found
		shown.Page = page
		return &shown
	})
}

// following returns the messages of a pattern as it was shown. Other events fold otherwise, so if no
// pattern is shown so, they are those that fit its text.
func (f foldedMessages) following(c *toolkit.Call, shown string) (template patterns.Template, members []int) {
	for _, p := range f.patterns {
		if shownTemplate(c, p) == shown {
			return patterns.ParseTemplate(p.Template), p.Members
		}
	}

	template = patterns.ParseTemplate(shown)
	for i, message := range f.whole {
		if _, ok := template.Values(message); ok {
			members = append(members, i)
		}
	}
	if len(f.whole) < len(f.examples) {
		c.Note(fmt.Sprintf("The messages are long, so only %d were tried against the pattern. Narrow the window.",
			len(f.whole)))
	}
	return template, members
}

// countSlots counts each slot's values in some messages.
func (f foldedMessages) countSlots(c *toolkit.Call, template patterns.Template, members []int) []map[string]int {
	slots := make([]map[string]int, template.Slots())
	for i := range slots {
		slots[i] = map[string]int{}
	}

	left := len(members)
	for _, member := range members {
		if member >= len(f.whole) {
			break
		}

		values, ok := template.Values(f.whole[member])
		if !ok {
			continue
		}

		left--
		for i, value := range values {
			slots[i][value]++
		}
	}

	if left > 0 {
		c.Note(fmt.Sprintf("The values of %d of the pattern's %d messages are not counted: "+
			"they are too long, or spaced otherwise.",
			left, len(members)))
	}
	return slots
}

// byCount returns the most frequent values first, or the rarest.
func byCount(counts map[string]int, rarest bool) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		order := cmp.Compare(counts[b], counts[a])
		if rarest {
			order = -order
		}
		return cmp.Or(order, strings.Compare(a, b))
	})
}
