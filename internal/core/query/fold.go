package query

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Fold spells text so that texts which differ only in letter case are equal, in any script.
// Each character stays one character, and ASCII becomes small.
func Fold(s string) string { return strings.Map(foldRune, s) }

func foldRune(r rune) rune {
	if r < utf8.RuneSelf {
		return unicode.ToLower(r)
	}

	least := r
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		if other >= utf8.RuneSelf {
			least = min(least, other)
		}
	}
	return least
}

// Cases returns the characters outside ASCII that fold as r does, r first. The Kelvin sign
// and the long s stay apart from k and s, as they do for the engines.
func Cases(r rune) []rune {
	cases := []rune{r}
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		if other >= utf8.RuneSelf {
			cases = append(cases, other)
		}
	}
	return cases
}

// FoldAll folds each of some texts.
func FoldAll(texts []string) []string {
	folded := make([]string, len(texts))
	for i, text := range texts {
		folded[i] = Fold(text)
	}
	return folded
}
