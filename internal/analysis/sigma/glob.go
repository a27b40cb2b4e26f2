package sigma

import (
	"encoding/base64"
	"encoding/binary"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// A glob is a value with its escapes undone. Its wildcards are noncharacters of Unicode, which no text holds.
// Between utf16 and base64 it is any bytes.
type glob string

const (
	anyText = "\ufdd0"
	anyRune = "\ufdd1"
	anyDash = "\ufdd2"

	wildcards = anyText + anyRune + anyDash
	dashes    = "-/–—―"
)

// escapes are tried in order. A backslash before anything else is itself.
var escapes = strings.NewReplacer(`\\`, `\`, `\*`, "*", `\?`, "?", "*", anyText, "?", anyRune)

func parseGlob(value string) glob { return glob(escapes.Replace(value)) }

func (g glob) hasWildcards() bool {
	return strings.Contains(string(g), anyText[:2]) && strings.ContainsAny(string(g), wildcards)
}

// changed applies a modifier. It is not ok for a wildcard that would be encoded.
func (g glob) changed(modifier string) (variants []glob, ok bool) {
	switch {
	case modifier == "windash":
		return g.withAnyDash(), true
	case g.hasWildcards():
		return nil, false
	case modifier == "base64":
		return []glob{glob(base64.StdEncoding.EncodeToString([]byte(g)))}, true
	case modifier == "base64offset":
		return g.atEachOffset(), true
	case modifier == "utf16be":
		return []glob{g.utf16(binary.BigEndian)}, true
	case modifier == "utf16":
		return []glob{("\ufeff" + g).utf16(binary.LittleEndian)}, true
	}
	return []glob{g.utf16(binary.LittleEndian)}, true
}

// withAnyDash lets each flag start with any dash. A few flags are spelled out, and more become wildcards.
func (g glob) withAnyDash() []glob {
	const mostSpelled = 2
	isWord := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

	runes := []rune(string(g))
	var marked strings.Builder
	for i, r := range runes {
		outsideWord := i == 0 || !isWord(runes[i-1])
		startsFlag := (r == '-' || r == '/') && outsideWord && i+1 < len(runes) && isWord(runes[i+1])
		if startsFlag {
			marked.WriteString(anyDash)
		} else {
			marked.WriteRune(r)
		}
	}

	variants := []glob{glob(marked.String())}
	flags := strings.Count(marked.String(), anyDash)
	if flags > mostSpelled {
		return variants
	}

	for range flags {
		var spelled []glob
		for _, variant := range variants {
			for _, dash := range dashes {
				spelled = append(spelled, glob(strings.Replace(string(variant), anyDash, string(dash), 1)))
			}
		}
		variants = spelled
	}
	return variants
}

// atEachOffset returns, for each place in a block of three bytes, the base64 that depends on nothing around it.
func (g glob) atEachOffset() []glob {
	var variants []glob
	for offset := range 3 {
		encoded := base64.StdEncoding.EncodeToString(append(make([]byte, offset), g...))
		start := (offset*8 + 5) / 6
		end := (offset + len(g)) * 8 / 6
		variants = append(variants, glob(encoded[min(start, end):end]))
	}
	return variants
}

func (g glob) utf16(order binary.AppendByteOrder) glob {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune(string(g))) {
		encoded = order.AppendUint16(encoded, unit)
	}
	return glob(encoded)
}

// trimmed returns the glob without the stars at its ends, and where there were any.
func (g glob) trimmed() (inner glob, openStart, openEnd bool) {
	text := strings.TrimLeft(string(g), anyText)
	inner = glob(strings.TrimRight(text, anyText))
	return inner, len(text) < len(g), len(inner) < len(text)
}

var wildcardsAsExpressions = strings.NewReplacer(anyText, ".*", anyRune, ".", anyDash, "["+dashes+"]")

// expression returns the regular expression that matches what the glob does.
func (g glob) expression(cased bool) string {
	inner, openStart, openEnd := g.trimmed()
	expression := wildcardsAsExpressions.Replace(regexp.QuoteMeta(string(inner)))
	if !openStart {
		expression = "^" + expression
	}
	if !openEnd {
		expression += "$"
	}

	if cased {
		return "(?s)" + expression
	}
	return "(?is)" + expression
}

// isText reports whether a log could hold the glob as text.
func (g glob) isText() bool { return utf8.ValidString(string(g)) }
