package veil

import (
	"strings"

	"picket/internal/core/lazyregexp"
)

// A link is how a value is tied to its name.
type link int

const (
	unlinked link = iota
	assigned      // name=value
	escaped       // name%3Dvalue, inside a URL
	labelled      // name: value
	spaced        // --name value, or name = value
	enclosed      // <name>value</name>
)

var (
	// pairedValue follows the name in key="password" value="x" and its like.
	pairedValue = lazyregexp.New(`(?i)^[,;]? *\\?["']?value\\?["']? *[:=] *`)
	// restOfTag may lead on to the element in which Windows keeps an unattended setup's password.
	restOfTag  = lazyregexp.New(`(?i)^(?: [^<>]{0,300}[^/<>])?>(?:\s*<value>)?(?:<!\[CDATA\[)?`)
	openingTag = lazyregexp.New(`(?i)<(?:\w+:|\w+ (?:name|key)=\\?["'])?$`)
	nextName   = lazyregexp.New(`^(?:amp;)? ?[A-Za-z_][\w.%\[\] -]{0,40}=`)
	nextMember = lazyregexp.New(`^\\?["']?[A-Za-z_][\w.-]{0,40}\\?["']?[:=]`)
)

// linkAfter says how the name between two places is tied to a value, and where that starts.
func (f *finder) linkAfter(start, end int) (link, int) {
	const longestTag = 24
	before := f.lower[max(0, start-longestTag):start]

	closed := f.pastColour(f.past(f.past(end, `\"`, `"`, `'`, "%22"), "]", "%5d"))
	if strings.Contains(before, "<") && openingTag().MatchString(before) {
		if tag := restOfTag().FindString(f.text[closed:]); tag != "" && !pairedValue().MatchString(f.text[closed:]) {
			return enclosed, closed + len(tag)
		}
	}

	mark := f.pastGap(closed)
	afterMark := f.past(mark, "=>", ":=", "==", "::", "=", ":", "%3d", "%3a")
	value := f.pastGap(afterMark)

	switch f.lower[mark:afterMark] {
	case "::":
		return unlinked, end
	case "%3d", "%3a":
		return escaped, f.past(afterMark, "%22")
	case ":":
		if value == afterMark && strings.HasSuffix(before, ":") && endsWithAny(f.lower[:end], "secret", "token") {
			return unlinked, end // A step of a path, as in an ARN.
		}
		if value == afterMark && strings.HasSuffix(before, "/") {
			return assigned, value
		}
		return labelled, f.onNextLine(value)
	case "":
		return f.linkWithoutMark(start, end, closed)
	}

	switch {
	case value == f.pastColour(afterMark) && mark == closed:
		return assigned, value
	case mark == closed && nextMember().MatchString(f.text[value:]), f.past(value, "(", "[", "@", "new-", "password(") > value:
		return unlinked, end // The value is empty, or is computed.
	}
	return spaced, value
}

// loneWord is all of the next line, as in YAML or after a prompt.
var loneWord = lazyregexp.New(`^(?:[|>][-+]?)?\r?\n[ \t]*("[^"\n]+"|'[^'\n]+'|[^\s<{\[#-][^\s=]*[^\s:=]=*)[ \t]*(?:\r?\n|$)`)

// onNextLine returns where a value starts that has the next line to itself, or else the given place.
func (f *finder) onNextLine(at int) int {
	if f.past(at, "\n", "\r", "|", ">") == at {
		return at
	}

	m := loneWord().FindStringSubmatchIndex(f.text[at:])
	if m == nil || f.startsProgram(at+m[2]) {
		return at
	}
	return at + m[2]
}

// isSetting reports whether a command such as setx gives a value to the name at a place.
func (f *finder) isSetting(start int) bool {
	before := f.lower[:f.startOfWord(start)]
	return endsWithAny(before, "setx ", "setenv ", "configure set ", "config set ", "npm set ")
}

