package opensearch

import (
	"cmp"
	"math"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// typedFit tests a number, an address or a boolean. The catalog may take the field for something else.
func (l *leaf) typedFit() fit {
	h := l.held
	unsure := atMost(wire.Exists(h.name))
	sameKind := l.Kind == h.kind || (l.Kind == catalog.Integer && h.kind == catalog.Decimal)
	isNumber := h.kind.IsNumber()

	switch p := l.Predicate.(type) {
	case query.Exists:
		return exactly(wire.Exists(h.name))

	case query.InNetworks:
		if h.kind != catalog.Address {
			return exactly(wire.Nothing)
		}
		return exactly(networks(h.name, p.Networks))

	case query.Range:
		if (sameKind && !isNumber) || ((sameKind || l.Kind == catalog.Keyword) && isNumber && h.canHoldBounds(p)) {
			return exactly(wire.Within(h.name, boundsOf(p)))
		}

	case query.Equals:
		if sameKind && !l.InSearch && (!isNumber || !slices.ContainsFunc(p.Values, h.overflows)) {
			return exactly(wire.Terms(h.name, p.Values...))
		}
		if (sameKind || l.Kind == catalog.Keyword) && !p.IgnoreCase && h.kind != catalog.Instant {
			return exactly(h.termsThatFit(p.Values))
		}

	case query.Sighted:
		return exactly(h.sighted(p))

	case query.Words:
		if !h.couldSpell(p) {
			return exactly(wire.Nothing)
		}

	default:
	}
	return unsure
}

// couldSpell reports whether a typed value, written as text, could have some words.
func (h indexed) couldSpell(p query.Words) bool {
	all := strings.Join(p.List, "")
	if h.kind == catalog.Boolean {
		return all == "true" || all == "false"
	}
	if h.kind == catalog.Address {
		return strings.Trim(all, "0123456789abcdef") == ""
	}
	return strings.Trim(all, "0123456789etz") == ""
}

func boundsOf(r query.Range) (b wire.Bounds) {
	switch {
	case r.Min != nil && r.Min.Inclusive:
		b.Gte = r.Min.Value
	case r.Min != nil:
		b.Gt = r.Min.Value
	}

	switch {
	case r.Max != nil && r.Max.Inclusive:
		b.Lte = r.Max.Value
	case r.Max != nil:
		b.Lt = r.Max.Value
	}
	return b
}

// integerBits are the widths of the integer types, where that is not 64.
var integerBits = map[string]int{"byte": 8, "short": 16, "integer": 32, "token_count": 32}

// canHold reports whether a value, as it is spelled, is one of the field's type. The engine fails on any other.
func (h indexed) canHold(value string) bool {
	switch h.kind {
	case catalog.Address:
		addr, err := netip.ParseAddr(value)
		return err == nil && addr.Zone() == ""

	case catalog.Integer:
		if h.typeName == "unsigned_long" {
			n, err := strconv.ParseUint(value, 10, 64)
			return err == nil && strconv.FormatUint(n, 10) == value
		}
		n, err := strconv.ParseInt(value, 10, cmp.Or(integerBits[h.typeName], 64))
		return err == nil && strconv.FormatInt(n, 10) == value

	case catalog.Decimal:
		const largestHalfFloat = 65504
		n, err := strconv.ParseFloat(value, 64)
		largest := map[string]float64{"half_float": largestHalfFloat, "float": math.MaxFloat32}[h.typeName]
		inRange := largest == 0 || math.Abs(n) <= largest
		return err == nil && query.Normalize(h.kind, value) != query.Value(value) && inRange

	case catalog.Boolean:
		return value == "true" || value == "false"

	default:
		return false
	}
}

func (h indexed) overflows(number string) bool { return !h.canHold(number) }

// canHoldBounds reports whether the field's type has both ends of a range.
func (h indexed) canHoldBounds(r query.Range) bool {
	return (r.Min == nil || h.canHold(r.Min.Value)) && (r.Max == nil || h.canHold(r.Max.Value))
}

// termsThatFit matches those of the values that the field can hold.
func (h indexed) termsThatFit(values []string) wire.Clause {
	return wire.Terms(h.name, slices.DeleteFunc(slices.Clone(values), h.overflows)...)
}

// sighted matches a typed value that is one of some indicators.
func (h indexed) sighted(p query.Sighted) wire.Clause {
	if h.kind == catalog.Address {
		return networks(h.name, networksOf(p))
	}

	var values []string
	for _, in := range p.List {
		values = append(values, in.Value)
	}
	return h.termsThatFit(values)
}

func networksOf(p query.Sighted) []netip.Prefix {
	var all []netip.Prefix
	for _, in := range p.List {
		if in.Network.IsValid() {
			all = append(all, in.Network)
		}
	}
	return all
}

// networks tests a field of type ip.
func networks(field string, networks []netip.Prefix) wire.Clause {
	var single []string
	var either []wire.Clause

	for _, network := range networks {
		if network.IsSingleIP() {
			single = append(single, network.Addr().String())
			continue
		}

		inside := wire.Clause{Term: map[string]wire.Pattern{field: {Value: network.String()}}}
		if network.Contains(netip.MustParseAddr("::ffff:0:0")) {
			// The engines keep IPv4 inside IPv6, so ::/0 would hold all of it.
			below := wire.Within(field, wire.Bounds{Lt: "0.0.0.0"})
			above := wire.Within(field, wire.Bounds{Gt: "255.255.255.255"})
			inside = wire.AllOf(inside, wire.AnyOf(below, above))
		}
		either = append(either, inside)
	}
	return wire.AnyOf(append(either, wire.Terms(field, single...))...)
}
