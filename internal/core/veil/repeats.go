package veil

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
	"picket/internal/core/payload"
)

// ShortestTelling is the fewest characters of a value that is hidden where it is repeated.
const ShortestTelling = 3

// commonValues say nothing of anyone, and stand in many fields by chance.
var commonValues = []string{"true", "false", "yes", "null", "none", "n/a", "unknown"}

// IsTelling reports whether a hidden field's value would give something away if another field repeated it.
func IsTelling(f *catalog.Field, value string) bool {
	const shortestNumber, fewestWords = 6, 3

	switch {
	case utf8.RuneCountInString(value) < ShortestTelling, !strings.ContainsFunc(value, isWordRune):
		return false
	case f.Kind == catalog.Text:
		return len(strings.Fields(value)) >= fewestWords
	case strings.Trim(value, "0123456789-") == "" && f.Sensitivity != catalog.Secret:
		return len(value) >= shortestNumber
	}
	return !slices.Contains(commonValues, strings.ToLower(value))
}

// Hidden is what one event holds that the caller may not read.
type Hidden struct {
	Values []HiddenValue
	// Addresses is set where the log store hides from picket too a field that may hold an
	// e-mail address. Those in the event's text can then be told only by their form.
	Addresses bool
}

// A HiddenValue is one value of a masked or withheld field.
type HiddenValue struct {
	Field *catalog.Field
	Text  string
}

// MayHoldAddress reports whether a hidden field is one that e-mail addresses are kept in.
func MayHoldAddress(f *catalog.Field) bool {
	isPersonal := f.Sensitivity == catalog.PII && f.Kind != catalog.Address
	return isPersonal || strings.Contains(strings.ToLower(f.Name), "mail")
}

// A span is a part of a text, and what takes its place.
type span struct {
	start, end int
	marker     string
}

// An address may be escaped for a URL.
var addressForm = lazyregexp.New(`[\pL\pN][\pL\pN._+-]*(?:@|%40)[\pL\pN-]+(?:\.[\pL\pN-]+)+`)

// Repeats replaces each hidden value in a field's text: a masked one by its pseudonym, and a withheld one by a marker.
func (v Veil) Repeats(f *catalog.Field, text string, hidden Hidden) string {
	if hidden.Values == nil && !hidden.Addresses {
		return text
	}

	inText := func(text string) []span { return v.repeatsIn(text, hidden, true) }
	spans := v.repeatsIn(text, hidden, f.Kind == catalog.Text)
	encoded := inPayloads(&payload.Finder{Bare: HoldsArguments(f)}, text, inText)

	// What is hidden here may be the very word by which a credential is known, so those go at once.
	if (spans != nil || encoded != nil) && !v.KeepCredentials {
		withCredentials := func(text string) []span { return append(plainCredentialsIn(text), inText(text)...) }
		spans = append(plainCredentialsIn(text), spans...)
		encoded = inPayloads(&payload.Finder{Bare: HoldsArguments(f)}, text, withCredentials)
	}
	return replace(text, append(spans, encoded...))
}

// repeatsIn finds the hidden values in a field's value, or in free text.
func (v Veil) repeatsIn(text string, hidden Hidden, isText bool) []span {
	var spans []span
	for _, h := range hidden.Values {
		for _, s := range occurrences(text, h) {
			s.marker = withheldMarker
			if h.Field.Masked {
				s.marker = v.Pseudonym(h.Text)
			}
			spans = append(spans, s)
		}
	}

	// A field that the operator offers, and that is an address and nothing else, is meant to be read.
	if hidden.Addresses && (strings.Contains(text, "@") || strings.Contains(text, "%40")) {
		for _, at := range addressForm().FindAllStringIndex(text, -1) {
			if isText || at[1]-at[0] < len(text) {
				address := strings.Replace(text[at[0]:at[1]], "%40", "@", 1)
				spans = append(spans, span{at[0], at[1], v.Pseudonym(address)})
			}
		}
	}
	return spans
}

// replace lets the first of overlapping spans, and of those the longest, cover the others.
func replace(text string, spans []span) string {
	if spans == nil {
		return text
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })

	var b strings.Builder
	done := 0
	for _, s := range spans {
		if s.start >= done {
			b.WriteString(text[done:s.start])
			b.WriteString(s.marker)
		}
		done = max(done, s.end)
	}
	return b.String() + text[done:]
}

// occurrences finds a value in any letter case, also as a URL spells an address.
func occurrences(text string, h HiddenValue) []span {
	lower := lowerInPlace(text)

	var spans []span
	for _, spelling := range slices.Compact([]string{h.Text, strings.Replace(h.Text, "@", "%40", 1)}) {
		wanted := lowerInPlace(spelling)
		for from := 0; ; {
			i := strings.Index(lower[from:], wanted)
			if i < 0 {
				break
			}

			s := span{start: from + i, end: from + i + len(wanted)}
			if CanCut(h.Field, text, s.start) && CanCut(h.Field, text, s.end) {
				spans = append(spans, s)
			}
			from = s.start + 1
		}
	}
	return spans
}

// lowerInPlace makes letters small where that keeps every byte's place.
func lowerInPlace(s string) string {
	lower := strings.Map(func(r rune) rune {
		if small := unicode.ToLower(r); utf8.RuneLen(small) == utf8.RuneLen(r) {
			return small
		}
		return r
	}, s)
	if len(lower) != len(s) { // It was not valid UTF-8.
		return s
	}
	return lower
}

// CanCut reports whether a value of a hidden field may start or end at a place in a text.
// A name must not be part of a longer word, but a secret is hidden wherever it stands.
func CanCut(f *catalog.Field, text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])

	const firstUnspaced = 0x0E00 // Thai, and the scripts of East Asia beyond it, have no spaces to go by.
	inWord := isWordRune(before) && isWordRune(after) && max(before, after) < firstUnspaced
	return !inWord || f.Sensitivity == catalog.Secret
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
