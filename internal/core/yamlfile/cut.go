package yamlfile

import (
	"bytes"
	"slices"
)

// A section is the indented lines below one key.
type section struct {
	// line is the key's.
	line   int
	pieces []*piece
}

// A piece is some whole entries of a section, to judge by indentation.
type piece struct {
	// line is its first, and start and end are its bytes.
	line, start, end int
}

// An opener is a line above the present one, and indented less.
type opener struct {
	indent int
	text   []byte
}

// findSections finds the lines below outer.*.inner, in pieces of about size bytes.
// It only guesses: a line that looks like a key may lie within a string.
func findSections(data []byte, outer, inner string, size int) []section {
	var sections []section
	var above []opener
	var current *piece
	number := 0
	offset := 0

	for line := range bytes.Lines(data) {
		number++
		start := offset
		offset += len(line)

		if text := bytes.Trim(line, " \t\r\n"); len(text) > 0 && text[0] != '#' {
			indent := len(line) - len(bytes.TrimLeft(line, " "))
			above = slices.DeleteFunc(above, func(o opener) bool { return o.indent >= indent })
			above = append(above, opener{indent, text})

			switch {
			case len(above) < 3 || !isKey(above[0].text, outer) || !isKey(above[2].text, inner):
				current = nil
			case len(above) == 3:
				current = &piece{line: number + 1, start: offset}
				sections = append(sections, section{line: number, pieces: []*piece{current}})
			case len(above) == 4 && start-current.start >= size:
				current = &piece{line: number, start: start}
				last := &sections[len(sections)-1]
				last.pieces = append(last.pieces, current)
			}
		}

		if current != nil {
			current.end = offset
		}
	}
	return sections
}

// isKey reports whether a line has the key, and no value.
func isKey(text []byte, key string) bool {
	rest, found := bytes.CutPrefix(text, []byte(key+":"))
	return found && (len(rest) == 0 || bytes.HasPrefix(bytes.TrimLeft(rest, " "), []byte("#")))
}

// canCut reports whether lines mean the same on their own. They may not under a directive,
// or where YAML sees the end of a line that is no line feed.
func canCut(data []byte) bool {
	has := func(text string) bool { return bytes.Contains(data, []byte(text)) }
	loneReturn := bytes.Count(data, []byte("\r")) != bytes.Count(data, []byte("\r\n"))
	return !loneReturn && !slices.ContainsFunc([]string{"%YAML", "%TAG", "\u0085", "\u2028", "\u2029"}, has)
}

// without returns the text with the sections' lines left empty.
func without(data []byte, sections []section) []byte {
	var rest []byte
	from := 0
	for _, s := range sections {
		for _, p := range s.pieces {
			lines := bytes.Count(data[p.start:p.end], []byte("\n"))
			rest = append(rest, data[from:p.start]...)
			rest = append(rest, bytes.Repeat([]byte("\n"), lines)...)
			from = p.end
		}
	}
	return append(rest, data[from:]...)
}
