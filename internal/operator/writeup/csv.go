package writeup

import (
	"encoding/csv"
	"strings"
	"time"

	"picket/internal/client/terminal"
	"picket/internal/core/lazyregexp"
)

// byteOrderMark makes spreadsheets read the file as UTF-8.
const byteOrderMark = "\ufeff"

// CSV exports the write-up with a row for each entry. No cell is a formula.
func (w *WriteUp) CSV(zone *time.Location) string {
	rows := [][]string{
		strings.Fields("time kind dataset title note evidence incomplete receipt call persona incident assumed"),
	}
	for _, e := range w.Entries {
		row := []string{
			e.When(zone), string(e.Kind), e.Dataset, e.Title, e.Note, e.Evidence(),
			strings.Join(e.Incomplete, "\n"), strings.Join(e.Receipts, " "), e.Call, w.Persona, w.Incident,
			strings.Join(e.Assumed, "\n"),
		}
		for i, value := range row {
			row[i] = cell(value)
		}
		rows = append(rows, row)
	}

	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll(rows) // A builder does not fail.
	return byteOrderMark + text.String()
}

// formulaStart matches where a spreadsheet could begin a formula.
// One that parts cells by semicolons ignores the quotes, and so also starts a cell after each, and on each line.
var formulaStart = lazyregexp.New(`(?m)(^|;)([\pZ"]*[-=+@＝＋－＠])`)

func cell(value string) string {
	lines := strings.Split(strings.TrimRight(value, "\n"), "\n")
	for i, line := range lines {
		lines[i] = terminal.Visible(line)
	}
	return formulaStart().ReplaceAllString(strings.Join(lines, "\n"), "$1'$2")
}
