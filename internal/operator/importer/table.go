package importer

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"picket/internal/core/lazyregexp"
)

const sniffedRecords = 60

// readTable reads CSV with any usual separator. start is the beginning of the text.
func readTable(text io.Reader, start []byte, visit func(row) error) error {
	separator, headerLine, err := findHeader(start)
	if err != nil {
		return err
	}
	records := newRecords(text, separator)
	var names []string
	for {
		cells, err := records.Read()
		r := row{fields: map[string][]value{}}
		switch broken, isBroken := errors.AsType[*csv.ParseError](err); {
		case errors.Is(err, io.EOF):
			return nil
		case isBroken && broken.Line > broken.StartLine:
			return fmt.Errorf("a quotation mark on line %d is not closed, and would swallow the rows after it: close it, and double any inside a value", broken.StartLine)
		case isBroken:
			r.line, r.flaw = broken.Line, "a quotation mark is out of place: quote the whole value, and double any inside it"
		case err != nil:
			return err
		case filled(cells) == 0:
			continue
		default:
			r.line, _ = records.FieldPos(0)
			r.fill(names, cells, separator)
		}
		if r.heading = r.line < headerLine; r.line == headerLine {
			names, err = columnNames(cells)
		} else {
			err = visit(r)
		}
		if err != nil {
			return err
		}
	}
}

func newRecords(text io.Reader, separator rune) *csv.Reader {
	records := csv.NewReader(text)
	records.Comma, records.FieldsPerRecord, records.TrimLeadingSpace = separator, -1, separator != '\t'
	return records
}

func (r *row) fill(names, cells []string, separator rune) {
	for i, cell := range cells {
		switch cell = strings.TrimSpace(cell); {
		case cell == "":
		case !utf8.ValidString(cell):
			r.flaw = notUTF8
		case i >= len(names):
			r.flaw = "it has more values than the header has columns: quote those that hold the separator"
		default:
			r.fields[names[i]] = []value{{text: cell, freeComma: separator != ','}}
		}
	}
}

func filled(cells []string) (n int) {
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			n++
		}
	}
	return n
}

func columnNames(header []string) ([]string, error) {
	var names []string
	for i, cell := range header {
		name := cmp.Or(strings.TrimSpace(cell), fmt.Sprint("column_", i+1))
		if !utf8.ValidString(name) {
			return nil, errors.New(notUTF8)
		} else if slices.Contains(names, name) {
			return nil, fmt.Errorf("two columns are named %q: rename one", name)
		}
		names = append(names, name)
	}
	return names, nil
}

var startsWithDigit = lazyregexp.New(`^\s*-?\d[\d\s.,:/TZ+-]*$`)

// findHeader tries each separator, and takes the one under which most rows are as wide as a line of names above them.
func findHeader(start []byte) (separator rune, line int, err error) {
	best := 0
	for _, candidate := range ",;\t|" {
		var sample [][]string
		var lines []int
		for records := newRecords(bytes.NewReader(start), candidate); len(sample) < sniffedRecords; {
			cells, err := records.Read()
			if errors.Is(err, io.EOF) {
				break
			} else if err == nil && filled(cells) > 0 {
				at, _ := records.FieldPos(0)
				sample, lines = append(sample, cells), append(lines, at)
			}
		}
		for i, header := range sample {
			if filled(header) < 2 || slices.ContainsFunc(header, startsWithDigit().MatchString) {
				continue
			}
			score := 0
			for _, cells := range sample[i+1:] {
				if len(cells) >= filled(header) && filled(cells) <= len(header) {
					score += filled(header)
				}
			}
			// A later line must fit much better to pass for the header, since a row may hold only words.
			if score > best+best/4 {
				best, separator, line = score, candidate, lines[i]
			}
		}
	}
	if best == 0 {
		return 0, 0, errors.New("it is neither JSON nor a table with a header and rows: put the column names above the rows, separated by commas, semicolons or tabs")
	}
	return separator, line, nil
}
