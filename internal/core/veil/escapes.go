package veil

import (
	"encoding/json"
	"html"
	"net/url"
	"strconv"
	"strings"

	"picket/internal/core/lazyregexp"
)

// A message may hold a value as a URL, JSON, HTML or rsyslog spells it, or between a terminal's colours.
// Only HTML escapes the letters and digits of ASCII.

// mostLayers allows for JSON inside JSON, and for a URL inside a URL.
const mostLayers = 2

// These are the letters and digits of each kind of escape.
const (
	byteBody   = `(?:0[9ad]|1b|2[0-9a-f]|3[a-f]|40|5[b-f]|60|7[b-e]|[89a-f][0-9a-f])`
	runeBody   = `(?:00` + byteBody + `|0[1-9a-f][0-9a-f]{2}|[1-9a-f][0-9a-f]{3})`
	anyBody    = `(?:u` + runeBody + `|x?` + byteBody + `|[ntr]|` + octalBody + `)`
	octalBody  = `0[0-3][0-7]`
	entityBody = `(?:amp|lt|gt|quot|apos|(?i:` + letterNames + `)|#\d{2,6}|#x[[:xdigit:]]{2,5})`
	colourBody = `\d{0,3}[mk]`
)

// letterNames are HTML's for the letters of Latin-1, and for what stands in names.
const letterNames = "aacute|eacute|iacute|oacute|uacute|yacute|agrave|egrave|igrave|ograve|ugrave|acirc|ecirc|icirc|ocirc|ucirc|" +
	"auml|euml|iuml|ouml|uuml|yuml|atilde|ntilde|otilde|aring|aelig|ccedil|oslash|szlig|eth|thorn|nbsp"

// escapeByte starts a terminal's colour.
const escapeByte = "\x1b"

var (
	// escape takes the two halves of a surrogate pair together.
	escape = lazyregexp.New(`^(?:\\u[dD][89abAB][[:xdigit:]]{2}\\u[[:xdigit:]]{4}|\\[\\"/ntr]|&` + entityBody + `;|` +
		`(?:%|\\x)(?i:` + byteBody + `)|\\u(?i:` + runeBody + `)|#` + octalBody + `|(?:\x1b|\\033|\\e)\[(?:\d{0,3};)*\d{0,3}[mMkK])`)

	// These match as much of a word's start as the escapes of all layers may take up.
	wholeBodies = lazyregexp.New(`^` + anyBody + `?(?:amp|lt|gt|quot|apos|\d{2,6}|x[0-9a-f]{2,5})$|^` + anyBody + `{1,2}`)
	endOfBodies = lazyregexp.New(`^[0-9a-fux]{0,10}(?:[ampos]{1,4}$|[lg]t?$|[quot]{1,4}$|[ntr])?`)
	// A colour ends in a letter, and its bracket or semicolon may be escaped in turn.
	endOfColour = lazyregexp.New(`^(?:[0-9ux]*[35]?b)?` + colourBody)

	endOfAmpersand = lazyregexp.New(`^(?:[ux]?0*2)?6`)
)

// A reading is a text, with some layers of its escapes undone.
type reading struct {
	text string
	// places has the place in the logged text of each byte, and of the end. It is nil for that text itself.
	places []int
}

func (r reading) place(at int) int {
	if r.places == nil {
		return at
	}
	return r.places[at]
}

// Readings returns a text, what it says once its escapes are undone, and the plain form of each.
func Readings(text string) []string {
	var texts []string
	for _, r := range readingsOf(text, true) {
		texts = append(texts, r.text)
		if plain := PlainForm(r.text); plain != r.text {
			texts = append(texts, plain)
		}
	}
	return texts
}

// readingsOf starts with the text itself. In a URL's query a plus is a space, but elsewhere it is a plus.
// That matters only for a value with spaces.
func readingsOf(text string, withSpaces bool) []reading {
	all := []reading{{text: text}}

	latest := all
	for range mostLayers {
		var next []reading
		for _, r := range latest {
			next = append(next, r.unescaped()...)

			if withSpaces && strings.Contains(r.text, "+") {
				spaced := reading{strings.ReplaceAll(r.text, "+", " "), r.places}
				all = append(all, spaced)
				next = append(next, spaced.unescaped()...)
			}
		}

		all = append(all, next...)
		latest = next
	}
	return all
}

