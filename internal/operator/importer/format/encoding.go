package format

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"picket/internal/operator/importer/record"
)

var errNotText = errors.New("it is not text: export it as JSON or CSV, or add --encoding utf-16le if it is in that")

// notUTF8 refuses a table. A client can put any byte in a log, but a table with such bytes was saved in
// another encoding, in which its other rows may mean something else too.
func notUTF8(line int) error {
	return record.Refusal{Reason: fmt.Sprintf("line %d is not UTF-8, and the file does not say what it is: "+
		"add --encoding windows-1252 (Excel's in Western languages) or another, "+
		"or --encoding utf-8 to keep such bytes as \\xe9", line)}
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
