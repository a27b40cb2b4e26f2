package format

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"picket/internal/core/lazyregexp"
	"picket/internal/operator/importer/record"
)

const (
	spaces = " \t\r\n"
	// between is what may part two values. Joined files keep their byte-order marks, and json-seq has \x1e.
	between = spaces + ",\x1e" + byteOrderMark
)

var (
	listStart   = lazyregexp.New(`^\s*\[[\s\[]*[{\]]`)
	objectStart = lazyregexp.New(`^[\s\x1e]*\{\s*["}]`)
	// lateStart matches indented JSON under a comment, a prompt or a code fence.
	lateStart  = lazyregexp.New(`^(.*\n){1,3}(\[\s*)?\{\n\s+"[^"]`)
	objectLine = lazyregexp.New(`(?m)^\s*\{\s*"`)
	filledLine = lazyregexp.New(`(?m)^\s*\S`)

	errNotJSON   = errors.New("it is not JSON")
	errNotObject = errors.New("it is not a JSON object")
	// errStopped unwinds a reader whose records are no longer wanted.
	errStopped = errors.New("stopped")
)

// isJSON reports whether a text starts as JSON, or is mostly JSON after first lines that are not.
func isJSON(start []byte) bool {
	if listStart().Match(start) || objectStart().Match(start) || lateStart().Match(start) {
		return true
	}
	return 2*len(objectLine().FindAll(start, -1)) >= len(filledLine().FindAll(start, -1))
}

func jsonLog(file record.File) record.Log {
	log := record.Log{File: file, Format: record.Format{Title: "JSON", Unit: "line"}}

	const sampled = 20
	seen := 0
	for r, err := range jsonRecords(file) {
		seen++
		if err != nil || len(r.Fields) > 0 || seen == sampled {
			jsonDialect(r.Fields).describe(&log.Format)
			break
		}
	}

	log.Records = func(yield func(record.Record, error) bool) {
		for r, err := range jsonRecords(file) {
			if restoreJSON(&r) && !yield(r, err) {
				return
			}
		}
	}
	return log
}

// jsonRecords yields the objects of a file, out of any lists and wrappers.
func jsonRecords(file record.File) records {
	return func(yield func(record.Record, error) bool) {
		content, err := file.Open()
		if err != nil {
			yield(record.Record{}, err)
			return
		}
		defer content.Close()

		r := jsonReader{cursor: newCursor(content), yield: yield}
		err = r.readAll()
		if !errors.Is(err, errStopped) && cmp.Or(r.err, err) != nil {
			yield(record.Record{}, cmp.Or(r.err, err))
		}
	}
}

// A jsonReader walks through lists and wrappers, and holds one event at a time.
type jsonReader struct {
	*cursor
	parser parser
	yield  func(record.Record, error) bool
	// nesting counts the lists and wrappers that the cursor is in.
	nesting int
	// started is set once the file's first object or list has been met.
	started bool
}

func (r *jsonReader) readAll() error {
	for r.passAny(between); !r.atEnd(); r.passAny(between) {
		if err := r.readItem(true); err != nil {
			return err
		}
	}
	return nil
}

// readItem reads an event, or a list or wrapper of events.
func (r *jsonReader) readItem(startsLine bool) error {
	line := r.line
	if r.ahead[0] == '[' && r.nesting < maxDepth && listStart().Match(r.peek(1024)) {
		r.started = true
		return r.readList()
	}
	if r.ahead[0] != '{' {
		return r.refuseOther()
	}

	value, length, err := r.look()
	alone := !r.started && (err != nil || r.endsAfter(length))
	r.started = true
	if path := eventsPath(value, alone, err == nil); path != nil && r.nesting < maxDepth {
		return r.readWrapper(path)
	}

	if err == nil {
		r.pass(length)
		return r.emit(record.Record{Place: line, Fields: value.Members})
	}

	flaw := r.flawOf(err)
	if errors.Is(flaw, errNotJSON) && !startsLine {
		// Nothing tells where the next event starts.
		return r.broken()
	}
	r.passValue()
	return r.emit(record.Record{Place: line, Flaw: flaw.Error()})
}

// refuseOther passes something that is no object.
func (r *jsonReader) refuseOther() error {
	bad := record.Record{Place: r.line, Flaw: errNotObject.Error()}
	_, length, err := r.look()
	switch {
	case err == nil && r.nesting > 0:
		r.pass(length)
	case err == nil:
		r.passLine()
	case r.nesting == 0:
		bad.Flaw = r.flawOf(err).Error()
		r.passLine()
	case errors.Is(r.flawOf(err), errNotJSON):
		return r.broken()
	default:
		r.passValue()
	}
	return r.emit(bad)
}

func (r *jsonReader) readList() error {
	return r.readInside(']', r.readItem)
}

// readWrapper reads the events at a path in an object, and those in any other list beside them.
func (r *jsonReader) readWrapper(path []string) error {
	return r.readInside('}', func(bool) error {
		name, length, err := r.look()
		if err != nil || name.Kind != record.String {
			return r.broken()
		}
		r.pass(length)
		r.passAny(spaces + ":")

		switch next := string(r.peek(1)); {
		case name.Text == path[0] && len(path) > 1 && next == "{":
			return r.readWrapper(path[1:])
		case name.Text == path[0] && next == "[":
			return r.readList()
		}

		value, length, err := r.look()
		switch {
		case isTimedList(name.Text, value):
			return r.readList()
		case err == nil:
			r.pass(length)
		case errors.Is(r.flawOf(err), errNotJSON):
			return r.broken()
		default:
			r.passValue()
		}
		return nil
	})
}

// readInside calls read for each part of the list or object ahead.
func (r *jsonReader) readInside(closer byte, read func(startsLine bool) error) error {
	r.nesting++
	defer func() { r.nesting-- }()

	r.pass(1)
	for {
		line := r.line
		r.passAny(between)
		switch {
		case r.atEnd():
			return r.broken()
		case r.ahead[0] == closer:
			r.pass(1)
			return nil
		}

		if err := read(r.line > line); err != nil {
			return err
		}
	}
}

// look parses the value ahead, without passing it.
func (r *jsonReader) look() (record.Value, int, error) {
	for {
		value, length, err := r.parser.parse(r.ahead)
		// A number that ends where the buffer does may go on.
		cut := errors.Is(err, io.ErrUnexpectedEOF) || value.Kind == record.Number && length == len(r.ahead)
		if !cut || !r.extend() {
			return value, length, err
		}
	}
}

// endsAfter reports whether only spaces follow the next n bytes.
func (r *jsonReader) endsAfter(n int) bool {
	return len(bytes.Trim(r.peek(n + 1024)[n:], between)) == 0
}

// flawOf puts an error of look into words for a person.
func (r *jsonReader) flawOf(err error) error {
	switch {
	case errors.Is(err, errTooDeep), errors.Is(err, errTooMany), errors.Is(err, errNotUTF8):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF) && len(r.ahead) > maxBytes:
		return errTooLarge
	}
	return errNotJSON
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

func (r *jsonReader) emit(event record.Record) error {
	if !r.yield(event, nil) {
		return errStopped
	}
	return nil
}

func (r *jsonReader) broken() error {
	return fmt.Errorf("the JSON breaks on line %d, and nothing after that can be read: "+
		"mend it, or export one event on each line", r.line)
}
