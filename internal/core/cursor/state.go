package cursor

import (
	"encoding/binary"
	"errors"
	"time"
)

// A Writer packs state tightly: a model pays for every character of a cursor, twice.
type Writer []byte

// Int appends a number.
func (w *Writer) Int(n int64) { *w = binary.AppendVarint(*w, n) }

// Bool appends a flag.
func (w *Writer) Bool(b bool) {
	if b {
		w.Int(1)
	} else {
		w.Int(0)
	}
}

// Time appends an instant, without its zone.
func (w *Writer) Time(t time.Time) {
	w.Int(t.Unix())
	w.Int(int64(t.Nanosecond()))
}

// Bytes appends bytes and their length.
func (w *Writer) Bytes(b []byte) {
	w.Int(int64(len(b)))
	*w = append(*w, b...)
}

var errShort = errors.New("cursor: the state ends early")

// A Reader unpacks what a Writer packed. After a failure it returns zeros, and Err reports it.
type Reader struct {
	rest []byte
	err  error
}

// NewReader returns a reader of state.
func NewReader(state []byte) *Reader { return &Reader{rest: state} }

func (r *Reader) fail() {
	r.rest = nil
	r.err = errShort
}

// Int reads a number.
func (r *Reader) Int() int64 {
	n, size := binary.Varint(r.rest)
	if size <= 0 {
		r.fail()
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

// Bool reads a flag.
func (r *Reader) Bool() bool { return r.Int() != 0 }

// Time reads an instant, in UTC.
func (r *Reader) Time() time.Time { return time.Unix(r.Int(), r.Int()).UTC() }

// Bytes reads bytes, which share the state's memory.
func (r *Reader) Bytes() []byte {
	n := r.Int()
	if n < 0 || n > int64(len(r.rest)) {
		r.fail()
		return nil
	}
	b := r.rest[:n]
	r.rest = r.rest[n:]
	return b
}

// More reports whether anything is left to read.
func (r *Reader) More() bool { return len(r.rest) > 0 }

// Err reports whether a read went past the end.
func (r *Reader) Err() error { return r.err }
