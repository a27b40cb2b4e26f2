package windows

import (
	"errors"
	"fmt"

	"picket/internal/operator/importer/record"
)

// The tokens of binary XML, as [MS-EVEN6] defines them.
const (
	tokenEnd          = 0x00
	tokenElement      = 0x01
	tokenCloseStart   = 0x02
	tokenCloseEmpty   = 0x03
	tokenEndElement   = 0x04
	tokenText         = 0x05
	tokenAttribute    = 0x06
	tokenCDATA        = 0x07
	tokenCharacter    = 0x08
	tokenEntity       = 0x09
	tokenTemplate     = 0x0c
	tokenSubstitution = 0x0d
	tokenOptional     = 0x0e
	tokenFragment     = 0x0f

	// flagMore marks an element that has attributes, or a token that more of its kind follow.
	flagMore = 0x40
)

// recordAllowance bounds the bytes read for one record. Templates refer to each other, so a small record
// could otherwise expand without end.
const recordAllowance = 8 * chunkSize

var (
	errOverrun  = errors.New("a part of it runs past its end")
	errTooDeep  = errors.New("it is nested too deeply")
	errTooLarge = errors.New("it expands to more than an event can hold")
)

// A decoder reads one record. After its first error every read yields zeros, which end every loop.
type decoder struct {
	chunk     *chunk
	allowance int
	depth     int
	err       error
}

// A cursor is a stretch of the chunk.
type cursor struct {
	at, end int
	// arguments fill the substitutions, if the stretch is a template.
	arguments []argument
	// embedded is set if the stretch is an argument, where elements have a shorter header.
	embedded bool
}

