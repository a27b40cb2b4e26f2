package format

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"picket/internal/operator/importer/format/lines"
	"picket/internal/operator/importer/record"
)

// A parser turns JSON into values, within the limits on a record.
type parser struct {
	decoder jsontext.Decoder
	values  int
	// escaped is set by a value with bytes that are not UTF-8, for the caller to clear.
	escaped bool
	// members is a stack for the open objects, so that each is allocated once.
	members []record.Member
}

// parse reads the value that text starts with, and returns its length.
// With an error, it returns as much of the value as it has read.
func (p *parser) parse(text []byte) (record.Value, int, error) {
	// Programs that cut a text short leave half a character, as in \ud83d. That must not cost the event.
	p.decoder.Reset(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	p.values = 0

	value, err := p.value(1)
	length := int(p.decoder.InputOffset())
	switch {
	case errors.Is(err, io.EOF):
		err = io.ErrUnexpectedEOF
	case err == nil && !utf8.Valid(text[:length]):
		p.escaped = true
		value, _, err = p.parse([]byte(lines.EscapeInvalid(string(text[:length]), `\\x`)))
	}
	return value, length, err
}

func (p *parser) value(depth int) (record.Value, error) {
	p.values++
	token, err := p.decoder.ReadToken()
	switch {
	case err != nil:
		return record.Value{}, err
	case p.values > maxValues:
		return record.Value{}, errTooMany
	case depth > maxDepth+1:
		return record.Value{}, errTooDeep
	}

	switch token.Kind() {
	case '{':
		return p.object(depth)
	case '[':
		return p.list(depth)
	case '"':
		return record.Value{Kind: record.String, Text: token.String()}, nil
	case '0':
		return record.Value{Kind: record.Number, Text: token.String()}, nil
	case 't', 'f':
		return record.Value{Kind: record.Bool, Text: token.String()}, nil
	default:
		return record.Value{}, nil
	}
}

func (p *parser) object(depth int) (record.Value, error) {
	first := len(p.members)
	err := p.pushMembers(depth)

	object := record.Value{Kind: record.Object, Members: slices.Clone(p.members[first:])}
	p.members = p.members[:first]
	return object, err
}

func (p *parser) pushMembers(depth int) error {
	for {
		token, err := p.decoder.ReadToken()
		if err != nil || token.Kind() == '}' {
			return err
		}

		name := token.String()
		value, err := p.value(depth + 1)
		p.members = append(p.members, record.Member{Name: name, Value: value})
		if err != nil {
			return err
		}
	}
}

func (p *parser) list(depth int) (record.Value, error) {
	list := record.Value{Kind: record.List}
	for p.decoder.PeekKind() != ']' {
		item, err := p.value(depth + 1)
		list.Items = append(list.Items, item)
		if err != nil {
			return list, err
		}
	}

	_, err := p.decoder.ReadToken()
	return list, err
}

// unpack returns the object or list that a text spells in JSON. Any other value is returned as it is.
func unpack(value record.Value) record.Value {
	text := strings.TrimSpace(value.Text)
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return value
	}

	unpacked, length, err := new(parser).parse([]byte(text))
	if err != nil || length < len(text) {
		return value
	}
	return unpacked
}

// get returns the member of that name, or a null.
func get(members []record.Member, name string) record.Value {
	for i := range members {
		if members[i].Name == name {
			return members[i].Value
		}
	}
	return record.Value{}
}

func has(members []record.Member, name string) bool { return get(members, name).Kind != record.Null }

// without removes the members of those names, in place.
func without(members []record.Member, names ...string) []record.Member {
	return slices.DeleteFunc(members, func(m record.Member) bool { return slices.Contains(names, m.Name) })
}

func cell(text string) record.Value { return record.Value{Kind: record.Cell, Text: text} }
