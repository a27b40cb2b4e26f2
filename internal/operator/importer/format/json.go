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
	// between is what may part two values. json-seq has \x1e.
	between = spaces + ",\x1e" + debris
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
	for r, err := range record.Read(file, jsonRecords) {
		if r.Heading {
			continue
		}
		seen++
		if err != nil || len(r.Fields) > 0 || seen == sampled {
			jsonDialect(r.Fields).describe(&log.Format)
			break
		}
	}

	log.Records = func(yield func(record.Record, error) bool) {
		for r, err := range record.Read(file, jsonRecords) {
			if restoreJSON(&r) && !yield(r, err) {
				return
			}
		}
	}
	return log
}

// jsonRecords yields the objects of a file, out of any lists and wrappers.
func jsonRecords(content io.Reader) records {
	return func(yield func(record.Record, error) bool) {
		r := jsonReader{cursor: newCursor(content), yield: yield}
		err := r.readAll()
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
	// last has the latest event's leading names, by which the next is known after a break.
	last []string
	// inherited is what the wrappers that the cursor is in hand down to their events.
	inherited []record.Member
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
	if read := r.containerReader(value, alone, err == nil); read != nil && r.nesting < maxDepth {
		return read()
	}

	if err == nil {
		r.pass(length)
		r.last = leadingNames(value.Members)
		return r.emit(record.Record{Place: line, Fields: value.Members, Inherited: r.inherited})
	}

	flaw := r.flawOf(err)
	if errors.Is(flaw, errNotJSON) && !startsLine {
		return r.passBreak(value)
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
		return r.passBreak(record.Value{})
	default:
		r.passValue()
	}
	return r.emit(bad)
}

func (r *jsonReader) readList() error {
	return r.readInside(']', r.readItem)
}

// readName passes a member's name, up to its value.
func (r *jsonReader) readName() (string, error) {
	name, length, err := r.look()
	if err != nil || name.Kind != record.String {
		return "", r.broken()
	}

	r.pass(length)
	r.passAny(spaces + ":")
	if r.atEnd() {
		return "", r.broken()
	}
	return name.Text, nil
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
	case errors.Is(err, errTooDeep), errors.Is(err, errTooMany):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF) && len(r.ahead) > maxBytes:
		return errTooLarge
	}
	return errNotJSON
}

func (r *jsonReader) emit(event record.Record) error {
	event.Escaped = r.parser.escaped
	r.parser.escaped = false
	if !r.yield(event, nil) {
		return errStopped
	}
	return nil
}

func (r *jsonReader) broken() error {
	return fmt.Errorf("the JSON breaks on line %d, and nothing after that can be read: "+
		"mend it, or export one event on each line", r.line)
}
