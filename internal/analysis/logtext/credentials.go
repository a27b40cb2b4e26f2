// Package logtext treats text that anyone, an attacker too, may have written.
package logtext

import (
	"strings"

	"picket/internal/core/lazyregexp"
)

// A credential is a form of secret. Its pattern's last matching group is the part to hide.
type credential struct {
	kind string
	// hints spare the pattern: the text must hold one of them, in any letter case, and one of the marks if there are any.
	hints   []string
	marks   string
	pattern lazyregexp.Regexp
	// harmless, if not nil, excuses a match.
	harmless lazyregexp.Regexp
}

const (
	secretName = `(?:pass(?:word|wd|phrase)?|pwd|secret(?:[_-]?(?:access[_-]?)?key)?|token|(?:api|account|private)[_-]?key|\bsig)`
	// A value is quoted, perhaps within other quotes, or runs to the next separator.
	secretValue = `(?:\\"(.+?)\\"|"((?:[^"\\]|\\.)+)"|'([^']+)'|["']?([^\s&"']*[^\s&"',;)]))`
)

var nameHints = []string{"pass", "pwd", "secret", "token", "key", "sig="}

var credentials = []credential{
	{"private key", []string{"private key"}, "-", lazyregexp.New(`(?s)(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|$))`), nil},
	{"token", []string{"authorization"}, ":=", lazyregexp.New(`(?i)authorization\\?["']?\s*[:=]\s*\\?["']?(?:bearer|basic|apikey|token|negotiate)\s+([\w.~+/=-]+)`), nil},
	{"token", []string{"bearer"}, "", lazyregexp.New(`(?i)\bbearer\s+([\w.~+/=-]{8,})`), lazyregexp.New(`(?i)^bearer\s+[a-z]{8,15}\.?$`)},
	{"token", []string{"eyj"}, ".", lazyregexp.New(`\b(eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*)`), nil},
	{"cloud key", []string{"akia", "asia", "aiza"}, "", lazyregexp.New(`\b((?:AKIA|ASIA)[0-9A-Z]{16}\b|AIza[\w-]{35})`), nil},
	{"token", []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "_pat_", "glpat-", "xox", "sk-", "k_live_", "k_test_"}, "-_",
		lazyregexp.New(`\b((?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_(?:live|test)_)[\w-]{16,}|sk-[\w-]{20,})`), lazyregexp.New(`^sk-(ecdsa|ssh)-`)},
	{"password hash", []string{"$"}, "", lazyregexp.New(`((?:\$(?:2[aby]|[156y]|argon2\w*)|pbkdf2_sha\d+|SCRAM-SHA-256)\$[\w./+=,:$]{20,})`), nil},
	{"password", []string{"://"}, "@", lazyregexp.New(`://[^\s/:@]*:([^\s/]+)@`), nil},
	{"password", []string{"sshpass", "curl", "mysql"}, "-", lazyregexp.New(`\b(?:sshpass\s+-p\s*|curl\b[^|;]*?\s(?:-u|--user)\s*["']?[^\s:]+:|mysql\w*\b[^|;]*?\s-p)` + secretValue), nil},
	{"password", nameHints, "-", lazyregexp.New(`(?i)\s--[\w-]*` + secretName + `\s+` + secretValue), lazyregexp.New(`\s-\S+$`)},
	{"password", nameHints, ":=", lazyregexp.New(`(?i)[a-z]*` + secretName + `\\?["']?(?:=|\s*:\s*|\s+=\s+)` + secretValue), lazyregexp.New(
		// A working directory, a word that only ends in "pass", a switch, or prose after a colon.
		`^(OLD)?PWD=(/|[A-Z]:|unknown)|^(?i:[a-z]+pass\W)|(?i)[=:]\s*\\?["']?(yes|no|true|false|null|none|\*+)\\?["']?$|(?-i:^\w+\s*:\s*(/.*|[A-Za-z][a-z]*[.:]?|pam_.*)$)`)},
}

// Redact replaces each credential that it recognises with a marker such as [redacted password].
func Redact(text string) string {
	lower := strings.ToLower(text)
	for _, c := range credentials {
		if (c.marks == "" || strings.ContainsAny(lower, c.marks)) && containsAny(lower, c.hints) {
			text = c.redact(text)
		}
	}
	return text
}

func (c credential) redact(text string) string {
	var b strings.Builder
	done := 0
	for _, at := range c.pattern().FindAllStringSubmatchIndex(text, -1) {
		for at[len(at)-1] < 0 {
			at = at[:len(at)-2]
		}
		start, end := at[len(at)-2], at[len(at)-1]
		if strings.HasPrefix(text[start:], "[redacted ") {
			continue
		}
		if c.harmless != nil && c.harmless().MatchString(text[at[0]:at[1]]) {
			continue
		}

		b.WriteString(text[done:start] + "[redacted " + c.kind + "]")
		done = end
	}
	return b.String() + text[done:]
}

// IsCredential reports whether a value is a credential and little else.
func IsCredential(value string) bool {
	redacted := Redact(value)
	return redacted != value && wholeMarker().MatchString(redacted)
}

var wholeMarker = lazyregexp.New(`(?i)^\s*(bearer )?\[redacted [a-z ]+\]\s*$`)
