package veil

import (
	"cmp"
	"slices"
	"strings"

	"picket/internal/core/lazyregexp"
	"picket/internal/core/payload"
)

// Anyone can decode base64 or hex. So what is hidden in a text is hidden in its payloads too, where a
// marker takes the place of the characters that spell it. The others stay, and can be searched.

// edges matches the group of base64 on either side of such a marker, which may differ from what was logged.
var edges = lazyregexp.New(`^[A-Za-z0-9+/]{2,4}|[A-Za-z0-9+/]{2,3}$`)

// inPayloads returns the spans of a text that encode what find finds, at any depth.
func inPayloads(f *payload.Finder, text string, find func(string) []span) []span {
	var spans []span
	for _, p := range f.Find(text) {
		for _, part := range p.Parts {
			for _, s := range apart(append(inPart(part, find), inPayloads(f.Within(), part.Text, find)...)) {
				place := part.Place(s.start, s.end)
				if f.Depth() == 0 { // Deeper down, the edges would have to be encoded again.
					s.marker = place.Before + s.marker + place.After
				}
				spans = append(spans, span{place.Start, place.End, s.marker})
			}
		}
	}
	return spans
}

// inPart returns what find finds in a part's text, in which an argument with a space stays one.
func inPart(part payload.Part, find func(string) []span) []span {
	arguments := part.Arguments()
	if arguments == nil {
		return find(part.Text)
	}

	var spans []span
	at := 0
	for i, within := range foundInEach(Logged{Items: arguments}.pieces(), find) {
		for _, s := range within {
			spans = append(spans, span{at + s.start, at + s.end, s.marker})
		}
		at += len(arguments[i]) + 1
	}
	return spans
}

// inHexArguments returns the spans of a text's hex that are credentials by their place among the other arguments,
// as in: a0="mysql" a1=2D70...
func inHexArguments(f *payload.Finder, text string) []span {
	var parts []payload.Part
	var pieces []piece // Each part's follows one of the text before it.

	done := 0
	for _, p := range f.Find(text) {
		part := p.Parts[0]
		if !part.IsHex() || part.Arguments() != nil {
			continue
		}

		place := part.Place(0, len(part.Text))
		before := argumentLabel().ReplaceAllString(text[done:place.Start], "")
		argument := strings.ReplaceAll(part.Text, `"`, "'") // So that it can be quoted.

		parts = append(parts, part)
		pieces = append(pieces, piece{text: before, isLine: true}, piece{text: argument})
		done = place.End
	}
	if parts == nil {
		return nil
	}

	found := foundInEach(append(pieces, piece{text: text[done:], isLine: true}), plainCredentialsIn)

	var spans []span
	for i, part := range parts {
		// What it shows by itself is left to inPayloads, which reads its quotes as they are.
		own := 2*i + 1
		if slices.Equal(found[own], foundInEach(pieces[own:own+1], plainCredentialsIn)[0]) {
			continue
		}

		for _, s := range found[own] {
			place := part.Place(s.start, s.end)
			spans = append(spans, span{place.Start, place.End, s.marker})
		}
	}
	return spans
}

var argumentLabel = lazyregexp.New(`\ba\d+=$`)

// apart joins the spans that could share a group of base64, and all beyond a number:
// placing each takes a pass over the text.
func apart(spans []span) []span {
	const closest, most = 3, 100
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })

	var joined []span
	for _, s := range spans {
		last := len(joined) - 1
		if last >= 0 && (s.start-joined[last].end < closest || len(joined) == most) {
			joined[last].end = max(joined[last].end, s.end)
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

// A Decoded is the text of a payload, without its credentials.
type Decoded struct {
	Text string
	// Depth is how many other payloads it lies within.
	Depth int
}

// Decode returns the payloads of a text as it is shown, each followed by those within it.
func (v Veil) Decode(text string) []Decoded {
	if !payload.IsHinted(text) {
		return nil
	}
	return v.decode(&payload.Finder{}, v.Redact(text))
}

func (v Veil) decode(f *payload.Finder, text string) []Decoded {
	var all []Decoded
	for _, p := range f.Find(text) {
		shown := v.Redact(p.Text)
		all = append(all, Decoded{Text: shown, Depth: f.Depth()})
		all = append(all, v.decode(f.Within(), shown)...)
	}
	return all
}
