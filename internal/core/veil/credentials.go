package veil

import (
	"slices"
	"strings"
	"unicode/utf8"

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
}

// namedCredentials follow a name such as password. Their patterns are slow, so each is tried only at the words
// that hold a hint. The first group is what harmless judges.
var namedCredentials = []credential{
	{"password", nameHints, "-", atWord(`\s--[\w-]*` + secretName + `\s+` + secretValue), lazyregexp.New(`\s-\S+$`)},
	{"password", nameHints, ":=", atWord(`[a-z]*` + secretName + `\\?["']?(?:=|\s*:\s*|\s+=\s+)` + secretValue), lazyregexp.New(
		// A working directory, a word that only ends in "pass", a switch, or prose after a colon.
		`^(OLD)?PWD=(/|[A-Z]:|unknown)|^(?i:[a-z]+pass\W)|(?i)[=:]\s*\\?["']?(yes|no|true|false|null|none|\*+)\\?["']?$|(?-i:^\w+\s*:\s*(/.*|[A-Za-z][a-z]*[.:]?|pam_.*)$)`)},
}

var nameHints = []string{"pass", "pwd", "secret", "token", "key", "sig="}

// atWord matches a pattern that starts in a text's first word, or at the mark before it.
func atWord(pattern string) lazyregexp.Regexp {
	return lazyregexp.New(`(?i)^(?s:.)??[\w\x{80}-\x{10FFFF}-]*?(` + pattern + `)`)
}

// Redact replaces each credential that it recognises with a marker such as [redacted password].
func Redact(text string) string {
	lower := strings.ToLower(text)
	for _, c := range credentials {
		if c.mayBeIn(lower) {
			text = c.redact(text, c.pattern().FindAllStringSubmatchIndex(text, -1))
		}
	}
	for _, c := range namedCredentials {
		if c.mayBeIn(lower) {
			text = c.redact(text, c.matchesAtWords(text))
		}
	}
	return text
}

func (c credential) mayBeIn(lower string) bool {
	return (c.marks == "" || strings.ContainsAny(lower, c.marks)) && containsAny(lower, c.hints)
}

// matchesAtWords returns the positions of a named credential's groups, for each match.
func (c credential) matchesAtWords(text string) (matches [][]int) {
	done := 0
	for start := 0; start < len(text); {
		end := start
		for end < len(text) && isInName(text[end]) {
			end++
		}

		from := max(done, start-1)
		var at []int
		if name := strings.ToLower(text[start:end]); containsAny(name, c.hints) || strings.HasSuffix(name, "sig") {
			at = c.pattern().FindStringSubmatchIndex(text[from:])
		}
		if at == nil {
			start = end + 1
			continue
		}

		for i := range at {
			if at[i] >= 0 {
				at[i] += from
			}
		}
		matches = append(matches, at[2:])
		done = at[1]
		start = done
	}
	return matches
}

func isInName(b byte) bool {
	return b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z' || b >= '0' && b <= '9' || b == '_' || b == '-' || b >= utf8.RuneSelf
}

func (c credential) redact(text string, matches [][]int) string {
	var b strings.Builder
	done := 0
	for _, at := range matches {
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

// Hints describes, for each form of credential, what a text that holds one must have: a part from each group, in any letter case.
func Hints() [][][]string {
	var forms [][][]string
	for _, c := range slices.Concat(credentials, namedCredentials) {
		groups := [][]string{c.hints}
		if c.marks != "" && slices.Equal(c.hints, nameHints) {
			groups = append(groups, strings.Split(c.marks, ""))
		}
		forms = append(forms, groups)
	}
	return forms
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
