package conn

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"picket/internal/core/config"
)

// A user is whom a connection runs as. The zero user is the login itself.
//
// A login that impersonates starts with a user who is refused, so that no request can run as the
// service account: only As gives it one who is not.
type user struct {
	// impersonated is set for every user of such a login, and account is the login's own name.
	impersonated bool
	account      string

	name string
	// refused is the answer to each of the user's requests, if the name must not be sent.
	refused error
}

// firstUser returns whom a connection runs as until As is called.
func (s subject) firstUser(login config.Login, account string) user {
	return s.user(user{impersonated: login.Impersonate, account: account}, "")
}

// user returns another user of the same login.
func (s subject) user(of user, name string) user {
	if !of.impersonated {
		return user{}
	}

	u := user{impersonated: true, account: of.account, name: name}
	if flaw := s.flawOf(name, of.account); flaw != "" {
		u.refused = s.cannotRunAs(name, flaw)
	}
	return u
}

func (s subject) cannotRunAs(name, why string) error {
	return s.denied(
		"runs each request as its caller, and cannot run one as you: "+why,
		fmt.Sprintf("cannot run requests as the user %q", name),
		errors.New(why))
}

// flawOf says why an engine might take a name for another, or for none. It returns "" for a sound name.
func (s subject) flawOf(name, account string) string {
	// PostgreSQL cuts a longer role's name. An audit record holds a little more than longestName.
	const longestRole, longestName = 63, 120

	switch {
	case name == "":
		return "no name is known"
	case strings.TrimSpace(name) != name:
		return "the name starts or ends with a space"
	case !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }):
		return "the name holds a character that cannot be printed"
	case strings.EqualFold(name, account):
		return "the name is that of picket's service account"
	case strings.EqualFold(name, "none"), s == database && strings.HasPrefix(name, "pg_"):
		return "the name is reserved"
	case s == database && len(name) > longestRole:
		return fmt.Sprintf("the name is over %d bytes long", longestRole)
	case s == database:
		return ""

	// The name travels in a header, and roles put it into their index patterns and their queries' JSON.
	case len(name) > longestName:
		return fmt.Sprintf("the name is over %d bytes long", longestName)
	case strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }):
		return "the name holds a character outside ASCII"
	case strings.ContainsAny(name, `*?,"\/{}`):
		return `the name holds one of * ? , " \ / { }`
	}
	return ""
}
