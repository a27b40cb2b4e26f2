package hunt

import (
	"iter"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

// A matcher returns those of some rows that meet a condition, in order. It does not change its argument.
type matcher func(rows []int32) []int32

// matching yields the events that a matcher passes.
func (b *batch) matching(m matcher) iter.Seq[query.Scanned] {
	return func(yield func(query.Scanned) bool) {
		for _, row := range m(b.all) {
			if !yield(b.events[row]) {
				return
			}
		}
	}
}

// compile returns a matcher that agrees with the node's Eval. place says where a field is among an event's values.
func (b *batch) compile(node query.Node, place func(*catalog.Field) int) matcher {
	each := func(nodes []query.Node) []matcher {
		matchers := make([]matcher, len(nodes))
		for i, n := range nodes {
			matchers[i] = b.compile(n, place)
		}
		return matchers
	}

	switch node := node.(type) {
	case query.And:
		return allOf(each(node))
	case query.Or:
		return anyOf(each(node))
	case query.Not:
		inner := b.compile(node.Of, place)
		return func(rows []int32) []int32 { return without(rows, inner(rows)) }
	case query.Test:
		if _, isOfTwo := node.Predicate.(query.LikeField); !isOfTwo {
			return b.byValue(node, b.column(place(node.Field)))
		}
	case query.OneItem:
	}
	return b.byEvent(node, place)
}

func (b *batch) column(at int) *column {
	for len(b.columns) <= at {
		b.columns = append(b.columns, nil)
	}
	if b.columns[at] == nil {
		b.columns[at] = &column{byText: map[string]int32{}}
	}
	return b.columns[at]
}

func allOf(matchers []matcher) matcher {
	return func(rows []int32) []int32 {
		for _, m := range matchers {
			if len(rows) == 0 {
				break
			}
			rows = m(rows)
		}
		return rows
	}
}

func anyOf(matchers []matcher) matcher {
	return func(rows []int32) []int32 {
		left := rows
		for _, m := range matchers {
			left = without(left, m(left))
		}
		return without(rows, left)
	}
}

// without returns the rows that are not among some of them.
func without(rows, some []int32) []int32 {
	if len(some) == 0 {
		return rows
	}
	if len(some) == len(rows) {
		return nil
	}

	left := make([]int32, 0, len(rows)-len(some))
	for _, row := range rows {
		if len(some) > 0 && some[0] == row {
			some = some[1:]
		} else {
			left = append(left, row)
		}
	}
	return left
}

// byValue decides a test once for each distinct value among the rows.
func (b *batch) byValue(test query.Test, c *column) matcher {
	return func(rows []int32) (passing []int32) {
		holds := onColumn(test, c)
		if holds == nil {
			return nil
		}

		b.verdicts = slices.Grow(b.verdicts[:0], len(c.values))[:len(c.values)]
		clear(b.verdicts)

		for _, row := range rows {
			at := c.rows[row]
			if b.verdicts[at] == undecided {
				b.verdicts[at] = fails
				if holds(at) {
					b.verdicts[at] = passes
				}
			}
			if b.verdicts[at] == passes {
				passing = append(passing, row)
			}
		}
		return passing
	}
}

// onColumn returns a test of a column's values, which uses their folded spelling rather than fold each anew.
// It serves until the batch is reset, and is nil if no value can pass.
func onColumn(test query.Test, c *column) func(at int32) bool {
	onFolded := func(p query.Predicate) func(int32) bool {
		exact := query.Test{Path: catalog.Path{Field: anyText}, Predicate: p}
		return func(at int32) bool { return exact.Holds(c.folded[at]) }
	}

	hasPart := func(place query.Place, parts []string) func(int32) bool {
		if place == query.Anywhere {
			parts = c.possible(parts)
		}
		if len(parts) == 0 {
			return nil
		}
		return onFolded(query.Substring{Place: place, Values: parts})
	}

	switch p := test.Predicate.(type) {
	case query.Substring:
		if p.IgnoreCase {
			return hasPart(p.Place, p.Values)
		}
	case query.Equals:
		if p.IgnoreCase {
			return onFolded(query.Equals{Values: query.FoldAll(p.Values)})
		}
	case query.Pattern:
		if p.Needles != nil {
			mayHold := hasPart(query.Anywhere, p.Needles)
			if mayHold == nil {
				return nil
			}
			return func(at int32) bool { return mayHold(at) && test.Holds(c.values[at]) }
		}
	default:
	}
	return func(at int32) bool { return test.Holds(c.values[at]) }
}

var anyText = &catalog.Field{Kind: catalog.Keyword}

// byEvent is for a condition that no single value decides.
func (b *batch) byEvent(node query.Node, place func(*catalog.Field) int) matcher {
	for test := range query.Tests(node) {
		place(test.Field) // So that it is read.
	}

	return func(rows []int32) (passing []int32) {
		for _, row := range rows {
			event := func(p catalog.Path) query.Value {
				return query.MapText(b.events[row].Values[place(p.Field)], veil.Seal)
			}
			if node.Eval(event) {
				passing = append(passing, row)
			}
		}
		return passing
	}
}
