package query

import (
	"maps"
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
	"picket/internal/core/veil"
)

// A text may repeat a hidden number in other groups, a letter apart from its accent, and of "Ana <ana@corp.example>"
// the address alone. This file finds the hidden values from such a text.

var bracketedAddress = lazyregexp.New(`<[\pL\pN][^<>\s]*@[^<>\s]*[\pL\pN]>`)

// bracketedAddresses returns the e-mail addresses that a value has in angle brackets.
func bracketedAddresses(value string) []string {
	if !strings.Contains(value, "<") {
		return nil
	}

	var addresses []string
	for _, bracketed := range bracketedAddress().FindAllString(value, -1) {
		addresses = append(addresses, strings.Trim(bracketed, "<>"))
	}
	return addresses
}

// respelt gathers what some texts may repeat of a hidden value without holding all of it as it is.
type respelt struct {
	numbers map[string]bool
	// aroundAt has the characters on either side of each at sign.
	aroundAt map[string]bool
}

// mostRespelt bounds each of those. Past it, any hidden value of the kind is suspected.
const mostRespelt = 100

func newRespelt() respelt { return respelt{map[string]bool{}, map[string]bool{}} }

func (r respelt) add(text string) {
	if len(r.numbers) <= mostRespelt {
		for _, number := range veil.NumbersIn(text) {
			r.numbers[number] = true
		}
	}

	for at, c := range text {
		if c == '@' && len(r.aroundAt) <= mostRespelt {
			r.aroundAt[lastRunes(text[:at], 1)+firstRunes(text[at:], 2)] = true
		}
	}
}

// condition is met by every event in which one of the texts repeats a hidden field so.
func (r respelt) condition(hidden *catalog.Field) Or {
	var either Or
	if len(r.numbers) > 0 {
		either = append(either, r.isNumber(hidden))
	}
	if len(r.aroundAt) > 0 && isString(hidden) {
		either = append(either, r.hasAddress(hidden))
	}
	return either
}

func (r respelt) isNumber(hidden *catalog.Field) Node {
	const endLength = 3

	numbers := sortedKeys(r.numbers)
	switch {
	case !isString(hidden) && !hidden.Kind.IsNumber():
		return Or{}
	case len(numbers) > mostRespelt && isString(hidden):
		return endsInDigit(hidden)
	case len(numbers) > mostRespelt:
		return quietTest(hidden, Exists{})
	case !isString(hidden):
		return isOneOf(hidden, slices.DeleteFunc(numbers, func(number string) bool {
			_, fits := typedValue(hidden, number)
			return !fits
		}))
	}

	var ends []string
	for _, number := range numbers {
		end := lastRunes(number, endLength)
		ends = append(append(ends, end), acrossGroups(end)...)
	}
	return hasEdge(hidden, AtEnd, ends)
}

func (r respelt) hasAddress(hidden *catalog.Field) Node {
	bracketed := hasPart(hidden, Anywhere, []string{"<"})
	if len(r.aroundAt) > mostRespelt {
		return bracketed
	}
	return And{bracketed, hasPart(hidden, Anywhere, sortedKeys(r.aroundAt))}
}

// mayBeGrouped holds for each hidden text that is repeated by a number which it is not.
func mayBeGrouped(hidden *catalog.Field) Node {
	return And{endsInDigit(hidden), hasPart(hidden, Anywhere, strings.Split(veil.GroupMarks+"+", ""))}
}

func endsInDigit(hidden *catalog.Field) Node {
	return hasEdge(hidden, AtEnd, strings.Split("0123456789", ""))
}

// withAccents returns parts of which a hidden value has one, if a text has its accents apart from their letters,
// and a fragment has such an accent or ends before it.
func (f fragments) withAccents(hidden *catalog.Field) []string {
	const mostWords, stemLength = 5, 3

	words := slices.DeleteFunc(f.words(), func(word string) bool { return word == "" || veil.Accented(word[len(word)-1]) == nil })
	mayStartInWord := hidden.Sensitivity == catalog.Secret && len(words) > 0
	if mayStartInWord || len(words) > mostWords || slices.ContainsFunc(f.texts, veil.HasAccent) {
		return veil.AllAccented()
	}

	var parts []string
	for _, word := range words {
		last := len(word) - 1
		for _, letter := range veil.Accented(word[last]) {
			parts = append(parts, lastRunes(word[:last], stemLength)+letter)
		}
	}
	return parts
}

// acrossGroups returns parts of which a hidden number has one, if a folded word lies in more than one of its groups.
func acrossGroups(word string) []string {
	const shortestGroup = 2

	if !veil.MayBeInNumber(word) {
		return nil
	}

	var parts []string
	for at := 1; at < len(word); at++ {
		for _, mark := range veil.GroupMarks {
			parts = append(parts, lastRunes(word[:at], shortestGroup)+string(mark)+firstRunes(word[at:], shortestGroup))
		}
	}
	return parts
}

func sortedKeys(set map[string]bool) []string { return slices.Sorted(maps.Keys(set)) }
