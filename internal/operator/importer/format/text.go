package format

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"picket/internal/operator/importer/record"
)

const (
	byteOrderMark = "\ufeff"
	// debris may stand before a record: joined files keep their marks, and a crash leaves NULs.
	debris = byteOrderMark + "\x00"
	// readBytes saves calls to the system, since a transformer asks for only 4 kB at a time.
	readBytes = 64 << 10
)

// asText returns a file that opens as UTF-8, with \n line ends and no byte-order mark.
// Such a mark overrides the named encoding.
func asText(file record.File, named encoding.Encoding) record.File {
	if named == nil || named == unicode.UTF8 {
		named = encoding.Nop // The decoder of UTF-8 would replace stray bytes, which are evidence.
	}

	decoded := through(file, func() transform.Transformer { return unicode.BOMOverride(named.NewDecoder()) })
	return through(decoded, func() transform.Transformer { return &lineEnds{} })
}

// through returns a file whose content passes a new transformer each time that it is opened.
func through(file record.File, transformer func() transform.Transformer) record.File {
	open := file.Open
	file.Open = func() (io.ReadCloser, error) {
		content, err := open()
		if err != nil {
			return nil, err
		}

		return struct {
			io.Reader
			io.Closer
		}{transform.NewReader(bufio.NewReaderSize(content, readBytes), transformer()), content}, nil
	}
	return file
}

// lineEnds turns \r\n into \n. A lone \r ends lines only in a file whose first line ends so:
// elsewhere it is part of a value, and must not start a forged row.
// It also drops the NULs that a log starts with after rotation by copying, which can be gigabytes.
type lineEnds struct{ started, decided, loneReturns bool }

func (e *lineEnds) Reset() { *e = lineEnds{} }

func (e *lineEnds) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	if !e.started {
		read = len(src) - len(bytes.TrimLeft(src, "\x00"))
		e.started = read < len(src)
	}

	for read < len(src) {
		plain, _, _ := bytes.Cut(src[read:], []byte("\r"))
		n := copy(dst[written:], plain)
		written += n
		read += n
		e.decided = e.decided || bytes.Contains(plain, []byte("\n"))

		switch rest := src[read:]; {
		case len(rest) == 0:
			return written, read, nil
		case written == len(dst):
			return written, read, transform.ErrShortDst
		case len(rest) == 1 && !atEOF:
			return written, read, transform.ErrShortSrc
		case !bytes.HasPrefix(rest, []byte("\r\n")):
			dst[written] = e.loneReturn()
			written++
		}
		read++
	}
	return written, read, nil
}

func (e *lineEnds) loneReturn() byte {
	if e.decided && !e.loneReturns {
		return '\r'
	}
	e.decided = true
	e.loneReturns = true
	return '\n'
}

// A cursor is a place in a text, from which a reader can look one record ahead.
type cursor struct {
	source io.Reader
	buffer []byte
	// ahead is what has been read and not yet passed.
	ahead []byte
	line  int
	// column is the number of bytes passed on this line.
	column int
	ended  bool
	// err is why the source ended early.
	err error
}

func newCursor(source io.Reader) *cursor { return &cursor{source: source, line: 1} }

// extend lengthens ahead. It fails at the end of the text, and once ahead is longer than a record may be.
func (c *cursor) extend() bool {
	kept := len(c.ahead)
	if c.ended || kept > maxBytes {
		return false
	}

	size := min(max(sniffed, 2*kept), maxBytes+1)
	c.buffer = slices.Grow(c.buffer[:0], size)[:size]
	filled := copy(c.buffer, c.ahead)
	for filled < size && !c.ended {
		n, err := c.source.Read(c.buffer[filled:])
		filled += n
		c.ended = err != nil
		if !errors.Is(err, io.EOF) {
			c.err = err
		}
	}

	c.ahead = c.buffer[:filled]
	return filled > kept
}

// peek returns the next n bytes, or as many as are left.
func (c *cursor) peek(n int) []byte {
	for len(c.ahead) < n {
		if !c.extend() {
			return c.ahead
		}
	}
	return c.ahead[:n]
}

func (c *cursor) atEnd() bool { return len(c.peek(1)) == 0 }

func (c *cursor) pass(n int) {
	passed := c.ahead[:n]
	c.ahead = c.ahead[n:]
	c.column += n

	if lines := bytes.Count(passed, []byte("\n")); lines > 0 {
		c.line += lines
		c.column = n - 1 - bytes.LastIndexByte(passed, '\n')
	}
}

// passAny passes all the characters ahead that are in the set.
func (c *cursor) passAny(set string) {
	for {
		c.peek(len(byteOrderMark))
		n := len(c.ahead) - len(bytes.TrimLeft(c.ahead, set))
		if n == 0 {
			return
		}
		c.pass(n)
	}
}

// passLine passes the rest of the line, however long it is.
func (c *cursor) passLine() {
	for !c.atEnd() {
		if end := bytes.IndexByte(c.ahead, '\n'); end >= 0 {
			c.pass(end + 1)
			return
		}
		c.pass(len(c.ahead))
	}
}
