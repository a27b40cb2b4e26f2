package veil

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Shells, SQL, CSV, LDAP and line wrapping respell what stands between a value's words, each in its own way.
// A text's plain form undoes them all.

const (
	punctuation  = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
	doubledMarks = "'\"`"
)

const (
	accented   = "àáâãäåçèéêëìíîïñòóôõöùúûüýÿ"
	unaccented = "aaaaaaceeeeiiiinooooouuuuyy"
	// accentByte starts each of their accents in UTF-8.
	accentByte = 0xCC
)

// PlainForm returns a text with one space for each run of white space, one quote for two, no backslash before
// punctuation or a space, and the letters of Latin-1 for its bytes and for their decomposed forms.
func PlainForm(text string) string { return reading{text: text}.plainForm().text }

func (r reading) plainForm() reading {
	var text strings.Builder
	places := make([]int, 0, len(r.text)+1)

	for at := 0; at < len(r.text); {
		plain, size := firstPlain(r.text[at:])
		text.WriteRune(plain)
		for len(places) < text.Len() {
			places = append(places, r.place(at))
		}
		at += size
	}
	return reading{text.String(), append(places, r.place(len(r.text)))}
}

// firstPlain returns the first character of a text's plain form, and how many bytes spell it.
func firstPlain(text string) (plain rune, size int) {
	first, size := utf8.DecodeRuneInString(text)
	if first == utf8.RuneError && size == 1 {
		first = rune(text[0])
	}

	switch {
	case unicode.IsSpace(first):
		return ' ', len(text) - len(strings.TrimLeftFunc(text[size:], unicode.IsSpace))
	case len(text) == 1:
	case first == '\\' && strings.IndexByte(punctuation+" ", text[1]) >= 0:
		return rune(text[1]), 2
	case text[0] == text[1] && strings.IndexByte(doubledMarks, text[0]) >= 0:
		return first, 2
	case text[1] == accentByte && len(text) > 2:
		if letter, _ := utf8.DecodeRuneInString(norm.NFC.String(text[:3])); strings.ContainsRune(accented, unicode.ToLower(letter)) {
			return letter, 3
		}
	}
	return first, size
}

// Accented returns the letters that a small one becomes in the plain form if an accent follows it.
func Accented(letter byte) []string {
	var letters []string
	for i, r := range []rune(accented) {
		if unaccented[i] == letter {
			letters = append(letters, string(r))
		}
	}
	return letters
}

// AllAccented returns those of every letter.
func AllAccented() []string { return strings.Split(accented, "") }

// HasAccent reports whether a text may have an accent as a character of its own.
func HasAccent(text string) bool { return strings.IndexByte(text, accentByte) >= 0 }

// mayBeRespelt is a quick test of whether only a text's plain form may hold the value.
func (h HiddenValue) mayBeRespelt(text string) bool {
	if IsTimeOrPlace(h.Field) {
		return false
	}

	isRespelt := func(r rune) bool {
		switch {
		case r >= utf8.RuneSelf:
			return !utf8.ValidString(text) || HasAccent(text)
		case isWordRune(r):
			return false
		case r == ' ' && (strings.Contains(text, "  ") || strings.ContainsFunc(text, isOddSpace) || !utf8.ValidString(text)):
			return true
		case strings.ContainsRune(doubledMarks, r) && strings.Contains(text, string([]rune{r, r})):
			return true
		}
		return strings.Contains(text, `\`+string(r))
	}

	marks := strings.Join(h.Spellings, "")
	if h.Number != "" {
		marks += numberMarks
	}
	return strings.ContainsFunc(marks, isRespelt)
}

func isOddSpace(r rune) bool { return r != ' ' && unicode.IsSpace(r) }

// BackslashHints are parts of which a text has one if its plain form lacks a backslash.
func BackslashHints() []string {
	var hints []string
	for _, r := range punctuation + " " {
		hints = append(hints, `\`+string(r))
	}
	return hints
}
