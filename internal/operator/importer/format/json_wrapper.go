package format

import (
	"errors"
	"slices"

	"picket/internal/operator/importer/record"
)

// largestInherited bounds the bytes of a member that is copied to each event.
const largestInherited = 1024

// readWrapper reads the events at a path in the object ahead, and those in any other list beside them.
// object is as much of it as could be parsed at once, so the members after a very long list are left out.
func (r *jsonReader) readWrapper(object record.Value, path []string, read func(startsLine bool) error) error {
	rest := record.Record{Place: r.line, Heading: true}
	own := handedDown(object, path[0])

	outer := r.inherited
	r.inherited = slices.Concat(own, outer)
	defer func() { r.inherited = outer }()

	err := r.readInside('}', func(bool) error {
		name, err := r.readName()
		if err != nil {
			return err
		}

		switch next := string(r.peek(1)); {
		case name == path[0] && len(path) > 1 && next == "{":
			return r.readWrapper(get(object.Members, name), path[1:], read)
		case name == path[0] && next == "[":
			return r.readInside(']', read)
		}

		isPassed, err := r.readBeside(name)
		if isPassed && !has(own, name) && (name != "columns" || gridColumns(object) == nil) {
			rest.LeftOut = append(rest.LeftOut, name)
		}
		return err
	})
	if err != nil || rest.LeftOut == nil {
		return err
	}
	return r.emit(rest)
}

// readBeside reads a wrapper's other member if that is a list of events. It reports whether it passed any content.
func (r *jsonReader) readBeside(name string) (isPassed bool, err error) {
	value, length, err := r.look()
	switch {
	case isTimedList(name, value):
		return false, r.readList()
	case err == nil:
		r.pass(length)
		return plainSize(value) > 0, nil
	case errors.Is(r.flawOf(err), errNotJSON):
		return false, r.broken()
	}

	r.passValue()
	return true, nil
}

// handedDown returns the members of a wrapper that describe its events, such as their host.
func handedDown(wrapper record.Value, events string) (members []record.Member) {
	if gridColumns(wrapper) != nil {
		return nil
	}

	for _, m := range wrapper.Members {
		size := plainSize(m.Value)
		switch {
		case m.Name == events, size == 0, size > largestInherited:
		case timeLike().MatchString(m.Value.Text):
		case aboutExport().MatchString(m.Name), aboutReply().MatchString(m.Name):
		default:
			members = append(members, m)
		}
	}
	return members
}

// plainSize counts the bytes of a value's texts. A list of objects is not plain, and counts as too large.
func plainSize(v record.Value) int {
	size := len(v.Text)
	for _, m := range v.Members {
		size += plainSize(m.Value)
	}

	for _, item := range v.Items {
		if item.Kind == record.Object {
			return largestInherited + 1
		}
		size += plainSize(item)
	}
	return size
}
