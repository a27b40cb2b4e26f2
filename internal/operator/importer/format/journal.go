package format

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"picket/internal/core/lazyregexp"
	"picket/internal/operator/importer/record"
)

var colourCode = lazyregexp.New(`\x1b\[[\d;]*m`)

// journalEvent recognises `journalctl -o json`, which writes a text with control characters as its bytes.
func journalEvent(fields []record.Member) (dialect, bool) {
	const timeField = "__REALTIME_TIMESTAMP"
	if !has(fields, timeField) {
		return dialect{}, false
	}

	restore := func(fields []record.Member) []record.Member {
		for i := range fields {
			fields[i].Value = journalText(fields[i].Value)
		}
		return fields
	}
	return dialect{product: "the journal", kind: "journal", timeFields: []string{timeField}, restore: restore}, true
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
	return record.Value{Kind: record.String, Text: escapeInvalid(colourCode().ReplaceAll(content, nil))}
}

// escapeInvalid spells each byte that is not UTF-8 as \xe9.
func escapeInvalid(content []byte) string {
	var text strings.Builder
	for len(content) > 0 {
		char, size := utf8.DecodeRune(content)
		if char == utf8.RuneError && size == 1 {
			fmt.Fprintf(&text, `\x%02x`, content[0])
		} else {
			text.WriteRune(char)
		}
		content = content[size:]
	}
	return text.String()
}
