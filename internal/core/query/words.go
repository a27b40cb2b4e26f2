package query

import (
	"slices"
	"strings"
	"unicode"

	"picket/internal/core/catalog"
)

// Words holds for text that has the words of a phrase, whole, in order and in any letter case.
type Words struct{ Phrase string }

func (p Words) holds(_ catalog.Kind, v Value) bool {
	have := splitWords(Spell(v))
	want := splitWords(p.Phrase)

	for i := 0; i+len(want) <= len(have); i++ {
		if slices.Equal(have[i:i+len(want)], want) {
			return true
		}
	}
	return false
}

func splitWords(text string) []string {
	return strings.FieldsFunc(Fold(text), func(r rune) bool { return !isWordRune(r) && r != '_' })
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
