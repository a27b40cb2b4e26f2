package windows

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"picket/internal/operator/importer/record"
)

const (
	eventEnd    = "</Event>"
	maxEventXML = 8 << 20
)

var eventStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<Event(?:\s[^<>]*)?>\s*<System>`)
})

func isEventXML(start []byte) bool {
	start = bytes.TrimSpace(start)
	// Syslog begins with a number in angle brackets, and may carry an event as its message.
	isMarkup := len(start) > 1 && start[0] == '<' && !unicode.IsDigit(rune(start[1]))
	return isMarkup && eventStart().Match(start)
}

// xmlRecords parses each event by itself, so that no root is needed and a broken event costs no other.
func xmlRecords(content io.Reader) iter.Seq2[record.Record, error] {
	return func(yield func(record.Record, error) bool) {
		events := bufio.NewScanner(content)
		events.Buffer(make([]byte, 64<<10), maxEventXML)
		events.Split(splitEvents)
		for place := 1; events.Scan(); place++ {
			fields, err := parseEventXML(events.Text())
			next := record.Record{Place: place, Fields: fields}
			switch {
			case !utf8.Valid(events.Bytes()):
				next.Fields = nil
				next.Flaw = "it is not UTF-8; save the file as UTF-8, or export it with wevtutil's /uni:true"
			case err != nil:
				next.Flaw = fmt.Sprintf("its XML is broken (%v); export the log again, best as .evtx", err)
			}
			if !yield(next, nil) {
				return
			}
		}

		err := events.Err()
		if errors.Is(err, bufio.ErrTooLong) {
			err = errors.New("an event does not end within 8 MB; export the log again, best as .evtx")
		}
		if err != nil {
			yield(record.Record{}, err)
		}
	}
}

// splitEvents is a bufio.SplitFunc for events, and for what is left of one that lacks its start or end.
func splitEvents(data []byte, atEOF bool) (advance int, event []byte, err error) {
	end := bytes.Index(data, []byte(eventEnd))
	switch {
	case end >= 0:
		data = data[:end+len(eventEnd)]
	case !atEOF:
		return 0, nil, nil
	}

	starts := eventStart().FindAllIndex(data, 2)
	switch {
	case len(starts) == 2:
		return starts[1][0], data[starts[0][0]:starts[1][0]], nil
	case len(starts) == 1:
		return len(data), data[starts[0][0]:], nil
	case end >= 0, bytes.Contains(data, []byte("<Event ")):
		return len(data), data, nil
	}
	return len(data), nil, nil
}

var errNoEvent = errors.New("it has no System with an EventID")

func parseEventXML(event string) ([]record.Member, error) {
	decoder := xml.NewDecoder(strings.NewReader(hideControls(event)))
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	start, ok := token.(xml.StartElement)
	if !ok {
		return nil, errNoEvent
	}

	tree, err := readElement(decoder, start, 0)
	if err != nil {
		return nil, err
	}
	fields, ok := Flatten(tree.Members)
	if !ok {
		return nil, errNoEvent
	}
	return fields, nil
}

func readElement(decoder *xml.Decoder, start xml.StartElement, depth int) (record.Value, error) {
	if depth > maxDepth {
		return record.Value{}, errTooDeep
	}

	var members []record.Member
	for _, attribute := range start.Attr {
		if attribute.Name.Space != "xmlns" && attribute.Value != "" {
			members = append(members, record.Member{Name: "@" + attribute.Name.Local, Value: cell(attribute.Value)})
		}
	}

	var content []byte
	for {
		token, err := decoder.Token()
		if err != nil {
			return record.Value{}, err
		}

		switch token := token.(type) {
		case xml.CharData:
			content = append(content, token...)
		case xml.StartElement:
			child, err := readElement(decoder, token, depth+1)
			if err != nil {
				return record.Value{}, err
			}
			members = append(members, record.Member{Name: token.Name.Local, Value: child})
		case xml.EndElement:
			// A blank is a value in Data. Elsewhere it is indentation, or an element that says nothing.
			if start.Name.Local != "Data" && len(bytes.TrimSpace(content)) == 0 {
				return element(members, record.Value{}), nil
			}
			return element(members, cell(string(content))), nil
		}
	}
}

func cell(s string) record.Value {
	if s == "" {
		return text("")
	}
	return record.Value{Kind: record.Cell, Text: strings.Map(showControl, s)}
}

// Windows writes control characters that XML forbids, bare or as references. They pass the parser
// disguised as characters for private use.
const disguise = 0x100000

var characterReference = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`&#(?:x[[:xdigit:]]+|\d+);`)
})

func hideControls(event string) string {
	event = characterReference().ReplaceAllStringFunc(event, func(reference string) string {
		digits, isHex := strings.CutPrefix(strings.Trim(reference, "&#;"), "x")
		base := 10
		if isHex {
			base = 16
		}

		if code, err := strconv.ParseInt(digits, base, 32); err == nil && forbidden(rune(code)) {
			return string(rune(code))
		}
		return reference
	})

	return strings.Map(func(r rune) rune {
		if forbidden(r) {
			return r + disguise
		}
		return r
	}, event)
}

func showControl(r rune) rune {
	if r >= disguise && forbidden(r-disguise) {
		return r - disguise
	}
	return r
}

func forbidden(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xfffe || r == 0xffff
}
