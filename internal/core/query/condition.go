package query

import (
	"encoding/json"
	"net/netip"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
	"picket/internal/core/refusal"
)

// Filters are as a caller sends them: field to condition, all of which must hold.
type Filters = jsonobject.Object[json.RawMessage]

// A Filter is one field and its condition, not yet checked.
type Filter = jsonobject.Member[json.RawMessage]

// Is returns the filter for a field that has any of the values.
func Is(field string, values ...string) Filter { return filter(field, values) }

// IsAddress returns the filter for a field that holds an address, whatever type the catalog gives it.
func IsAddress(field, address string) Filter {
	network, _ := parseNetwork(address)
	return Is(field, network.String())
}

// IsIgnoringCase returns the filter for a field that has any of the values, in any letter case.
func IsIgnoringCase(field string, values ...string) Filter {
	return filter(field, operators{IgnoreCase: encode(values)})
}

// StartsIgnoringCase returns the filter for a field that starts with prefix, in any letter case.
func StartsIgnoringCase(field, prefix string) Filter {
	return filter(field, operators{Prefix: encode(prefix), IgnoreCase: encode(true)})
}

func filter(field string, condition any) Filter { return Filter{Key: field, Value: encode(condition)} }

func encode(v any) json.RawMessage {
	data, _ := json.Marshal(v) // Only values and JSON come here.
	return data
}

// An Op is the test that a condition makes.
type Op int

// The tests.
const (
	// Equals holds for any of Values, and for an address within any of Networks.
	Equals Op = iota
	// Range holds between Min and Max. On a keyword, it compares the values that are numbers.
	Range
	// Prefix holds for text that starts with any of Values.
	Prefix
	Exists
	// Contains holds for a network that includes the address in Values.
	Contains
)

// A Condition is one checked test of one field. A field with several values passes if one of them does.
type Condition struct {
	catalog.Path
	Op Op
	// Values are in one spelling per kind: decimal numbers, true or false, RFC 3339 in UTC.
	Values   []string
	Networks []netip.Prefix
	// Min and Max are nil on an open side.
	Min, Max   *Bound
	IgnoreCase bool
	// Hosts, if not nil, takes the place of Values: the field must name one of them.
	Hosts HostSet
	// Negated turns the test around, so that it also holds where the field is absent.
	Negated bool
	// Fixed conditions come from the catalog, and their field must never be named.
	Fixed bool
}

// A Bound is one end of a range.
type Bound struct {
	Value     string
	Inclusive bool
}

// FixedSubject is what messages call a field of the dataset's where.
const FixedSubject = "a field that defines this dataset"

// Subject names the condition's field for a message to the caller.
func (c Condition) Subject() string {
	if c.Fixed {
		return FixedSubject
	}
	return c.String()
}

// InNetworks reports whether a keyword's value is an address within the condition's networks.
func (c Condition) InNetworks(value string) bool {
	addr, err := netip.ParseAddr(value)
	return err == nil && slices.ContainsFunc(c.Networks, func(n netip.Prefix) bool {
		return n.Contains(addr.Unmap().WithZone(""))
	})
}

// InRange reports whether a keyword's value is a number within the condition's range.
func (c Condition) InRange(value string) bool {
	n, ok := parseNumber(value)
	within := func(b *Bound, side int) bool {
		if b == nil {
			return true
		}
		bound, _ := parseNumber(b.Value)
		order := n.Cmp(bound)
		return order == side || (order == 0 && b.Inclusive)
	}
	return ok && within(c.Min, 1) && within(c.Max, -1)
}

func filterable(p catalog.Path) error {
	if p.Masked {
		return refusal.New(refusal.Masked, "%s is masked for you: its values are pseudonyms, so it cannot be filtered, searched or sorted on. "+
			"Filter on another field, and read it in the results or count it with top_values.", p)
	}
	return exact(p)
}

func exact(p catalog.Path) error {
	switch {
	case p.Kind == catalog.Object:
		return refusal.New(refusal.Invalid, "%s is a whole %s, which can be read but not filtered or counted. Use another field.", p, p.Type)
	case p.Dataset.IsTable() || (p.Use != catalog.UseSearch && p.Kind != catalog.Text):
		return nil
	}
	advice := "Send the words in `text` instead"
	if p.Use != catalog.UseSearch || p.Masked {
		advice = "Read it with search_events"
	}
	for _, twin := range p.Dataset.Fields {
		related := slices.Contains(catalog.Parents(twin.Name), p.Name) || slices.Contains(catalog.Parents(p.Name), twin.Name)
		if related && twin.Kind == catalog.Keyword && twin.Use != catalog.UseSearch {
			advice += ", or use " + twin.Name + " for whole values"
		}
	}
	return refusal.New(refusal.Invalid, "%s is a search field, which cannot be filtered or counted by value. %s.", p, advice)
}
