package veil

import (
	"cmp"
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
	"picket/internal/core/payload"
)

// Hidden is what one event holds that the caller may not read.
type Hidden struct {
	Values []HiddenValue
	// Addresses is set where the log store hides from picket too a field that may hold an
	// e-mail address. Those in the event's text can then be told only by their form.
	Addresses bool
	// InArguments is set to look for them in an item of a command's list, which may be base64 with nothing to say so.
	InArguments bool
}

// MayHoldAddress reports whether a hidden field is one that e-mail addresses are kept in.
func MayHoldAddress(f *catalog.Field) bool {
	holdsText := f.Kind == catalog.Keyword || f.Kind == catalog.Text || (f.Kind == catalog.Object && !IsTimeOrPlace(f))
	return holdsText && (f.Sensitivity == catalog.PII || strings.Contains(strings.ToLower(f.Name), "mail"))
}

// A span is a part of a text, and what takes its place.
type span struct {
	start, end int
	marker     string
}

// An address may be escaped for a URL.
var addressForm = lazyregexp.New(`[\pL\pN][\pL\pN._+-]*(?:@|%40)[\pL\pN-]+(?:\.[\pL\pN-]+)+`)

// Repeats replaces each hidden value in a field's text: a masked one by its pseudonym, and a withheld one by a marker.
func (v Veil) Repeats(f *catalog.Field, text string, hidden Hidden) string {
	if hidden.Values == nil && !hidden.Addresses {
		return text
	}

	isArgument := hidden.InArguments || HoldsArguments(f)
	inText := func(text string) []span { return v.repeatsIn(text, hidden, true) }
	spans := v.repeatsIn(text, hidden, f.Kind == catalog.Text)
	encoded := inPayloads(&payload.Finder{Bare: isArgument}, text, inText)

	// What is hidden here may be the very word by which a credential is known, so those go at once.
	if (spans != nil || encoded != nil) && !v.KeepCredentials {
		withCredentials := func(text string) []span { return append(plainCredentialsIn(text), inText(text)...) }
		spans = slices.Concat(plainCredentialsIn(text), inHexArguments(&payload.Finder{}, text), spans)
		encoded = inPayloads(&payload.Finder{Bare: isArgument}, text, withCredentials)
	}
	return replace(text, append(spans, encoded...))
}

// repeatsIn finds the hidden values in a field's value, or in free text.
func (v Veil) repeatsIn(text string, hidden Hidden, isText bool) []span {
	spans := v.valuesIn(text, hidden.Values)

	// A field that the operator offers, and that is an address and nothing else, is meant to be read.
	if hidden.Addresses && (strings.Contains(text, "@") || strings.Contains(text, "%40")) {
		for _, at := range addressForm().FindAllStringIndex(text, -1) {
			if isText || at[1]-at[0] < len(text) {
				address := strings.Replace(text[at[0]:at[1]], "%40", "@", 1)
				spans = append(spans, span{at[0], at[1], v.Pseudonym(address)})
			}
		}
	}
	return spans
}

// RepeatsInMember is Repeats for a member of an object, whose key may name the value.
func (v Veil) RepeatsInMember(f *catalog.Field, key, text string, hidden Hidden) string {
	for _, h := range hidden.Values {
		isCopy := slices.ContainsFunc(h.Spellings, func(spelling string) bool { return strings.EqualFold(spelling, text) })
		if isCopy && reachOf(h.Field, text) != nowhere && endsWithLabel(key, h.Name) {
			return v.markerFor(h)
		}
	}
	return v.Repeats(f, text, hidden)
}

// replace lets the first of overlapping spans, and of those the longest, cover the others.
func replace(text string, spans []span) string {
	if spans == nil {
		return text
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })

	var b strings.Builder
	done := 0
	for _, s := range spans {
		if s.start >= done {
			b.WriteString(text[done:s.start])
			b.WriteString(s.marker)
		}
		done = max(done, s.end)
	}
	return b.String() + text[done:]
}
