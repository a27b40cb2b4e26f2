package query

import (
	"encoding/json"
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/refusal"
)

// inAssets reads a condition that the CMDB decides.
func (b Builder) inAssets(p catalog.Path, raw json.RawMessage) (Condition, error) {
	c := Condition{Path: p, Op: Equals}
	var filters Filters
	switch {
	case b.Assets == nil:
		return c, invalid("in_assets works only on logs, for a caller who has the CMDB's assets. Send the values themselves.")
	case p.Entity != catalog.IP && (p.Entity != catalog.Host || p.Kind != catalog.Keyword):
		return c, invalid("in_assets works on fields that hold a host's name or address, and this is none. Use another field.")
	case json.Unmarshal(raw, &filters) != nil:
		return c, invalid(`in_assets takes filters on the assets, such as {"environment": "prod"}, or {} for all.`)
	}
	values, err := b.Assets(p.Entity, filters)
	if p.Entity == catalog.Host {
		c.Hosts = newHostSet(values)
		return c, refusal.About("in_assets", err)
	}
	for _, value := range values {
		address, _, _ := strings.Cut(value, "/") // CMDBs often add the network's length.
		if network, ok := parseNetwork(address); ok {
			c.Networks = append(c.Networks, network)
		}
	}
	return c, refusal.About("in_assets", err)
}

// A HostSet knows hosts in any letter case, and with or without their domain.
type HostSet map[string][]string

func newHostSet(names []string) HostSet {
	set := HostSet{}
	for _, name := range names {
		short, domain := splitHost(name)
		set[short] = append(set[short], domain)
	}
	return set
}

// Has reports whether a name is one of the hosts. Domains must agree only where both sides have one.
func (s HostSet) Has(name string) bool {
	short, domain := splitHost(name)
	return slices.ContainsFunc(s[short], func(known string) bool { return known == domain || known == "" || domain == "" })
}

func splitHost(name string) (short, domain string) {
	if _, isAddress := parseNetwork(name); isAddress {
		return name, ""
	}
	short, domain, _ = strings.Cut(strings.TrimSuffix(strings.ToLower(name), "."), ".")
	return short, domain
}
