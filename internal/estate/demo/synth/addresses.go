package synth

import "net/netip"

// Outside addresses come from the three networks reserved for documentation.
// The background keeps clear of the two that the intruder uses.

func outside(ip netip.Addr) endpoint {
	countries := []string{"US", "DE", "GB", "NL", "FR", "BR", "SG", "CA", "IN"}
	return endpoint{IP: ip, Geo: geo{countries[int(ip.As4()[3])%len(countries)]}}
}

// scanner is one of the addresses that try every door on the internet.
func scanner(r random) endpoint {
	n := byte(r.IntN(1 + r.IntN(40)))
	if n%3 == 2 {
		return outside(netip.AddrFrom4([4]byte{203, 0, 113, 100 + n}))
	}
	return outside(netip.AddrFrom4([4]byte{192, 0, 2, 10 + n}))
}

func customerAddress(customer int) endpoint {
	if customer%2 == 0 {
		return outside(netip.AddrFrom4([4]byte{198, 51, 100, byte(100 + customer/2%150)}))
	}
	return outside(netip.AddrFrom4([4]byte{192, 0, 2, byte(100 + customer/2%150)}))
}

func workstation(p Person) endpoint {
	return endpoint{IP: netip.AddrFrom4([4]byte{10, 30, byte(p.TeamID), byte(10 + p.ID)})}
}
