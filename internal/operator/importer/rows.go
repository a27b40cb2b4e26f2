package importer

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"picket/internal/core/lazyregexp"
)

// sniffed is how much of a file decides its format.
const sniffed = 256 << 10

// A row is one event, with nested names joined by dots.
type row struct {
	line   int
	fields map[string][]value
	// flaw says why the row cannot be loaded.
	flaw string
	// heading is set for a line above a table's header.
	heading bool
}

// A value is kept as the file spells it.
type value struct {
	text string
	// quoted is set for a JSON string, which is never read as a number.
	quoted bool
	// freeComma is set in a table with another separator, where a comma may mark decimals.
	freeComma bool
}

const notUTF8 = "it is not UTF-8: save the file as UTF-8"

var (
	arrayStart = lazyregexp.New(`^\s*\[\s*[{\]]`)
	objectLine = lazyregexp.New(`(?m)^\s*\{`)
	filledLine = lazyregexp.New(`(?m)^\s*\S`)
)

// readRows visits each row of a file, and copies the bytes that it reads to progress.
func readRows(path string, progress io.Writer, visit func(row) error) (err error) {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	raw := bufio.NewReader(io.TeeReader(f, progress))
	var content io.Reader = raw
	if magic, _ := raw.Peek(2); string(magic) == "\x1f\x8b" {
		if content, err = gzip.NewReader(raw); err != nil {
			return err
		}
	}
	text := bufio.NewReaderSize(transform.NewReader(content, unicode.BOMOverride(transform.Nop)), sniffed)
	start, err := text.Peek(sniffed)
	if bytes.Contains(start, []byte("\r")) && !bytes.Contains(start, []byte("\n")) {
		text = bufio.NewReaderSize(returnsAsLineFeeds{text}, sniffed)
		start, err = text.Peek(sniffed)
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case len(bytes.TrimSpace(start)) == 0:
		return errors.New("it is empty")
	case bytes.IndexByte(start[:min(len(start), 100)], 0) >= 0:
		return errors.New("it is not text: export it as NDJSON, a JSON array or CSV, in UTF-8")
	case arrayStart().Match(start), spansLines(start):
		return readJSON(text, visit)
	case 2*len(objectLine().FindAll(start, -1)) >= len(filledLine().FindAll(start, -1)), bytes.TrimSpace(start)[0] == '{':
		return readLines(text, visit)
	}
	return readTable(text, start, visit)
}

// returnsAsLineFeeds reads the line ends that some spreadsheets still write.
type returnsAsLineFeeds struct{ io.Reader }

func (r returnsAsLineFeeds) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	return copy(p, bytes.ReplaceAll(p[:n], []byte("\r"), []byte("\n"))), err
}
