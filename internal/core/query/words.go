package query

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"picket/internal/core/catalog"
)

// Words holds for text that has the words of a phrase, whole, in order and in any letter case.
// A word ends at anything that is no letter or digit. In a script that is written without
// spaces, each character is a word.
type Words struct {
	// Phrase is as the caller wrote it, and List has its words, folded. List is never empty.
	Phrase string
	List   []string
}

// NewWords returns the predicate for a phrase, which must have a letter or a digit.
func NewWords(phrase string) Words { return Words{Phrase: phrase, List: splitWords(Fold(phrase))} }

func (p Words) holds(_ *catalog.Field, v Value) bool {
	return anyText(v, func(text string) bool {
		text = Fold(text)
		if !strings.Contains(text, p.List[0]) {
			return false
		}

		words := splitWords(text)
		for i := 0; i+len(p.List) <= len(words); i++ {
			if slices.Equal(words[i:i+len(p.List)], p.List) {
				return true
			}
		}
		return false
	})
}

// anyText reports whether a value passes, or, if it is an object, any value inside it.
func anyText(v Value, passes func(string) bool) bool {
	switch v := v.(type) {
	case nil:
		return false
	case []Value:
		return slices.ContainsFunc(v, func(item Value) bool { return anyText(item, passes) })
	case map[string]Value:
		for _, member := range v {
			if anyText(member, passes) {
				return true
			}
		}
		return false
	}
	return passes(Spell(v))
}

func splitWords(text string) []string {
	var words []string
	start := -1

	for i, r := range text {
		if joinsWord(r) {
			if start < 0 {
				start = i
			}
			continue
		}

		if start >= 0 {
			words = append(words, text[start:i])
			start = -1
		}
		if isWordRune(r) {
			words = append(words, text[i:i+utf8.RuneLen(r)])
		}
	}

	if start >= 0 {
		words = append(words, text[start:])
	}
	return words
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// joinsWord reports whether a character forms one word with its like on either side.
func joinsWord(r rune) bool { return isWordRune(r) && !IsUnspaced(r) }

// IsUnspaced reports whether a character belongs to a script that is written without spaces.
func IsUnspaced(r rune) bool {
	const firstThai = 0x0E00 // None of them lies lower.
	return r >= firstThai && (r == 'ー' || unicode.In(r,
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}