type argument struct {
	valueType byte
	at, size  int
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

func (d *decoder) spend(n int) {
	d.allowance -= n
	if d.allowance < 0 {
		d.fail(errTooLarge)
	}
}

func (d *decoder) skip(c *cursor, n int) {
	if n < 0 || c.at < 0 || n > min(c.end, len(d.chunk.data))-c.at {
		d.fail(errOverrun)
		return
	}
	c.at += n
}

func (d *decoder) bytes(c *cursor, n int) []byte {
	d.spend(n)
	d.skip(c, n)
	if d.err != nil {
		return nil
	}
	return d.chunk.data[c.at-n : c.at]
}

// number reads an unsigned integer of n bytes.
func (d *decoder) number(c *cursor, n int) int {
	return int(unsigned(d.bytes(c, n)))
}

// peek returns the next token without its flag.
func (d *decoder) peek(c *cursor) byte {
	if d.err != nil || c.at >= min(c.end, len(d.chunk.data)) {
		return tokenEnd
	}
	return d.chunk.data[c.at] &^ flagMore
}

func (d *decoder) unexpected(token byte) {
	d.fail(fmt.Errorf("it has token %#02x where that cannot be", token))
}

// descend counts a level of nesting, which the caller ends with ascend.
func (d *decoder) descend() {
	d.depth++
	if d.depth > maxDepth {
		d.fail(errTooDeep)
	}
}

func (d *decoder) ascend() { d.depth-- }

// fragment reads a document, which is one element or one use of a template.
func (d *decoder) fragment(c *cursor) []record.Member {
	d.descend()
	defer d.ascend()

	if d.peek(c) == tokenFragment {
		d.skip(c, 4)
	}
	switch token := d.peek(c); token {
	case tokenEnd:
	case tokenElement:
		return []record.Member{d.element(c)}
	case tokenTemplate:
		return d.template(c)
	default:
		d.unexpected(token)
	}
	return nil
}

// template reads a template's place and its arguments, and returns the template filled in.
func (d *decoder) template(c *cursor) []record.Member {
	d.skip(c, 6) // the token, a version and an id
	body := cursor{at: d.number(c, 4), end: chunkSize}
	definedHere := body.at == c.at

	d.skip(&body, 20) // a link and a GUID
	size := d.number(&body, 4)
	body.end = body.at + size
	if definedHere {
		d.skip(c, body.end-c.at)
	}

	descriptors := d.bytes(c, 4*d.number(c, 4))
	body.arguments = make([]argument, len(descriptors)/4)
	for i := range body.arguments {
		size := int(le.Uint16(descriptors[4*i:]))
		body.arguments[i] = argument{valueType: descriptors[4*i+2], at: c.at, size: size}
		d.skip(c, size)
	}
	return d.fragment(&body)
}

func (d *decoder) element(c *cursor) record.Member {
	d.descend()
	defer d.ascend()

	hasAttributes := d.number(c, 1)&flagMore != 0
	if !c.embedded {
		d.skip(c, 2) // the argument that it depends on
	}
	d.skip(c, 4) // its size
	name := d.name(c)
	if hasAttributes {
		d.skip(c, 4) // their size
	}

	var members []record.Member
	for d.peek(c) == tokenAttribute {
		d.skip(c, 1)
		name := "@" + d.name(c)
		_, value := d.content(c)
		members = append(members, record.Member{Name: name, Value: value})
	}

	var content record.Value
	switch token := byte(d.number(c, 1)); token {
	case tokenCloseEmpty:
	case tokenCloseStart:
		var children []record.Member
		children, content = d.content(c)
		members = append(members, children...)
		if token := byte(d.number(c, 1)); token != tokenEndElement {
			d.unexpected(token)
		}
	default:
		d.unexpected(token)
	}
	return record.Member{Name: name, Value: element(members, content)}
}

// content reads what an element or attribute holds. Text in several parts is joined.
func (d *decoder) content(c *cursor) (children []record.Member, value record.Value) {
	for {
		var part record.Value
		switch token := d.peek(c); token {
		case tokenElement:
			children = append(children, d.element(c))
		case tokenSubstitution, tokenOptional:
			part = d.substitution(c)
			children = append(children, part.Members...)
		case tokenText, tokenCDATA, tokenCharacter, tokenEntity:
			part = text(d.literal(c, token))
		default:
			return children, value
		}

		switch {
		case part.Kind == record.Null, part.Kind == record.Object:
		case value.Kind == record.Null:
			value = part
		default:
			value = text(joined(value) + joined(part))
			d.spend(len(value.Text) / 64) // Joining copies.
		}
	}
}

func joined(value record.Value) string {
	all := []byte(value.Text)
	for _, item := range value.Items {
		all = append(all, item.Text...)
	}
	return string(all)
}

func (d *decoder) literal(c *cursor, token byte) string {
	d.skip(c, 1)
	switch token {
	case tokenCharacter:
		return string(rune(d.number(c, 2)))
	case tokenEntity:
		name := d.name(c)
		if character, ok := predefinedEntities[name]; ok {
			return character
		}
		return "&" + name + ";"
	case tokenText:
		d.skip(c, 1) // its type, which is always a string
	}
	return utf16String(d.bytes(c, 2*d.number(c, 2)))
}

var predefinedEntities = map[string]string{"amp": "&", "lt": "<", "gt": ">", "quot": `"`, "apos": "'"}

func (d *decoder) substitution(c *cursor) record.Value {
	d.skip(c, 1)
	index := d.number(c, 2)
	d.skip(c, 1) // the type expected; the argument's own is what counts
	if d.err != nil || index >= len(c.arguments) {
		d.fail(errors.New("its template asks for a value that it lacks"))
		return record.Value{}
	}

	arg := c.arguments[index]
	stretch := cursor{at: arg.at, end: arg.at + arg.size, embedded: true}
	if arg.valueType == typeBinXML {
		return record.Value{Kind: record.Object, Members: d.fragment(&stretch)}
	}

	value, err := decodeValue(arg.valueType, d.bytes(&stretch, arg.size))
	d.fail(err)
	return value
}

// name reads a reference to a name, which is spelled out at its first use in the chunk.
func (d *decoder) name(c *cursor) string {
	offset := d.number(c, 4)
	spelling := cursor{at: offset, end: chunkSize}
	d.skip(&spelling, 6) // a link and a hash
	units := d.bytes(&spelling, 2*d.number(&spelling, 2))
	if offset == c.at {
		d.skip(c, spelling.at+2-offset)
	}

	name, known := d.chunk.names[offset]
	if !known && d.err == nil {
		name = utf16String(units)
		d.chunk.names[offset] = name
	}
	return name
}
