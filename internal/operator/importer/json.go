package importer

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"picket/internal/core/jsonobject"
	"picket/internal/core/lazyregexp"
)

const longestLine = 64 << 20

// readLines reads one JSON object from each line. A bad line spoils only itself.
func readLines(text io.Reader, visit func(row) error) error {
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, longestLine)
	n := 1
	for ; lines.Scan(); n++ {
		// Files that were joined keep their byte-order marks.
		if line := bytes.Trim(lines.Bytes(), " \t\r,\ufeff"); len(line) > 0 {
			if err := visitJSON(line, n, visit); err != nil {
				return err
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is over the limit of %d MB: export one event on each line", n, longestLine>>20)
	}
	return lines.Err()
}

var openLine = lazyregexp.New(`^\s*\{(.*[\[{,])?[ \t\r]*\n\s*("|\{\s*\n)`)

// spansLines reports whether a file starts with an indented object.
func spansLines(start []byte) bool { return openLine().Match(start) }

// readJSON reads arrays of objects, or objects that follow each other.
func readJSON(text *bufio.Reader, visit func(row) error) error {
	start, _ := text.Peek(sniffed) // The caller has seen any error.
	isArray := arrayStart().Match(start)
	lines := &lineCounter{r: text}
	dec := json.NewDecoder(lines)
	broken := func(err error) error {
		return fmt.Errorf("the JSON breaks at or after line %d (%w): mend it, or export one event on each line", lines.at(dec.InputOffset()), err)
	}
	for open := false; open || dec.More(); {
		if isArray && (!open || !dec.More()) {
			bracket, err := dec.Token()
			if open = bracket == json.Delim('['); !open && bracket != json.Delim(']') {
				return broken(cmp.Or(err, errors.New("an array was expected")))
			}
			continue
		}
		var item json.RawMessage
		if err := dec.Decode(&item); err != nil {
			return broken(err)
		}
		if err := visitJSON(item, lines.at(dec.InputOffset()-int64(len(item))), visit); err != nil {
			return err
		}
	}
	if _, err := dec.Token(); !errors.Is(err, io.EOF) {
		return broken(err)
	}
	return nil
}

// A lineCounter finds the line of an offset in what was read through it. Offsets must not go back.
type lineCounter struct {
	r       io.Reader
	ahead   []byte
	offset  int64
	crossed int
}

func (c *lineCounter) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	c.ahead = append(c.ahead, p[:n]...)
	return n, err
}

func (c *lineCounter) at(offset int64) int {
	c.crossed += bytes.Count(c.ahead[:offset-c.offset], []byte("\n"))
	c.ahead, c.offset = c.ahead[offset-c.offset:], offset
	return c.crossed + 1
}

type members = jsonobject.Object[json.RawMessage]

// visitJSON visits an event, or each that an envelope or a list holds.
func visitJSON(item json.RawMessage, line int, visit func(row) error) error {
	switch {
	case !utf8.Valid(item):
		return visit(row{line: line, flaw: notUTF8})
	case !json.Valid(item):
		return visit(row{line: line, flaw: "it is not JSON"})
	}
	if events := enclosed(item); events != nil {
		for _, event := range events {
			before, after, _ := bytes.Cut(item, event)
			line += bytes.Count(before, []byte("\n"))
			if err := visitJSON(event, line, visit); err != nil {
				return err
			}
			item, line = after, line+bytes.Count(event, []byte("\n"))
		}
		return nil
	}
	if item[0] != '{' {
		return visit(row{line: line, flaw: "it is not a JSON object"})
	}
	r := row{line: line, fields: map[string][]value{}}
	dec := json.NewDecoder(bytes.NewReader(item))
	dec.UseNumber()
	r.flatten(dec, "")
	return visit(r)
}

// enclosed returns the events of a list, of a search's reply, or of an object such as {"Records": [...]}.
func enclosed(item json.RawMessage) (events []json.RawMessage) {
	var envelope members
	if item[0] == '{' && json.Unmarshal(item, &envelope) == nil {
		if hits := envelope.Get("hits"); hits != nil && (envelope.Get("_shards") != nil || len(envelope) == 1) && json.Unmarshal(hits, &envelope) == nil {
			item = envelope.Get("hits")
		} else if len(envelope) == 1 {
			item = envelope[0].Value
		}
	}
	if !arrayStart().Match(item) || json.Unmarshal(item, &events) != nil {
		return nil
	}
	return events
}

// flatten adds the next value of valid JSON to the row. A search hit counts as the event that it holds.
func (r *row) flatten(dec *json.Decoder, name string) {
	token, _ := dec.Token()
	switch token := token.(type) {
	case nil:
	case json.Delim:
		for dec.More() {
			inner := name
			if token == '{' {
				key, _ := dec.Token()
				inner = strings.TrimPrefix(fmt.Sprint(name, ".", key), ".")
			}
			r.flatten(dec, strings.TrimPrefix(inner, "_source."))
		}
		_, _ = dec.Token()
	default:
		if text, quoted := token.(string); !quoted || text != "" {
			r.fields[name] = append(r.fields[name], value{text: fmt.Sprint(token), quoted: quoted})
		}
	}
}
