package query

import (
	"slices"
	"strings"
	"unicode/utf8"

	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
)

// findName says how a folded text holds an indicator that is no address.
func (in Indicator) findName(f *catalog.Field, text string) Presence {
	if short, ok := in.shortForm(f); ok && text == short {
		return Whole
	}

	found := Absent
	for from := 0; found != Whole; {
		i := strings.Index(text[from:], in.name)
		if i < 0 {
			break
		}

		start := from + i
		found = max(found, in.between(f, text[:start], text[start+len(in.name):]))
		from = start + 1
	}
	return found
}

// between judges one occurrence of the indicator's name by the text on either side.
func (in Indicator) between(f *catalog.Field, before, after string) Presence {
	joiners := "-_"
	if in.form == hash {
		joiners = ""
	}

	first, _ := utf8.DecodeRuneInString(in.name)
	last, _ := utf8.DecodeLastRuneInString(in.name)
	if (joinsWord(first) && runsInto(before, joiners)) || (joinsWord(last) && runsOn(after, joiners)) {
		return Absent
	}

	switch in.form {
	case dottedName:
		return dottedBetween(before, after)
	case bareName:
		return bareBetween(f, before, after)
	case downLevel, principal:
		return in.accountBetween(before, after)
	case hash, address, pseudonym:
	}
	return wholeIf(before == "" && after == "")
}

// dottedBetween lets a domain have subdomains, but no further ending: evil.example is not evil.example.org.
func dottedBetween(before, after string) Presence {
	if runsOn(after, ".") {
		return Absent
	}

	isSubdomain := strings.HasSuffix(before, ".") && labelsForm().MatchString(before)
	return wholeIf(standsAsAccount(before, after) || (isSubdomain && (after == "" || after == ".")))
}

// privateEndings are the domains of one label that hosts commonly have.
var privateEndings = []string{"local", "localdomain", "lan", "corp", "internal", "intranet", "home"}

// bareBetween lets a host have a domain, but keeps alice apart from alice.smith.
func bareBetween(f *catalog.Field, before, after string) Presence {
	if runsInto(before, ".") {
		return Absent
	}
	if !runsOn(after, ".") {
		return wholeIf(standsAsAccount(before, after))
	}

	domain := strings.TrimSuffix(after[1:], ".")
	isDomain := before == "" && labelsForm().MatchString(domain)
	switch {
	case isDomain && (strings.Contains(domain, ".") || slices.Contains(privateEndings, domain)):
		return Whole
	case f.Entity == catalog.User:
		return Absent
	}
	return wholeIf(isDomain && (f.Entity == catalog.Host || f.Entity == catalog.Domain))
}

var (
	// A realm that follows a backslash is a folder.
	realmBefore = lazyregexp.New(`(?:^|[^\\\pL\pN_.-])((?:nt )?[\pL\pN_.-]+)\\$`)
	realmAfter  = lazyregexp.New(`^@([\pL\pN_-]+(?:\.[\pL\pN_-]+)*)`)
)

// realmAround returns the realm that stands beside a name, and whether nothing else does.
func realmAround(before, after string) (realm string, alone bool) {
	if strings.HasSuffix(before, `\`) {
		const longestRealm = 300
		if m := realmBefore().FindStringSubmatch(before[max(0, len(before)-longestRealm):]); m != nil {
			return m[1], before == m[1]+`\` && after == ""
		}
	}
	if m := realmAfter().FindStringSubmatch(after); m != nil {
		return m[1], before == "" && after == m[0]
	}
	return "", before == "" && (after == "" || after == ".")
}

func standsAsAccount(before, after string) bool {
	_, alone := realmAround(before, after)
	return alone
}

// accountBetween requires realms to agree: CORP is corp.example, but not other.example.
func (in Indicator) accountBetween(before, after string) Presence {
	if runsInto(before, ".") || runsOn(after, ".") {
		return Absent
	}

	realm, alone := realmAround(before, after)
	agrees := realm == in.realm || realm == firstLabel(in.realm) || firstLabel(realm) == in.realm
	if agrees || (realm == "" && in.form == downLevel) {
		return wholeIf(alone)
	}
	return Absent
}

// runsOn reports whether a name goes on into the text after it:
// with a letter or a digit, or with a joiner and then one.
func runsOn(after, joiners string) bool {
	if after != "" && strings.IndexByte(joiners, after[0]) >= 0 {
		after = after[1:]
	}
	next, _ := utf8.DecodeRuneInString(after)
	return joinsWord(next)
}

// runsInto is runsOn for the text before a name.
func runsInto(before, joiners string) bool {
	if before != "" && strings.IndexByte(joiners, before[len(before)-1]) >= 0 {
		before = before[:len(before)-1]
	}
	previous, _ := utf8.DecodeLastRuneInString(before)
	return joinsWord(previous)
}

func wholeIf(whole bool) Presence {
	if whole {
		return Whole
	}
	return Mentioned
}
