package veil

import (
	"iter"
	"strings"
	"unicode/utf8"

	"picket/internal/core/catalog"
)

// An echo is a credential that one field of an event repeats bare, while another has the sign that shows what it is.
//
// An intruder can call anything a password. So no echo is looked for in what names someone or says what was done,
// and none that could be a word, a number, a file, a host or a hash.

const echoMarker = "[redacted credential]"

// How the names end of fields that say what was done, and of those that report it.
var (
	deedNames = strings.Fields("script scriptblocktext script_block_text payload proctitle statement sql " +
		"url uri query querystring query_string url.full url.original")
	reportNames = strings.Fields("message msg log line raw original body header headers cookie " +
		"description detail details note notes comment")
)

func isDeed(f *catalog.Field) bool {
	return NamesCommand(f.Name) || IsPartOfCommand(f.Name) || endsInWords(f.Name, deedNames)
}

// MayBeEchoed reports whether a field's credentials are looked for in the others.
func MayBeEchoed(f *catalog.Field) bool {
	isFree := f.Kind == catalog.Text || (f.Kind == catalog.Object && !IsTimeOrPlace(f))
	return isFree || (f.Kind == catalog.Keyword && (isDeed(f) || endsInWords(f.Name, reportNames)))
}

// MayEcho reports whether echoes are looked for in a field.
func MayEcho(f *catalog.Field) bool { return f.Entity == "" && f.Kind != catalog.Address && !isDeed(f) }

// MayHaveEcho reports whether a text has a piece that could be one.
func MayHaveEcho(text string) bool {
	for range secretLikeIn(text) {
		return true
	}
	return false
}

// MayTouchEcho reports whether a part of a text could overlap an echo.
func MayTouchEcho(part string) bool {
	for piece := range strings.FieldsFuncSeq(part, endsPiece) {
		if !strings.ContainsAny(strings.TrimRight(piece, "."), marksOfNames) {
			return true
		}
	}
	return false
}

// WithoutEchoes replaces each piece of a text that looks like a secret and is a credential elsewhere.
func WithoutEchoes(text string, isCredential func(piece string) bool) string {
	var echoes []span
	for s := range secretLikeIn(text) {
		if isCredential(text[s.start:s.end]) {
			echoes = append(echoes, s)
		}
	}
	return replace(text, echoes)
}

func secretLikeIn(text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		start := 0
		for at := 0; at <= len(text); at++ {
			if at < len(text) && !endsPiece(rune(text[at])) {
				continue
			}

			piece := strings.TrimRight(text[start:at], ".")
			if isSecretLike(piece) && !yield(span{start, start + len(piece), echoMarker}) {
				return
			}
			start = at + 1
		}
	}
}

func endsPiece(r rune) bool {
	switch r {
	case '"', '\'', '`', '=', ',', ';', ':', '(', ')', '[', ']', '{', '}', '<', '>', '&', '|', '/':
		return true
	}
	return r <= ' '
}

// EchoForms are regular expressions of which a text with an echo matches each.
var EchoForms = []string{"[" + marksOfSecrets + "]", `[A-Z]|[^ ._-]{7}`}

const (
	marksOfSecrets = "0123456789!@#$%*?+~^"
	// marksOfNames are in those of files and hosts, and in paths.
	marksOfNames = `.\`
)

// isSecretLike takes letters mixed with digits or symbols. Codes such as us-east-1 are so too, but mostly in one case.
func isSecretLike(piece string) bool {
	const shortest = 7
	const small, capitals = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

	if len(piece) < shortest || !strings.ContainsAny(piece, marksOfSecrets) || strings.ContainsAny(piece, marksOfNames) {
		return false
	}
	if isHex := strings.Trim(strings.TrimPrefix(piece, "0x"), "0123456789abcdefABCDEF-") == ""; isHex {
		return false
	}

	hasSmall := strings.ContainsAny(piece, small) && utf8.RuneCountInString(piece) >= shortest
	if strings.ContainsAny(piece, "-_") {
		return hasSmall && strings.ContainsAny(piece, capitals)
	}
	return hasSmall
}
