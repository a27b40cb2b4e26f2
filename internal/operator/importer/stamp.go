package importer

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// A stamp is the parts of a time as they were written.
type stamp struct {
	// numbers are those of the date, and month is the one that it names in words.
	numbers [6]int
	count   int
	month   int
	dotted  bool

	hasClock                   bool
	hour, minute, second, nano int

	// zone is an offset, or else a name. It is empty if the time gives none.
	zone string
}

// scanStamp splits a date and time in any usual spelling.
func scanStamp(text string) (s stamp, ok bool) {
	for rest := expandCompact(text); rest != ""; {
		switch c := rest[0]; {
		case isDigit(c):
			rest, ok = s.scanNumber(rest)
		case isLetter(c):
			rest, ok = s.scanWord(rest)
		case (c == '+' || c == '-') && s.hasClock && len(rest) > 1 && isDigit(rest[1]):
			s.zone, rest = cutWhile(rest, 1, func(c byte) bool { return isDigit(c) || c == ':' })
		case c == '(' && s.zone != "":
			rest = "" // The zone again, in words.
		default:
			s.dotted = s.dotted || c == '.' && s.count == 1
			rest, ok = skipMark(rest)
		}
		if !ok {
			return s, false
		}
	}

	if s.count == 6 && !s.hasClock { // 14.3.2026 15.04.05
		s.hour, s.minute, s.second = s.numbers[3], s.numbers[4], s.numbers[5]
		s.hasClock = true
		s.count = 3
	}
	return s, s.count > 0
}

func skipMark(text string) (rest string, ok bool) {
	rest = strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200e' })
	if len(rest) < len(text) {
		return rest, true
	}
	return text[1:], strings.IndexByte("-/.,:@_[]()'", text[0]) >= 0
}

// expandCompact puts the marks into 20260301 and 20260301T140500Z.
func expandCompact(text string) string {
	digits, rest := cutWhile(text, 0, isDigit)
	if !isCompact(digits) {
		return text
	}

	date := digits[:4] + "-" + digits[4:6] + "-" + digits[6:8]
	clock := digits[8:] + strings.TrimLeft(rest, "T -_")
	if run, _ := cutWhile(clock, 0, isDigit); len(run) == 6 {
		clock = clock[:2] + ":" + clock[2:4] + ":" + clock[4:]
	}
	return date + " " + clock
}

func isCompact(digits string) bool {
	return (len(digits) == 8 || len(digits) == 14) && (digits[:2] == "19" || digits[:2] == "20")
}

func (s *stamp) scanNumber(text string) (rest string, ok bool) {
	digits, rest := cutWhile(text, 0, isDigit)
	if len(digits) > 4 || s.count == len(s.numbers) {
		return "", false
	}
	n, _ := strconv.Atoi(digits)

	minute, after, isClock := cutClockPart(rest)
	if !isClock || s.hasClock || len(digits) > 2 {
		s.numbers[s.count] = n
		s.count++
		return rest, true
	}

	s.hasClock = true
	s.hour = n
	s.minute = minute
	s.second, rest, _ = cutClockPart(after)
	if len(rest) > 1 && (rest[0] == '.' || rest[0] == ',') && isDigit(rest[1]) {
		digits, rest = cutWhile(rest[1:], 0, isDigit)
		s.nano, _ = strconv.Atoi((digits + "00000000")[:9])
	}
	return rest, true
}

// cutClockPart reads a colon and two digits.
func cutClockPart(text string) (n int, rest string, ok bool) {
	if len(text) < 3 || text[0] != ':' || !isDigit(text[1]) || !isDigit(text[2]) {
		return 0, text, false
	}
	return int(text[1]-'0')*10 + int(text[2]-'0'), text[3:], true
}

var fillerWords = strings.Fields(`at of st nd rd th mon monday tue tues tuesday wed wednesday
	thu thur thurs thursday fri friday sat saturday sun sunday`)

