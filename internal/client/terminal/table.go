package terminal

import (
	"strings"

	"charm.land/lipgloss/v2"
)

const (
	gap = 2
	// A word longer than this may be split to make a table fit.
	longestWord = 40
	barWidth    = 40
)

// Table prints aligned columns, and wraps the widest to fit a terminal.
// If they cannot fit with their words whole, it prints a block for each row. The header may be nil.
func (p Printer) Table(header []string, rows [][]string) {
	all := rows
	if header != nil {
		all = append([][]string{header}, rows...)
	}

	widths, fits := p.columnWidths(all)
	if !fits && header != nil {
		p.blocks(header, rows)
		return
	}

	for n, row := range all {
		style := Plain
		if n == 0 && header != nil {
			style = Bold
		}
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = style.Width(widths[i]).MarginRight(gap).Render(Visible(cell))
		}
		p.write(lipgloss.JoinHorizontal(lipgloss.Top, cells...))
	}
}

func (p Printer) blocks(header []string, rows [][]string) {
	for n, row := range rows {
		if n > 0 {
			p.Blank()
		}
		var facts [][]string
		for i, cell := range row {
			if cell != "" {
				facts = append(facts, []string{header[i], cell})
			}
		}
		p.Table(nil, facts)
	}
}

func (p Printer) columnWidths(rows [][]string) (widths []int, fits bool) {
	var floors []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
				floors = append(floors, 0)
			}
			widths[i] = max(widths[i], lipgloss.Width(Visible(cell)))
			floors[i] = max(floors[i], min(widths[i], longestWord/2))
			for word := range strings.FieldsSeq(Visible(cell)) {
				floors[i] = max(floors[i], min(lipgloss.Width(word), longestWord))
			}
		}
	}

	excess := len(p.indent) - p.width - gap
	for _, w := range widths {
		excess += w + gap
	}

	for ; p.width > 0 && excess > 0; excess-- {
		widest := -1
		for i, w := range widths {
			if w > floors[i] && (widest < 0 || w > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			return widths, false
		}
		widths[widest]--
	}
	return widths, true
}

// A Bar is one line of a chart.
type Bar struct {
	Label string
	Value float64
	// Text follows the bar.
	Text string
}

// Bars prints a horizontal bar chart. A value above zero always shows.
func (p Printer) Bars(bars []Bar) {
	var highest float64
	labelWidth := 0
	for _, b := range bars {
		highest = max(highest, b.Value)
		labelWidth = max(labelWidth, lipgloss.Width(Visible(b.Label)))
	}

	partial := []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}
	for _, b := range bars {
		bar := ""
		if b.Value > 0 {
			eighths := max(1, int(b.Value/highest*barWidth*8))
			bar = accent.Render(strings.Repeat("█", eighths/8)+partial[eighths%8]) + " "
		}
		p.write(Faint.Width(labelWidth).Render(Visible(b.Label)) + " │" + bar + Visible(b.Text))
	}
}
