package format

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strconv"

	"picket/internal/core/lazyregexp"
	"picket/internal/operator/importer/format/lines"
	"picket/internal/operator/importer/record"
)

const journalTime = "__REALTIME_TIMESTAMP"

var (
	colourCode = lazyregexp.New(`\x1b\[[\d;]*m`)

	errJournalBreaks = errors.New("the next event is cut short or too large: export it again with journalctl -o json")
)

func journal() dialect {
	return dialect{product: "the journal", kind: "journal", timeFields: []string{journalTime}}
}

// journalEvent recognises `journalctl -o json`, which writes a text with control characters as its bytes.
func journalEvent(fields []record.Member) (dialect, bool) {
	if !has(fields, journalTime) {
		return dialect{}, false
	}

	d := journal()
	d.restore = func(fields []record.Member) []record.Member {
		for i := range fields {
			fields[i].Value = journalText(fields[i].Value)
		}
		return fields
	}
	return d, true
}

// journalText turns a list of bytes into text, without its colours. A field may have several such lists.
func journalText(value record.Value) record.Value {
	var content []byte
	for i, item := range value.Items {
		value.Items[i] = journalText(item)
		if item.Kind != record.Number {
			continue
		}
		if n, err := strconv.ParseUint(item.Text, 10, 8); err == nil {
			content = append(content, byte(n))
		}
	}
	if len(content) == 0 || len(content) < len(value.Items) {
		return value
	}
	return journalBytes(content)
}

func journalBytes(content []byte) record.Value {
	text := string(colourCode().ReplaceAll(content, nil))
	return record.Value{Kind: record.String, Text: lines.EscapeInvalid(text, `\x`)}
}

// journalExportLog reads `journalctl -o export`: a field on each line, and an empty line after each event.
func journalExportLog(file record.File) record.Log {
	log := record.Log{File: file, Format: record.Format{Title: "Export", Unit: "record"}}
	journal().describe(&log.Format)

	log.Records = record.Read(file, journalRecords)
	return log
}

func journalRecords(content io.Reader) records {
	return func(yield func(record.Record, error) bool) {
		c := newCursor(content)
		for place := 1; !c.atEnd() || c.err != nil; place++ {
			fields, err := readJournalEvent(c)
			if !yield(record.Record{Place: place, Fields: fields}, err) || err != nil {
				return
			}
			c.passAny("\n")
		}
	}
}

func readJournalEvent(c *cursor) (fields []record.Member, err error) {
	for size := 0; !c.atEnd() && c.ahead[0] != '\n'; {
		name, value, length := splitJournalField(c.ahead)
		for length == 0 && c.extend() {
			name, value, length = splitJournalField(c.ahead)
		}

		size += length
		if length == 0 || size > maxBytes || len(fields) == maxValues {
			return nil, errJournalBreaks
		}

		fields = append(fields, record.Member{Name: string(name), Value: journalBytes(value)})
		c.pass(length)
	}

	if c.atEnd() && c.err != nil {
		return nil, c.err
	}
	return fields, nil
}

// splitJournalField splits NAME=value, or a name on its own line before a size and that many bytes.
// The length is 0 if the text does not hold all of the field.
func splitJournalField(text []byte) (name, value []byte, length int) {
	const sizeLength = 8
	line, rest, whole := bytes.Cut(text, []byte("\n"))
	if name, value, plain := bytes.Cut(line, []byte("=")); plain && whole {
		return name, value, len(line) + 1
	}
	if len(rest) < sizeLength {
		return nil, nil, 0
	}

	size := binary.LittleEndian.Uint64(rest)
	rest = rest[sizeLength:]
	if size >= uint64(len(rest)) {
		return nil, nil, 0
	}

	value = rest[:size]
	return line, value, len(line) + 1 + sizeLength + len(value) + 1
}
