package query

import (
	"slices"
	"strings"

	"picket/internal/core/catalog"
)

// InHosts holds for the name of one of some hosts, in any letter case.
// Domains must agree only where both names have one.
type InHosts struct {
	// domains lists, under each short name, the domains that it is known with. "" stands for none.
	domains map[string][]string
}

// NewInHosts returns the predicate for some hosts' names.
func NewInHosts(names ...string) InHosts {
	p := InHosts{domains: map[string][]string{}}
	for _, name := range names {
		short, domain := SplitHost(name)
		p.domains[short] = append(p.domains[short], domain)
	}
	return p
}

func (p InHosts) holds(_ *catalog.Field, v Value) bool {
	short, domain := SplitHost(Spell(v))

	return slices.ContainsFunc(p.domains[short], func(known string) bool {
		return known == domain || known == "" || domain == ""
	})
}

// names returns the hosts' names, each with its domain if it has one.
func (p InHosts) names() []string {
	var names []string
	for short, domains := range p.domains {
		for _, domain := range domains {
			names = append(names, strings.TrimSuffix(short+"."+domain, "."))
		}
	}
	return names
}

// SplitHost returns a host's name and its domain, in small letters. An address is all name.
func SplitHost(name string) (short, domain string) {
	if _, isAddress := parseNetwork(name); isAddress {
		return name, ""
	}

	name = strings.TrimSuffix(strings.ToLower(name), ".")
	short, domain, _ = strings.Cut(name, ".")
	return short, domain
}
