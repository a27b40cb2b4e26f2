package veil

import (
	"slices"
	"strings"
	"sync"

	"picket/internal/core/lazyregexp"
	"picket/internal/core/needles"
)

// A shape is a credential that a pattern finds. The last group that matches is the part to hide.
type shape struct {
	marker string
	// hints spare the pattern: the text must hold a part from each group, in any letter case.
	hints   [][]string
	pattern lazyregexp.Regexp
	// harmless, if not nil, excuses a match.
	harmless lazyregexp.Regexp
}

func oneOf(parts ...string) [][]string { return [][]string{parts} }

const (
	inQuotes = `(?:\\"(.+?)\\"|"([^"]+)"|'((?:[^']|'')+)')`
	// inSQLQuotes allows for MySQL's \' in the middle of a word.
	inSQLQuotes = `(?:\\"(.+?)\\"|"((?:[^"]|"")+)"|N?'((?:\\'\w|[^']|'')+)')`

	// asksForPassword is a command that reads one from its input.
	asksForPassword = `(?:sudo +(?:-\w+ +(?:\w+ +)?)*-\w*S|(?:sudo +)?(?:(?:smb)?passwd|kinit)\b|[^|;&]*--password-stdin)`

	// ciscoSecret leads up to a password in a network device's configuration.
	ciscoSecret = `(?:enable|username \S+(?: privilege \d+)?) (?:secret|password)(?: level \d+)?(?: \d)? +`
)

