package opensearch

import (
	"fmt"
	"net/netip"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/query"
)

// This file writes Lucene's regular expressions, which must match a whole term.

// longestExpression leaves room for anchors within the engines' index.max_regex_length of 1,000.
const longestExpression = 900

// The engines know no classes of Unicode, so a word's boundary is bracketed: anything outside ASCII may be one.
const (
	maybeBoundary = `[^0-9A-Za-z]`
	sureBoundary  = "[\x01-\\/\\:-\\@\\[-\\`\\{-\x7f]"
)

// literal returns an expression for a text. The engines' own case_insensitive folds only ASCII.
func literal(text string, ignoreCase bool) string {
	var b strings.Builder
	for _, r := range text {
		switch cases := query.Cases(r); {
		case r >= utf8.RuneSelf && ignoreCase && len(cases) > 1:
			b.WriteString("[" + string(cases) + "]")
		case r >= utf8.RuneSelf || unicode.IsLetter(r) || unicode.IsDigit(r):
			b.WriteRune(r)
		default:
			b.WriteString(`\` + string(r))
		}
	}
	return b.String()
}

func regexp(field, expression string, ignoreCase bool) wire.Clause {
	return wire.Clause{Regexp: map[string]wire.Pattern{field: {Value: expression, CaseInsensitive: ignoreCase}}}
}

// anyText matches a term that has one of some texts at a place, in as few expressions as their length allows.
// It is not ok if a text is too long for one, or empty: ignoring case, the engines match nothing with that.
func anyText(field string, texts []string, before, after string, ignoreCase bool) (c wire.Clause, ok bool) {
	var alternatives [][]string
	filled := longestExpression
	for _, text := range texts {
		next := literal(text, ignoreCase)
		length := javaLength(next)

		switch last := len(alternatives) - 1; {
		case next == "" || length > longestExpression:
			return wire.Nothing, false
		case filled+length < longestExpression:
			alternatives[last] = append(alternatives[last], next)
			filled += len("|") + length
		default:
			alternatives = append(alternatives, []string{next})
			filled = length
		}
	}

	var either []wire.Clause
	for _, some := range alternatives {
		either = append(either, regexp(field, before+"("+strings.Join(some, "|")+")"+after, ignoreCase))
	}
	return wire.AnyOf(either...), true
}

// around returns what may stand before and after a text that is at a place.
func around(place query.Place) (before, after string) {
	switch place {
	case query.AtStart:
		return "", ".*"
	case query.AtEnd:
		return ".*", ""
	case query.Anywhere:
	}
	return ".*", ".*"
}

// wordsExpression matches a term that has words in order, parted by boundaries.
func wordsExpression(words []string, boundary string) string {
	standsAlone := func(word string) bool {
		r, _ := utf8.DecodeRuneInString(word)
		return query.IsUnspaced(r)
	}

	var b strings.Builder
	for i, word := range words {
		switch {
		case i == 0 && standsAlone(word):
			b.WriteString(".*")
		case i == 0:
			b.WriteString("(.*" + boundary + ")?")
		case standsAlone(word) || standsAlone(words[i-1]):
			b.WriteString(boundary + "*")
		default:
			b.WriteString(boundary + "+")
		}
		b.WriteString(literal(word, true))
	}

	if standsAlone(words[len(words)-1]) {
		return b.String() + ".*"
	}
	return b.String() + "(" + boundary + ".*)?"
}

// wordsFit tests terms for words in order. Of a long phrase, it looks for the start.
func wordsFit(field string, words []string) fit {
	const mostWords = 8 // The automaton grows faster than the phrase.

	for n := min(len(words), mostWords); n > 0; n-- {
		sure := wordsExpression(words[:n], sureBoundary)
		if javaLength(sure) > longestExpression {
			continue
		}

		f := atMost(regexp(field, wordsExpression(words[:n], maybeBoundary), true))
		if n == len(words) {
			f.sure = regexp(field, sure, true)
		}
		return f
	}
	return atMost(wire.Exists(field))
}

// ipv4Expression matches the dotted addresses of a network.
func ipv4Expression(network netip.Prefix) string {
	var octets []string
	for i, low := range network.Addr().As4() {
		free := min(8, 8*(i+1)-network.Bits())
		if free > 0 {
			octets = append(octets, fmt.Sprintf("<%d-%d>&(0|[1-9].*)", low, int(low)+1<<free-1))
		} else {
			octets = append(octets, fmt.Sprint(low))
		}
	}
	return "(" + strings.Join(octets, `)\.(`) + ")"
}

// javaLength counts characters as the engines do.
func javaLength(s string) int {
	n := 0
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}
