package query

import (
	"net/netip"
	"slices"
	"strings"

	"picket/internal/core/catalog"
)

// InNetworks holds for an address within any of Networks. One address is a network of one.
type InNetworks struct {
	Networks []netip.Prefix
	// addresses, if not nil, holds the same as Networks, which may then be thousands.
	addresses map[netip.Addr]bool
}

// IsOfAssets reports whether the CMDB has named the networks, and not the caller.
func (p InNetworks) IsOfAssets() bool { return p.addresses != nil }

// inAddresses returns the predicate for some assets' addresses. It passes over what is none.
func inAddresses(values []string) InNetworks {
	p := InNetworks{addresses: map[netip.Addr]bool{}}
	for _, value := range values {
		address, _, _ := strings.Cut(value, "/") // CMDBs often add the network's length.
		if network, ok := parseNetwork(address); ok && !p.addresses[network.Addr()] {
			p.Networks = append(p.Networks, network)
			p.addresses[network.Addr()] = true
		}
	}
	return p
}

func (p InNetworks) holds(_ *catalog.Field, v Value) bool {
	addr, ok := StoredAddress(Spell(v))
	if !ok {
		return false
	}
	if p.addresses != nil {
		return p.addresses[addr]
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
