package query

import (
	"net"
	"net/netip"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// HostName returns the host that a value names, in one spelling:
// by itself, with a port, in a URL or in an e-mail address.
// It is not ok for other text.
func HostName(value string) (name string, ok bool) {
	name = strings.TrimSpace(value)
	if _, rest, isURL := strings.Cut(name, "://"); isURL {
		name = rest
	}
	if end := strings.IndexAny(name, "/?#"); end >= 0 {
		name = name[:end]
	}

	name = name[strings.LastIndex(name, "@")+1:]
	if host, port, err := net.SplitHostPort(name); err == nil && strings.Trim(port, "0123456789") == "" {
		name = host
	}
	if addr, err := netip.ParseAddr(strings.Trim(name, "[]")); err == nil {
		return addr.Unmap().String(), true
	}

	name = strings.ToLower(strings.TrimSuffix(name, "."))
	if ascii, err := idna.Punycode.ToASCII(name); err == nil && !strings.Contains(name, " ") {
		name = ascii
	}
	return name, name != "" && !strings.ContainsAny(lastLabels(name, 2), ` \:[]`)
}

// RegisteredDomain returns the domain that was registered for a value's host: example.co.uk for a.b.example.co.uk.
// An address, a single label and a public suffix stand for themselves, and so does a value that names no host.
func RegisteredDomain(value string) string {
	name, ok := HostName(value)
	if !ok {
		return value
	}
	if _, err := netip.ParseAddr(name); err == nil {
		return name
	}

	// Nobody registers a reverse name, though the list has their zones as suffixes.
	if zone := lastLabels(name, 2); zone == "in-addr.arpa" || zone == "ip6.arpa" {
		return zone
	}

	suffix, _ := publicsuffix.PublicSuffix(name)
	return lastLabels(name, strings.Count(suffix, ".")+2)
}

func lastLabels(name string, n int) string {
	labels := strings.Split(name, ".")
	return strings.Join(labels[max(0, len(labels)-n):], ".")
}
