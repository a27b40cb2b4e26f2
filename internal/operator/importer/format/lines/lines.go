// Package lines reads logs that programs write as lines of text: Zeek's, W3C logs, syslog, web access logs,
// and anything else that has a time on its lines.
//
// Times are left as the file spells them. A line that cannot be read becomes a record with a flaw, and the
// lines after it are read as usual.
package lines

import (
	"bufio"
	"errors"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"picket/internal/operator/importer/record"
)

// Detect recognises a file by its start, and returns its logs or nil. f must yield UTF-8 with \n line ends.
func Detect(f record.File, start []byte) []record.Log {
	sample := firstLines(start)
	if isZeek(sample) {
		return zeekLogs(f)
	}

	for _, detect := range []detector{detectW3C, detectSyslog, detectAccess} {
		if format, newParser, ok := detect(sample); ok {
			return []record.Log{newLog(f, format, newParser)}
		}
	}
	return nil
}

// DetectPlain recognises any text with times on its lines. Tables and JSON may pass for that, so try it last.
func DetectPlain(f record.File, start []byte) (record.Log, bool) {
	format, newParser, ok := detectPlain(firstLines(start))
	if !ok {
		return record.Log{}, false
	}
	return newLog(f, format, newParser), true
}

// A detector recognises a format from a file's first lines, and makes a parser for each reading of it.
type detector func(sample []string) (format record.Format, newParser func() parser, ok bool)

// A parser is given a file's lines in order, except the blank ones.
type parser func(line string) parsed

// parsed is what a line turned out to be. The zero value is a comment or header.
type parsed struct {
	fields fields
	flaw   string
	// continues is set for more of the message before, which must be its event's last field.
	continues bool
}

const (
	sampleLines = 200
	maxEvent    = 8 << 20

	tooLong = "it is longer than 8 MB; check that the file is whole, or shorten the line"
	noStart = "it has no time, and follows no event that it could continue; remove it if it is no event"
)

func firstLines(start []byte) []string {
	var sample []string
	for line := range strings.Lines(string(start)) {
		if line = tidy(line); line != "" {
			sample = append(sample, line)
		}
		if len(sample) == sampleLines {
			break
		}
	}
	return sample
}

func newLog(f record.File, format record.Format, newParser func() parser) record.Log {
	format.Unit = "line"
	parse := func(content io.Reader) iter.Seq2[record.Record, error] { return records(content, newParser) }
	return record.Log{File: f, Format: format, Records: record.Read(f, parse)}
}

func records(content io.Reader, newParser func() parser) iter.Seq2[record.Record, error] {
	return func(yield func(record.Record, error) bool) {
		reader := bufio.NewReaderSize(content, 64<<10)
		parse := newParser()
		var held pending
		for place := 1; ; place++ {
			line, err := readLine(reader)
			if err != nil {
				if held.release(yield) && !errors.Is(err, io.EOF) {
					yield(record.Record{}, err)
				}
				return
			}

			escaped := !utf8.ValidString(line)
			var next parsed
			if len(line) > maxEvent {
				next.flaw = tooLong
			} else if line = tidy(line); line != "" {
				next = parse(line)
			}
			if next.continues {
				next.flaw = held.extend(line)
				held.record.Escaped = held.record.Escaped || escaped
			}
			if next.fields == nil && next.flaw == "" {
				continue
			}

			if !held.release(yield) {
				return
			}
			held = pending{record: record.Record{Place: place, Fields: next.fields, Flaw: next.flaw, Escaped: escaped}}
		}
	}
}

// readLine returns the next line. Of one that is too long, it returns just enough to tell so.
func readLine(r *bufio.Reader) (string, error) {
	var line strings.Builder
	for {
		part, err := r.ReadSlice('\n')
		if line.Len() <= maxEvent {
			line.Write(part)
		}

		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if err != nil && (!errors.Is(err, io.EOF) || line.Len() == 0) {
			return "", err
		}
		return line.String(), nil
	}
}

// tidy removes what is no part of a line's event, and returns nothing for a blank line.
func tidy(line string) string {
	// A crash, or rotation by copying, leaves runs of NUL before the next line.
	line = strings.TrimLeft(line, "\x00")
	line = EscapeInvalid(strings.TrimRight(line, "\x00\r\n "), `\x`)

	// Colours before the time are the logger's own. Elsewhere they may be a client's, and are evidence.
	if strings.HasPrefix(line, "\x1b[") {
		line = ansi.Strip(line)
	}
	if strings.TrimSpace(line) == "" {
		return ""
	}
	return line
}

// pending is a record that further lines may yet continue.
type pending struct {
	record record.Record
	more   []byte
}

// extend adds a line to the message, or returns the flaw that prevents it.
func (p *pending) extend(line string) (flaw string) {
	if p.record.Fields == nil {
		return noStart
	}
	if len(p.more)+len(line) > maxEvent {
		return "it makes the event before it longer than 8 MB; check that the file holds one kind of log"
	}

	p.more = append(p.more, '\n')
	p.more = append(p.more, line...)
	return ""
}

func (p *pending) release(yield func(record.Record, error) bool) bool {
	if p.record.Place == 0 {
		return true
	}

	if len(p.more) > 0 {
		p.record.Fields[len(p.record.Fields)-1].Value.Text += string(p.more)
	}
	return yield(p.record, nil)
}
