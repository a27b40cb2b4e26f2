// Package jsonobject reads and writes JSON objects whose order matters.
package jsonobject

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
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

// UnmarshalJSON implements json.Unmarshaler. Numbers in untyped values stay exact.
func (o *Object[V]) UnmarshalJSON(data []byte) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	if open, err := dec.Token(); err != nil || open != json.Delim('{') {
		return ErrNotObject
	}
	*o = nil
	seen := map[string]bool{}
	for dec.More() {
		token, err := dec.Token()
		if err != nil {
			return err
		}
		var m Member[V]
		if m.Key, _ = token.(string); seen[m.Key] {
			return &DuplicateError{m.Key}
		}
		seen[m.Key] = true
		if err := dec.Decode(&m.Value); err != nil {
			return err
		}
		*o = append(*o, m)
	}
	return nil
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
