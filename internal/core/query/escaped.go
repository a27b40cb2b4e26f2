package query

import (
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/veil"
)

// An escape makes words that the value lacks: "Ana%20Ruiz" has "20ruiz". A test can match those too.

// An EscapedOverlap is met by an event that meets both a condition on the tested field, and one on its hidden fields.
type EscapedOverlap struct{ Tested, Hidden Node }

// EscapedOverlaps returns conditions of which each event meets one, if the test matches a repeat only by its escapes.
func (t Test) EscapedOverlaps(hidden []*catalog.Field) []EscapedOverlap {
	f := t.fragments()
	hints := veil.EscapeHints()

	var overlaps []EscapedOverlap
	if slices.ContainsFunc(f.texts, func(text string) bool { return strings.ContainsAny(text, `%\&#;+`) }) {
		tested := hasPart(t.Field, Anywhere, slices.Concat(hints, veil.BackslashHints()))
		overlaps = append(overlaps, EscapedOverlap{tested, HasAny(hidden...)})
	}

	if rests, spaces := f.afterEscapes(); rests.texts != nil {
		tested := hasPart(t.Field, Anywhere, slices.Concat(hints, spaces))
		overlaps = append(overlaps, EscapedOverlap{tested, anyOf(hidden, rests.following)})
	}
	if rests := f.afterColours(); rests.texts != nil {
		tested := hasPart(t.Field, Anywhere, veil.ColourHints())
		overlaps = append(overlaps, EscapedOverlap{tested, anyOf(hidden, rests.touching)})
	}
	return overlaps
}

func anyOf(hidden []*catalog.Field, condition func(*catalog.Field) Node) Node {
	var either Or
	for _, f := range hidden {
		either = append(either, condition(f))
	}
	return either
}

// afterColours returns what is left of each word that may start in a terminal's colour. No colour is part of a repeat.
func (f fragments) afterColours() (rests fragments) {
	for _, text := range f.texts {
		for _, word := range splitWords(text) {
			if rest, ok := veil.AfterColour(word); ok && rest != "" {
				rests.texts = append(rests.texts, rest)
			}
		}
	}
	return rests
}

// afterEscapes returns what may be left of each word if it starts in an escape.
// It adds how a text would spell the words that start in an escape of white space, for which there is no general hint.
func (f fragments) afterEscapes() (rests fragments, spaces []string) {
	for _, text := range f.texts {
		words := splitWords(text)
		if words == nil && strings.HasSuffix(text, `\`) {
			words = []string{"n", "t", "r"}
		}

		for i, word := range words {
			isWhole := f.startWhole || i > 0 || !strings.HasPrefix(text, word)
			for at := range veil.LongestEscape(word, isWhole) {
				rests.texts = append(rests.texts, word[at+1:])
			}
			if veil.MayNameLetter(word, isWhole) {
				rests.texts = append(rests.texts, "")
			}
			if strings.ContainsAny(word[:1], "ntr") {
				spaces = append(spaces, `\`+word)
			}
		}
	}
	return rests, spaces
}

// following holds where a hidden value may have a fragment after an escape, or end with the escape before it.
func (f fragments) following(hidden *catalog.Field) Node {
	filled := quietTest(hidden, Exists{})
	if slices.Contains(f.texts, "") {
		return filled
	}
	if !isString(hidden) {
		return f.touching(hidden)
	}

	neverEscaped := strings.Split("abcdefghijklmnopqrstuvwxyz0123456789", "")
	return Or{f.touching(hidden), And{filled, Not{hasPart(hidden, AtEnd, neverEscaped)}}}
}
