package chart

import (
	"slices"
	"strconv"
	"strings"

	"picket/internal/core/answer"
	"picket/internal/core/lazyregexp"
)

// A Cell is one value, and what can be done with it.
type Cell struct {
	Text string
	// Trace, Only and Without are links, or empty.
	Trace, Only, Without string
	Flagged              bool
	// Share is a count's, in percent of the highest.
	Share float64
}

// CutMark matches the end of a value that was cut, and says where a model could read on.
var CutMark = lazyregexp.New(`(…\[\+\d+ \w+); char_offset=(\d+)\]`)

// NewCell shows a value of an answer with some caveats.
func NewCell(value answer.Value, caveats answer.Caveats) Cell {
	c := Cell{Text: CutMark().ReplaceAllString(answer.Flatten(value), "$1]")}
	if caveats.Untrusted != nil {
		isInText := func(start string) bool { return strings.Contains(c.Text, start) }
		c.Flagged = slices.ContainsFunc(caveats.Untrusted.Starts, isInText)
	}
	return c
}

// Cells shows each value of a table. Those of the column count get their shares.
func Cells(t answer.Table, show func(column string, value answer.Value) Cell) [][]Cell {
	rows := make([][]Cell, len(t.Rows))
	for i, row := range t.Rows {
		for j, value := range row {
			rows[i] = append(rows[i], show(t.Columns[j], value))
		}
	}

	if column := countColumn(t); column >= 0 {
		setShares(rows, column)
	}
	return rows
}

func setShares(rows [][]Cell, column int) {
	highest := 1.0
	for _, row := range rows {
		row[column].Share, _ = strconv.ParseFloat(row[column].Text, 64)
		highest = max(highest, row[column].Share)
	}

	for _, row := range rows {
		row[column].Share *= 100 / highest
	}
}

// DecodedIn returns the texts of a row's payloads.
func DecodedIn(row int, all []answer.Decoded, caveats answer.Caveats) (texts []Cell) {
	for _, payload := range all {
		if slices.Contains(payload.Rows, row) {
			texts = append(texts, NewCell(payload.Text, caveats))
		}
	}
	return texts
}

// A line reads one row of a table by the names of its columns. One that it lacks is empty.
type line struct {
	values  answer.Record
	caveats answer.Caveats
}

func (l line) text(column string) string { return answer.Flatten(l.values.Get(column)) }

func (l line) cell(column string) Cell { return NewCell(l.values.Get(column), l.caveats) }

func (l line) integer(column string) int {
	n, _ := strconv.Atoi(l.text(column))
	return n
}
