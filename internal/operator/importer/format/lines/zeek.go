package lines

import (
	"bufio"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"picket/internal/operator/importer/record"
)

// A zeekHeader is what the lines that begin with # have said so far.
type zeekHeader struct {
	separator    string
	setSeparator string
	empty        string
	unset        string
	path         string
	names        []string
	types        []string
}

func newZeekHeader() zeekHeader {
	return zeekHeader{separator: "\t", setSeparator: ",", empty: "(empty)", unset: "-"}
}

// maxZeekPaths bounds the logs of one file, since each is a reading of all of it.
const maxZeekPaths = 200

func isZeek(sample []string) bool {
	header := newZeekHeader()
	for _, line := range sample {
		if !header.read(line) || header.names != nil {
			break
		}
	}
	return header.names != nil
}

// zeekLogs returns a log for each #path of files that were joined. Those after the first are named file/path.
func zeekLogs(f record.File) (logs []record.Log) {
	headers := zeekHeaders(f)
	for i, first := range headers {
		part := f
		if i > 0 {
			part.Name += "/" + first.path
		}

		logs = append(logs, newLog(part, first.format(), func() parser {
			header := newZeekHeader()
			return func(line string) parsed {
				switch {
				case header.read(line):
				case header.path == first.path:
					return header.event(line)
				case i == 0 && !slices.ContainsFunc(headers, header.samePath):
					return parsed{flaw: fmt.Sprintf("the file joins over %d of Zeek's logs; split it", maxZeekPaths)}
				}
				return parsed{}
			}
		}))
	}
	return logs
}

// zeekHeaders returns the first header of each path. An error is met again, and reported, when a log is read.
func zeekHeaders(f record.File) (headers []zeekHeader) {
	content, err := f.Open()
	if err != nil {
		return nil
	}
	defer content.Close()

	reader := bufio.NewReader(content)
	header := newZeekHeader()
	for len(headers) < maxZeekPaths {
		line, err := readLine(reader)
		if err != nil {
			break
		}

		line = tidy(line)
		header.read(line)
		if strings.HasPrefix(line, "#fields") && !slices.ContainsFunc(headers, header.samePath) {
			headers = append(headers, header)
		}
	}
	return headers
}

func (h *zeekHeader) samePath(other zeekHeader) bool { return h.path == other.path }

func (h *zeekHeader) format() record.Format {
	format := record.Format{Title: "Zeek log", UTC: true}
	if h.path != "" {
		format.Kind = "zeek-" + h.path
	}
	if slices.Contains(h.names, "ts") {
		format.TimeFields = []string{"ts"}
	}
	return format
}

// read takes in a line of the header, and reports whether it was one.
func (h *zeekHeader) read(line string) bool {
	if !strings.HasPrefix(line, "#") {
		return false
	}
	if separator, ok := strings.CutPrefix(line, "#separator "); ok && separator != "" {
		*h = newZeekHeader()
		h.separator = unescapeBytes(separator)
		return true
	}

	key, value, _ := strings.Cut(line[1:], h.separator)
	switch key {
	case "set_separator":
		h.setSeparator = unescapeBytes(value)
	case "empty_field":
		h.empty = value
	case "unset_field":
		h.unset = value
	case "path":
		h.path = value
	case "fields":
		h.names = strings.Split(value, h.separator)
		h.types = nil
	case "types":
		h.types = strings.Split(value, h.separator)
	}
	return true
}

func (h *zeekHeader) event(line string) parsed {
	cells := strings.Split(line, h.separator)
	if len(cells) != len(h.names) {
		return wrongWidth(len(cells), len(h.names))
	}

	event := make(fields, 0, len(cells))
	for i, cell := range cells {
		switch {
		case cell == h.unset:
		case i < len(h.types):
			event.add(h.names[i], h.value(cell, h.types[i]))
		default:
			event.add(h.names[i], record.Value{Kind: record.Cell, Text: unescape(cell)})
		}
	}
	return parsed{fields: event}
}

func wrongWidth(values, names int) parsed {
	const flaw = "it has %d values, but the #Fields line above it names %d; mend or remove the line"
	return parsed{flaw: fmt.Sprintf(flaw, values, names)}
}

func (h *zeekHeader) value(cell, zeekType string) record.Value {
	_, itemType, isList := strings.Cut(strings.TrimSuffix(zeekType, "]"), "[")
	if !isList {
		return h.scalar(cell, zeekType)
	}

	list := record.Value{Kind: record.List}
	if cell == h.empty {
		return list
	}
	for item := range strings.SplitSeq(cell, h.setSeparator) {
		list.Items = append(list.Items, h.scalar(item, itemType))
	}
	return list
}

func (h *zeekHeader) scalar(cell, zeekType string) record.Value {
	switch cell {
	case h.unset:
		return record.Value{}
	case h.empty:
		return record.Value{Kind: record.String}
	}

	switch zeekType {
	case "count", "int", "port", "double", "interval", "time":
		return numberOrText(cell)
	case "bool":
		if truth, err := strconv.ParseBool(cell); err == nil {
			return record.Value{Kind: record.Bool, Text: strconv.FormatBool(truth)}
		}
	}
	return record.Value{Kind: record.String, Text: unescape(cell)}
}
