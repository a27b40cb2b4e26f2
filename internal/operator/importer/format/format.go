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
	errNotUTF8  = errors.New("it is not UTF-8: save the file as UTF-8")
)

// Logs finds what a file holds: one log, or one for each table of a workbook.
// The error says why the file is passed over.
func Logs(file record.File) ([]record.Log, error) {
	magic, err := readStart(file, 4)
	if err != nil {
		return nil, err
	}

	switch string(magic) {
	case "PK\x03\x04":
		return workbookLogs(file)
	case "\xd0\xcf\x11\xe0":
		return nil, errors.New("it is in an old Office format, or encrypted: save it as .xlsx without a password")
	}

	log, err := detect(file)
	if err != nil {
		return nil, err
	}
	return []record.Log{log}, nil
}

// detect finds the format of a file that is no workbook.
func detect(file record.File) (record.Log, error) {
	raw, err := readStart(file, sniffed)
	if err != nil {
		return record.Log{}, err
	}
	if log, ok := windows.Detect(file, raw); ok {
		return log, nil
	}

	text := asText(file)
	start, err := readStart(text, sniffed)
	if err != nil {
		return record.Log{}, err
	}
	if log, ok := windows.Detect(text, start); ok { // XML that had to be decoded first
		return log, nil
	}

	switch {
	case len(bytes.TrimSpace(start)) == 0:
		return record.Log{}, errors.New("it is empty")
	case bytes.IndexByte(start[:min(len(start), 100)], 0) >= 0:
		return record.Log{}, errors.New("it is not text: export it as JSON or CSV, in UTF-8")
	case isJSON(start):
		return jsonLog(text), nil
	}

	if log, ok := lines.Detect(text, start); ok {
		return log, nil
	}

	log, err := csvLog(text, start)
	if err == nil {
		return log, nil
	}
	if log, ok := lines.DetectPlain(text, start); ok {
		return log, nil
	}
	return record.Log{}, err
}

func readStart(file record.File, size int64) ([]byte, error) {
	content, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()

	// A file that breaks off is read up to the break, where its records end with the error.
	start, err := io.ReadAll(io.LimitReader(content, size))
	if len(start) == 0 {
		return nil, err
	}
	return start, nil
}