func (s *stamp) scanWord(text string) (rest string, ok bool) {
	word, rest := cutWhile(text, 0, isLetter)
	switch {
	case word == "T":
		return rest, true
	case word == "Z":
		s.zone = word
		return rest, s.hasClock
	case word == "m" && strings.HasPrefix(rest, "="): // Go's monotonic clock.
		return "", true
	}

	lower := strings.ToLower(word)
	if (lower == "a" || lower == "p") && len(rest) > 1 && strings.EqualFold(rest[:2], ".m") {
		lower += "m"
		rest = rest[2:]
	}

	switch month := monthNamed(lower); {
	case lower == "am" || lower == "pm":
		if s.hour <= 12 {
			s.hour %= 12
		}
		if lower == "pm" && s.hour < 12 {
			s.hour += 12
		}
	case month > 0 && s.month == 0:
		s.month = month
	case slices.Contains(fillerWords, lower):
	case !s.hasClock && lower != "utc":
		return "", false
	default:
		if strings.HasPrefix(rest, "/") {
			word, rest = cutWhile(text, 0, func(c byte) bool { return isLetter(c) || c == '/' || c == '_' })
		}
		if s.zone == "" {
			s.zone = word
		}
	}
	return rest, true
}

var monthNames = strings.Fields(`january february march april may june july august september october
	november december`)

func monthNamed(word string) int {
	if len(word) < 3 {
		return 0
	}
	return 1 + slices.IndexFunc(monthNames, func(name string) bool { return strings.HasPrefix(name, word) })
}

// Counts that start before 1970, in their own units.
const (
	fileTimeAt1970 = 116444736000000000 // Windows: 100 ns since 1601
	ticksAt1970    = 621355968000000000 // .NET: 100 ns since the year 1
)

// fromCount reads a time that is one number. It tells the unit and the origin by the number's size.
func fromCount(text string) (t time.Time, ok bool) {
	if inner, isWrapped := strings.CutPrefix(text, "/Date("); isWrapped {
		digits, _ := cutWhile(inner, 0, isDigit) // An offset after them does not move the instant.
		millis, err := strconv.ParseInt(digits, 10, 64)
		return time.UnixMilli(millis), err == nil
	}

	digits, rest := cutWhile(text, 0, isDigit)
	if !isCount(digits, rest) {
		return t, false
	}

	switch n, _ := strconv.ParseInt(text, 10, 64); {
	case n > fileTimeAt1970 && n < 15e16:
		return time.Unix(0, (n-fileTimeAt1970)*100), true
	case n > ticksAt1970 && n < 65e16:
		return time.Unix(0, (n-ticksAt1970)*100), true
	}

	n, ok := new(big.Rat).SetString(text)
	if !ok || n.Sign() == 0 {
		return t, false
	}
	for n.Cmp(big.NewRat(1e17, 1)) < 0 {
		n.Mul(n, big.NewRat(1000, 1))
	}
	nanos := new(big.Int).Quo(n.Num(), n.Denom())
	return time.Unix(0, nanos.Int64()), nanos.IsInt64()
}

// isCount reports whether some digits and what follows them are a number that is exact enough for a time.
func isCount(digits, rest string) bool {
	if len(digits) > 19 || isCompact(digits) || rest != "" && rest[0] != '.' {
		return false
	}

	fraction, exponent := cutWhile(strings.TrimPrefix(rest, "."), 0, isDigit)
	if exponent == "" {
		return len(digits) >= 9
	}
	return len(digits) == 1 && len(fraction) >= 9 && isExponent(exponent) && !strings.Contains(exponent, "-")
}

// cutWhile cuts text at the first byte, from an offset on, that does not fit.
func cutWhile(text string, from int, fits func(byte) bool) (run, rest string) {
	for from < len(text) && fits(text[from]) {
		from++
	}
	return text[:from], text[from:]
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
