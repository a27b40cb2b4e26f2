package query

import (
	"slices"
	"strings"
	"unicode/utf8"

	"picket/internal/core/refusal"
)

var straightQuotes = strings.NewReplacer("“", `"`, "”", `"`)

// phrases splits text into its words and its "quoted words". Bare punctuation is dropped.
func (b Builder) phrases(text string) ([]string, error) {
	if n := utf8.RuneCountInString(text); n > b.Limits.TextChars {
		return nil, refusal.New(refusal.OverLimit,
			"%d characters is over the limit of %d. Send only the words that matter.", n, b.Limits.TextChars)
	}
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}

	parts := strings.Split(straightQuotes.Replace(text), `"`)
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
			touchesQuote := i+1 < len(parts) && strings.HasSuffix(part, word)
			if err := checkWord(word, touchesQuote); err != nil {
				return nil, err
			}
			phrases = append(phrases, word)
		}
	}

	phrases = slices.DeleteFunc(phrases, func(p string) bool { return !strings.ContainsFunc(p, isWordRune) })
	if len(phrases) == 0 {
		return nil, invalid("%s has no letter or digit, and only whole words can be searched. "+
			"Send a word, or filter on a field.", refusal.Quote(text))
	}
	return phrases, nil
}

// checkWord refuses what other search languages read as an operator, since here it would be taken for a word.
func checkWord(word string, touchesQuote bool) error {
	if strings.Contains(word, "*") || word == "OR" || word == "AND" || word == "NOT" {
		return invalid("it needs all its words, whole, and has no wildcards or operators such as %s. "+
			"For parts of words and alternatives, filter with contains and $or; "+
			"or quote the word to search for it.", refusal.Quote(word))
	}

	sign := rune(word[0])
	if strings.ContainsRune("-+!", sign) && (len(word) > 1 || touchesQuote) {
		return invalid("%s: a leading %c neither excludes nor requires a word here. "+
			"Quote the word to search for it, or exclude with a not filter.", refusal.Quote(word), sign)
	}
	return nil
}
