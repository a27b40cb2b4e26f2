package veil

import (
	"slices"
	"strings"

	"picket/internal/core/lazyregexp"
	"picket/internal/core/payload"
)

// A credential is known in one of three ways: by its own shape (shapes.go), by the name
// before it (names.go), or by its place among a program's arguments (commands.go).
// A command in or after it stays readable (shell.go).

// What stands for each kind of credential.
const (
	passwordMarker   = "[redacted password]"
	hashMarker       = "[redacted password hash]"
	tokenMarker      = "[redacted token]"
	cloudKeyMarker   = "[redacted cloud key]"
	privateKeyMarker = "[redacted private key]"
)

// Redact replaces each credential that it recognises with a marker such as [redacted password].
func Redact(text string) string { return replace(text, credentialsIn(text)) }

// ShowsRedaction reports whether a text may be what Redact made of another.
func ShowsRedaction(text string) bool { return strings.Contains(text, "[redacted ") }

// A finder collects the credentials of one text.
type finder struct {
	// text has its markers blanked, so that redacting twice changes nothing. lower has the same places.
	text, lower string
	found       []span
	// commands are by name. They refer to a finder's methods, which so cannot refer to their table.
	commands map[string][]*command
	// readTo is how far the arguments of each program have been read.
	readTo map[*command]int

	// depth is how many substitutions, such as $(...), the text lies within.
	depth int
	// searched is the last substitution, and literal the last text that only began like one. Neither is read again.
	searched, literal span
}

// blank is neither a space nor part of a name.
const blank = "\x01"

var credentialMarker = lazyregexp.New(`\[redacted [a-z ]{5,13}\]`)

func credentialsIn(text string) []span {
	spans := plainCredentialsIn(text)
	if !payload.IsHinted(text) {
		return spans
	}
	return slices.Concat(spans, inPayloads(&payload.Finder{}, text, plainCredentialsIn), inHexArguments(&payload.Finder{}, text))
}

func plainCredentialsIn(text string) []span {
	if ShowsRedaction(text) {
		text = credentialMarker().ReplaceAllStringFunc(text, func(m string) string { return strings.Repeat(blank, len(m)) })
	}

	f := finder{text: text, lower: lowerASCII(text), commands: commandsByName()}
	return f.find()
}

func (f *finder) find() []span {
	f.findShapes()

	for at := 0; at < len(f.text); at++ {
		if isInName(f.text[at]) {
			end := f.skip(at, isInName)
			f.findInArguments(at, end)
			at = max(end, f.findAfterName(at, end)-1)
		}
	}
	return f.found
}

// note keeps a part to hide, unless it is hidden already.
func (f *finder) note(start, end int, marker string) {
	if strings.Trim(f.text[start:end], blank) != "" {
		f.found = append(f.found, span{start, end, marker})
	}
}

// skip returns the first place from at on whose byte fails a test.
func (f *finder) skip(at int, test func(byte) bool) int {
	for at < len(f.text) && test(f.text[at]) {
		at++
	}
	return at
}

// past returns the place after the first of some texts that stands at a place, or else that place.
func (f *finder) past(at int, texts ...string) int {
	for _, text := range texts {
		if strings.HasPrefix(f.lower[at:], text) {
			return at + len(text)
		}
	}
	return at
}

// quotes has first the one that stands within other quotes.
var quotes = []string{`\"`, `"`, `'`}

// quotesInShell are how a shell spells a single quote within single quotes.
var quotesInShell = []string{`'\''`, `'"'"'`}

// quoted returns what stands within the quotes that open at a place, and the place after them.
// A value that was cut off runs to the end of its line or command.
func (f *finder) quoted(at int) (value span, next int, ok bool) {
	start := f.past(at, quotes...)
	if start == at {
		return span{}, at, false
	}

	quote := f.text[at:start]
	end := start
	for ; end < len(f.text) && f.text[end] != '\n'; end++ {
		rest := f.text[end:]
		switch {
		case end > start && strings.HasPrefix(rest, quote+quote) && quote == `'`:
			end++
		case quote == `'` && f.past(end, quotesInShell...) > end:
			end = f.past(end, quotesInShell...) - 1
		case strings.HasPrefix(rest, quote):
			return span{start: start, end: end}, end + len(quote), true
		case quote == `"` && (strings.HasPrefix(rest, `\"`) || strings.HasPrefix(rest, `\\`)):
			end++
		}
	}

	end = f.endOfOpenValue(start, end)
	return span{start: start, end: end}, end, true
}

// closesQuote reports whether a quote stands at a place, and is not in the middle of a word.
func (f *finder) closesQuote(at int) bool {
	if b := f.text[at]; b != '"' && b != '\'' && b != '\\' {
		return false
	}
	next := f.past(at, quotes...)
	return next > at && (next == len(f.text) || isSpace(f.text[next]) || strings.IndexByte(`,;:)]}>/\"'&|`, f.text[next]) >= 0)
}

// colour is a terminal's code for one, as it stands or as a log spells it.
var colour = lazyregexp.New(`^(?:(?:\x1b|\\u001b|\\x1b|\\e|[\\#]033)\[[\d;]{0,20}m)+`)

func (f *finder) pastColour(at int) int {
	if at == len(f.text) || f.text[at] != '\x1b' && f.text[at] != '\\' && f.text[at] != '#' {
		return at
	}
	return at + len(colour().FindString(f.lower[at:]))
}

// pastGap skips spaces and the colours around them.
func (f *finder) pastGap(at int) int { return f.pastColour(f.skip(f.pastColour(at), isGap)) }

// pastEscape returns where a word starts that seems to begin with the end of an escape, as in \nmysql.
func (f *finder) pastEscape(start int) int {
	if start == 0 {
		return start
	}

	switch f.text[start-1] {
	case '\\':
		return f.past(start, "n", "r", "t")
	case '#':
		return f.past(start, "011", "012", "015")
	case '[', ';':
		if end := f.skip(start, isDigit); end > start && f.past(end, "m") > end {
			return end + 1
		}
	}
	return start
}

func isInName(b byte) bool { return isLetter(b) || isDigit(b) || b == '_' || b == '-' }
func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }
func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isGap(b byte) bool    { return b == ' ' || b == '\t' }
func isSpace(b byte) bool  { return isGap(b) || b == '\n' || b == '\r' }

func isCapital(r rune) bool { return 'A' <= r && r <= 'Z' }

// withoutNumber drops the digits that end a name.
func withoutNumber(name string) string {
	for name != "" && isDigit(name[len(name)-1]) {
		name = name[:len(name)-1]
	}
	return name
}

// lowerASCII folds no more than the engines do for a hint.
func lowerASCII(text string) string {
	if !strings.ContainsFunc(text, isCapital) {
		return text
	}

	lower := []byte(text)
	for i, b := range lower {
		if isCapital(rune(b)) {
			lower[i] = b | 0x20
		}
	}
	return string(lower)
}

// IsCredential reports whether a value is a credential and little else.
func IsCredential(value string) bool {
	redacted := Redact(value)
	return redacted != value && wholeMarker().MatchString(redacted)
}

var wholeMarker = lazyregexp.New(`(?i)^\s*(bearer )?\[redacted [a-z ]+\]\s*$`)

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func endsWithAny(text string, ends ...string) bool {
	return slices.ContainsFunc(ends, func(end string) bool { return strings.HasSuffix(text, end) })
}
