package query

import (
	"net/netip"
	"slices"
	"strings"

	"picket/internal/core/catalog"
)

// InNetworks holds for an address within any of Networks. One address is a network of one.
type InNetworks struct{ Networks []netip.Prefix }

func (p InNetworks) holds(_ *catalog.Field, v Value) bool {
	addr, ok := StoredAddress(Spell(v))
	if !ok {
		return false
	}
	return slices.ContainsFunc(p.Networks, func(n netip.Prefix) bool { return n.Contains(addr) })
}

// Covers holds for a stored network that includes an address. Only tables take it.
type Covers struct{ Address netip.Addr }

func (p Covers) holds(_ *catalog.Field, v Value) bool {
	network, ok := parseNetwork(Spell(v))
	return ok && network.Contains(p.Address)
}

// parseNetwork reads CIDR, or an address as a network of one.
func parseNetwork(s string) (netip.Prefix, bool) {
	s = strings.TrimSpace(s)

	network, err := netip.ParsePrefix(s)
	if err != nil {
		addr, err := netip.ParseAddr(s)
		if err != nil || addr.Zone() != "" {
			return netip.Prefix{}, false
		}
		network = netip.PrefixFrom(addr, addr.BitLen())
	}

	const mappedBits = 96 // ::ffff:0:0/96 holds IPv4.
	if network.Addr().Is4In6() && network.Bits() >= mappedBits {
		network = netip.PrefixFrom(network.Addr().Unmap(), network.Bits()-mappedBits)
	}
	return network.Masked(), true
}
