package query

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"picket/internal/core/refusal"
)

// phrases splits text into its words and its "quoted words". Bare punctuation is dropped, as the index drops it.
func (b Builder) phrases(text string) ([]string, error) {
	if n := utf8.RuneCountInString(text); n > b.Limits.TextChars {
		return nil, refusal.New(refusal.OverLimit, "%d characters is over the limit of %d. Send only the words that matter.", n, b.Limits.TextChars)
	}
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	parts := strings.Split(strings.NewReplacer("“", `"`, "”", `"`).Replace(text), `"`)
	if len(parts)%2 == 0 {
		return nil, invalid("a quotation mark is not closed. Close it, or remove it.")
	}
	var phrases []string
	for i, part := range parts {
		if quoted := i%2 == 1; quoted {
			phrases = append(phrases, part)
			continue
		}
		for word := range strings.FieldsSeq(part) {
			if strings.Contains(word, "*") || word == "OR" || word == "AND" || word == "NOT" {
				return nil, invalid("it needs all its words, whole, and has no wildcards or operators such as %s. "+
					"Send one call for each alternative, use a prefix filter, or quote the word to search for it.", refusal.Quote(word))
			}
			if sign, rest := word[0], word[1:]; strings.ContainsRune("-+!", rune(sign)) && (rest != "" || i+1 < len(parts) && strings.HasSuffix(part, word)) {
				return nil, invalid("%s: a leading %c neither excludes nor requires a word here. Quote the word to search for it, or exclude with a not filter.", refusal.Quote(word), sign)
			}
			phrases = append(phrases, word)
		}
	}
	phrases = slices.DeleteFunc(phrases, func(p string) bool {
		return !strings.ContainsFunc(p, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	})
	if len(phrases) == 0 {
		return nil, invalid("%s has no letter or digit, and only whole words can be searched. Send a word, or filter on a field.", refusal.Quote(text))
	}
	return phrases, nil
}
