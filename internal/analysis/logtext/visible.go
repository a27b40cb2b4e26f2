// Package logtext treats text that anyone, an attacker too, may have written.
package logtext

import (
	"fmt"
	"strings"
	"unicode"
)

// hidden reports whether a terminal would obey a character, or a reader would not see it.
func hidden(r rune) bool {
	if r < unicode.MaxASCII {
		return r < ' '
	}
	return !unicode.IsGraphic(r) ||
		unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// Visible spells out terminal escapes, direction overrides and invisible characters, as <U+202E>.
// Tabs and line ends stay, since JSON shows them.
func Visible(text string) string {
	spelt := func(r rune) bool { return hidden(r) && !strings.ContainsRune("\t\r\n", r) }
	if !strings.ContainsFunc(text, spelt) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if spelt(r) {
			fmt.Fprintf(&b, "<%U>", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
