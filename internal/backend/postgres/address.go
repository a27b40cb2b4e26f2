package postgres

import (
	"fmt"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// addressForm makes text safe to cast, so that one odd row does not fail the query.
const (
	octet     = `(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`
	ipv4Form  = `(` + octet + `\.){3}` + octet
	hexGroup  = `[0-9a-fA-F]{1,4}`
	hexGroups = `(` + hexGroup + `(:` + hexGroup + `){0,6})?`

	allHex = `(` + hexGroup + `:){7}` + hexGroup + `|(?!(:*[0-9a-fA-F]+\M){8})` + hexGroups + `::` + hexGroups
	// beforeIPv4 is the start of an IPv6 address that ends in dotted form.
	beforeIPv4 = `(` + hexGroup + `:){6}|(?!(:*[0-9a-fA-F]+:){6})` + hexGroups + `::(` + hexGroup + `:){0,5}`
	ipv6Form   = allHex + `|(` + beforeIPv4 + `)` + ipv4Form

	addressForm = `^(` + ipv4Form + `(/(3[0-2]|[12]?\d))?|(` + ipv6Form + `)(/(12[0-8]|1[01]\d|\d\d?))?)$`
)

// In each of these, the groups hold what is kept of an address.
const (
	withPort   = `^\[(.*:.*)\](?::\d{1,5})?$|^(.*\..*):\d{1,5}$`
	withZone   = `^([^%]*:[^%]*)%.+$`
	mappedIPv4 = `^::ffff:(.*\..*)$`
)

func (s *statement) inNetworks(column string, kind catalog.Kind, p query.InNetworks) string {
	networks := make([]string, len(p.Networks))
	for i, n := range p.Networks {
		networks[i] = n.String()
	}
	return fmt.Sprintf("%s <<= ANY(%s::inet[])", s.address(column, kind), s.bind(networks, "text[]"))
}

// address reads a host's address without its port, brackets or zone, and without the prefix length
// that CMDBs often store with it. One that is mapped into IPv6 becomes IPv4.
func (s *statement) address(column string, kind catalog.Kind) string {
	stored := column + "::inet"
	if kind != catalog.Address {
		bare := s.strip(s.strip(plainText(column), withPort), withZone)
		stored = s.castIf(bare, addressForm, "inet")
	}
	return s.strip("host("+stored+")", mappedIPv4) + "::inet"
}

// strip keeps only a form's groups of a text that has that form.
func (s *statement) strip(text, form string) string {
	return fmt.Sprintf(`regexp_replace(%s, %s, E'\\1\\2')`, text, s.bind(form, "text"))
}

func (s *statement) network(column string, kind catalog.Kind) string {
	if kind == catalog.Address {
		return column + "::inet"
	}
	return s.castIf(plainText(column), addressForm, "inet")
}
