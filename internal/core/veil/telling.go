package veil

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"picket/internal/core/catalog"
)

// A short or common value stands in many texts by chance. To hide it there would tell what it is, since a reader can
// guess the missing word. So it counts as repeated only after its field's name, as in age=42.

// commonValues say nothing of anyone.
var commonValues = strings.Fields("true false yes no null none n/a unknown " +
	"am an as at be by do go he id if in is it me my of ok on or so to up us we")

// IsTelling reports whether a hidden field's value counts as repeated even without the field's name.
func IsTelling(f *catalog.Field, value string) bool {
	const shortest, fewestDigits = 2, 4

	switch {
	case len(value) < shortest || !strings.ContainsFunc(value, isWordRune):
		return false
	case isNumber(value) && !isSecret(f, value):
		return digitsIn(value) >= fewestDigits
	}
	return !slices.ContainsFunc(commonValues, func(common string) bool { return strings.EqualFold(common, value) })
}

// isSecret reports whether a value is hidden even inside a longer word.
func isSecret(f *catalog.Field, value string) bool {
	const shortest = 3
	return f.Sensitivity == catalog.Secret && len(value) >= shortest
}

// IsRepeat reports whether a part of a text would repeat a hidden field that had it as its value.
func IsRepeat(f *catalog.Field, text string, start, end int) bool {
	return isRepeat(f, f.Name, text, span{start: start, end: end})
}

func isRepeat(f *catalog.Field, name, text string, s span) bool {
	before, value, after := text[:s.start], text[s.start:s.end], text[s.end:]
	if value != strings.TrimSpace(value) || !strings.ContainsFunc(value, isWordRune) {
		return false
	}
	if IsTimeOrPlace(f) && !MayHoldTimeOrPlace(value) {
		return false
	}

	isTelling := IsTelling(f, value)
	if isTelling && isSecret(f, value) {
		return true
	}

	isWhole := isBoundary(text, s.start) && isBoundary(text, s.end)
	if !isWhole || (isNumber(value) && continuesNumber(before, after)) {
		return false
	}
	return isTelling || endsWithLabel(before, name)
}

// endsWithLabel reports whether a text ends with the last part of a name, and what ties a value to that.
// LogonType is also logon_type and "Logon Type".
func endsWithLabel(text, name string) bool {
	const ties, gaps = " \t=:>[\"'\\", " _-"

	label := strings.TrimRight(text, ties)
	letters := []rune(name[strings.LastIndexByte(name, '.')+1:])
	for _, wanted := range slices.Backward(letters) {
		if strings.ContainsRune(gaps, wanted) {
			continue
		}

		label = strings.TrimRight(label, gaps)
		last, size := utf8.DecodeLastRuneInString(label)
		if unicode.ToLower(last) != unicode.ToLower(wanted) {
			return false
		}
		label = label[:len(label)-size]
	}
	return len(letters) > 0 && isBoundary(text, len(label))
}

// IsTimeOrPlace reports whether a field's values are spelt in a way that its index cannot be asked about.
func IsTimeOrPlace(f *catalog.Field) bool {
	return f.Kind == catalog.Instant || f.Kind == catalog.Date || strings.HasPrefix(f.Type, "geo_")
}

// MayHoldTimeOrPlace reports whether a text has digits enough for one.
func MayHoldTimeOrPlace(text string) bool {
	const fewestDigits = 5
	return digitsIn(text) >= fewestDigits
}

func digitsIn(text string) (n int) {
	for _, r := range text {
		if unicode.IsDigit(r) {
			n++
		}
	}
	return n
}

func isNumber(value string) bool {
	return strings.Trim(value, "0123456789.-") == "" && strings.Count(value, ".") <= 1
}

// continuesNumber reports whether what lies between two texts is a piece of an address, a version or a fraction.
func continuesNumber(before, after string) bool {
	before, dotBefore := strings.CutSuffix(before, ".")
	after, dotAfter := strings.CutPrefix(after, ".")

	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	return (dotBefore && unicode.IsDigit(last)) || (dotAfter && unicode.IsDigit(first))
}

// CanCut reports whether some value of a hidden field may start or end at a place in a text.
func CanCut(f *catalog.Field, text string, at int) bool {
	return f.Sensitivity == catalog.Secret || isBoundary(text, at)
}

// isBoundary reports whether a place is not inside a word.
func isBoundary(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])

	const firstUnspaced = 0x0E00 // Thai, and the scripts of East Asia beyond it, have no spaces to go by.
	return !isWordRune(before) || !isWordRune(after) || max(before, after) >= firstUnspaced
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
