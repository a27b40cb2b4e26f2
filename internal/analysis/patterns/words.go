package patterns

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// mostMarks is how many marks in a row a word can hold.
const mostMarks = 16

// words yields the words and marks of a message, and whether a space precedes each.
// It is written out because a regular expression takes ten times as long.
func words(message string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for {
			rest := strings.TrimLeft(message, spaces)
			if rest == "" {
				return
			}

			n := wordLength(rest)
			if !yield(rest[:n], len(rest) < len(message)) {
				return
			}
			message = rest[n:]
		}
	}
}

const spaces = " \t\n\f\r"

// wordLength measures the URL, label, number, word or mark with which a text starts.
func wordLength(s string) int {
	if scheme := run(s, isPlain); scheme > 0 && strings.HasPrefix(s[scheme:], "://") {
		return run(s, func(r rune) bool { return !strings.ContainsRune(spaces+`"'<>()`, r) })
	}
	if label := run(s, isLetter); label > 0 && strings.HasPrefix(s[label:], ":") {
		return label + 1
	}

	first, length := utf8.DecodeRuneInString(s)
	if !endsWord(first) && !strings.ContainsRune("$~+-", first) {
		return max(length, signedLength(s))
	}

	// A word may hold dots, colons and the like, but does not end in one.
	for i, r := range s {
		switch {
		case endsWord(r):
			length = i + utf8.RuneLen(r)
		case i >= length+mostMarks || !strings.ContainsRune("$~+.:@#?&*-", r):
			return length
		}
	}
	return length
}

// signedLength measures a number such as ::1 or >=5. It is 0 for anything else.
func signedLength(s string) int {
	for _, sign := range []string{"::", "<=", ">=", "<", ">"} {
		if number, ok := strings.CutPrefix(s, sign); ok && startsWithDigit(number) {
			n := run(number, func(r rune) bool { return isPlain(r) || r == '.' || r == ':' })
			return len(sign) + len(strings.TrimRight(number[:n], ".:"))
		}
	}
	return 0
}

// run measures the characters of one class with which a text starts.
func run(s string, is func(rune) bool) int { return len(s) - len(strings.TrimLeftFunc(s, is)) }

func startsWithDigit(s string) bool { return s != "" && s[0] >= '0' && s[0] <= '9' }

func isLetter(r rune) bool { return r == '_' || unicode.IsLetter(r) }

func isPlain(r rune) bool { return r < utf8.RuneSelf && (isLetter(r) || unicode.IsDigit(r)) }

func endsWord(r rune) bool {
	return isLetter(r) || unicode.IsNumber(r) || r == '/' || r == '\\' || r == '%'
}
