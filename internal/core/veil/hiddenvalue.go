package veil

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"picket/internal/core/catalog"
)

// A HiddenValue is one value of a masked or withheld field.
type HiddenValue struct {
	Field *catalog.Field
	// Name is the field's, or that of the member in which an object holds the value.
	Name string
	// Text is what its pseudonym is made from, and Spellings are what is looked for.
	Text      string
	Spellings []string
	// Number is as NumberOf returns it, and is looked for in any grouping.
	Number string
}

// valuesIn finds some hidden values in each reading of a text.
func (v Veil) valuesIn(text string, values []HiddenValue) []span {
	lower := lowerInPlace(text)
	values = slices.DeleteFunc(slices.Clone(values), func(h HiddenValue) bool { return !h.mayBeIn(lower) })
	if len(values) == 0 {
		return nil
	}

	found := make([][]span, len(values))
	for _, r := range readingsFor(values, text) {
		if r.places != nil || r.text != text {
			lower = lowerInPlace(r.text)
		}
		for i, h := range values {
			for _, s := range h.occurrencesIn(r.text, lower) {
				found[i] = append(found[i], span{start: r.place(s.start), end: r.place(s.end)})
			}
		}
	}

	var spans []span
	for i, h := range values {
		if found[i] == nil {
			continue
		}

		marker := v.markerFor(h)
		for _, s := range found[i] {
			spans = append(spans, span{s.start, s.end, marker})
		}
	}
	return spans
}

// readingsFor returns the readings of a text that may hold some values.
func readingsFor(values []HiddenValue, text string) []reading {
	readings := readingsOf(text, slices.ContainsFunc(values, HiddenValue.hasSpace))
	for _, r := range readings {
		if slices.ContainsFunc(values, func(h HiddenValue) bool { return h.mayBeRespelt(r.text) }) {
			readings = append(readings, r.plainForm())
		}
	}
	return readings
}

// mayBeIn is a quick test of a text in small letters. Only HTML escapes the letters and digits of ASCII.
func (h HiddenValue) mayBeIn(lower string) bool {
	if h.Number != "" && mayHoldNumber(h.Number, lower) {
		return true
	}

	mayBeEscaped := func(r rune) bool { return r >= utf8.RuneSelf || !isWordRune(r) }

	hasEachRun := func(spelling string) bool {
		for run := range strings.FieldsFuncSeq(spelling, mayBeEscaped) {
			if !strings.Contains(lower, strings.ToLower(run)) {
				return false
			}
		}
		return true
	}
	return slices.ContainsFunc(h.Spellings, hasEachRun) || containsAny(lower, []string{"&#", "&amp;#", "%26%23", `\u0026#`})
}

func (h HiddenValue) hasSpace() bool {
	return h.Number != "" || slices.ContainsFunc(h.Spellings, func(spelling string) bool { return strings.Contains(spelling, " ") })
}

func (v Veil) markerFor(h HiddenValue) string {
	if h.Field.Masked {
		return v.Pseudonym(h.Text)
	}
	return withheldMarker
}

// occurrencesIn takes a text, and the same in small letters.
func (h HiddenValue) occurrencesIn(text, lower string) []span {
	var spans []span
	if h.Number != "" {
		spans = groupingsOf(h.Number, lower)
	}

	for _, spelling := range h.Spellings {
		wanted := lowerInPlace(spelling)
		if !strings.Contains(lower, wanted) {
			continue
		}

		reach := reachOf(h.Field, wanted)
		for from := 0; reach != nowhere; {
			i := strings.Index(lower[from:], wanted)
			if i < 0 {
				break
			}

			s := span{start: from + i, end: from + i + len(wanted)}
			if reach.covers(h.Name, spelling, text, s) {
				spans = append(spans, s)
			}
			from = s.start + 1
		}
	}
	return spans
}

// lowerInPlace makes letters small where that keeps every byte's place.
func lowerInPlace(s string) string {
	lower := []byte(s)
	for at, r := range s {
		if small := unicode.ToLower(r); small != r && utf8.RuneLen(small) == utf8.RuneLen(r) {
			utf8.EncodeRune(lower[at:], small)
		}
	}
	return string(lower)
}
