package format

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"picket/internal/operator/importer/record"
)

var errNotText = errors.New("it is not text: export it as JSON or CSV, or add --encoding utf-16le if it is in that")

// decodedLogs reads a file as UTF-8 if it is that, so that one --encoding serves a mixed folder.
func decodedLogs(file record.File, legacy encoding.Encoding) ([]record.Log, error) {
	text := asText(file, encoding.Nop)
	logs, err := textLogs(text)
	switch {
	case legacy == unicode.UTF8:
		return logs, err
	case err != nil && legacy != nil:
		return textLogs(asText(file, legacy))
	case err != nil:
		return nil, err
	}

	found, err := takeCensus(text)
	switch {
	case err != nil:
		return nil, err
	case found.isUTF8():
		return logs, nil
	case legacy != nil:
		return textLogs(asText(file, legacy))
	}

	// A client can put any byte in a log, while a table with such bytes was saved in another encoding.
	if found.hasFewBadLines() && !strings.HasPrefix(logs[0].Title, csvTitle) {
		return logs, nil
	}

	refusal := fmt.Errorf("line %d is not UTF-8, and the file does not say what it is: add --encoding windows-1252 "+
		"(Excel's in Western languages) or another, or --encoding utf-8 to keep such bytes as \\xe9", found.firstBadLine)
	logs[0].Records = func(yield func(record.Record, error) bool) { yield(record.Record{}, refusal) }
	return logs[:1], nil
}

// A census counts what a text holds beyond ASCII.
type census struct {
	characters, badBytes int
	lines, badLines      int
	firstBadLine         int
}

func (c census) isUTF8() bool { return c.characters >= c.badBytes }

func (c census) hasFewBadLines() bool { return c.badLines <= 1+c.lines/100 }

// takeCensus reads a text to its end or to where it breaks off, which its records will report.
func takeCensus(text record.File) (census, error) {
	content, err := text.Open()
	if err != nil {
		return census{}, err
	}
	defer content.Close()

	var found census
	lastBadLine := 0
	c := newCursor(content)
	for !c.atEnd() {
		ascii := slices.IndexFunc(c.ahead, func(b byte) bool { return b >= utf8.RuneSelf })
		if ascii < 0 {
			c.pass(len(c.ahead))
			continue
		}
		c.pass(ascii)

		_, size := utf8.DecodeRune(c.peek(utf8.UTFMax))
		c.pass(size)
		if size > 1 {
			found.characters++
			continue
		}

		found.badBytes++
		if found.badLines == 0 {
			found.firstBadLine = c.line
		}
		if c.line > lastBadLine {
			found.badLines++
			lastBadLine = c.line
		}
	}

	found.lines = c.line
	return found, nil
}

// isBinary reports whether a file starts with NULs, among more control characters than a log has.
// A run of NULs counts once, since a crash leaves one.
func isBinary(start []byte) bool {
	const sampled = 1024
	start = bytes.TrimLeft(start, "\x00")
	start = start[:min(len(start), sampled)]
	if bytes.IndexByte(start, 0) < 0 {
		return false
	}

	var controls, all int
	for i, b := range start {
		if b == 0 && start[i-1] == 0 {
			continue
		}

		all++
		if b < ' ' && strings.IndexByte("\t\n\f\r\x1b\x1e", b) < 0 {
			controls++
		}
	}
	return 16*controls > all
}
