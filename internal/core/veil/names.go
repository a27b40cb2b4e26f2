package veil

import (
	"slices"
	"strings"

	"picket/internal/core/lazyregexp"
)

// A secretKind is what a name says of the value after it.
type secretKind int

const (
	notSecret secretKind = iota
	password
	// session is an id that may log its holder in, or may only number a login.
	session
	// signature is one in a signed URL.
	signature
	// hash is a name that means a password's hash only before a value of that form.
	hash
	cookies
	authorization
)

// nameHints has a part of every name that kindOf knows, with the mark after it where the name is short.
var nameHints = []string{
	"pass", "pw", "psk", "secret", "token", "cookie", "authorization",
	"sessid", "session", "t.sid", "sig=", "signature=",
	"_key", "-key", "apikey", "ntkey", "sskey", "tekey", "edkey", "thkey", "onkey", "erkey", "ngkey",
	"ntlm", "nthash", "nt_hash", "lmhash", "lm_hash", "-hash", "/rc4", "/aes", "/krbtgt",
}

var (
	passwordEnds = strings.Fields(`password passwords passwd passphrase passcode pass passin passout pwd pw psk secret token
		passwordhash password_hash password_confirmation passwordconfirm secretstring secret-string secret_key_base`)
	keyStarts = strings.Fields(`api account private secret secretaccess sharedaccess shared auth master
		encryption signing subscription session`)

	// harmlessEnds are words that merely end alike, switches, and tokens that page a list or mark a retry.
	harmlessEnds = strings.Fields(`bypass compass surpass overpass trespass keepass lastpass sshpass askpass nopass nopasswd
		nopassword askpassword htpasswd chpasswd smbpasswd ldappasswd gpasswd oldpwd getpw
		nexttoken pagetoken pagingtoken paginationtoken continuationtoken forwardtoken backwardtoken startingtoken
		skiptoken deltatoken synctoken requesttoken idempotencytoken creationtoken changetoken locktoken
		publickeytoken elevatedtoken cancellationtoken unexpectedtoken withtoken`)

	withoutJoints = strings.NewReplacer("_", "", "-", "", ".", "", " ", "")
)

// kindOf takes a name in small letters.
func kindOf(name string) secretKind {
	name = withoutNumber(name)
	if len(name) < 2 || !endsLikeSecret(name[len(name)-2:]) {
		return notSecret
	}

	switch {
	case endsWithAny(name, passwordEnds...):
		if IsHarmlessName(name) {
			return notSecret
		}
		return password
	case strings.HasSuffix(name, "key"):
		start := withoutJoints.Replace(strings.TrimSuffix(name, "key"))
		if endsWithAny(start, keyStarts...) && containsAny(name, nameHints) {
			return password
		}
	case endsWithAny(name, "jsessionid", "sessid"):
		return password
	case endsWithAny(name, "session", "sessionid", "session_id", "session-id"):
		return session
	case name == "sig", endsWithAny(name, "-signature"):
		return signature
	case endsWithAny(name, "ntlm", "nthash", "nt_hash", "lmhash", "lm_hash"), name == "-hash", name == "-hashes":
		return hash
	case endsWithAny(name, "cookie", "cookies"):
		return cookies
	case strings.HasSuffix(name, "authorization"):
		return authorization
	}
	return notSecret
}

// endsLikeSecret spares most words a closer look, by their last two letters.
func endsLikeSecret(end string) bool {
	switch end {
	case "rd", "ds", "wd", "se", "de", "ss", "in", "ut", "pw", "sk", "et", "en", "sh", "on", "rm", "ng",
		"ey", "id", "ig", "re", "lm", "es", "ie":
		return true
	}
	return false
}

// IsHarmlessName reports whether a name only looks like a secret's, as nextToken does.
func IsHarmlessName(name string) bool {
	name = strings.ToLower(name)

	// AWS marks a retry with clientToken, while Vault logs in with client_token.
	return endsWithAny(withoutJoints.Replace(name), harmlessEnds...) ||
		endsWithAny(name, "clienttoken", "--client-token")
}

// Member returns the marker for a value that an object holds under a key, or "" if the key names no secret.
func (v Veil) Member(key, value string) string {
	switch kind := kindOf(lowerASCII(strings.ReplaceAll(key, " ", "_"))); {
	case v.KeepCredentials, value == "", placeholder().MatchString(value):
		return ""
	case strings.EqualFold(key, "pwd") && directory().MatchString(value):
		return ""
	case kind == password:
		return passwordMarker
	case kind == cookies, kind == authorization, kind == session && isSessionSecret(value, false):
		return tokenMarker
	case kind == hash && hexadecimalHash().MatchString(value):
		return hashMarker
	}
	return ""
}

var (
	placeholder = lazyregexp.New(`(?i)^(yes|no|true|false|null|nil|none|undefined|-|\*+|%%\d+|\(null\)?|` +
		`[<\[]?(redacted|hidden|masked|filtered|not)[>\]]?|<value|HIDDEN_DUE_TO_SECURITY_REASONS)$`)
	// A password may start with $ too, so a variable is known by its name.
	variable = lazyregexp.New(`^(\$([a-z]{1,2}|(?i:(api|aes|session)?_?key)|` +
		`(?i:[a-z_:.]*(pass|pw|secret|secure|cred|token|plain|env:)[a-z_]*))|\$\{\w+\}|%\w+%)$`)
	directory       = lazyregexp.New(`^(/|[A-Za-z]:|unknown$)`)
	guid            = lazyregexp.New(`^\{?[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}\}?$`)
	hexadecimalHash = lazyregexp.New(`^([[:xdigit:]]{32}|[[:xdigit:]]{64})?:?[[:xdigit:]]{32,64}$`)

	// prose is what a message goes on with after "password:". Any other word is taken for the password.
	prose = strings.Fields(`a access account all an authentication bad can't cannot changed check command connection context
		could denied dial disabled empty enabled eof error expired failed failure file for forbidden incorrect invalid
		invalid_grant is locked mismatch missing must not ok permission please rejected required reset rpc set sorry success
		successful the this timeout too unable unauthorized unchanged unexpected unknown updated user valid was wrong you your`)
)

