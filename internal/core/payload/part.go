package payload

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"encoding/base64"
	"encoding/binary"
	"io"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// A Part is unbroken base64 or hex, and the text that it stands for.
type Part struct {
	Text string

	// start and end are its place in the command.
	start, end int
	// data is what it decodes to. The text starts after skipped bytes of it.
	data    []byte
	skipped int
	// wide is set for UTF-16, and packed for gzip and deflate.
	wide, packed bool
	hex          bool
}

// A Place is the stretch of a command that spells some of a part's text.
//
// In base64 it is whole groups of four characters, so that the rest can still be decoded. The groups at its
// edges may spell a neighbouring letter too: Before and After spell just those.
type Place struct {
	Start, End    int
	Before, After string
}

// Place finds a stretch of the part's text. Of packed text, any stretch is the whole part.
func (p Part) Place(from, to int) Place {
	if p.hex {
		return p.placeInHex(from, to)
	}
	if p.packed {
		return Place{Start: p.start, End: p.end}
	}
	if p.wide {
		from = wideLength(p.Text[:from])
		to = wideLength(p.Text[:to])
	}
	from += p.skipped
	to += p.skipped

	first, last := from/3, (to+2)/3
	place := Place{
		Start:  p.start + first*4,
		End:    min(p.end, p.start+last*4),
		Before: base64.RawStdEncoding.EncodeToString(p.data[first*3 : from]),
	}
	if rest := p.data[to:min(len(p.data), last*3)]; len(rest) > 0 {
		place.After = base64.RawStdEncoding.EncodeToString(append(make([]byte, to%3), rest...))
	}
	return place
}

// wideLength counts a text's bytes in UTF-16.
func wideLength(text string) (n int) {
	for _, r := range text {
		n += 2 * utf16.RuneLen(r)
	}
	return n
}

// decodeBase64 also takes base64 that a log has cut short.
func (f *Finder) decodeBase64(encoded string, start int) (Part, bool) {
	p := Part{start: start, end: start + len(encoded)}
	// On an error it has decoded all but a stray last character.
	p.data, _ = base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))

	data := bytes.TrimLeft(p.data, "\x00") // As the After of a Place has them.
	p.skipped = len(p.data) - len(data)
	if p.read(data) {
		return p, true
	}

	p.packed = true
	data, isWhole := f.unpack(p.data)
	if !p.read(data) {
		return p, false
	}
	if !isWhole {
		p.Text += "…[not unpacked further]"
	}
	return p, true
}

// read takes bytes as the part's text, and reports whether they are any.
func (p *Part) read(data []byte) bool {
	units := make([]uint16, len(data)/2)
	narrow := 0
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(data[2*i:])
		if units[i] <= unicode.MaxASCII {
			narrow++
		}
	}

	// A script in any language has much ASCII. In a few bytes, some is there by chance.
	const many = 32
	p.wide = narrow > len(units)/2 || len(units) >= many && narrow > len(units)/4
	if p.wide {
		p.Text = string(utf16.Decode(units))
	} else {
		p.Text = string(data)
	}
	return isText(p.Text)
}

// isText allows one character in ten to be unreadable.
func isText(s string) bool {
	unreadable := 0
	for _, r := range s {
		if r == utf8.RuneError || !unicode.IsGraphic(r) && !unicode.IsSpace(r) {
			unreadable++
		}
	}
	return s != "" && unreadable*10 <= utf8.RuneCountInString(s)
}

// unpack reads gzip or bare deflate, as far as it goes and the finder's bound allows.
func (f *Finder) unpack(data []byte) (unpacked []byte, isWhole bool) {
	// Deflate has no header, so other bytes may pass for the start of it.
	const shortestPacked, leastOfBroken = 12, 64
	if len(data) < shortestPacked {
		return nil, false
	}

	var r io.Reader
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		r = flate.NewReader(bytes.NewReader(data))
	}

	left := mostUnpacked - *f.unpacked
	unpacked, err = io.ReadAll(io.LimitReader(r, int64(left)))
	*f.unpacked += len(unpacked)

	if len(unpacked) < shortestPacked/2 || err != nil && len(unpacked) < leastOfBroken {
		return nil, false
	}
	return unpacked, err == nil && len(unpacked) < left
}
