package timeline

import (
	"net/netip"
	"slices"
	"strings"
	"unicode"

	"picket/internal/analysis/patterns"
)

// A piece is a word of a text that may differ within a run, or all that stands between two such words.
type piece struct {
	text string
	role role
}

// An account's name stands after one of beforeName. Since it may be one of those itself, afterName are never names.
var (
	beforeName = []string{"for", "user", "username", "account"}
	afterName  = []string{"from", "on", "by", "at", "to", "with"}
)

const (
	// longNumber is the length from which a number is a port, an id or a size, rather than a code.
	longNumber = 4
	// mostPieces bounds the work on a long text. The rest of it is fixed.
	mostPieces = 100
)

// split finds the open words of a text: its numbers, and the names of accounts, some of which are known.
func split(text string, names []string) []piece {
	var pieces []piece
	done := 0
	previous := ""

	for at := 0; at < len(text) && len(pieces) < mostPieces; {
		start, end := nextWord(text, at)
		word := text[start:end]
		if r := roleOfWord(word, previous, names); r != fixed {
			pieces = append(pieces, piece{text[done:start], fixed}, piece{word, r})
			done = end
		}
		previous = word
		at = end
	}
	return append(pieces, piece{text[done:], fixed})
}

// wording returns a text with a variable for each of its open words.
func wording(text string, names []string) string {
	var b strings.Builder
	for _, p := range split(text, names) {
		if p.role != fixed {
			p.text = patterns.Variable
		}
		b.WriteString(p.text)
	}
	return strings.Join(strings.Fields(b.String()), " ")
}

// nextWord finds the first word from some place on. It is empty at the text's end. An IPv6 address is one word.
func nextWord(text string, from int) (start, end int) {
	start = from + lengthWhile(text[from:], func(r rune) bool { return !isInWord(r) })
	rest := text[start:]

	address := rest[:lengthWhile(rest, func(r rune) bool { return r == ':' || isHex(r) })]
	if strings.Count(address, ":") >= 2 && isAddress(address) {
		return start, start + len(address)
	}
	return start, start + lengthWhile(rest, isInWord)
}

func lengthWhile(s string, test func(rune) bool) int {
	return len(s) - len(strings.TrimLeftFunc(s, test))
}

func isInWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_.-@$", r)
}

func isHex(r rune) bool { return unicode.Is(unicode.ASCII_Hex_Digit, r) }

func isAddress(word string) bool {
	_, err := netip.ParseAddr(strings.TrimSuffix(word, "."))
	return err == nil
}

func roleOfWord(word, previous string, names []string) role {
	hasDigit := strings.ContainsAny(word, "0123456789")
	isNameNext := func(before string) bool { return strings.EqualFold(before, previous) }

	switch {
	case word == "", slices.Contains(afterName, word), hasDigit && isAddress(word):
		return fixed
	case slices.Contains(names, word), slices.ContainsFunc(beforeName, isNameNext):
		return varying
	case !hasDigit:
		return fixed
	case len(word) >= longNumber && isNumber(word):
		return incidental
	case isQuantity(word), isHexadecimal(word):
		return varying
	}
	return fixed
}

// isNumber also takes a date, or its part of a timestamp.
func isNumber(word string) bool { return strings.Trim(word, "0123456789.-TZ") == "" }

// isQuantity takes a number with a short unit, or none.
func isQuantity(word string) bool {
	number := strings.TrimRightFunc(word, unicode.IsLetter)
	return len(word)-len(number) <= len("sec") && isNumber(number)
}

func isHexadecimal(word string) bool {
	digits, isMarked := strings.CutPrefix(word, "0x")
	isOther := func(r rune) bool { return !isHex(r) && r != '-' }
	return (isMarked || len(digits) >= 8) && !strings.ContainsFunc(digits, isOther)
}
