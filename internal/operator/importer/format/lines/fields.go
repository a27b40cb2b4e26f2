package lines

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"picket/internal/operator/importer/record"
)

// fields are an event in the making. The methods that take text leave out what is empty.
type fields []record.Member

func (f *fields) add(name string, value record.Value) {
	*f = append(*f, record.Member{Name: name, Value: value})
}

func (f *fields) text(name, value string) {
	if value != "" {
		f.add(name, record.Value{Kind: record.String, Text: value})
	}
}

func (f *fields) number(name, value string) {
	if value != "" {
		f.add(name, numberOrText(value))
	}
}

// source adds a client as src_ip, or as src_host if the log has its name instead.
func (f *fields) source(client string) {
	if isAddress(client) {
		f.text("src_ip", client)
	} else {
		f.text("src_host", client)
	}
}

// message ends an event that later lines may continue, so it is added even if empty.
func (f *fields) message(text string) {
	f.add("message", record.Value{Kind: record.String, Text: text})
}

func isAddress(text string) bool {
	_, err := netip.ParseAddr(text)
	return err == nil
}

func numberOrText(text string) record.Value {
	if _, err := strconv.ParseFloat(text, 64); err == nil && json.Valid([]byte(text)) {
		return record.Value{Kind: record.Number, Text: text}
	}
	return record.Value{Kind: record.String, Text: text}
}

// undash returns nothing for the "-" by which logs say that they have no value.
func undash(text string) string {
	if text == "-" {
		return ""
	}
	return text
}

// unescape undoes \xNN, \\ and \". Text that stands for binary data is left as it was logged.
func unescape(text string) string {
	plain := unescapeBytes(text)
	isControl := func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }
	if !utf8.ValidString(plain) || strings.ContainsFunc(plain, isControl) {
		return text
	}
	return plain
}

func unescapeBytes(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}

	var plain []byte
	for text != "" {
		if strings.HasPrefix(text, `\x`) && len(text) >= 4 {
			if b, err := strconv.ParseUint(text[2:4], 16, 8); err == nil {
				plain = append(plain, byte(b))
				text = text[4:]
				continue
			}
		}

		if strings.HasPrefix(text, `\\`) || strings.HasPrefix(text, `\"`) {
			text = text[1:]
		}
		plain = append(plain, text[0])
		text = text[1:]
	}
	return string(plain)
}

// EscapeInvalid spells each byte that is not UTF-8 in hexadecimal, after a prefix such as \x. A client can put
// any byte in a log, and must not hide an event by that.
func EscapeInvalid(line, prefix string) string {
	if utf8.ValidString(line) {
		return line
	}

	var escaped []byte
	for line != "" {
		r, size := utf8.DecodeRuneInString(line)
		if r == utf8.RuneError && size == 1 {
			escaped = fmt.Appendf(escaped, "%s%02x", prefix, line[0])
		} else {
			escaped = append(escaped, line[:size]...)
		}
		line = line[size:]
	}
	return string(escaped)
}

// count returns how many lines pass a test.
func count(lines []string, test func(string) bool) int {
	n := 0
	for _, line := range lines {
		if test(line) {
			n++
		}
	}
	return n
}
