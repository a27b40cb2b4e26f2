package query

import (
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
const mostCuts, mostParts, mostStarts = 14, 300, 2000

// Repeats gathers what a hidden field's value would be if it stood inside one of any number of texts.
type Repeats struct {
	hidden *catalog.Field
	texts  int
	// parts are all such values, unless isPartial. starts are their first characters.
	parts     []string
	isPartial bool
	starts    map[string]bool
}

// RepeatsOf starts without a text.
func RepeatsOf(hidden *catalog.Field) *Repeats {
	return &Repeats{hidden: hidden, starts: map[string]bool{}}
}

// Add takes a text, and what it holds in base64.
func (r *Repeats) Add(text string) {
	if r.mayBeAny() {
		return
	}

	r.addPlain(text)
	for _, decoded := range (veil.Veil{KeepCredentials: true}).Decode(text) {
		r.addPlain(decoded.Text)
	}
}

func (r *Repeats) addPlain(text string) {
	text = strings.ReplaceAll(text, "%40", "@")
	cuts := cutsIn(r.hidden, text)
	r.texts++
	r.isPartial = r.isPartial || len(cuts) > mostCuts || len(r.parts) > mostParts

	for i, from := range cuts {
		start := firstRunes(text[from:], veil.ShortestTelling)
		if utf8.RuneCountInString(start) >= veil.ShortestTelling {
			r.starts[start] = true
		}
		if r.isPartial {
			continue
		}

		for _, to := range cuts[i+1:] {
			if veil.IsTelling(r.hidden, text[from:to]) {
				r.parts = append(r.parts, text[from:to])
			}
		}
	}
}

// mayBeAny reports whether the texts say nothing of the value that an index can be asked.
func (r *Repeats) mayBeAny() bool {
	hasNoStart := r.hidden.Kind == catalog.Address || r.hidden.Kind == catalog.Integer
	return r.hidden.Kind == catalog.Object || (r.isPartial && (hasNoStart || len(r.starts) > mostStarts))
}

// Condition is met by every event in which the hidden field's value stands inside one of the texts.
// If it is decisive, there is one text, and no other event meets it.
func (r *Repeats) Condition() (node Node, decisive bool) {
	switch {
	case r.mayBeAny():
		return quietTest(r.hidden, Exists{}), false
	case r.isPartial:
		return hasPart(r.hidden, AtStart, slices.Collect(maps.Keys(r.starts))), false
	}
	return isOneOf(r.hidden, r.parts), r.texts == 1 && r.hidden.Kind != catalog.Text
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

func isOneOf(f *catalog.Field, values []string) Node {
	var networks InNetworks
	var numbers Equals
	for _, value := range values {
		if addr, err := netip.ParseAddr(value); err == nil && addr.Zone() == "" {
			networks.Networks = append(networks.Networks, netip.PrefixFrom(addr.Unmap(), addr.Unmap().BitLen()))
		} else if _, err := strconv.ParseInt(value, 10, 64); err == nil {
			numbers.Values = append(numbers.Values, value)
		}
	}

	switch {
	case f.Kind == catalog.Address && networks.Networks != nil:
		return quietTest(f, networks)
	case f.Kind == catalog.Integer && numbers.Values != nil:
		return quietTest(f, numbers)
	case f.Kind == catalog.Address || f.Kind == catalog.Integer || values == nil:
		return Or{}
	}
	return quietTest(f, Equals{Values: values, IgnoreCase: true})
}
