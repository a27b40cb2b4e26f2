package importer

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"picket/internal/operator/importer/record"
)

// A part is one of the fields over which a member's content may be spread. Nearly all members have only one.
type part uint8

const (
	noPart part = iota
	objectPart
	valuePart
	asidePart
)

// An encoder writes one file's rows as documents, in the shape that they have in the file.
type encoder struct {
	*reader
	// head opens a document up to its time, and origin goes on from there to its line.
	head, origin string
	// objects counts those written, so that each has a number.
	objects int
}

func (r *reader) newEncoder(timeField string) *encoder {
	return &encoder{
		reader: r,
		head:   "{" + string(appendString(nil, timeField)) + ":",
		origin: `,"evidence":{"file":` + string(appendString(nil, r.File)) + `,"line":`,
	}
}

// appendDocument writes the current row.
func (e *encoder) appendDocument(b []byte, place int, t time.Time) []byte {
	b = appendTime(append(b, e.head...), t)
	b = e.appendMembers(b, e.root, e.members, false)
	b = strconv.AppendInt(append(b, e.origin...), int64(place), 10)
	return append(b, "}}"...)
}

// appendMembers writes an object's members. Those that are empty are left out, except within a list.
func (e *encoder) appendMembers(b []byte, parent *node, members []record.Member, inList bool) []byte {
	e.objects++
	object := e.objects
	start := len(b)

	for i, m := range members {
		n := e.child(parent, m.Name)
		if n.lastIn == object {
			return e.appendMembers(b[:start], parent, e.joinRepeated(parent, members, i), inList)
		}
		n.lastIn = object

		switch v := m.Value; {
		case v.Kind == record.List:
			for _, p := range []part{objectPart, valuePart, asidePart} {
				if n.has(v, p) {
					b = e.appendValue(appendKey(b, n.key(p)), n, v, p, true)
				}
			}
		case n.partOf(v) != noPart:
			p := n.partOf(v)
			b = e.appendValue(appendKey(b, n.key(p)), n, v, p, inList)
		case inList && n.valueKey != "" && v.Kind == record.Null:
			b = append(appendKey(b, n.valueKey), "null"...)
		case inList && n.valueKey != "" && v.Kind == record.String && holdsAnything(n.column.field.typeName):
			b = append(appendKey(b, n.valueKey), `""`...)
		}
	}
	return b
}

// joinRepeated makes one list of the members that share a name with the one at i, since an engine takes
// no key twice.
func (e *encoder) joinRepeated(parent *node, members []record.Member, i int) (joined []record.Member) {
	repeated := e.child(parent, members[i].Name)
	list := record.Value{Kind: record.List}
	for _, m := range members {
		if e.child(parent, m.Name) == repeated {
			list.Items = append(list.Items, m.Value)
		} else {
			joined = append(joined, m)
		}
	}
	return append(joined, record.Member{Name: members[i].Name, Value: list})
}

// appendValue writes what belongs to one part of a value.
func (e *encoder) appendValue(b []byte, n *node, v record.Value, p part, inList bool) []byte {
	switch {
	case v.Kind == record.Object:
		return append(e.appendMembers(append(b, '{'), n, v.Members, inList), '}')
	case v.Kind == record.List:
		b = append(b, '[')
		for _, item := range v.Items {
			if n.has(item, p) || item.Kind == record.Object && p == objectPart {
				b = e.appendValue(appendKey(b, ""), n, item, p, true)
			} else if item.Kind == record.Null && p != asidePart {
				b = appendKey(b, "null")
			}
		}
		return append(b, ']')
	case p == asidePart:
		return appendString(b, v.Text)
	}
	return e.appendTyped(b, n.column, v.Text)
}

// appendTyped writes a value as its field's type, or as text for the engine to turn down.
func (e *encoder) appendTyped(b []byte, c *column, text string) []byte {
	switch c.field.typeName {
	case booleanType:
		if isBoolean(text) {
			return append(b, strings.ToLower(text)...)
		}
	case wholeType, decimalType:
		number := c.notation.read(text)
		if isPadded(number) {
			return appendString(b, number)
		}
		if number != "" {
			return append(b, number...)
		}
	case timeType:
		if m, err := e.others.parse(text, e.zoneOf(c)); err == nil {
			return appendTime(b, m.Time)
		}
	}
	return appendString(b, text)
}

func (e *encoder) zoneOf(c *column) string {
	if c.zone != "" {
		return c.zone
	}
	return e.text(e.rule.zoneField)
}

// partOf says where a value that is no list goes.
func (n *node) partOf(v record.Value) part {
	switch {
	case v.Kind == record.Object && holdsValue(v):
		return objectPart
	case v.Text == "" || n.valueKey == "":
		return noPart
	case n.asideKey != "" && isPlaceholder(v.Text):
		return asidePart
	}
	return valuePart
}

func (n *node) has(v record.Value, p part) bool {
	if v.Kind == record.List {
		return slices.ContainsFunc(v.Items, func(item record.Value) bool { return n.has(item, p) })
	}
	return n.partOf(v) == p
}

func (n *node) key(p part) string {
	return [...]string{objectPart: n.objectKey, valuePart: n.valueKey, asidePart: n.asideKey}[p]
}

func holdsValue(v record.Value) bool {
	return v.Text != "" || slices.ContainsFunc(v.Items, holdsValue) ||
		slices.ContainsFunc(v.Members, func(m record.Member) bool { return holdsValue(m.Value) })
}

// appendKey starts a member or an item, with a comma unless it is the first.
func appendKey(b []byte, key string) []byte {
	if last := b[len(b)-1]; last != '{' && last != '[' {
		b = append(b, ',')
	}
	return append(b, key...)
}

func appendString(b []byte, text string) []byte {
	b, _ = jsontext.AppendQuote(b, text) // It replaces what is not UTF-8.
	return b
}

func appendTime(b []byte, t time.Time) []byte {
	return append(t.UTC().AppendFormat(append(b, '"'), time.RFC3339Nano), '"')
}
