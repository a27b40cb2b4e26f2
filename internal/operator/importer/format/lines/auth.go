package lines

import (
	"path"
	"regexp"
	"strings"

	"picket/internal/core/lazyregexp"
)

// An authLine is one of the usual lines of sshd or sudo. Its expression's groups are named for fields.
//
// A client chooses its user name, which may imitate the rest of a line. So an address is taken only from a
// fixed distance to the line's start or end, with no text of the client's in between.
//
// Only the one line that settles an attempt has an outcome, so that counting failures counts attempts.
type authLine struct {
	action     string
	outcome    string
	expression func() *regexp.Regexp
}

const (
	peer      = `(?P<source>\S+)(?: port (?P<src_port>\d+))?`
	peerPort  = `(?P<source>\S+) port (?P<src_port>\d+)`
	anyUser   = `(?:(?:invalid|illegal) user )?(?P<user>.*)`
	preauth   = `(?: \[preauth\])?$`
	closed    = `^(?:Connection (?:closed|reset) by|Disconnected from) `
	userState = `(?:(?:invalid|authenticating) )?user (?P<user>.*) `
	// No details follow the address for these methods, as they do for keys.
	bareMethod = `(?P<method>password|none|keyboard-interactive\S*)`
)

var sshdLines = []authLine{
	{"login", "failure", lazyregexp.New(
		`^Failed ` + bareMethod + ` for ` + anyUser + ` from ` + peerPort + `(?: ssh2)?$`)},
	{"login", "success", lazyregexp.New(`^Accepted (?P<method>\S+) for (?P<user>.*?) from ` + peerPort + `(?: ssh2|$)`)},
	{"invalid_user", "", lazyregexp.New(`^(?:Invalid|Illegal) user (?P<user>.*) from ` + peer + `$`)},
	{"too_many_attempts", "", lazyregexp.New(
		`^error: maximum authentication attempts exceeded for ` + anyUser + ` from ` + peerPort + ` ssh2` + preauth)},
	{"pam_failure", "", lazyregexp.New(
		`^(?:pam_\w+\(sshd:auth\): |PAM \d+ more )?authentication failures?; logname=\S* uid=\d+ euid=\d+ ` +
			`tty=\S* ruser=\S* rhost=(?P<source>\S*)(?: +user=(?P<user>.*))?`)},
	{"connect", "", lazyregexp.New(`^(?:Connection|Did not receive identification string) from ` + peer)},
	{"disconnect", "", lazyregexp.New(
		`^(?:error: )?Received disconnect from (?P<source>\S+?)(?: port (?P<src_port>\d+):|: )`)},
	{"disconnect", "", lazyregexp.New(closed + userState + peerPort + preauth)},
	{"disconnect", "", lazyregexp.New(closed + peer + preauth)},
	{"disconnect", "", lazyregexp.New(
		`^Disconnecting ` + userState + peerPort + `: Too many authentication failures` + preauth)},
	{"session_open", "", lazyregexp.New(`^(?:pam_unix\(\S+\): )?session opened for user (?P<user>[^\s(]+)`)},
	{"session_close", "", lazyregexp.New(`^(?:pam_unix\(\S+\): )?session closed for user (?P<user>\S+)$`)},
}

var (
	repeatNotice = lazyregexp.New(`^message repeated (\d+) times: \[ ?(.*?) ?\]$`)

	keyFailure = authLine{"login", "failure", lazyregexp.New(
		`^Failed (?P<method>\S+) for ` + anyUser + ` from ` + peerPort + ` ssh2(?:: |$)`)}
	unclearFailure = authLine{"login", "failure", lazyregexp.New(`^Failed (?P<method>\S+) for `)}
	addressPhrase  = lazyregexp.New(` from \S+ port \d`)

	sudoLine = lazyregexp.New(`^ *(\S+) : (?:([^=;]+) ; )?((?:[A-Z]+=.*? ; )+?)COMMAND=(.*)$`)
	sudoUser = lazyregexp.New(`(?:^| ; )USER=(\S+) ; `)
)

// explain returns the fields that a program's message holds.
func explain(program, message string) fields {
	var found fields
	if m := repeatNotice().FindStringSubmatch(message); m != nil {
		found.number("repeated", m[1])
		message = m[2]
	}

	switch strings.TrimSuffix(path.Base(program), "(pam_unix)") {
	case "sshd", "sshd-session", "sshd-auth":
		return append(found, explainSSHD(message)...)
	case "sudo":
		return append(found, explainSudo(message)...)
	}
	return found
}

func explainSSHD(message string) fields {
	for _, line := range sshdLines {
		if found := line.match(message); found != nil {
			return found
		}
	}

	// A key's details are the client's text too. With such text on both sides, one of two addresses is
	// forged, and nothing tells which.
	if len(addressPhrase().FindAllStringIndex(message, 2)) > 1 {
		return unclearFailure.match(message)
	}
	return keyFailure.match(message)
}

func (l authLine) match(message string) fields {
	groups := l.expression().FindStringSubmatch(message)
	if groups == nil {
		return nil
	}

	var found fields
	found.text("action", l.action)
	found.text("outcome", l.outcome)
	for i, name := range l.expression().SubexpNames() {
		switch name {
		case "":
		case "source":
			found.source(groups[i])
		case "src_port":
			found.number(name, groups[i])
		default:
			found.text(name, groups[i])
		}
	}
	return found
}

func explainSudo(message string) fields {
	m := sudoLine().FindStringSubmatch(message)
	if m == nil {
		return nil
	}

	outcome := "success"
	if complaint := m[2]; complaint != "" {
		outcome = "failure"
	}

	var found fields
	found.text("action", "sudo")
	found.text("outcome", outcome)
	found.text("user", m[1])
	// The working directory comes first, and its name may imitate what follows. The command then holds all
	// the rest of the line, the true command included.
	if target := sudoUser().FindStringSubmatch(m[3]); target != nil && strings.Count(message, " ; USER=") <= 1 {
		found.text("target_user", target[1])
	}
	found.text("command", m[4])
	return found
}