// pastPrefix skips the letter that says of what type a quoted text is, as in N'x' of SQL or b'x' of Python.
func (f *finder) pastPrefix(at int) int {
	if f.past(at, "n'", "e'", "b'", "u'", "$'") == at {
		return at
	}
	if value, next, _ := f.quoted(at + 1); next == value.end {
		return at
	}
	return at + 1
}

func (f *finder) linkWithoutMark(start, end, closed int) (link, int) {
	if closed > end {
		if pair := pairedValue().FindString(f.text[closed:]); pair != "" {
			return spaced, closed + len(pair)
		}
	}

	isFlag := f.text[start] == '-'
	isSet := f.isSetting(start)
	if isFlag || isSet {
		value := f.nextArgument(closed)
		follows := isFlag && value > closed || isSet && value > end
		inner := f.past(value, quotes...)
		if follows && f.past(inner, "-", "(", "|", ">", "<", "&") == inner {
			return spaced, value
		}
	}

	// As SQL and scripts have it: PASSWORD 'x', SetPassword("x").
	value := f.pastPrefix(f.past(f.skip(end, isGap), "("))
	isQuoted := value > end && f.past(value, quotes...) > value && !f.closesQuote(value)
	if isQuoted && strings.HasSuffix(f.lower[:end], "password") {
		return spaced, value
	}
	return unlinked, end
}

// valueAt returns the value that starts at a place. In a list such as a connection string, it may hold spaces.
func (f *finder) valueAt(at int, link link, inList bool) (value span, isQuoted bool) {
	rest := f.text[at:]
	upTo := func(skipped int, end string) (span, bool) {
		inner, _, isClosed := strings.Cut(rest[skipped:], end)
		if !isClosed {
			inner = f.text[at+skipped : f.endOfOpenValue(at+skipped, len(f.text))]
		}
		return span{start: at + skipped, end: at + skipped + len(strings.TrimRight(inner, " \t\r\n"))}, true
	}

	switch {
	case link == enclosed && strings.HasSuffix(f.text[:at], "["):
		return upTo(0, "]]>")
	case link == enclosed:
		return upTo(0, "<")
	case link == assigned && strings.HasPrefix(rest, "{"):
		return upTo(1, "}")
	case link == labelled && f.past(at, `["`, `[\"`, `['`) > at:
		return upTo(1, "]")
	case link == labelled && f.past(at, "{", "[]", "[{") > at:
		return span{start: at, end: at}, false
	case link == assigned && rest != "" && f.closesQuote(at) && f.past(at, `",`, `" `, `"}`, `' `, `"; `, `'; `) > at:
		return span{start: at, end: at}, false // An empty value ends a quoted text.
	}

	if value, _, ok := f.quoted(f.pastPrefix(at)); ok {
		return value, true
	}
	if inList && link == assigned {
		if end := strings.IndexAny(rest, ";=\"\n"); end > 0 && rest[end] == ';' && f.endsValue(at+end, link) {
			return span{start: at, end: at + len(strings.TrimRight(rest[:end], " "))}, false
		}
	}

	end := at
	for end < len(f.text) && !f.endsValue(end, link) {
		if f.escapesSpace(at, end) {
			end++
		}
		end++
	}
	return span{start: at, end: at + len(strings.TrimRight(f.text[at:end], ",;)}"))}, false
}

// endsValue reports whether a value without quotes stops before a place.
// A separator may be part of a password, so it counts only where another name follows it.
func (f *finder) endsValue(at int, link link) bool {
	if f.chainsCommand(at) || f.pastColour(at) > at {
		return true
	}

	rest := f.text[at+1:]
	switch b := f.text[at]; b {
	case '&', ';':
		return rest == "" || isSpace(rest[0]) || rest[0] == '&' || f.closesQuote(at+1) || nextName().MatchString(rest)
	case ',':
		return nextMember().MatchString(rest)
	case '%':
		return link == escaped && f.past(at, "%26", "%22") > at
	case '<':
		return strings.HasPrefix(rest, "/")
	default:
		return isSpace(b) || f.closesQuote(at) || b == '\\' && strings.HasPrefix(rest, `r\n`)
	}
}