func isSessionSecret(value string, assigned bool) bool {
	const shortest = 12
	return len(value) >= shortest && !strings.ContainsAny(value, ` \`) && strings.ContainsAny(value, "0123456789") &&
		strings.Trim(value, "0123456789") != "" && !strings.HasPrefix(value, "0x") &&
		(assigned || !guid().MatchString(value))
}

// findAfterName hides the value of the name between two places, if that is a secret's. It returns how far it read.
func (f *finder) findAfterName(start, end int) int {
	name := f.lower[start:end]
	before := f.lower[:start]

	kind := kindOf(name)
	switch {
	case name == "sid" && strings.HasSuffix(before, "connect."):
		kind = password
	case (name == "rc4" || name == "aes128" || name == "aes256" || name == "krbtgt") && strings.HasSuffix(before, "/"):
		kind = hash
	case kind == notSecret, strings.HasSuffix(before, "/etc/"), f.isArgumentHidden(end), f.isSought(start, end):
		return end
	}

	link, at := f.linkAfter(start, end)
	switch {
	case link == unlinked, kind == signature && f.text[end] != '=':
		return end
	case kind == cookies:
		return f.findCookies(at)
	case kind == authorization:
		return f.findAuthorization(at)
	}

	value, isQuoted := f.valueAt(at, link, strings.HasSuffix(strings.TrimRight(before, " "), ";"))
	text := f.text[value.start:value.end]
	switch {
	case placeholder().MatchString(text), name == "pwd" && directory().MatchString(text):
	case !isQuoted && f.isNoValue(value, link, name):
	case name == "-passwd" && strings.HasPrefix(text, "/Users/"): // dscl names the account first.
	case kind == hash && hexadecimalHash().MatchString(text):
		f.hide(value.start, value.end, hashMarker)
	case kind == session && isSessionSecret(text, link == assigned):
		f.hide(value.start, value.end, tokenMarker)
	case kind == password, kind == signature:
		f.hide(value.start, value.end, passwordMarker)
	case isQuoted:
		return end // It may be a sentence with a secret of its own.
	}
	return value.end
}

// isNoValue reports whether what follows a name without quotes is code or prose.
func (f *finder) isNoValue(value span, link link, name string) bool {
	text := f.text[value.start:value.end]

	switch link {
	case labelled:
		word := strings.ToLower(strings.TrimRight(text, ".!"))
		return slices.Contains(prose, word) || strings.HasPrefix(text, "pam_") || strings.HasPrefix(text, "/") ||
			nextLabel().MatchString(text) || name == "passwd" && word == "password" ||
			strings.HasSuffix(name, "token") && sentence().MatchString(f.text[value.start:])
	case spaced:
		return variable().MatchString(text)
	default:
		return false
	}
}

var (
	// nextLabel also takes the end of pam_unix(passwd:chauthtok):.
	nextLabel = lazyregexp.New(`^(?:[A-Za-z]+|x509|oauth2|(?:auth|account|session|chauthtok|setcred)\)):$`)
	// sentence starts with a plain word. People choose those for passwords, but no machine does for a token.
	sentence = lazyregexp.New(`^[A-Za-z][a-z]{1,13} ["a-z]+[\s:]`)
)

var (
	cookie          = lazyregexp.New(`^;? *([\w.%!#$*+~|-]+)=(?:\\?"([\w.%+/=:|-]+)\\?"|([^\s;"'\\]*))`)
	cookieAttribute = strings.Fields("path domain expires max-age samesite priority version")
)

// findCookies hides the value of each cookie in a list, and leaves their names.
func (f *finder) findCookies(at int) int {
	at = f.past(f.past(at, "["), quotes...)
	for {
		m := cookie().FindStringSubmatchIndex(f.text[at:])
		if m == nil {
			return at
		}

		if !slices.Contains(cookieAttribute, f.lower[at+m[2]:at+m[3]]) {
			f.hide(at+max(m[4], m[6]), at+max(m[5], m[7]), tokenMarker)
		}
		at += m[1]
		if f.past(at, ";") == at {
			return at
		}
	}
}

var authorizationValue = lazyregexp.New(`(?i)^\[?\\?["']?(?:` +
	`(?:bearer|basic|api-?key|token|negotiate|ntlm|splunk|ssws|sharedkey|oauth|bot|key) +([\w.~+/=:-]+)|` +
	`(?:digest|aws4-\S+) [^\n]{0,900}?(?:response|signature)=\\?"?(\w+)|([\w.~+/=-]{20,}))`)

func (f *finder) findAuthorization(at int) int {
	m := authorizationValue().FindStringSubmatchIndex(f.text[at:])
	if m == nil {
		return at
	}

	f.hide(at+max(m[2], m[4], m[6]), at+max(m[3], m[5], m[7]), tokenMarker)
	return at + m[1]
}
