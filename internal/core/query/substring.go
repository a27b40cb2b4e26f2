package query

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"picket/internal/core/catalog"
)

// Substring holds for text that starts with any of Values. No character in them is special.
type Substring struct {
	Values     []string
	IgnoreCase bool
}

func (p Substring) holds(_ catalog.Kind, v Value) bool {
	text := Spell(v)
	if p.IgnoreCase {
		text = Fold(text)
	}

	return slices.ContainsFunc(p.Values, func(part string) bool {
		if p.IgnoreCase {
			part = Fold(part)
		}
		return strings.HasPrefix(text, part)
	})
}

// Fold spells text so that texts which differ only in letter case are equal, as for strings.EqualFold.
// Each character stays one character.
func Fold(s string) string { return strings.Map(foldRune, s) }

// foldRune returns one form for all the cases of a letter: for ASCII, the small one.
func foldRune(r rune) rune {
	if r >= utf8.RuneSelf {
		for other, first := unicode.SimpleFold(r), r; other != first; other = unicode.SimpleFold(other) {
			r = min(r, other)
		}
	}
	if 'A' <= r && r <= 'Z' {
		r += 'a' - 'A'
	}
	return r
}
