package opensearch

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// words is a text field: values that an analyzer has split into tokens. The zero value means none.
type words struct {
	name string
	// standard is set for the standard analyzer, whose tokens picket can foresee.
	// It keeps lsass.exe and svc_backup whole.
	standard bool
	// presumed is set if only the analyzer's name says so (analyzer.go).
	presumed bool
	// positions is set if the index knows the order of the tokens.
	positions bool
}

// longestToken is where the standard analyzer cuts a token in two.
const longestToken = 255

// narrowWords tests a value by its tokens.
func (l *leaf) narrowWords() {
	w := l.held.words
	if l.InSearch {
		l.guess = new(w.guess(l.Test))
	}

	if !w.standard {
		l.indexed = exactly(wire.Nothing)
		if l.guess != nil {
			l.indexed = atMost(*l.guess)
		}
		l.addGap(wire.Everything, "split by an analyzer that picket does not know")
		l.gap.total = true
		return
	}

	l.indexed = atMost(w.narrow(l.Test))
	if l.indexed.maybe.IsEverything() {
		return
	}
	l.addGap(w.overlong(), "cut inside a word of over 255 characters")

	// The last part of a word that was cut passes for a word, but is none.
	if sure := w.sure(l.Test); !sure.IsNothing() {
		l.indexed.sure = sure
		l.sureButForGap = true
	}
}

// overlong matches the values that have a token which may have been cut.
func (w words) overlong() wire.Clause {
	return regexp(w.name, fmt.Sprintf(".{%d}", longestToken), false)
}

// narrow matches every value that could pass, unless a token of it was cut.
func (w words) narrow(t query.Test) wire.Clause {
	if phrase, ok := t.Predicate.(query.Words); ok {
		var all []wire.Clause
		for _, word := range longestPieces(strings.Join(phrase.List, " ")) {
			if slices.Contains(phrase.List, word) {
				all = append(all, wire.AnyOf(wordsFit(w.name, []string{word}).maybe, w.rewritten(word)))
			} else {
				all = append(all, w.tokenWith(word))
			}
		}
		return wire.AllOf(all...)
	}

	needles := needlesOf(t)
	if len(needles) == 1 {
		var all []wire.Clause
		for _, piece := range longestPieces(needles[0]) {
			all = append(all, w.tokenWith(piece))
		}
		return wire.AllOf(all...)
	}

	longest, ok := longestOfEach(needles)
	if !ok {
		return wire.Everything
	}
	return w.tokenWith(longest...)
}

func (w words) tokenWith(pieces ...string) wire.Clause {
	clause, ok := anyText(w.name, pieces, ".*", ".*", true)
	if !ok {
		return wire.Everything
	}
	return wire.AnyOf(clause, w.rewritten(pieces...))
}

// sure matches only values that pass.
func (w words) sure(t query.Test) wire.Clause {
	switch p := t.Predicate.(type) {
	case query.Words:
		if len(p.List) == 1 && slices.Equal(longestPieces(p.List[0]), p.List) {
			return wordsFit(w.name, p.List).sure
		}
		if w.positions {
			return wire.AllOf(wire.Phrase(w.name, p.Phrase), w.keepsEach(p.Phrase))
		}

	case query.Sighted:
		// An IPv4 address or a hash that is a token by itself is mentioned. A name may go on after a hyphen.
		var tokens []string
		for _, in := range p.List {
			isIPv4 := in.Network.IsSingleIP() && in.Network.Addr().Is4()
			if p.AtLeast < query.Whole && (isIPv4 || slices.Equal(in.Entities(), []catalog.Entity{catalog.Hash})) {
				tokens = append(tokens, strings.ToLower(in.Value))
			}
		}
		return wire.Terms(w.name, tokens...)

	default:
	}
	return wire.Nothing
}

// guess asks the index for its own words, which needs no pattern.
func (w words) guess(t query.Test) wire.Clause {
	const mostPhrases = 10

	var phrases []string
	switch p := t.Predicate.(type) {
	case query.Words:
		phrases = []string{p.Phrase}
	case query.Sighted:
		if p.AtLeast == query.Whole {
			return wire.Nothing // Words cannot tell what else a value holds.
		}
		for _, in := range p.List {
			phrases = append(phrases, strings.ToLower(in.Value))
		}
	default:
	}

	if len(phrases) > mostPhrases || !w.positions {
		return wire.Terms(w.name, phrases...)
	}

	var either []wire.Clause
	for _, phrase := range phrases {
		either = append(either, wire.Phrase(w.name, phrase))
	}
	return wire.AnyOf(either...)
}

// longestOfEach returns the longest piece of each needle. It is not ok if one has none.
func longestOfEach(needles []string) (longest []string, ok bool) {
	for _, needle := range needles {
		pieces := longestPieces(needle)
		if pieces == nil {
			return nil, false
		}
		longest = append(longest, pieces[0])
	}
	return sortedSet(longest), longest != nil
}

// longestPieces returns up to three parts of a text, longest first, that no token's edge can fall inside.
func longestPieces(text string) []string {
	const mostPieces, longestPiece = 3, 64

	var pieces []string
	var piece []rune
	end := func() {
		if len(piece) > 0 {
			pieces = append(pieces, string(piece[:min(len(piece), longestPiece)]))
		}
		piece = nil
	}

	runes := []rune(text)
	for i, r := range runes {
		switch {
		case staysInToken(r), r == '.' && i > 0 && i+1 < len(runes) && dotJoins(runes[i-1], runes[i+1]):
			piece = append(piece, r)
		case '一' <= r && r <= '龥': // Each ideograph is a token.
			end()
			pieces = append(pieces, string(r))
		default:
			end()
		}
	}
	end()

	pieces = sortedSet(pieces)
	slices.SortStableFunc(pieces, func(a, b string) int { return len(b) - len(a) })
	if len(pieces) == 0 {
		return nil
	}
	return pieces[:min(len(pieces), mostPieces)]
}

// staysInToken reports whether a character is a letter or digit that every version of the analyzer
// keeps with its neighbours, and makes small as picket would.
func staysInToken(r rune) bool {
	const endOfCyrillic = 0x0500
	isAlphabetic := r < endOfCyrillic && r != 'İ' && unicode.In(r, unicode.Lu, unicode.Ll)
	isHebrew := 'א' <= r && r <= 'ת'
	isArabic := 'ء' <= r && r <= 'ي' && unicode.Is(unicode.Lo, r)
	isHangul := '가' <= r && r <= '힣'

	return isASCIIWord(r) || isAlphabetic || isHebrew || isArabic || isHangul
}

// dotJoins reports whether a dot between two characters stays in their token, as in 10.0.0.1 and lsass.exe.
func dotJoins(before, after rune) bool {
	return isASCIIWord(before) && isASCIIWord(after) && unicode.IsDigit(before) == unicode.IsDigit(after)
}