var shapes = []shape{
	{
		marker:   tokenMarker,
		hints:    oneOf("bearer "),
		pattern:  lazyregexp.New(`(?i)\bbearer +([\w.~+/=-]{8,})`),
		harmless: lazyregexp.New(`(?i)^[a-z]{8,15}\.?$|^[a-z_]+=$`),
	},
	{
		marker:  tokenMarker,
		hints:   oneOf("eyj"),
		pattern: lazyregexp.New(`\b(eyJ[\w-]{8,}\.[\w-]{2,}\.[\w.-]*)`),
	},
	{
		marker: tokenMarker,
		hints: oneOf("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "_pat_", "glpat-",
			"xox", "k_live_", "k_test_", "npm_", "hvs.", "picket_"),
		pattern: lazyregexp.New(`\b((?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_(?:live|test)_|hvs\.)[\w-]{16,}|` +
			`npm_[A-Za-z0-9]{36}|picket_[A-Z2-7]{52})`),
	},
	{
		marker:   tokenMarker,
		hints:    oneOf("sk-"),
		pattern:  lazyregexp.New(`\b(sk-[\w-]{20,})`),
		harmless: lazyregexp.New(`^sk-(ecdsa|ssh)-`),
	},
	{
		marker:  tokenMarker,
		hints:   oneOf("hooks"),
		pattern: lazyregexp.New(`(?:hooks\.slack\.com/services/\w+/\w+|/api/webhooks/\d+)/([\w-]{20,})`),
	},
	{
		// Google's key, and AWS's session token.
		marker:  cloudKeyMarker,
		hints:   oneOf("aiza", "jb3jpz2", "gzxivyx"),
		pattern: lazyregexp.New(`\b(AIza[\w-]{35}|(?:[A-Za-z]{3}Jb3JpZ2|F[Qw]oGZXIvYX)[\w/+=%]{40,})`),
	},
	{
		// An AWS access key's ID only names it. The secret often follows.
		marker:   cloudKeyMarker,
		hints:    oneOf("akia", "asia"),
		pattern:  lazyregexp.New(`\b(?:AKIA|ASIA)[0-9A-Z]{16}["']?[\s,:;]+["']?([A-Za-z0-9/+]{40})(?:[^\w/+=]|$)`),
		harmless: lazyregexp.New(`^[A-Za-z]+$|^[0-9a-f]+$`),
	},
	{
		marker: hashMarker,
		hints: oneOf("$1$", "$2a$", "$2b$", "$2y$", "$5$", "$6$", "$y$",
			"$apr1$", "$argon", "$krb5", "$dcc2", "pbkdf2_", "256$"),
		pattern: lazyregexp.New(`((?:\$(?:2[aby]|[156y]|apr1|argon2\w*)|pbkdf2_sha\d+|SCRAM-SHA-256)\$[\w./+=,:$]{20,}|` +
			`\$(?:krb5[a-z]+|DCC2)\$[^\s"']{20,})`),
	},
	{
		// A line of a dump of Windows accounts.
		marker:  hashMarker,
		hints:   oneOf(":::"),
		pattern: lazyregexp.New(`:\d+:([[:xdigit:]]{32}:[[:xdigit:]]{32}):::`),
	},
	{
		marker:  passwordMarker,
		hints:   [][]string{{"@"}, {"://"}},
		pattern: lazyregexp.New(`://[^\s/:"]*:([^\s/"]+)@`),
	},
	{
		// A password with a slash in it, unless that is a port before a path.
		marker:   passwordMarker,
		hints:    [][]string{{"@"}, {"://"}},
		pattern:  lazyregexp.New(`://[\w.%+-]{2,}:([^\s/"@\\:]*/[^\s"@]*)@[\w\[]`),
		harmless: lazyregexp.New(`(?i)^(\d+[/?#,;|&')]|\$?[{(<]|%\w+%?/|[$\w]*port/)|/$|://`),
	},
	{
		// A data source of Go's driver for MySQL.
		marker:  passwordMarker,
		hints:   oneOf("@tcp(", "@unix("),
		pattern: lazyregexp.New(`\w:([^\s"/][^\s"]*)@(?:tcp|unix)\(`),
	},
	{
		marker:  passwordMarker,
		hints:   oneOf("jdbc:o"),
		pattern: lazyregexp.New(`jdbc:oracle:\w+:\w+/([^\s@]+)@`),
	},
	{
		marker:  passwordMarker,
		hints:   oneOf("identified "),
		pattern: lazyregexp.New(`(?i)\bidentified (?:with \w+ )?by +` + inSQLQuotes + `|\bIDENTIFIED BY +(?-i:([^\s;'"]*\d[^\s;'"]*))`),
	},
	{
		marker:  passwordMarker,
		hints:   oneOf("set password for "),
		pattern: lazyregexp.New(`(?i)\bset password for [^\s=]+ *= *` + inSQLQuotes),
	},
	{
		marker:  passwordMarker,
		hints:   oneOf("password is generated"),
		pattern: lazyregexp.New(`password is generated for \S+: (\S+)`),
	},
	{
		// A whole command of FTP or POP3, but not a test's result.
		marker:   passwordMarker,
		hints:    oneOf("pass "),
		pattern:  lazyregexp.New(`(?m)(?:^|["']|> |\\n|(?i:command|cmd|ftp\S*):? )PASS (\S+?)(?:\r?$|\\r|\\n|["'](?:[\s,}\]]|$))`),
		harmless: lazyregexp.New(`(?i)^(\*+|[(<\[].*[)>\]]|[\d.]+(/\d+|m?s|%)|test_.*|(?-i:Test[A-Z]).*|.*[/.](test|spec)s?[/.].*)$`),
	},
	{
		// A plain word counts only where the command is all that is said, unlike in "cannot enable password login".
		marker: passwordMarker,
		hints:  [][]string{{"enable ", "username "}, {" secret ", " password "}},
		pattern: lazyregexp.New(`(?m)(?:^ *|[:#"=] ?)` + ciscoSecret + `([^\s"']+) *(?:\r?$|")|` +
			`\b` + ciscoSecret + `([^\s"']*[A-Za-z][^\s"']*\d[^\s"']*)`),
		harmless: lazyregexp.New(`^(\*+|<.*>|\$.\$.{20,}|scanning|login|change|` + strings.Join(prose, "|") + `)$`),
	},
	{
		marker:   passwordMarker,
		hints:    oneOf("snmp-server community"),
		pattern:  lazyregexp.New(`\bsnmp-server community +([^\s"']+)`),
		harmless: placeholder,
	},
	{
		marker:  passwordMarker,
		hints:   oneOf("kcredential"),
		pattern: lazyregexp.New(`(?i)networkcredential\]?(?:::new)?\s*\([^,()]+,\s*` + inQuotes),
	},
	{
		marker:  passwordMarker,
		hints:   oneOf("-securestr"),
		pattern: lazyregexp.New(`(?i)` + inQuotes + `\s*\|\s*convertto-securestring`),
	},
	{
		marker:  passwordMarker,
		hints:   [][]string{{"|"}, {"chpasswd"}},
		pattern: lazyregexp.New(`\b(?:echo|printf) +(?:-\w+ +)?\\?["']?[\w.$-]+:([^|]+?)\\?["']? *\| *(?:sudo +)?[\w/]*chpasswd`),
	},
	{
		// A password that is piped to a program which asks for one.
		marker:   passwordMarker,
		hints:    [][]string{{"|"}, {"sudo ", "pass", "kinit"}},
		pattern:  lazyregexp.New(`\b(?:echo|printf) +(?:-\w+ +)?(?:` + inQuotes + `|([^\s|]+)) *\| *` + asksForPassword),
		harmless: variable,
	},
	{
		marker:   passwordMarker,
		hints:    oneOf("<<<"),
		pattern:  lazyregexp.New(`\b` + asksForPassword + `[^|;&<\n]*<<< *(?:` + inQuotes + `|\$'([^']+)'|([^\s;|&"']+))`),
		harmless: variable,
	},
	{
		marker: passwordMarker,
		hints:  oneOf("<<<"),
		pattern: lazyregexp.New(`\bchpasswd[ \w-]*<<< *(?:\\"[\w.$-]+:(.+?)\\"|"[\w.$-]+:([^"]+)"|` +
			`'[\w.$-]+:([^']+)'|[\w.$-]+:([^\s;|&"']+))`),
		harmless: variable,
	},
}

// shapeHints holds the hints of every shape.
var shapeHints = sync.OnceValue(func() *needles.Set {
	all := []string{keyHint}
	for _, s := range shapes {
		all = append(all, slices.Concat(s.hints...)...)
	}
	return needles.New(all...)
})

func (f *finder) findShapes() {
	present := shapeHints().In(f.lower)
	if present == nil {
		return
	}

	isPresent := func(hint string) bool { return slices.Contains(present, hint) }
	lacks := func(group []string) bool { return !slices.ContainsFunc(group, isPresent) }
	if isPresent(keyHint) {
		f.findPrivateKeys()
	}

	for _, s := range shapes {
		if slices.ContainsFunc(s.hints, lacks) {
			continue
		}

		for _, at := range s.pattern().FindAllStringSubmatchIndex(f.text, -1) {
			for at[len(at)-1] < 0 {
				at = at[:len(at)-2]
			}

			start, end := at[len(at)-2], at[len(at)-1]
			if s.harmless == nil || !s.harmless().MatchString(strings.TrimSpace(f.text[start:end])) {
				f.hide(start, end, s.marker)
			}
		}
	}
}
