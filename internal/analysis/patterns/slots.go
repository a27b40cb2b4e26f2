package patterns

import (
	"slices"
	"strings"
	"unicode"
)

// A Template is a pattern's text, ready to be laid over messages.
type Template struct {
	// literals stand before, between and after the open places.
	literals []string
	// isSlot tells the places of a Variable from that of a long message's middle.
	isSlot []bool
}

// ParseTemplate reads the Template of a Pattern.
func ParseTemplate(text string) Template {
	var t Template
	for i, between := range strings.Split(text, Variable) {
		for j, literal := range strings.Split(between, string(gap)) {
			if i > 0 || j > 0 {
				t.isSlot = append(t.isSlot, j == 0)
			}
			t.literals = append(t.literals, literal)
		}
	}
	return t
}

// Slots returns how many variables the template has.
func (t Template) Slots() (n int) {
	for _, isSlot := range t.isSlot {
		if isSlot {
			n++
		}
	}
	return n
}

// Values returns what a message has in each slot, and reports whether it follows the template.
func (t Template) Values(message string) (values []string, ok bool) {
	rest, ok := strings.CutPrefix(asFolded(message), strings.TrimSpace(t.literals[0]))
	if !ok {
		return nil, false
	}

	for i, literal := range t.literals[1:] {
		var value string
		if i == len(t.isSlot)-1 {
			value, ok = strings.CutSuffix(rest, strings.TrimSpace(literal))
			rest = ""
		} else {
			value, rest, ok = cutAt(rest, literal)
		}

		if !ok {
			return nil, false
		}
		if t.isSlot[i] {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values, rest == ""
}

// MayFollow returns a quick test that passes every message of a pattern, given its template as it was shown:
// perhaps cut, and with markers for what is hidden.
func MayFollow(shown string) func(message string) bool {
	const longestInMarker = len("redacted")

	literals := strings.FieldsFunc(shown, func(r rune) bool { return !unicode.IsLetter(r) })
	literals = slices.DeleteFunc(literals, func(letters string) bool { return len(letters) <= longestInMarker })

	return func(message string) bool {
		message = unquoted(message)
		return !slices.ContainsFunc(literals, func(letters string) bool { return !strings.Contains(message, letters) })
	}
}

// asFolded drops what templates do not keep: runs of spaces, and the quotes around a program.
func asFolded(message string) string {
	isSpace := func(r rune) bool { return strings.ContainsRune(spaces, r) }
	return strings.Join(strings.FieldsFunc(unquoted(message), isSpace), " ")
}

func unquoted(message string) string {
	name, rest := cutProgram(message)
	if name == "" {
		return message
	}
	return strings.Trim(strings.TrimSuffix(message, rest), `"`) + rest
}

// cutAt cuts a text around a literal that follows a value. The messages of one pattern may differ in their spaces.
func cutAt(text, literal string) (value, rest string, ok bool) {
	start := min(len(text), len(text)-len(strings.TrimLeft(text, " "))+1) // A value is never empty.

	for _, spelling := range []string{literal, strings.TrimSpace(literal)} {
		if before, after, found := strings.Cut(text[start:], spelling); found {
			return text[:start] + before, after, true
		}
	}
	return "", "", false
}
