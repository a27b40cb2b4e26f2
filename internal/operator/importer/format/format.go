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

// Detect finds a file's format. The error says why the file is passed over.
func Detect(file record.File) (record.Log, error) {
	text := asText(file)
	start, err := readStart(text)
	if err != nil {
		return record.Log{}, err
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
