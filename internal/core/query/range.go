package query

import (
	"cmp"
	"net/netip"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/lazyregexp"
)

// Range holds between Min and Max. On a keyword, it compares the values that are numbers.
type Range struct {
	// Min and Max are nil on an open side.
	Min, Max *Bound
}

// A Bound is one end of a range.
type Bound struct {
	Value     string
	Inclusive bool
}

func (p Range) holds(f *catalog.Field, v Value) bool {
	const below, above = -1, 1

	value := Spell(v)
	if rangeKind(f.Kind).IsNumber() {
		value = plainNumber(value)
	}
	return p.Min.admits(f.Kind, value, above) && p.Max.admits(f.Kind, value, below)
}

// withinIPv4 closes a range that has one bound, if that is an IPv4 address. The back ends order IPv6 around those.
func (p Range) withinIPv4() Range {
	if addr, err := netip.ParseAddr(cmp.Or(p.Min, p.Max).Value); err != nil || !addr.Unmap().Is4() {
		return p
	}
	return Range{
		Min: cmp.Or(p.Min, &Bound{Value: "0.0.0.0", Inclusive: true}),
		Max: cmp.Or(p.Max, &Bound{Value: "255.255.255.255", Inclusive: true}),
	}
}

// admits reports whether a value lies on the given side of the bound.
func (b *Bound) admits(kind catalog.Kind, value string, side int) bool {
	if b == nil {
		return true
	}

	order, ok := compare(rangeKind(kind), value, b.Value)
	return ok && (order == side || (order == 0 && b.Inclusive))
}

// rangeKind returns the kind that a range compares a field's values as.
func rangeKind(kind catalog.Kind) catalog.Kind {
	if kind == catalog.Keyword || kind == catalog.Text {
		return catalog.Decimal
	}
	return kind
}

// groupedNumber has its thousands set apart, as exports write it.
var groupedNumber = lazyregexp.New(`^-?[1-9]\d{0,2}([,' \x{a0}\x{202f}]\d{3})+(\.\d+)?$`)

var withoutGroups = strings.NewReplacer(",", "", "'", "", " ", "", "\u00a0", "", "\u202f", "")

// plainNumber drops what people write around and between a number's digits.
func plainNumber(s string) string {
	s = strings.TrimPrefix(strings.TrimSpace(s), "+")
	if strings.ContainsAny(s, ",' \u00a0\u202f") && groupedNumber().MatchString(s) {
		return withoutGroups.Replace(s)
	}
	return s
}

// looseNumber has nothing but a sign, digits and separators.
var looseNumber = lazyregexp.New(`^-?([.,]\d+|\d[\d.' ]*,[\d,.]*\d)$`)

// IsUnclearNumber reports whether a value may be a number that a range passes over, such as 1,5 or 1.204,5.
func IsUnclearNumber(s string) bool { return looseNumber().MatchString(plainNumber(s)) }
