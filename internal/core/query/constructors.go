package query

import (
	"net/netip"

	"picket/internal/core/catalog"
	"picket/internal/core/refusal"
)

// A Filter is a condition that names its fields, and has yet to be checked against a dataset.
// It becomes nodes that must all hold.
type Filter func(Builder, *catalog.Dataset) (And, error)

// Is returns the filter for a field that has any of the values.
func Is(field string, values ...string) Filter {
	return onField(field, func(f fieldFilter) (Node, error) { return f.equals(values, false) })
}

// IsIgnoringCase returns the filter for a field that has any of the values, in any letter case.
func IsIgnoringCase(field string, values ...string) Filter {
	return onField(field, func(f fieldFilter) (Node, error) { return f.equals(values, true) })
}

// IsAddress returns the filter for a field that holds an address, whatever type the catalog gives it.
func IsAddress(field string, addr netip.Addr) Filter {
	addr = addr.Unmap().WithZone("")
	return Is(field, netip.PrefixFrom(addr, addr.BitLen()).String())
}

// StartsIgnoringCase returns the filter for a field that starts with prefix, in any letter case.
func StartsIgnoringCase(field, prefix string) Filter {
	return onField(field, func(f fieldFilter) (Node, error) {
		return f.substring(Substring{Place: AtStart, Values: []string{prefix}, IgnoreCase: true})
	})
}

// Covering returns the filter for a table's field of networks that includes an address.
func Covering(field string, addr netip.Addr) Filter {
	return onField(field, func(f fieldFilter) (Node, error) {
		return f.test(Covers{addr.Unmap().WithZone("")}), nil
	})
}

func onField(name string, build func(fieldFilter) (Node, error)) Filter {
	return func(b Builder, d *catalog.Dataset) (And, error) {
		f, err := b.field(d, name)
		if err != nil {
			return nil, err
		}

		node, err := build(f)
		return And{node}, f.about(err)
	}
}

// A fieldFilter makes the tests of one field, and checks their operands against its type.
type fieldFilter struct {
	Builder
	path catalog.Path
}

// field finds a field that may be tested.
func (b Builder) field(d *catalog.Dataset, name string) (fieldFilter, error) {
	if b.fixed {
		return b.fixedField(d, name)
	}

	path, err := d.Path(name)
	if err != nil {
		return fieldFilter{}, err
	}
	return fieldFilter{b, path}, testable(path)
}

func (f fieldFilter) test(p Predicate) Test {
	return Test{Path: f.path, Predicate: p, Fixed: f.fixed, InSearch: f.searching}
}

// about says which field a refusal concerns.
func (f fieldFilter) about(err error) error {
	if f.fixed {
		return refusal.About(f.path.Name, err)
	}
	return refusal.About("Filter on "+f.path.String(), err)
}

func invalid(format string, args ...any) error { return refusal.New(refusal.Invalid, format, args...) }