// unescaped returns the reading with one more layer undone, if there is one.
func (r reading) unescaped() []reading {
	found := escapesIn(r.text)
	if found == nil {
		return nil
	}

	var text strings.Builder
	places := make([]int, 0, len(r.text)+1)
	done := 0
	copyUpTo := func(end int) {
		text.WriteString(r.text[done:end])
		for ; done < end; done++ {
			places = append(places, r.place(done))
		}
	}

	for _, s := range found {
		copyUpTo(s.start)

		meaning := meaningOf(r.text[s.start:s.end])
		text.WriteString(meaning)
		for range len(meaning) {
			places = append(places, r.place(s.start))
		}
		done = s.end
	}

	copyUpTo(len(r.text))
	return []reading{{text.String(), append(places, r.place(done))}}
}

// escapesIn tries the expression only where an escape may start: over a whole message it would be slow.
func escapesIn(text string) []span {
	const longest = len(`\033[0;1;38;2;255;255;255;48;2;255;255;255m`)

	var found []span
	for at := 0; ; {
		i := strings.IndexAny(text[at:], `%\&#`+escapeByte)
		if i < 0 {
			return found
		}
		at += i

		next := text[at:min(len(text), at+longest)]
		if next[0] == '\\' && !strings.ContainsAny(next[1:min(len(next), 2)], `\"/ntrux0e`) { // As in most of a Windows path.
			at++
			continue
		}

		length := len(escape().FindString(next))
		if length > 0 {
			found = append(found, span{start: at, end: at + length})
		}
		at += max(1, length)
	}
}

func meaningOf(escape string) string {
	var meaning string
	switch {
	case escape[0] == '&':
		meaning = html.UnescapeString(escape)
	case escape[0] == '#':
		code, _ := strconv.ParseUint(escape[1:], 8, 8)
		meaning = string(rune(code))
	case strings.Contains(escape, "["):
		meaning = escapeByte
	case escape[0] == '%' || escape[1] == 'x':
		meaning, _ = url.PathUnescape("%" + escape[len(escape)-2:]) // The expression admits only what is valid.
	default:
		_ = json.Unmarshal([]byte(`"`+escape+`"`), &meaning)
	}
	return meaning
}

// LongestEscape returns how many bytes at the start of a folded word may belong to an escape: 2 for "20ruiz".
// A word that is not whole may start in the midst of one.
func LongestEscape(word string, isWhole bool) int {
	if isWhole {
		return len(wholeBodies().FindString(word))
	}
	return len(endOfBodies().FindString(word))
}

// AfterColour returns the rest of a folded word that may start in a terminal's colour: "ana" for "32mana".
func AfterColour(word string) (rest string, ok bool) {
	colour := endOfColour().FindString(word)
	return word[len(colour):], colour != ""
}

// MayNameLetter reports whether a folded word may lie in the name of an escaped letter, as "uml" does in "&ouml;".
func MayNameLetter(word string, isWhole bool) bool {
	name := endOfAmpersand().ReplaceAllString(word, "")
	if isWhole {
		name = "|" + name
	}
	listed := "|" + letterNames
	return name != "" && name != "|" && strings.Contains(listed, name)
}

// ColourHints are parts of which a text has one, in some letter case, if it has a terminal's colour.
func ColourHints() []string {
	return []string{escapeByte, "#033", `\033`, `\e[`, `\x1b`, `\u001b`, "%1b", "%23033", "%5c033", "%5ce", "&#"}
}

// EscapeHints are parts of which a text has one, in some letter case, if it escapes anything but white space.
func EscapeHints() []string {
	hints := []string{"%", "&", "+", `\\`, `\"`, `\/`, "#0"}
	for _, digit := range "0123456789abcdef" {
		hints = append(hints, `\u`+string(digit), `\x`+string(digit))
	}
	return hints
}
