package format

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"strings"

	"golang.org/x/text/encoding"

	"picket/internal/core/lazyregexp"
	"picket/internal/operator/importer/record"
)

var (
	errOpenQuote  = errors.New("a quotation mark is not closed: close it, and double any inside a value")
	errStrayQuote = errors.New("a quotation mark is out of place: quote the whole value, and double any inside it")

	separatorLine = lazyregexp.New(`(?i)^"?sep=([^\w\n"])"?[,;\t]*\n`)
	// timeThenWords matches a time that a message follows in the same cell, or after a comma and milliseconds.
	timeThenWords = lazyregexp.New(`^[^,;\t|]*\d:\d\d:\d\d(,\d{3}\]? +\S|` +
		`[^\s,;|]* [^,;\t|(]*\b([a-z]{3}|INFO|WARN|ERROR|DEBUG))`)
)

// csvLog tries each separator, and takes the one under which most rows fit a line of names above them.
func csvLog(file record.File, start []byte) (record.Log, error) {
	separators := []byte(",;\t|")
	if stated := separatorLine().FindSubmatch(start); stated != nil {
		separators = stated[1][:1]
	}

	var best table
	var separator byte
	for _, candidate := range separators {
		sample, _ := sampleRows(csvRows(bytes.NewReader(start), candidate)) // Memory reads without errors.
		if t := findTable(sample); t.beats(best) && !isTextLog(t, candidate) {
			best = t
			separator = candidate
		}
	}
	if best.score == 0 {
		return record.Log{}, errors.New("it is neither a known log, JSON, nor a table with a header and rows: " +
			"put a name for each column above the rows, separated by commas, semicolons or tabs")
	}

	format := record.Format{Title: "CSV", Unit: "line", FreeComma: separator != ','}
	rows := func(text io.Reader) iter.Seq2[row, error] { return csvRows(text, separator) }
	return best.log(file, format, record.Read(file, rows)), nil
}

// isTextLog reports whether a header is only a banner above lines of a log, which have separators by chance.
func isTextLog(t table, separator byte) bool {
	logLines := 0
	for _, r := range t.sample {
		if timeThenWords().MatchString(strings.Join(r.cells[:min(len(r.cells), 2)], string(separator))) {
			logLines++
		}
	}
	return !t.namesTime() && 2*logLines > len(t.sample)
}

// csvRows splits a text into rows. encoding/csv cannot serve: it does not tell which cells were quoted,
// has no limit on a row, and cannot go back to the line after an unclosed quote.
func csvRows(text io.Reader, separator byte) iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		c := newCursor(text)
		for c.passAny(debris); !c.atEnd(); c.passAny(debris) {
			r, length := splitRow(c.ahead, separator)
			for length == len(c.ahead) && c.extend() {
				r, length = splitRow(c.ahead, separator)
			}
			if length == len(c.ahead) && c.err != nil {
				break
			}

			r.place = c.line
			if length > maxBytes && bytes.IndexByte(c.ahead, '\n') < 0 {
				r.flaw = errTooLarge
			}
			if r.flaw != nil {
				r.cells = nil
				c.passLine()
			} else {
				c.pass(min(length+1, len(c.ahead)))
			}

			if !yield(r, nil) {
				return
			}
		}

		if errors.Is(c.err, encoding.ErrInvalidUTF8) {
			c.pass(len(c.ahead))
			c.err = notUTF8(c.line)
		}
		if c.err != nil {
			yield(row{}, c.err)
		}
	}
}

// splitRow splits the row that text starts with. It returns how far it had to look: for a sound row,
// that is to its line end.
func splitRow(text []byte, separator byte) (r row, length int) {
	for at := 0; len(r.cells) < maxValues; at++ {
		value, n, quotes := splitCell(text[at:], separator)
		at += n
		if quotes == unclosed {
			return row{flaw: errOpenQuote}, at
		}

		r.cells = append(r.cells, value)
		r.strayQuote = r.strayQuote || quotes == stray
		if at < len(text) && text[at] == separator {
			continue
		}

		if swallowsRow(text[:at], separator, len(r.cells)) {
			return row{flaw: errOpenQuote}, at
		}
		return r, at
	}
	return row{flaw: errTooMany}, 0
}

type quoting int

const (
	sound quoting = iota
	// stray quotes open a cell and close before its end, as in "C:\a b.exe" -x.
	stray
	unclosed
)

// splitCell returns the cell that text starts with, and its length. Only quotes keep spaces around a value.
func splitCell(text []byte, separator byte) (value string, length int, quotes quoting) {
	opening := len(text) - len(bytes.TrimLeft(text, " "))
	if opening == len(text) || text[opening] != '"' {
		length = cellEnd(text, separator)
		return string(bytes.TrimSpace(text[:length])), length, sound
	}

	closing := closingQuote(text, opening+1)
	if closing < 0 {
		return "", len(text), unclosed
	}

	inside := text[opening+1 : closing]
	length = closing + 1 + cellEnd(text[closing+1:], separator)
	switch {
	case len(bytes.TrimSpace(text[closing+1:length])) == 0:
		return strings.ReplaceAll(string(inside), `""`, `"`), length, sound
	case bytes.Contains(inside, []byte("\n")):
		return "", length, unclosed
	}
	return string(bytes.TrimSpace(text[:length])), length, stray
}

func cellEnd(text []byte, separator byte) int {
	for i, char := range text {
		if char == separator || char == '\n' {
			return i
		}
	}
	return len(text)
}

// closingQuote returns the index of the first quote from an index on that is not doubled, or -1.
func closingQuote(text []byte, from int) int {
	for {
		n := bytes.IndexByte(text[from:], '"')
		if n < 0 {
			return -1
		}

		at := from + n
		if at+1 == len(text) || text[at+1] != '"' {
			return at
		}
		from = at + 2
	}
}

// swallowsRow reports whether a row's second line is a row itself: as wide, and starting with a like date.
// Its quote was then left open, and closed by chance further down.
func swallowsRow(text []byte, separator byte, width int) bool {
	const dateLength = len("2006-01-02")
	first, rest, _ := bytes.Cut(text, []byte("\n"))
	second, _, _ := bytes.Cut(rest, []byte("\n"))
	if min(len(first), len(second)) < dateLength || bytes.Count(second, []byte{separator}) < width-1 {
		return false
	}
	return timeLike().Match(first) && timeLike().Match(second)
}
