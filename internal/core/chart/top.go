package chart

import (
	"slices"
	"strings"

	"picket/internal/core/answer"
)

// A Top is a ranking of values, or of pairs of them.
type Top struct {
	// Fields names what was counted.
	Fields, Note string
	Rows         []Ranked
}

// Ranked is one row of a Top.
type Ranked struct {
	Value Cell
	// Partners holds a pair's second value.
	Partners []Cell
	Count    Cell
	// Measures are the columns after the count, each with its name.
	Measures []string
	Decoded  []Cell
}

// NewTop lays out an answer, given its Cells.
func NewTop(a answer.Top, cells [][]Cell) Top {
	count := countColumn(a.Table)
	if count < 1 {
		return Top{Note: a.Note}
	}

	top := Top{Fields: strings.Join(a.Columns[:count], " and "), Note: a.Note}
	for i, row := range cells {
		r := Ranked{
			Value:    row[0],
			Partners: row[1:count],
			Count:    row[count],
			Decoded:  DecodedIn(i, a.Decoded, a.Caveats),
		}
		for j := count + 1; j < len(row); j++ {
			r.Measures = append(r.Measures, a.Columns[j]+" "+Number(row[j].Text))
		}
		top.Rows = append(top.Rows, r)
	}
	return top
}

// countColumn returns the last of that name, since a field may have it too, or else -1.
func countColumn(t answer.Table) int {
	for i, name := range slices.Backward(t.Columns) {
		if name == "count" {
			return i
		}
	}
	return -1
}
