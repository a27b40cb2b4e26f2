package query

import (
	"iter"
	"net/netip"
	"strings"
	"unicode/utf8"

	"picket/internal/core/veil"
)

// StoredAddress reads an address as logs spell one: also with a port, in brackets, with a zone, or mapped into IPv6.
func StoredAddress(s string) (netip.Addr, bool) {
	host := s
	if i := strings.LastIndexByte(s, ':'); i > 0 && isPort(s[i+1:]) && (s[i-1] == ']' || strings.Contains(s[:i], ".")) {
		host = s[:i]
	}
	if len(host) > 2 && host[0] == '[' && host[len(host)-1] == ']' && strings.Contains(host, ":") {
		host = host[1 : len(host)-1]
	}

	addr, err := netip.ParseAddr(host)
	return addr.Unmap().WithZone(""), err == nil
}

// isPort also takes the marker of a hidden one, which leaves the address as readable as it was.
func isPort(s string) bool {
	digits := veil.WithoutMarkers(s)
	return s != "" && len(digits) <= 5 && strings.Trim(digits, "0123456789") == ""
}

// addressesIn yields the addresses that stand inside a folded text.
func addressesIn(text string) iter.Seq[netip.Addr] {
	return func(yield func(netip.Addr) bool) {
		for start, end := range runsOf(text, func(c byte) bool { return isDigit(c) || c == '.' }) {
			if addr, ok := ipv4In(text[start:end]); ok && !yield(addr) {
				return
			}
		}

		isInIPv6 := func(c byte) bool { return isDigit(c) || ('a' <= c && c <= 'f') || c == ':' }
		for start, end := range runsOf(text, isInIPv6) {
			previous, _ := utf8.DecodeLastRuneInString(text[:start])
			if addr, ok := ipv6In(text[start:end], joinsWord(previous)); ok && !yield(addr) {
				return
			}
		}
	}
}

func ipv4In(run string) (netip.Addr, bool) {
	run = strings.Trim(run, ".")
	if strings.Count(run, ".") != 3 {
		return netip.Addr{}, false
	}

	addr, err := netip.ParseAddr(run)
	return addr, err == nil
}

// ipv6In reads a run of hexadecimal digits and colons,
// which may begin with the end of a label (src:) and end with a port.
func ipv6In(run string, afterLetter bool) (netip.Addr, bool) {
	if afterLetter || !strings.HasPrefix(run, "::") && strings.HasPrefix(run, ":") {
		_, run, _ = strings.Cut(run, ":")
	}
	if strings.Count(run, ":") < 2 {
		return netip.Addr{}, false
	}

	addr, err := netip.ParseAddr(run)
	if err != nil {
		addr, err = netip.ParseAddr(run[:strings.LastIndexByte(run, ':')])
	}
	return addr, err == nil && !addr.Is4In6()
}

// runsOf yields the start and end of each longest run of bytes that belong.
func runsOf(text string, belongs func(byte) bool) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for start := 0; start < len(text); start++ {
			end := start
			for end < len(text) && belongs(text[end]) {
				end++
			}
			if end > start && !yield(start, end) {
				return
			}
			start = end
		}
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
