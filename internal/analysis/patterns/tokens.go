package patterns

import (
	"slices"
	"strings"
	"unicode"

	"picket/internal/core/lazyregexp"
)

// Variable stands in a template for the parts that differ.
const Variable = "<*>"

// A token is a word, a mark or a variable. It starts with a space if one came before it.
type token string

func (t token) text() string { return strings.TrimPrefix(string(t), " ") }

func (t token) isVariable() bool { return t.text() == Variable }

func (t token) isWord() bool { return strings.ContainsFunc(string(t), unicode.IsLetter) }

// masked returns a variable in the token's place.
func (t token) masked() token {
	if t[0] == ' ' {
		return " " + Variable
	}
	return Variable
}

var (
	weekdays = strings.Fields("Mon Tue Wed Thu Fri Sat Sun")
	months   = strings.Fields("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec")
	units    = strings.Fields("B KB MB GB TB KiB MiB GiB TiB bytes ms sec")

	dottedName = lazyregexp.New(`^(?:(?:[a-z-]+\.){2,}[a-z]+|[a-z-]+\.(?:com|net|org|io))$`)
	// program matches the path with which a command line starts, and captures its file's name.
	program = lazyregexp.New(`(?i)^(?:"?(?:[a-z]:|\\|%\w+%)[^":]*?(\\[^\\":]+?\.exe)\b"?|(?:/[\w.-]+)*/s?bin(/[\w.-]+)(?:\s|$))`)
)

// tokenize splits a message, and masks what looks like a value. Values with only marks between them are one.
// It reuses the memory of buffer.
func tokenize(buffer []token, message string) []token {
	tokens := buffer[:0]
	if name, rest := cutProgram(message); name != "" {
		tokens = append(tokens, Variable, token(name))
		message = rest
	}

	for word, spaced := range words(message) {
		t := token(word)
		if spaced {
			t = " " + t
		}
		if spaced && startsWithDigit(word) {
			tokens, t = withoutMonth(tokens, t)
		}

		isUnit := endsIn(tokens, Variable) && slices.Contains(units, word)
		if isUnit || looksLikeValue(word) {
			t = t.masked()
		}
		tokens = appendToken(tokens, t)
	}
	return tokens
}

// cutProgram takes the program from the start of a command line. Unlike other paths it is no value: it says what ran.
func cutProgram(message string) (name, rest string) {
	at := program().FindStringSubmatchIndex(message)
	switch {
	case at == nil:
		return "", message
	case at[2] >= 0:
		return message[at[2]:at[3]], message[at[1]:]
	default:
		return message[at[4]:at[5]], message[at[5]:]
	}
}

// withoutMonth drops the month, and the weekday, before the number of a day. The day then takes their place.
func withoutMonth(tokens []token, day token) ([]token, token) {
	isAt := func(i int, names ...string) bool { return i >= 0 && slices.Contains(names, tokens[i].text()) }

	start := len(tokens) - 1
	switch {
	case !isAt(start, months...):
		return tokens, day
	case isAt(start-1, weekdays...):
		start--
	case isAt(start-1, ",") && isAt(start-2, weekdays...):
		start -= 2
	}
	return tokens[:start], tokens[start].masked()
}

// looksLikeValue reports whether a word has a digit, or is a path, an e-mail address, a dotted name or hexadecimal.
func looksLikeValue(word string) bool {
	if strings.ContainsFunc(word, unicode.IsDigit) {
		return true
	}
	if len(word) < 2 {
		return false
	}

	isPath := word[0] == '/' || strings.Count(word, "/")+strings.Count(word, `\`) >= 2
	isAddress := strings.Contains(word[1:len(word)-1], "@")
	isHex := len(word) >= 8 && strings.Trim(word, "abcdefABCDEF") == ""
	return isPath || isAddress || isHex || strings.Contains(word, ".") && dottedName().MatchString(word)
}

// appendToken lets a value absorb what only qualifies it:
// a sign before it, more values after it, or a parenthesis without words.
func appendToken(tokens []token, t token) []token {
	switch n := len(tokens); {
	case t.text() == ")" && endsIn(tokens, Variable, "("):
		return tokens[:n-1]
	case t.text() == ")" && endsIn(tokens, Variable, "(", Variable):
		return tokens[:n-2]
	case !t.isVariable():
	case endsIn(tokens, Variable):
		return tokens
	case endsIn(tokens, Variable, ","), endsIn(tokens, Variable, ":"):
		return tokens[:n-1]
	}
	return append(tokens, t)
}

func endsIn(tokens []token, texts ...string) bool {
	hasText := func(t token, text string) bool { return t.text() == text }
	return len(tokens) >= len(texts) && slices.EqualFunc(tokens[len(tokens)-len(texts):], texts, hasText)
}
