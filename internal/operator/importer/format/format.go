// Package format tells what a file holds from its content, and reads JSON, tables and workbooks.
//
// A reader knows a syntax, and yields records as the file spells them. A dialect knows a product: it undoes
// what that product's export did to the events, so that all its exports give the same fields.
// A record that cannot be read costs only itself. Types and times are left to the importer.
package format

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"picket/internal/operator/importer/format/lines"
	"picket/internal/operator/importer/format/windows"
	"picket/internal/operator/importer/record"
)

// sniffed is how much of a file decides its format.
const sniffed = 256 << 10

// The limits on one record, which bound the memory that any file can take.
const (
	maxBytes  = 8 << 20
	maxValues = 100_000
	maxDepth  = 50
)

// Flaws that any syntax can have.
var (
	errTooLarge = fmt.Errorf("it is over the limit of %d MB for one event", maxBytes>>20)
	errTooMany  = fmt.Errorf("it is over the limit of %d values for one event", maxValues)
	errTooDeep  = fmt.Errorf("it is nested over the limit of %d levels", maxDepth)
)

// Logs finds what a file holds: one log, or one for each table of a workbook or of joined Zeek files.
// Text without a byte-order mark is in the named encoding, or in UTF-8 if that is nil.
// The error that Logs returns says why the file is passed over.
func Logs(file record.File, named encoding.Encoding) ([]record.Log, error) {
	raw, err := readStart(file)
	if err != nil {
		return nil, err
	}

	switch {
	case bytes.HasPrefix(raw, []byte("PK\x03\x04")):
		return workbookLogs(file)
	case bytes.HasPrefix(raw, []byte("\xd0\xcf\x11\xe0")):
		return nil, errors.New("it is in an old Office format, or encrypted: save it as .xlsx without a password")
	case bytes.HasPrefix(raw, []byte("__CURSOR=")):
		return []record.Log{journalExportLog(file)}, nil
	}

	if log, ok := windows.Detect(file, raw); ok && isBinary(raw) {
		return []record.Log{log}, nil
	}
	return textLogs(file, named)
}

// textLogs finds the format of a file that opens as text.
func textLogs(file record.File, named encoding.Encoding) ([]record.Log, error) {
	text := asText(file, named)
	start, err := readStart(text)
	if err != nil {
		return nil, err
	}
	if log, ok := windows.Detect(text, start); ok {
		return []record.Log{log}, nil
	}

	switch {
	case len(bytes.TrimSpace(start)) == 0:
		return nil, errors.New("it is empty")
	case isBinary(start):
		return nil, errNotText
	case isJSON(start):
		return []record.Log{jsonLog(text)}, nil
	}

	if logs := lines.Detect(text, start); logs != nil {
		return logs, nil
	}

	table := text
	if named == nil {
		table = through(text, func() transform.Transformer { return encoding.UTF8Validator })
	}
	log, err := csvLog(table, start)
	if err == nil {
		return []record.Log{log}, nil
	}
	if log, ok := lines.DetectPlain(text, start); ok {
		return []record.Log{log}, nil
	}
	return nil, err
}

func readStart(file record.File) ([]byte, error) {
	content, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()

	// A file that breaks off is read up to the break, where its records end with the error.
	start, err := io.ReadAll(io.LimitReader(content, sniffed))
	if len(start) == 0 {
		return nil, err
	}
	return start, nil
}
