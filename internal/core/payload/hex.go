package payload

import (
	"encoding/hex"
	"strings"

	"picket/internal/core/lazyregexp"
	"picket/internal/core/needles"
)

// Linux's audit writes a text with a space, a quote or a NUL in upper-case hex.

// recordHints tell the records that have a command, in which a label tells the hex.
var recordHints = []string{"ctitle", "argc=", "r_cmd"}

var labelBefore = lazyregexp.New(`\b(?:proctitle|cmd|a\d+(?:\[\d+\])?)=$`)

// digitHints tell hex without a label, such as a field's whole value. They spell the start of a flag, and parts
// of what most often marks a credential without one. Shorter ones would be in too many hashes.
var digitHints = inHex(" -", "\x00-", "://", "ass", "ASS", "oke", "OKE", "ecr", "ECR", "KEY", "PWD", "riz", "use", "lpl")

var digitHintSet = needles.New(digitHints...)

func inHex(texts ...string) []string {
	var encoded []string
	for _, text := range texts {
		encoded = append(encoded, hex.EncodeToString([]byte(text)))
	}
	return encoded
}

// mayBeHex reports whether a run may be a command's hex, given the text before it.
func (f *Finder) mayBeHex(before, run string) bool {
	const shortestHex = 8

	if len(run) < shortestHex || !isHex(run) {
		return false
	}
	return f.Bare || labelBefore().MatchString(before) || digitHintSet.AnyIn(strings.ToLower(run))
}

// isHex allows for gaps.
func isHex(run string) bool {
	for {
		run = strings.TrimLeft(run, "0123456789ABCDEF")

		gap := gapLength(run)
		if gap == 0 {
			return run == ""
		}
		run = run[gap:]
	}
}

// decodeHex also takes hex that a log has cut short.
func decodeHex(encoded string, start int) (Part, bool) {
	p := Part{start: start, end: start + len(encoded), hex: true}
	// On an error it has decoded all but a stray last digit.
	p.data, _ = hex.DecodeString(encoded)

	p.Text = strings.ReplaceAll(string(p.data), "\x00", " ")
	return p, isText(p.Text)
}

// IsHex reports whether a part is hex, and not base64.
func (p Part) IsHex() bool { return p.hex }

// Arguments returns those that NULs part in hex, or else nil. The part's text has one space between them.
func (p Part) Arguments() []string {
	if !p.hex || !strings.Contains(string(p.data), "\x00") {
		return nil
	}
	return strings.Split(string(p.data), "\x00")
}

func (p Part) placeInHex(from, to int) Place {
	place := Place{Start: p.start + 2*from, End: p.start + 2*to}
	if to == len(p.data) {
		place.End = p.end // With any stray digit.
	}
	return place
}
