package veil

import (
	"strings"

	"picket/internal/core/lazyregexp"
)

// The number of a card, an account, a phone or a person is the same however its digits are grouped.

// GroupMarks are what may stand between the groups of a hidden number, one at a time.
const GroupMarks = " -"

// numberMarks are what may stand between them in a text.
const numberMarks = GroupMarks + "()"

const shortestGrouped, longestGrouped = 9, 34

var (
	// numberForm is that of a number in small letters and without its marks. An IBAN starts with its country and bank.
	numberForm = lazyregexp.New(`^(?:\d{9,19}|[a-z]{2}\d{2}[a-z]{0,4}\d{7,26})$`)
	// groupedForm has only its first and last group of one character.
	groupedForm = lazyregexp.New(`^\+?[a-z0-9]+(?:[ -][a-z0-9]{2,})*(?:[ -]\d)?$`)
	pieceForm   = lazyregexp.New(`^[a-z]{0,2}\d{0,2}[a-z]{0,4}\d{0,26}$`)
)

// NumberOf returns a value without its plus and its marks, in small letters, if it is such a number. Else it returns nothing.
func NumberOf(value string) string {
	if len(value) > 2*longestGrouped || digitsIn(value) < shortestGrouped {
		return ""
	}

	value = lowerInPlace(value)
	number := strings.Join(strings.FieldsFunc(value, func(r rune) bool { return !isWordRune(r) }), "")
	if !numberForm().MatchString(number) || !groupedForm().MatchString(value) {
		return ""
	}
	return number
}

// MayBeInNumber reports whether a folded word may be a piece of such a number.
func MayBeInNumber(word string) bool { return digitsIn(word) > 0 && pieceForm().MatchString(word) }

// MayDivideNumber reports whether a text may stand between the groups of such a number.
func MayDivideNumber(text string) bool { return strings.Trim(text, numberMarks) == "" }

// NumbersIn returns all that a text may hold in some grouping.
func NumbersIn(text string) []string {
	if digitsIn(text) < shortestGrouped {
		return nil
	}
	lower := lowerInPlace(text)

	var numbers []string
	for start := range len(lower) {
		eachGrouping(lower, start, func(number []byte, _ int) {
			if numberForm().Match(number) {
				numbers = append(numbers, string(number))
			}
		})
	}
	return numbers
}

// mayHoldNumber is a quick test of a text in small letters: it has the number's characters, in their order.
func mayHoldNumber(number, lower string) bool {
	for _, c := range []byte(number) {
		at := strings.IndexByte(lower, c)
		if at < 0 {
			return false
		}
		lower = lower[at+1:]
	}
	return true
}

// groupingsOf finds one number in a text in small letters.
func groupingsOf(wanted, lower string) []span {
	var spans []span
	for start := range len(lower) {
		if lower[start] != wanted[0] {
			continue
		}

		eachGrouping(lower, start, func(number []byte, end int) {
			if string(number) == wanted {
				spans = append(spans, span{start: start, end: end})
			}
		})
	}
	return spans
}

// eachGrouping joins the whole words from a place on, and visits each join that is long enough, with its end.
func eachGrouping(lower string, start int, visit func(number []byte, end int)) {
	const mostMarks = len(") ")

	isInGroup := func(c byte) bool { return ('0' <= c && c <= '9') || ('a' <= c && c <= 'z') }
	if !isInGroup(lower[start]) || !isBoundary(lower, start) {
		return
	}

	number := make([]byte, 0, longestGrouped)
	marks := 0
	for at := start; at < len(lower) && len(number) < longestGrouped; at++ {
		switch c := lower[at]; {
		case isInGroup(c):
			number = append(number, c)
			marks = 0
		case marks < mostMarks && strings.IndexByte(numberMarks, c) >= 0:
			marks++
			continue
		default:
			return
		}

		if len(number) >= shortestGrouped && isBoundary(lower, at+1) {
			visit(number, at+1)
		}
	}
}
