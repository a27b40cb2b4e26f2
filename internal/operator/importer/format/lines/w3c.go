package lines

import (
	"encoding/csv"
	"slices"
	"strings"

	"picket/internal/operator/importer/record"
)

// A w3cHeader is the latest #Fields line, which a server writes again whenever it starts.
type w3cHeader struct {
	list   string
	names  []string
	commas bool
}

func detectW3C(sample []string) (record.Format, func() parser, bool) {
	format := record.Format{Title: "W3C log", UTC: true}
	var first w3cHeader
	for i, line := range sample {
		// Exchange may put its columns' names above the directives too.
		if !first.read(line) && i > 0 || first.names != nil {
			break
		}

		switch {
		case strings.HasPrefix(line, "#Software: Microsoft Internet Information Services"):
			format.Title = "W3C log from IIS"
		case strings.HasPrefix(line, "#Software: Microsoft Exchange"):
			format.Title = "W3C log from Exchange"
		case strings.HasPrefix(line, "#Time Format: Local"):
			format.UTC = false
			format.Local = true
		}
	}
	if first.names == nil {
		return record.Format{}, nil, false
	}

	switch {
	case slices.Contains(first.names, "date") && slices.Contains(first.names, "time"):
		format.TimeFields = []string{"date", "time"}
	case slices.Contains(first.names, "date-time"):
		format.TimeFields = []string{"date-time"}
	}

	newParser := func() parser {
		header := first
		return func(line string) parsed {
			if header.read(line) || line == header.list {
				return parsed{}
			}
			return header.event(line)
		}
	}
	return format, newParser, true
}

// read takes in a directive, and reports whether the line was one.
func (h *w3cHeader) read(line string) bool {
	directive, list, _ := strings.Cut(line, ":")
	if strings.EqualFold(directive, "#Fields") {
		h.list = strings.TrimSpace(list)
		h.commas = strings.Contains(list, ",")
		h.names = strings.FieldsFunc(h.list, func(r rune) bool {
			return r == ',' || r == '\t' || r == ' ' && !h.commas
		})
		for i, name := range h.names {
			h.names[i] = strings.TrimSpace(name)
		}
	}
	return strings.HasPrefix(line, "#")
}

func (h *w3cHeader) event(line string) parsed {
	cells := h.split(line)
	if len(cells) != len(h.names) {
		return wrongWidth(len(cells), len(h.names))
	}

	event := make(fields, 0, len(cells))
	for i, cell := range cells {
		if undash(cell) != "" {
			event.add(h.names[i], record.Value{Kind: record.Cell, Text: cell})
		}
	}
	return parsed{fields: event}
}

func (h *w3cHeader) split(line string) []string {
	if h.commas {
		return splitQuoted(line, ',')
	}
	if cells := strings.Split(line, "\t"); len(cells) == len(h.names) {
		return cells
	}

	// IIS never quotes, so a quote that a client sent must not join its values. Proxies do quote.
	line = strings.TrimSpace(line)
	if cells := strings.Split(line, " "); len(cells) == len(h.names) {
		return cells
	}
	return splitQuoted(line, ' ')
}

func splitQuoted(line string, separator rune) []string {
	reader := csv.NewReader(strings.NewReader(line))
	reader.Comma = separator
	reader.LazyQuotes = true
	reader.TrimLeadingSpace = separator == ' '

	cells, _ := reader.Read() // The caller finds a line that failed too short.
	return cells
}
