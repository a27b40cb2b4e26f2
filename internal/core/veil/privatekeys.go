package veil

import (
	"strings"

	"picket/internal/core/lazyregexp"
)

// Anyone can write a key's first line, and a log may cut off its last. So neither says what to hide: the lines of base64 do.

const (
	keyHint = "private key"
	// lineBreak is one as it stands, or as JSON, C, PowerShell, syslog, a URL or XML spells it.
	lineBreak = `[\r\n]|(?:\\+|\x60|%5[Cc])[nrt]|\\+(?:u00|x)0[ADad]|[\\#]01[25]|%0[ADad]|&#\w{2,3};`
)

// Base64 of such a length is taken for a line of a key: the first between its header and footer, the second without a footer.
const longerThanWords, longerThanNames = 16, 40

var (
	keyHeader = lazyregexp.New(`-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----`)
	// keyPiece has a group for the last line, one for base64, and one for what may stand between lines.
	keyPiece = lazyregexp.New(`(-----END [A-Z ]*-----)|(?:Proc-Type|DEK-Info): [\w,-]+|(?:Version|Comment): [\w .()]{1,40}|` +
		`((?:[A-Za-z0-9+/=]|\\+/|(?:%|\\+u00)(?:2[BFbf]|3[Dd]))+)|(?:` + lineBreak + `|%20|\\?["']|[ \t,])+`)
	endOfKeyLine = lazyregexp.New(`^(?:` + lineBreak + `|\\?["']|\.\.\.|…| *-----END | *$)`)
	keyFooter    = lazyregexp.New(`^(?:` + lineBreak + `| )*-----END `)
)

func (f *finder) findPrivateKeys() {
	headers := keyHeader().FindAllStringIndex(f.text, -1)
	for i, header := range headers {
		end := len(f.text)
		if i+1 < len(headers) {
			end = headers[i+1][0]
		}
		f.findKeyLines(span{start: header[0], end: header[1]}, end)
	}
}

// findKeyLines hides the key that follows a header. Lines with nothing else between them share a marker.
func (f *finder) findKeyLines(header span, end int) {
	key := span{start: header.start, end: header.start}
	isUnbroken := true

	shortest := longerThanNames
	if strings.Contains(f.text[header.end:end], "-----END ") {
		shortest = longerThanWords
	}

	for at := header.end; at < end; {
		m := keyPiece().FindStringSubmatchIndex(f.text[at:end])
		if m == nil {
			break
		}
		piece := span{start: at + m[0], end: at + m[1]}
		isUnbroken = isUnbroken && piece.start == at
		at = piece.end

		if m[2] >= 0 {
			if isUnbroken && key.end > key.start {
				key.end = piece.end
			}
			break
		}

		switch {
		case m[4] < 0:
		case isUnbroken && f.continuesKey(piece):
			key.end = piece.end
		case piece.end-piece.start >= shortest && strings.ContainsFunc(f.text[piece.start:piece.end], isCapital):
			f.note(key.start, key.end, privateKeyMarker)
			key = piece
			isUnbroken = true
		default:
			isUnbroken = false
		}
	}
	f.note(key.start, key.end, privateKeyMarker)
}

// continuesKey reports whether base64 right after a line of a key is its next line.
func (f *finder) continuesKey(line span) bool {
	text := f.text[line.start:line.end]
	rest := f.text[line.end:]
	if !strings.ContainsFunc(text, isCapital) && !strings.HasSuffix(text, "=") {
		return keyFooter().MatchString(rest)
	}
	return len(text) >= longerThanWords || endOfKeyLine().MatchString(rest)
}
