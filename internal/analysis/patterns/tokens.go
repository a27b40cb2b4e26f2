package patterns

import (
	"slices"
	"strings"
	"unicode"

	"picket/internal/core/lazyregexp"
)

// Variable stands in a template for the parts that differ.
const Variable = "<*>"

// mostTokens bounds the work on one message. The rest counts as one variable.
const mostTokens = 200

// A token is a word, a mark or a variable, with the space before it.
type token struct{ space, text string }

func (t token) isVariable() bool { return t.text == Variable }

func (t token) isWord() bool { return strings.ContainsFunc(t.text, unicode.IsLetter) }

var (
	// A word may hold dots, colons and the like, but does not end in one.
	tokenForm = lazyregexp.New(`(\s*)(\w+://[^\s"'<>()]*|[\pL_]+:|(?:::|[<>]=?)\d[\w.:]*\b|[\pL\pN_/\\$%~+-](?:[\pL\pN_/\\$%~+.:@#?&*-]*[\pL\pN_/\\%])?|\S)`)
	dateForm  = lazyregexp.New(`\b(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? )?(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec) +(\d)`)
	// valueForm matches a path, a dotted name, an e-mail address, or a value that logs spell as a word.
	valueForm = lazyregexp.New(`^(?:.*[/\\].*[/\\].*|/.+|.+@.+|(?:[a-z-]+\.){2,}[a-z]+|[a-z-]+\.(?:com|net|org|io)|(?i:[0-9a-f]{8,}))$`)
	unitForm  = lazyregexp.New(`^(?:[KMGT]i?B|B|bytes|ms|sec)$`)
)

// tokenize splits a message, and masks what looks like a value. Values with only marks between them are one.
func tokenize(message string) []token {
	var tokens []token
	message = dateForm().ReplaceAllString(message, "$1")
	for _, m := range tokenForm().FindAllStringSubmatch(message, mostTokens+1) {
		t := token{m[1], m[2]}
		afterVariable := len(tokens) > 0 && tokens[len(tokens)-1].isVariable()
		isUnit := afterVariable && unitForm().MatchString(t.text)
		if len(tokens) >= mostTokens || isUnit || looksLikeValue(t.text) {
			t.text = Variable
		}
		tokens = appendToken(tokens, t)
	}
	return tokens
}

func looksLikeValue(text string) bool {
	return strings.ContainsFunc(text, unicode.IsDigit) || valueForm().MatchString(text)
}

// appendToken lets a value absorb what only qualifies it:
// a sign before it, more values after it, or a parenthesis without words.
func appendToken(tokens []token, t token) []token {
	endsIn := func(texts ...string) bool {
		hasText := func(t token, text string) bool { return t.text == text }
		return len(tokens) >= len(texts) && slices.EqualFunc(tokens[len(tokens)-len(texts):], texts, hasText)
	}

	switch n := len(tokens); {
	case t.text == ")" && endsIn(Variable, "("):
		return tokens[:n-1]
	case t.text == ")" && endsIn(Variable, "(", Variable):
		return tokens[:n-2]
	case !t.isVariable():
	case endsIn(Variable):
		return tokens
	case endsIn(Variable, ","), endsIn(Variable, ":"):
		return tokens[:n-1]
	}
	return append(tokens, t)
}
