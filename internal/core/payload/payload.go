// Package payload finds the base64 that a command would decode, and the hex that a command is logged in, and decodes them.
// Nothing is run.
//
// A run of base64 is a payload if it follows PowerShell's -EncodedCommand, or stands in a text that
// calls a decoder, and if it decodes to text: UTF-8 or UTF-16LE, perhaps packed by gzip or deflate.
// A run of hex is one if it decodes to text, and its label or its digits show it to be of Linux's audit.
// Each payload knows which of its encoded characters spell a part of its text, so that what must
// not be read in the one can be hidden in the other.
package payload

import (
	"slices"
	"strings"

	"picket/internal/core/lazyregexp"
	"picket/internal/core/needles"
)

const (
	// deepest is how many layers are decoded.
	deepest = 4
	// mostUnpacked bounds the bytes that all the payloads of one text are unpacked to.
	mostUnpacked = 256 << 10
	// A run shorter than telling may decode to text by chance.
	shortest, telling = 4, 16
	// nearby is how far from a run its flag or its decoder is looked for.
	nearby = 40
)

// Hints holds a part of every text that has a payload, in small letters.
var Hints = slices.Concat(base64Hints, recordHints, digitHints)

var base64Hints = []string{
	"base64", "b64dec",
	"-e ", "-ec ", "-en ", "-enc", "/e ", "/ec ", "/en ", "/enc", "–e", "—e", "―e",
}

var hintSet = needles.New(Hints...)

// IsHinted reports whether a text may have a payload.
func IsHinted(text string) bool { return hintSet.AnyIn(strings.ToLower(text)) }

var (
	// PowerShell takes any start of a flag's name, after a slash or any dash.
	flagBefore  = lazyregexp.New(`(?i)(?:^|[\s"',])(?:--|[-/–—―])(?:e[cn]? |enc[a-z]*[\s"',:\\])[\s"',\\]*$`)
	decoderCall = lazyregexp.New(`frombase64|b(?:ase)?64[_.]?decode|base64["']?[\s,]+(?:-\w+[\s,]+)*["']?(?:-i?d|--d)|-d +-base64`)

	// A decoder's input is quoted, unlike a variable's name, or else it goes straight to the decoder.
	inputBefore = lazyregexp.New(`(?:64\w*\(\s*b?\\*["']|<<<)[\s"'\\]*$`)
	pipeAfter   = lazyregexp.New(`^[\s"'\\}]*\|[^|;&]{0,40}base64`)
)

// A Payload is one run of base64 or hex. It has several parts if markers interrupt it.
type Payload struct {
	Parts []Part
	// Text is that of the parts, with the markers between them.
	Text string
}

// A Finder finds the payloads of one text and, layer by layer, those within them. Its zero value is ready for use.
type Finder struct {
	// Bare is set if the text is one argument of a command, whose flag or decoder would be in another.
	Bare bool

	depth    int
	unpacked *int
}

// Within returns the finder for the text of a payload that f found.
func (f *Finder) Within() *Finder { return &Finder{depth: f.depth + 1, unpacked: f.unpacked} }

// Depth is how many payloads the finder's text lies within.
func (f *Finder) Depth() int { return f.depth }

// Find returns the payloads of a text, in order.
func (f *Finder) Find(text string) []Payload {
	if f.depth == deepest || !f.Bare && !IsHinted(text) {
		return nil
	}
	if f.unpacked == nil {
		f.unpacked = new(0)
	}

	lower := strings.ToLower(text)
	namesBase64 := strings.Contains(lower, "base64") || strings.Contains(lower, "b64")
	callsDecoder := namesBase64 && decoderCall().MatchString(lower)

	var found []Payload
	for start, end := range runs(text) {
		if end-start < shortest {
			continue
		}

		before := text[max(0, start-nearby):start]
		if f.mayBeHex(before, text[start:end]) {
			if p, ok := decode(text, start, end, decodeHex); ok {
				found = append(found, p)
				continue
			}
		}

		isFlagged := IsHinted(before) && flagBefore().MatchString(before)
		if !isFlagged && !callsDecoder && !f.Bare {
			continue
		}

		p, ok := decode(text, start, end, f.decodeBase64)
		if !ok {
			continue
		}

		isInput := callsDecoder && (inputBefore().MatchString(before) || pipeAfter().MatchString(text[end:]))
		if end-start >= telling || isFlagged && p.Parts[0].wide || isInput || f.Bare {
			found = append(found, p)
		}
	}
	return found
}

// decode reads the run between two places, and reports whether any of it is text.
func decode(text string, start, end int, decodePart func(encoded string, start int) (Part, bool)) (Payload, bool) {
	var p Payload
	var whole strings.Builder

	gaps := append(gapsIn(text[start:end]), []int{end - start, end - start})
	from := start
	for _, at := range gaps {
		to := start + at[0]
		if part, ok := decodePart(text[from:to], from); ok {
			p.Parts = append(p.Parts, part)
			whole.WriteString(strings.ToValidUTF8(part.Text, "\uFFFD"))
		} else if to > from {
			whole.WriteString("…")
		}

		from = start + at[1]
		whole.WriteString(text[to:from])
	}

	p.Text = whole.String()
	return p, p.Parts != nil
}
