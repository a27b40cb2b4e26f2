package query

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"picket/internal/core/catalog"
	"picket/internal/core/veil"
)

// fragments are the folded texts that a test looks for inside values. What stands around a match is not known,
// so it may cover any piece of a hidden value, in any spelling.
type fragments struct {
	texts []string
	// startWhole is set if no match starts inside a word.
	startWhole bool
}

func (t Test) fragments() fragments {
	switch p := t.Predicate.(type) {
	case Substring:
		return fragments{FoldAll(p.Values), p.Place == AtStart}
	case Words:
		return fragments{p.List, true}
	case Sighted:
		return fragments{append(p.Needles(), p.ShortForms(t.Field)...), true}
	case InHosts:
		return fragments{FoldAll(p.names()), true}
	default:
		return fragments{}
	}
}

// A piece is a word of a fragment, with the rest of it that is sure to lie outside an escape.
type piece struct{ word, rest string }

func (f fragments) pieces() []piece {
	var pieces []piece
	for _, text := range f.texts {
		words := splitWords(text)
		if words == nil {
			pieces = append(pieces, piece{text, text})
		}

		for i, word := range words {
			isWhole := f.startWhole || i > 0 || !strings.HasPrefix(text, word)
			pieces = append(pieces, piece{word, veil.AfterEscape(word, isWhole)})
		}
	}
	return pieces
}

// InEscape returns a condition that every event meets in which the test matches the escapes in a repeat, rather than its letters.
func (t Test) InEscape() Node {
	f := t.fragments()
	mayMatch := slices.ContainsFunc(f.texts, func(text string) bool { return strings.ContainsAny(text, `%\&#;+`) })

	hints := veil.EscapeHints()
	for _, p := range f.pieces() {
		mayMatch = mayMatch || p.rest == ""

		// These stand in many a Windows path, so they are looked for only if need be.
		for _, space := range []string{`\n`, `\t`, `\r`} {
			if strings.HasSuffix(p.word, `\`) || (p.rest == "" && strings.HasPrefix(p.word, space[1:])) {
				hints = append(hints, space)
			}
		}
	}

	if !mayMatch {
		return Or{}
	}
	return hasPart(t.Field, Anywhere, hints)
}

// MayHoldEscape returns a condition that every event meets in which a field escapes anything but white space.
func MayHoldEscape(f *catalog.Field) Node { return hasPart(f, Anywhere, veil.EscapeHints()) }

// touching holds where a hidden value has a word of a fragment, lies within one, or reaches over its edge.
func (f fragments) touching(hidden *catalog.Field) Node {
	var words []string
	for _, p := range f.pieces() {
		words = append(words, cmp.Or(p.rest, p.word))
	}

	if !isString(hidden) {
		hasSign := func(text string) bool { return strings.HasSuffix(text, "-") || strings.Trim(text, ":") != text } // Of -1 or ::1.
		mayHave := func(word string) bool { return mayBeIn(hidden, word) }

		if hidden.Sensitivity == catalog.Secret || slices.ContainsFunc(f.texts, hasSign) || slices.ContainsFunc(words, mayHave) {
			return quietTest(hidden, Exists{})
		}
		return Or{}
	}

	within, _ := inside(hidden, f.texts)
	return Or{hasPart(hidden, Anywhere, words), within, f.atEdge(hidden)}
}

// atEdge holds where a hidden value shares no whole word with a fragment, but its first or last characters.
func (f fragments) atEdge(hidden *catalog.Field) Or {
	// An escape may end anywhere in what a word has lost.
	texts := slices.Clone(f.texts)
	for _, p := range f.pieces() {
		for at := range len(p.word) - len(p.rest) {
			texts = append(texts, p.word[at+1:])
		}
	}

	isEdge := func(part string) bool {
		return part != "" && (hidden.Sensitivity == catalog.Secret || !strings.ContainsFunc(part, isWordRune))
	}

	var starts, ends []string
	for _, text := range texts {
		for _, at := range cutsIn(hidden, text) {
			if isEdge(text[at:]) {
				starts = append(starts, firstRunes(text[at:], startLength))
			}
			if isEdge(text[:at]) {
				ends = append(ends, lastRunes(text[:at], startLength))
			}
		}
	}
	either := Or{hasEdge(hidden, AtStart, starts), hasEdge(hidden, AtEnd, ends)}

	if len(texts) > len(f.texts) { // A word may start with the escape of the value's last character.
		neverEscaped := strings.Split("abcdefghijklmnopqrstuvwxyz0123456789", "")
		either = append(either, And{quietTest(hidden, Exists{}), Not{hasPart(hidden, AtEnd, neverEscaped)}})
	}
	return either
}

// calendarWords are those with which a time may be logged.
const calendarWords = "january february march april may june july august september october november december " +
	"monday tuesday wednesday thursday friday saturday sunday am pm z utc gmt cet cest eet eest bst ist jst est edt cst cdt mst mdt pst pdt"

// mayBeIn reports whether a value of a field that is not text may have a word, or a word with that part.
func mayBeIn(hidden *catalog.Field, word string) bool {
	hasDigit := strings.ContainsAny(word, "0123456789")
	isMadeOf := func(alphabet string) bool { return strings.TrimLeft(word, alphabet) == "" }

	switch {
	case !strings.ContainsFunc(word, isWordRune):
		return true
	case hidden.Kind == catalog.Boolean:
		return strings.Contains("true false", word)
	case hidden.Kind == catalog.Address:
		return isMadeOf("0123456789abcdef")
	case hidden.Kind.IsNumber():
		return isMadeOf("0123456789e")
	case hidden.Kind == catalog.Object: // A place may be a geohash.
		return isMadeOf("0123456789bcdefghjkmnpqrstuvwxyz")
	}
	return hasDigit || strings.Contains(calendarWords, word)
}

func lastRunes(s string, n int) string {
	start := len(s)
	for ; n > 0 && start > 0; n-- {
		_, size := utf8.DecodeLastRuneInString(s[:start])
		start -= size
	}
	return s[start:]
}
