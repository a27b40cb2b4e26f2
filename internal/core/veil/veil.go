// Package veil says what of a value a caller is shown, which is also all that its queries may test.
//
// Two things are hidden inside values that the caller may otherwise read: credentials, which are
// known by their form, and the values of the same event's masked and withheld fields, which a
// message often repeats. Each gives way to a marker. Back ends apply the veil to what they return,
// and before they decide a test, so that nothing hidden can be guessed a letter at a time.
package veil

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"picket/internal/core/lazyregexp"
)

// A Veil holds the operator's choices. The zero value redacts credentials.
type Veil struct {
	// Key keys the pseudonyms of masked values.
	Key []byte
	// KeepCredentials turns off their redaction.
	KeepCredentials bool
}

// Redact hides the credentials in a text, unless the operator keeps them.
func (v Veil) Redact(text string) string {
	if v.KeepCredentials {
		return text
	}
	return Redact(text)
}

// Pseudonym is the same for equal values, in every field and on every replica.
func (v Veil) Pseudonym(value string) string {
	mac := hmac.New(sha256.New, v.Key)
	mac.Write([]byte("picket pseudonym v1 " + value))
	return "anon-" + hex.EncodeToString(mac.Sum(nil)[:8])
}

var pseudonymForm = lazyregexp.New(`anon-[0-9a-f]{16}`)

// IsPseudonym reports whether a text is one pseudonym, sealed or not, and nothing more.
func IsPseudonym(text string) bool {
	text = unseal(text)
	return text != "" && pseudonymForm().FindString(text) == text
}

// PseudonymsIn returns those that a text shows, sealed or not.
func PseudonymsIn(text string) []string { return pseudonymForm().FindAllString(unseal(text), -1) }

// withheldMarker stands for the value of a withheld field.
const withheldMarker = "[withheld]"

// marker also takes the start of one, so that "[redacted" finds every kind.
var marker = lazyregexp.New(`\[redacted(?: [a-z ]+\]| password(?: hash)?| token| cloud key| private key)?|\[withheld\]?|anon-[0-9a-f]{16}`)

// sealedBase moves ASCII into a plane for private use, where nothing is a letter.
const sealedBase = 0xF0000

// Seal makes each marker in a text unlike any word or part of the log's own. Tests compare sealed
// texts: were "password" found in [redacted password], a match would tell what the secret is not.
func Seal(text string) string {
	if !containsAny(text, []string{"[redacted", "[withheld", "anon-"}) {
		return text
	}
	return marker().ReplaceAllStringFunc(text, func(m string) string {
		return strings.Map(func(r rune) rune { return sealedBase + r }, m)
	})
}

// Plain returns the longest part of a sealed text that is surely the log's own,
// and whether the text has a marker at all.
func Plain(sealed string) (longest string, hasMarker bool) {
	if !strings.ContainsFunc(sealed, isSealed) {
		return sealed, false
	}

	for part := range strings.FieldsFuncSeq(sealed, isSealed) {
		part = edges().ReplaceAllString(part, "")
		if len(part) > len(longest) {
			longest = part
		}
	}
	return longest, true
}

// WithoutMarkers returns what of a text, sealed or not, is the log's own.
func WithoutMarkers(text string) string {
	return strings.Join(strings.FieldsFunc(Seal(text), isSealed), "")
}

func isSealed(r rune) bool { return sealedBase <= r && r < sealedBase+0x80 }

func unseal(text string) string {
	return strings.Map(func(r rune) rune {
		if isSealed(r) {
			return r - sealedBase
		}
		return r
	}, text)
}
