package veil

import (
	"net/netip"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
)

// A short or common value stands in many texts by chance. To hide it there would tell what it is, since a reader can
// guess the missing word. So the less a value says by itself, the more must show that a text repeats it.

// A reach says where a value counts as repeated.
type reach int

const (
	nowhere reach = iota
	// afterName: as a whole word that follows its field's name, as in age=42. So too each that follows.
	afterName
	// asNumber: as a whole word that is no piece of an address, a version or a fraction.
	asNumber
	// asSpelt: as a whole word in its own letter case, so that the country RU is not the domain's ru.
	asSpelt
	asWord
	anywhere
)

// Padding around a value is no part of it.
const Padding = " \t\r\n"

// commonValues say nothing of anyone.
var commonValues = strings.Fields("true false yes no null none n/a unknown " +
	"am an as at be by do go he id if in is it me my of ok on or so to up us we")

func reachOf(f *catalog.Field, value string) reach {
	const shortWord, shortestNumber, longNumber = 2, 4, 6

	if value != strings.Trim(value, Padding) || !strings.ContainsFunc(value, isWordRune) {
		return nowhere
	}
	if IsTimeOrPlace(f) && !MayHoldTimeOrPlace(f, value) {
		return nowhere
	}

	isCommon := slices.ContainsFunc(commonValues, func(common string) bool { return strings.EqualFold(common, value) })
	isNumber := strings.Trim(value, "0123456789.-") == "" && strings.Count(value, ".") <= 1

	switch length := utf8.RuneCountInString(value); {
	case isCommon || length < shortWord:
		return afterName
	case f.Sensitivity == catalog.Secret && length > shortWord:
		return anywhere
	case isNumber && digitsIn(value) < shortestNumber:
		return afterName
	case isNumber && digitsIn(value) < longNumber:
		return asNumber
	case length == shortWord:
		return asSpelt
	}
	return asWord
}

// IsTelling reports whether a hidden field's value counts as repeated in any letter case, and without the field's name.
func IsTelling(f *catalog.Field, value string) bool {
	r := reachOf(f, value)
	return r > afterName && r != asSpelt
}

// IsRepeat reports whether a part of a text would repeat a hidden field that had it as its value.
func IsRepeat(f *catalog.Field, text string, start, end int) bool {
	value := text[start:end]
	return reachOf(f, value).covers(f.Name, value, text, span{start: start, end: end})
}

// DependsOnCase reports whether a value counts as repeated only in its own letter case.
func DependsOnCase(f *catalog.Field, value string) bool { return reachOf(f, value) == asSpelt }

// covers reports whether the value of a named field is repeated where a text has it in some letter case.
func (r reach) covers(name, value, text string, s span) bool {
	isWhole := isBoundary(text, s.start) && isBoundary(text, s.end)

	switch r {
	case anywhere:
		return true
	case asWord:
		return isWhole
	case asSpelt:
		return isWhole && (text[s.start:s.end] == value || endsWithLabel(text[:s.start], name))
	case asNumber:
		return isWhole && !isPieceOfNumber(text, s)
	case afterName:
		return isWhole && endsWithLabel(text[:s.start], name) && !isPieceOfNumber(text, s)
	case nowhere:
	}
	return false
}

func isPieceOfNumber(text string, s span) bool {
	before, dotBefore := strings.CutSuffix(text[:s.start], ".")
	after, dotAfter := strings.CutPrefix(text[s.end:], ".")

	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	return (dotBefore && unicode.IsDigit(last)) || (dotAfter && unicode.IsDigit(first)) || isInIPv6(text, s)
}

func isInIPv6(text string, s span) bool {
	const alphabet, longest = "0123456789abcdefABCDEF:", 39

	before := text[max(0, s.start-longest):s.start]
	after := text[s.end:min(len(text), s.end+longest)]
	start := s.start - len(before) + len(strings.TrimRight(before, alphabet))
	end := s.end + len(after) - len(strings.TrimLeft(after, alphabet))

	_, err := netip.ParseAddr(text[start:end])
	return err == nil
}

// endsWithLabel reports whether a text ends with the last part of a name, and what ties a value to that.
// LogonType is also logon_type and "Logon Type".
func endsWithLabel(text, name string) bool {
	const ties, gaps = " +\t=:>[\"'\\", " +_-"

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
	isPlace := f.Kind == catalog.Object && strings.HasPrefix(f.Type, "geo_")
	return isPlace || f.Kind == catalog.Instant || f.Kind == catalog.Date
}

// placeForm is that of a coordinate, or of a geohash that is precise to a street.
var placeForm = lazyregexp.New(`\d\.\d|(?i:[0-9b-hjkmnp-z]{7})`)

// MayHoldTimeOrPlace reports whether a text may hold a value of such a field.
func MayHoldTimeOrPlace(f *catalog.Field, text string) bool {
	const shortestDate = 5

	if f.Kind == catalog.Object {
		return digitsIn(text) > 0 && placeForm().MatchString(text)
	}
	return digitsIn(text) >= shortestDate
}

func digitsIn(text string) (n int) {
	for _, r := range text {
		if unicode.IsDigit(r) {
			n++
		}
	}
	return n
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
	return !isWordRune(before) || !isWordRune(after) || max(before, after) >= firstUnspaced || endsDay(text, at)
}

var dayAndHour = lazyregexp.New(`^\d{4}-\d\d-\d\d[Tt]\d`)

// endsDay reports whether a place is that before the T in a time of ISO 8601.
func endsDay(text string, at int) bool {
	start := at - len(time.DateOnly)
	return start >= 0 && (text[at] == 'T' || text[at] == 't') && dayAndHour().MatchString(text[start:])
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
