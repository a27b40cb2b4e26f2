package survey

import (
	"net/netip"
	"strings"

	"picket/internal/backend"
	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
)

var (
	entityNames = []struct {
		entity catalog.Entity
		name   lazyregexp.Regexp
	}{
		{catalog.Host, lazyregexp.New(`\b(host|host ?name|fqdn|(computer|server|machine|device|workstation)( name)?)$`)},
		{catalog.User, lazyregexp.New(`\b(user|user ?name|login|account( name)?|(src|dst)user)$`)},
		{catalog.Domain, lazyregexp.New(`\b(domain( name)?|dns name)$`)},
		{catalog.Hash, lazyregexp.New(`\b(md5|sha1|sha256|sha512|hash)$`)},
	}
	proseName = lazyregexp.New(`\b(message|msg|body|description|comments?|summary|content|details|line|notes?)$`)
)

func isAddress(v string) bool {
	_, addrErr := netip.ParseAddr(v)
	_, prefixErr := netip.ParsePrefix(v)
	return addrErr == nil || prefixErr == nil
}

// EntityOf guesses what kind of thing a field's values are. It returns "" for none.
func EntityOf(f *backend.Field, known Term) catalog.Entity {
	if known.Entity != "" {
		return known.Entity
	}

	mayBeAddress := f.Type != "cidr" && !strings.Contains(Words(f.Name), "version")
	if f.Type == "ip" || f.Type == "inet" || (mayBeAddress && share(f.Values(), isAddress) > 0.8) {
		return catalog.IP
	}

	for _, e := range entityNames {
		if known.Desc == "" && e.name().MatchString(Words(f.Name)) {
			return e.entity
		}
	}
	return ""
}

// IsProse reports whether a field holds sentences, to be searched by word, rather than values to be counted.
func IsProse(f *backend.Field, known Term) bool {
	if known.Desc != "" {
		return known.Use == catalog.UseSearch
	}

	isSentence := func(v string) bool { return strings.Count(v, " ") >= 5 }
	return proseName().MatchString(Words(f.Name)) || (f.MoreValues && share(f.Values(), isSentence) > 0.5)
}
