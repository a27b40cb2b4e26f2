package query

import (
	"encoding/json"
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"picket/internal/core/catalog"
	"picket/internal/core/veil"
)

// These bound what Repeats keeps. Past each, its condition is a rougher one.
const mostCuts, mostTypedCuts, mostParts, mostStarts = 14, 200, 300, 2000

// startLength is how many characters of a value the rougher condition goes by.
const startLength = 3

// Repeats gathers what a hidden field's value would be if it stood inside one of any number of texts.
type Repeats struct {
	hidden *catalog.Field
	texts  int
	// parts are all such values, unless isPartial. starts are their first characters.
	parts     []string
	isPartial bool
	starts    map[string]bool
	respelt   respelt
}

// RepeatsOf starts without a text.
func RepeatsOf(hidden *catalog.Field) *Repeats {
	return &Repeats{hidden: hidden, starts: map[string]bool{}, respelt: newRespelt()}
}

// Add takes a text, and what it holds in base64.
func (r *Repeats) Add(text string) {
	if r.mayBeAny() {
		return
	}

	r.texts++
	for _, reading := range veil.Readings(text) {
		r.addPlain(reading)
	}
	for _, decoded := range (veil.Veil{KeepCredentials: true}).Decode(text) {
		r.texts++
		for _, reading := range veil.Readings(decoded.Text) {
			r.addPlain(reading)
		}
	}
}

func (r *Repeats) addPlain(text string) {
	if veil.IsTimeOrPlace(r.hidden) {
		r.isPartial = r.isPartial || veil.MayHoldTimeOrPlace(r.hidden, text)
		return
	}

	r.respelt.add(text)

	cuts := cutsIn(r.hidden, text)
	isLong := len(cuts) > mostTypedCuts || (isString(r.hidden) && len(cuts) > mostCuts) // Few parts of a text are numbers.
	r.isPartial = r.isPartial || isLong || len(r.parts) > mostParts
	if r.mayBeAny() {
		return
	}

	for i, from := range cuts {
		start := firstRunes(text[from:], startLength)
		if utf8.RuneCountInString(start) == startLength {
			r.starts[start] = true
		}

		for _, to := range cuts[i+1:] {
			part := text[from:to]
			isShort := utf8.RuneCountInString(part) < startLength
			if !isShort && (r.isPartial || (!isString(r.hidden) && len(part) > longestTyped)) {
				break
			}
			if _, fits := typedValue(r.hidden, part); !fits || !veil.IsRepeat(r.hidden, text, from, to) {
				continue
			}

			if isShort {
				r.starts[part] = true
			}
			if !r.isPartial {
				r.parts = append(r.parts, part)
			}
		}
	}
}

// mayBeAny reports whether the texts say nothing of the value that an index can be asked.
func (r *Repeats) mayBeAny() bool {
	return isOpaque(r.hidden) || (r.isPartial && (!isString(r.hidden) || len(r.starts) > mostStarts))
}

// Condition is met by every event in which the hidden field's value stands inside one of the texts.
// If it is decisive, there is one text, and no other event meets it.
func (r *Repeats) Condition() (node Node, decisive bool) {
	node, decisive = r.asItIs()
	if either := r.respelt.condition(r.hidden); either != nil && !r.mayBeAny() {
		return append(either, node), false
	}
	return node, decisive
}

// asItIs is Condition for a value that stands there whole.
func (r *Repeats) asItIs() (node Node, decisive bool) {
	switch {
	case r.mayBeAny():
		return quietTest(r.hidden, Exists{}), false
	case r.isPartial:
		return hasEdge(r.hidden, AtStart, slices.Collect(maps.Keys(r.starts))), false
	}

	// A part may equal a value that is not found in it: a number or an address in another spelling, or letters in another case.
	isUnusual := func(part string) bool {
		usual, _ := typedValue(r.hidden, part)
		return !strings.EqualFold(usual, part) || veil.DependsOnCase(r.hidden, part)
	}
	decisive = r.texts == 1 && r.hidden.Kind != catalog.Text && !slices.ContainsFunc(r.parts, isUnusual)
	return isOneOf(r.hidden, r.parts), decisive
}

// inside is the condition of Repeats for a few texts.
func inside(hidden *catalog.Field, texts []string) (node Node, decisive bool) {
	repeats := RepeatsOf(hidden)
	for _, text := range texts {
		repeats.Add(text)
	}
	return repeats.Condition()
}

// cutsIn returns the places in a text at which a hidden value may start or end.
func cutsIn(hidden *catalog.Field, text string) []int {
	var cuts []int
	for at := range text {
		if veil.CanCut(hidden, text, at) {
			cuts = append(cuts, at)
		}
	}
	return append(cuts, len(text))
}

func isString(f *catalog.Field) bool { return f.Kind == catalog.Keyword || f.Kind == catalog.Text }

// isOpaque reports whether a field may hold any text, of which its index knows nothing.
func isOpaque(f *catalog.Field) bool { return f.Kind == catalog.Object && !veil.IsTimeOrPlace(f) }

// longestTyped is as long as an address or a number gets.
const longestTyped = 45

// typedValue returns the usual spelling of a text as a field's value. It is not ok if it can be none.
func typedValue(f *catalog.Field, text string) (usual string, ok bool) {
	switch f.Kind {
	case catalog.Address:
		addr, err := netip.ParseAddr(text)
		return addr.Unmap().String(), err == nil && addr.Zone() == ""
	case catalog.Integer:
		whole, fraction, _ := strings.Cut(text, ".") // An index may have cut it off.
		n, err := strconv.ParseInt(whole, 10, 64)
		return strconv.FormatInt(n, 10), err == nil && strings.Trim(fraction, "0123456789") == ""
	case catalog.Decimal:
		_, isNumber := ExactNumber(text)
		return Spell(Plainly(f.Kind, json.Number(text))), isNumber
	case catalog.Boolean:
		usual = strings.ToLower(text)
		return usual, usual == "true" || usual == "false"
	default:
		return text, true
	}
}

func isOneOf(f *catalog.Field, parts []string) Node {
	var values []string
	for _, part := range parts {
		usual, _ := typedValue(f, part)
		values = append(values, usual)

		if _, isNumber := ExactNumber(part); isNumber && f.Kind == catalog.Integer { // Or an index may have kept the fraction.
			values = append(values, part)
		}
	}
	values = slices.Compact(slices.Sorted(slices.Values(values)))

	switch {
	case values == nil:
		return Or{}
	case f.Kind == catalog.Address:
		return quietTest(f, inAddresses(values))
	}
	return quietTest(f, Equals{Values: values, IgnoreCase: isString(f), Padded: isString(f)})
}

// hasEdge holds where a hidden value has one of some parts at its start or its end, or has padding there.
func hasEdge(f *catalog.Field, place Place, parts []string) Node {
	if len(parts) > 0 {
		parts = slices.Concat(parts, strings.Split(veil.Padding, ""))
	}
	return hasPart(f, place, parts)
}
