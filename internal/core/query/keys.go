package query

import (
	"encoding/json"
	"math/big"
	"net/netip"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/veil"
)

// ExactNumber parses a number whose digits and exponent are few enough for that to be cheap.
func ExactNumber(s string) (*big.Rat, bool) {
	if Normalize(catalog.Decimal, s) == Value(s) {
		return nil, false
	}
	return new(big.Rat).SetString(s)
}

// Plainly spells a number, an address or a time in one way, so that equal keys have one Identity.
func Plainly(kind catalog.Kind, v Value) Value {
	switch v := v.(type) {
	case json.Number:
		if n, ok := ExactNumber(v.String()); ok {
			digits, _ := n.FloatPrec()
			return json.Number(n.FloatString(digits))
		}
	case string:
		if addr, err := netip.ParseAddr(v); err == nil && kind == catalog.Address {
			return addr.Unmap().String()
		}
	case time.Time:
		return v.Local() // As a back end lists it.
	}
	return v
}

// AsTested returns a value that is fit to show as a test compares it: with its markers sealed.
func AsTested(f *catalog.Field, shown Value) Value {
	if !IsVeiled(f) {
		return shown
	}
	return MapText(shown, veil.Seal)
}

// HasKey returns the test for the events that a back end grouped under one of some values.
func HasKey(p catalog.Path, values ...Value) Test {
	var equals Equals
	for _, v := range values {
		equals.Values = append(equals.Values, Spell(AsTested(p.Field, v)))
	}
	return Test{Path: p, Predicate: equals, OfEvent: true}
}

// During returns the test for the events from one time up to, but not including, another.
func (s Scope) During(from, to time.Time) Test {
	return Test{Path: catalog.Path{Field: s.Dataset.Time}, Predicate: Range{
		Min: &Bound{Value: Instant(from), Inclusive: true},
		Max: &Bound{Value: Instant(to)},
	}}
}

// Around is During for the whole milliseconds that hold two times, which any index can test without reading events.
func (s Scope) Around(first, last time.Time) Test {
	return s.During(first.Truncate(time.Millisecond), last.Truncate(time.Millisecond).Add(time.Millisecond))
}
