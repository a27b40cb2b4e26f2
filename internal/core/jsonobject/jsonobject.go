// Package jsonobject reads and writes JSON objects whose order matters.
package jsonobject

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
)

// An Object is a JSON object with its members in order.
type Object[V any] []Member[V]

// A Member is one key and its value.
type Member[V any] struct {
	Key   string
	Value V
}

// ErrNotObject reports JSON of another kind.
var ErrNotObject = errors.New("not a JSON object")

// A DuplicateError reports a key that appears twice, of which a map would silently keep one.
type DuplicateError struct{ Key string }

func (e *DuplicateError) Error() string { return fmt.Sprintf("key %q appears twice", e.Key) }

// lenient accepts what encoding/json does, and leaves a repeated key to be reported by its name.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// UnmarshalJSON implements json.Unmarshaler. Numbers in untyped values stay exact.
// An Object[any] reads its values as [Ordered] does.
func (o *Object[V]) UnmarshalJSON(data []byte) error {
	dec := jsontext.NewDecoder(bytes.NewBuffer(data), lenient...)
	if open, err := dec.ReadToken(); err != nil || open.Kind() != '{' {
		return ErrNotObject
	}

	*o = nil
	seen := map[string]bool{}
	for dec.PeekKind() != '}' {
		key, err := dec.ReadToken()
		if err != nil {
			return err
		}

		m := Member[V]{Key: key.String()}
		if seen[m.Key] {
			return &DuplicateError{m.Key}
		}

		seen[m.Key] = true
		if err := decodeValue(dec, &m.Value); err != nil {
			return err
		}
		*o = append(*o, m)
	}
	return nil
}

func decodeValue(dec *jsontext.Decoder, into any) error {
	text, err := dec.ReadValue()
	if err != nil {
		return err
	}

	switch into := into.(type) {
	case *json.RawMessage:
		*into = bytes.Clone(text)
	case *any:
		*into, err = Ordered(text)
	default:
		err = Unmarshal(text, into)
	}
	return err
}

// Ordered decodes any JSON value, with each object in it an Object[any] and each number a json.Number.
func Ordered(data []byte) (any, error) {
	data = bytes.TrimSpace(data)

	switch {
	case bytes.HasPrefix(data, []byte("{")):
		var object Object[any]
		err := json.Unmarshal(data, &object)
		return object, err
	case bytes.HasPrefix(data, []byte("[")):
		return orderedList(data)
	default:
		var scalar any
		err := Unmarshal(data, &scalar)
		return scalar, err
	}
}

func orderedList(data []byte) ([]any, error) {
	var items []json.RawMessage
	if err := json.Unmarshal(data, &items); err != nil {
		return nil, err
	}

	list := make([]any, len(items))
	for i, item := range items {
		var err error
		if list[i], err = Ordered(item); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// MarshalJSON implements json.Marshaler.
func (o Object[V]) MarshalJSON() ([]byte, error) {
	out := bytes.NewBufferString("{")
	enc := newEncoder(out)
	for i, m := range o {
		if i > 0 {
			out.WriteByte(',')
		}
		_ = enc.Encode(m.Key)          // A string always encodes.
		out.Bytes()[out.Len()-1] = ':' // In place of the encoder's line end.
		if err := enc.Encode(m.Value); err != nil {
			return nil, err
		}
		out.Truncate(out.Len() - 1)
	}
	return append(out.Bytes(), '}'), nil
}

// Add appends a member.
func (o *Object[V]) Add(key string, value V) { *o = append(*o, Member[V]{key, value}) }

// Get returns the value of a key, or the zero value.
func (o Object[V]) Get(key string) (value V) {
	for _, m := range o {
		if m.Key == key {
			return m.Value
		}
	}
	return value
}

// Marshal is json.Marshal without the escapes for HTML, which a model would have to read.
func Marshal(v any) ([]byte, error) {
	var b bytes.Buffer
	err := newEncoder(&b).Encode(v)
	return bytes.TrimSuffix(b.Bytes(), []byte("\n")), err
}

func newEncoder(b *bytes.Buffer) *json.Encoder {
	enc := json.NewEncoder(b)
	enc.SetEscapeHTML(false)
	return enc
}

// Unmarshal is json.Unmarshal with numbers in untyped values kept exact, as json.Number.
func Unmarshal(data []byte, v any) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	return dec.Decode(v)
}
