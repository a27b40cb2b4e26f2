package format

import (
	"bytes"
	"fmt"
	"slices"

	"picket/internal/operator/importer/record"
)

// passBreak passes broken JSON where no line end tells where the next event starts. That is taken to be
// the next whole object with the leading names of the event before, or else of the broken one.
func (r *jsonReader) passBreak(broken record.Value) error {
	names := r.last
	if names == nil {
		names = leadingNames(broken.Members)
	}

	line := r.line
	failure := r.broken()
	for passed := 0; names != nil && !r.atEnd(); {
		n := len(r.ahead)
		if next := bytes.IndexByte(r.ahead[1:], '{'); next >= 0 {
			n = 1 + next
		}
		r.pass(n)
		passed += n

		if r.atEvent(names) {
			const flaw = "it is not JSON: mend the %d bytes before the next event, which were passed over"
			return r.emit(record.Record{Place: line, Flaw: fmt.Sprintf(flaw, passed)})
		}
	}
	return failure
}

func (r *jsonReader) atEvent(names []string) bool {
	if string(r.peek(1)) != "{" {
		return false
	}

	value, _, err := r.look()
	return err == nil && slices.Equal(leadingNames(value.Members), names)
}

// leadingNames returns enough of an event's names to tell it from the objects inside it.
func leadingNames(members []record.Member) (names []string) {
	const enough = 2
	for _, m := range members[:min(len(members), enough)] {
		names = append(names, m.Name)
	}
	return names
}

// passValue passes a value that cannot be parsed, in no memory. It ends where its brackets close or,
// if it was cut short, before a line that cannot belong to it.
func (r *jsonReader) passValue() {
	indent := r.column
	var open brackets
	for !r.atEnd() {
		n, closed := open.scan(r.ahead)
		atLineEnd := n < len(r.ahead) && r.ahead[n] == '\n'
		r.pass(n)
		if closed || atLineEnd && !continues(r.peek(1024), indent) {
			return
		}

		if atLineEnd {
			r.pass(1)
			open = brackets{depth: open.depth}
		}
	}
}

// continues reports whether the line after a line end belongs to a value that started at that indent.
func continues(text []byte, indent int) bool {
	rest := bytes.TrimLeft(text, spaces)
	blank := text[:len(text)-len(rest)]
	column := len(blank) - 1 - bytes.LastIndexByte(blank, '\n')
	return len(rest) > 0 && (column > indent || rest[0] == '"' || rest[0] == '}')
}

// brackets follows the nesting of JSON that need not be valid.
type brackets struct {
	depth           int
	quoted, escaped bool
}

// scan returns the length of text up to the end of the value, or else of the line.
func (b *brackets) scan(text []byte) (n int, closed bool) {
	for i, char := range text {
		switch {
		case char == '\n':
			return i, false
		case b.escaped:
			b.escaped = false
		case char == '"':
			b.quoted = !b.quoted
		case b.quoted:
			b.escaped = char == '\\'
		case char == '{' || char == '[':
			b.depth++
		case char == '}' || char == ']':
			b.depth--
		}

		if b.depth <= 0 && !b.quoted {
			return i + 1, true
		}
	}
	return len(text), false
}
