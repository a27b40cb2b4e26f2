package format

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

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

	line, err := firstLineNotUTF8(text)
	switch {
	case err != nil || line == 0:
		return logs, err
	case legacy != nil:
		return textLogs(asText(file, legacy))
	}

	// A client can put any byte in a log, while a table with such bytes was saved in another encoding.
	if !strings.HasPrefix(logs[0].Title, csvTitle) {
		logs[0].Assumed = fmt.Sprintf("it is UTF-8, and bytes that are not, from line %d on, are kept as \\xe9 (--encoding)", line)
		return logs, nil
	}

	refusal := fmt.Errorf("line %d is not UTF-8, and the file does not say what it is: add --encoding windows-1252 "+
		"(Excel's in Western languages) or another, or --encoding utf-8 to keep such bytes as \\xe9", line)
	logs[0].Records = func(yield func(record.Record, error) bool) { yield(record.Record{}, refusal) }
	return logs[:1], nil
}

// firstLineNotUTF8 returns 0 if there is none. A text that breaks off is left for its records to report.
func firstLineNotUTF8(text record.File) (int, error) {
	content, err := text.Open()
	if err != nil {
		return 0, err
	}
	defer content.Close()

	c := newCursor(transform.NewReader(content, encoding.UTF8Validator))
	for !c.atEnd() {
		c.pass(len(c.ahead))
	}

	if errors.Is(c.err, encoding.ErrInvalidUTF8) {
		return c.line, nil
	}
	return 0, nil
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
