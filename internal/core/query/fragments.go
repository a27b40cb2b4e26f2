package query

import (
	"slices"
	"strings"
	"unicode/utf8"

	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
	"picket/internal/core/veil"
)

// fragments are the folded texts that a test looks for inside values. What stands around a match is not known,
// so it may cover any piece of a hidden value.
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

// dayBeforeHour matches a word such as the 09t00 of 1984-03-09T00:00.
var dayBeforeHour = lazyregexp.New(`^\d{1,2}t\d*$`)

// words returns each text's, or the text itself if it has none. It adds how a hidden value may have them otherwise.
func (f fragments) words() []string {
	var words []string
	for _, text := range f.texts {
		split := splitWords(text)
		if split == nil {
			split = []string{text}
		}
		words = append(words, split...)
	}

	for _, word := range words {
		words = append(words, acrossGroups(word)...)
		if dayBeforeHour().MatchString(word) {
			words = append(words, word[:strings.IndexByte(word, 't')])
		}
	}
	return words
}

// withPlainForms adds those that differ.
func (f fragments) withPlainForms() fragments {
	for _, text := range f.texts {
		if plain := veil.PlainForm(text); plain != text {
			f.texts = append(slices.Clip(f.texts), plain)
		}
	}
	return f
}

// touching holds where a hidden value has a word of a fragment, lies within one, or reaches over its edge.
func (f fragments) touching(hidden *catalog.Field) Node {
	if isString(hidden) {
		within, _ := inside(hidden, f.texts)
		f = f.withPlainForms()

		parts := append(f.words(), f.withAccents(hidden)...)
		if hidden.Sensitivity == catalog.Secret { // An address in brackets has edges of its own.
			parts = append(parts, "<")
		}
		return Or{hasPart(hidden, Anywhere, parts), within, f.atEdge(hidden), f.betweenGroups(hidden)}
	}

	hasSign := func(text string) bool { return strings.HasSuffix(text, "-") || strings.Trim(text, ":") != text } // Of -1 or ::1.
	mayHave := func(word string) bool { return mayBeIn(hidden, word) }

	isAnywhere := isOpaque(hidden) || hidden.Sensitivity == catalog.Secret
	if isAnywhere || slices.ContainsFunc(f.texts, hasSign) || slices.ContainsFunc(f.words(), mayHave) {
		return quietTest(hidden, Exists{})
	}
	return Or{}
}

// betweenGroups holds for a hidden value that may be a number, if a fragment is nothing but what may divide its groups.
func (f fragments) betweenGroups(hidden *catalog.Field) Node {
	if !slices.ContainsFunc(f.texts, veil.MayDivideNumber) {
		return Or{}
	}
	return endsInDigit(hidden)
}

// atEdge holds where a hidden value shares no whole word with a fragment, but its first or last characters.
func (f fragments) atEdge(hidden *catalog.Field) Node {
	isEdge := func(part string) bool {
		return part != "" && (hidden.Sensitivity == catalog.Secret || !strings.ContainsFunc(part, isWordRune))
	}

	var starts, ends []string
	for _, text := range f.texts {
		for _, at := range cutsIn(hidden, text) {
			if isEdge(text[at:]) {
				starts = append(starts, firstRunes(text[at:], startLength))
			}
			if isEdge(text[:at]) {
				ends = append(ends, lastRunes(text[:at], startLength))
			}
		}
	}
	return Or{hasEdge(hidden, AtStart, starts), hasEdge(hidden, AtEnd, ends)}
}

const truthWords = "true false"

// calendarWords are those with which a time may be logged.
const calendarWords = "january february march april may june july august september october november december " +
	"monday tuesday wednesday thursday friday saturday sunday " +
	"am pm z utc gmt cet cest eet eest bst ist jst est edt cst cdt mst mdt pst pdt"

// mayBeIn reports whether a value of a field that is not text may have a word, or a word with that part.
func mayBeIn(hidden *catalog.Field, word string) bool {
	isMadeOf := func(alphabet string) bool { return strings.TrimLeft(word, alphabet) == "" }

	switch {
	case !strings.ContainsFunc(word, isWordRune):
		return true
	case hidden.Kind == catalog.Boolean:
		return strings.Contains(truthWords, word)
	case hidden.Kind == catalog.Address:
		return isMadeOf("0123456789abcdef")
	case hidden.Kind.IsNumber():
		return isMadeOf("0123456789e")
	case hidden.Kind == catalog.Object: // A place may be a geohash.
		return isMadeOf("0123456789bcdefghjkmnpqrstuvwxyz")
	}
	return isMadeOf("0123456789tz") || strings.Contains(calendarWords, strings.Trim(word, "0123456789"))
}

func lastRunes(s string, n int) string {
	start := len(s)
	for ; n > 0 && start > 0; n-- {
		_, size := utf8.DecodeLastRuneInString(s[:start])
		start -= size
	}
	return s[start:]
}
