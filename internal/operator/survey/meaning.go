package survey

import (
	"net/netip"
	"slices"
	"strings"

	"picket/internal/backend"
	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
	"picket/internal/core/query"
	"picket/internal/operator/logkind"
)

// These match a field's words.
var (
	addressName = lazyregexp.New(`(ip|ipv[46]|\b(ip ?)?addr(ess)?|\b(src|dst|client|peer|remote))$`)
	accountName = lazyregexp.New(`\b(user|user ?name|login( name)?|account( name)?|(src|dst)user|upn|principal( name)?|actor|caller)$`)
	// actorName names an account only if its values are e-mail addresses.
	actorName = lazyregexp.New(`\b((user|account|actor|login) ?ids?|uid|identity|mailbox( owner)?|(performed|initiated|created|modified) by)$`)
	// ownEmailName is the account of a log that has no other.
	ownEmailName = lazyregexp.New(`(^|\b(user|actor|caller|principal|account|login) )e ?mail( address)?$`)
	hostName     = lazyregexp.New(`\b(host|host ?name|fqdn|(computer|server|machine|device|workstation)( name)?)$`)
	domainName   = lazyregexp.New(`\b(domain( name)?|dns name|sni|(tls|ssl) server name|qname)$`)
	hashName     = lazyregexp.New(`\b(md5|sha1|sha256|sha512|hash|hashes|digest|checksum)$`)
	proseName    = lazyregexp.New(`\b(message|msg|body|description|comments?|summary|content|details|line|notes?)$`)
)

// These match values.
var (
	// stateWord is what a field holds that only says something about an account or a host.
	stateWord = lazyregexp.New(`(?i)^(true|false|yes|no|ok|success(ful)?|fail(ed|ure)?|%%\d+|\d+|` +
		`computer|desktop|laptop|mobile|phone|tablet|unknown|other)$`)
	hostForm   = lazyregexp.New(`^[\pL\pN_][\pL\pN_.:-]*\$?$`)
	domainForm = lazyregexp.New(`^[\pL\pN_*-]+(\.[\pL\pN_-]+)+\.?$`)
	hashForm   = lazyregexp.New(`(?i)\b[0-9a-f]{32,128}\b`)
)

// VocabularyOf returns what is known of the kinds of log in an inventory.
func VocabularyOf(inv *backend.Inventory) logkind.Vocabulary {
	if inv.IsTable() {
		return logkind.Vocabulary{}
	}
	return logkind.VocabularyOf(inv.Target, FilledNames(inv))
}

// FilledNames names the fields that hold data.
func FilledNames(inv *backend.Inventory) []string {
	var names []string
	for _, f := range inv.Filled() {
		names = append(names, f.Name)
	}
	return names
}

// EntityOf guesses what kind of thing a field's values are. It returns "" for none.
// A name alone is not enough: the values must look the part too.
func EntityOf(inv *backend.Inventory, f *backend.Field, known logkind.Term) catalog.Entity {
	switch {
	case known.Entity != "":
		return known.Entity
	case f.Type == "ip" || f.Type == "inet":
		return catalog.IP
	case known.Desc != "":
		return ""
	}

	name := Words(f.Name)
	values := f.Values()
	most := func(test func(string) bool) bool { return len(values) == 0 || share(values, test) > 0.5 }

	switch {
	case name == "server name" && !inv.IsTable() && slices.ContainsFunc(values, isDomain):
		return catalog.Domain
	case holdsAddresses(name, values), inv.IsTable() && f.Type != "cidr" && share(values, isNetwork) > 0.8:
		return catalog.IP
	case hostName().MatchString(name) && most(isHost):
		return catalog.Host
	case isAccount(inv, name, values):
		return catalog.User
	case domainName().MatchString(name) && most(isDomain):
		return catalog.Domain
	case hashName().MatchString(name) && most(hashForm().MatchString):
		return catalog.Hash
	}
	return ""
}

// holdsAddresses lets a field that is named for addresses hold host names and words among them.
func holdsAddresses(name string, values []string) bool {
	if addressName().MatchString(name) {
		return slices.ContainsFunc(values, isAddress)
	}
	return !strings.Contains(name, "version") && share(values, isAddress) > 0.8
}

func isAccount(inv *backend.Inventory, name string, values []string) bool {
	switch {
	case accountName().MatchString(name):
		return share(values, stateWord().MatchString) <= 0.5
	case inv.IsTable():
		return false
	case actorName().MatchString(name):
		return share(values, isEmail) > 0.3
	case ownEmailName().MatchString(name):
		return !slices.ContainsFunc(inv.Filled(), func(other *backend.Field) bool {
			words := Words(other.Name)
			return !ownEmailName().MatchString(words) && isAccount(inv, words, other.Values())
		})
	}
	return false
}

func isAddress(v string) bool {
	_, ok := query.StoredAddress(v)
	return ok
}

// isNetwork also passes an address with its network's length, as inventories keep them.
func isNetwork(v string) bool {
	_, err := netip.ParsePrefix(v)
	return err == nil || isAddress(v)
}

func isHost(v string) bool { return hostForm().MatchString(v) && !stateWord().MatchString(v) }

func isDomain(v string) bool { return domainForm().MatchString(v) && !isAddress(v) }

// IsProse reports whether a field holds sentences, to be searched by word, rather than values to be counted.
func IsProse(f *backend.Field, known logkind.Term) bool {
	if known.Desc != "" {
		return known.Use == catalog.UseSearch
	}

	isSentence := func(v string) bool { return strings.Count(v, " ") >= 5 }
	return proseName().MatchString(Words(f.Name)) || (f.MoreValues && share(f.Values(), isSentence) > 0.5)
}
