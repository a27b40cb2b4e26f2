package postgres

import (
	"fmt"
	"net/netip"
	"strings"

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

// mostAlternatives bounds what one test asks of an index. Beyond it, reading the table is as quick.
const mostAlternatives = 2000

func (s *statement) inNetworks(column string, held columnType, p query.InNetworks) string {
	networks := make([]string, len(p.Networks))
	for i, n := range p.Networks {
		networks[i] = n.String()
	}

	if held.is("cidr") { // One by one, since a B-tree cannot serve ANY here.
		either := []string{"false"}
		for _, network := range networks {
			either = append(either, column+" <<= "+s.bind(network, "inet"))
		}
		return strings.Join(either, " OR ")
	}

	exact := fmt.Sprintf("%s <<= ANY(%s)", s.address(column, held), s.bind(networks, "inet[]"))
	if !held.is("inet") {
		return exact
	}
	return s.nearNetworks(column, p.Networks) + " AND " + exact
}

// nearNetworks returns a condition that an index serves, and that every address in the networks meets.
// The type sorts by prefix length before the host's part, so each shorter length is a stretch of its own.
func (s *statement) nearNetworks(column string, networks []netip.Prefix) string {
	const mostStretches = 200

	var hosts []string
	stretches := [][2]string{{"::/0", "::ffff:255.255.255.255"}} // Whatever is mapped into IPv6.
	for _, n := range networks {
		last := lastAddress(n)
		for bits := range n.Bits() + 1 {
			from := netip.PrefixFrom(n.Addr(), bits).String()
			switch {
			case n.IsSingleIP():
				hosts = append(hosts, from)
			case bits == n.Bits():
				stretches = append(stretches, [2]string{from, last.String()})
			default:
				stretches = append(stretches, [2]string{from, netip.PrefixFrom(last, bits).String()})
			}
		}
	}
	if len(hosts) > mostAlternatives || len(stretches) > mostStretches {
		return "true"
	}

	var either []string
	if hosts != nil {
		either = append(either, column+" = ANY("+s.bind(hosts, "inet[]")+")")
	}
	for _, ends := range stretches {
		either = append(either, column+" BETWEEN "+s.bind(ends[0], "inet")+" AND "+s.bind(ends[1], "inet"))
	}
	return "(" + strings.Join(either, " OR ") + ")"
}

func lastAddress(network netip.Prefix) netip.Addr {
	bytes := network.Addr().AsSlice()
	for bit := network.Bits(); bit < len(bytes)*8; bit++ {
		bytes[bit/8] |= 0x80 >> (bit % 8)
	}

	last, _ := netip.AddrFromSlice(bytes)
	return last
}

// address reads a host's address without its port, brackets or zone, and without the prefix length
// that CMDBs often store with it. One that is mapped into IPv6 becomes IPv4.
func (s *statement) address(column string, held columnType) string {
	stored := column + "::inet"
	if held.kind() != catalog.Address {
		bare := s.strip(s.strip(plainText(column), withPort), withZone)
		stored = s.castIf(bare, addressForm, "inet")
	}
	return s.strip("host("+stored+")", mappedIPv4) + "::inet"
}

// strip keeps only a form's groups of a text that has that form.
func (s *statement) strip(text, form string) string {
	return fmt.Sprintf(`regexp_replace(%s, %s, E'\\1\\2')`, text, s.bind(form, "text"))
}

func (s *statement) network(column string, held columnType) string {
	if held.kind() == catalog.Address {
		return column + "::inet"
	}
	return s.castIf(plainText(column), addressForm, "inet")
}
