package opensearch

import (
	"context"
	"errors"
	"net/netip"
	"slices"
	"unicode/utf16"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// errOtherType reports a test that a field, as one index holds it, cannot answer exactly.
var errOtherType = errors.New("opensearch: the field has another type")

// perVariant joins one clause for each way in which a field is held, each confined to its indexes.
func perVariant(held []variant, build func(variant) (wire.Clause, error)) (wire.Clause, error) {
	var either []wire.Clause
	for _, v := range held {
		if !v.mapped() {
			continue
		}
		c, err := build(v)
		if err != nil {
			return c, err
		}
		if c = v.reach(c); len(held) > 1 {
			c = wire.AllOf(wire.InIndexes(v.indexes...), c)
		}
		either = append(either, c)
	}
	return wire.AnyOf(either...), nil
}

func (p *plan) condition(ctx context.Context, c query.Condition) (wire.Clause, error) {
	held := p.variants(c.Field)
	test, err := perVariant(held, func(v variant) (wire.Clause, error) { return p.test(ctx, c, v) })
	if errors.Is(err, errOtherType) {
		return test, p.conflict(c.Subject(), c.Field, held)
	}
	unmapped := p.noteUnmapped(c.Subject(), held)
	switch {
	case c.Negated && c.Fixed:
		// A fixed filter guards access, so it fails closed where it cannot be tested.
		test = wire.NoneOf(test, wire.InIndexes(unmapped...))
	case c.Negated:
		test = wire.NoneOf(test)
	}
	return test, err
}

// noteUnmapped warns of the indexes that lack a field, and returns them.
func (p *plan) noteUnmapped(subject string, held []variant) []string {
	i := slices.IndexFunc(held, func(v variant) bool { return !v.mapped() })
	if i < 0 {
		return nil
	}
	p.warn("Some indexes of this window do not map %s (it is unmapped, or hidden from you), so their events count as not having it.", subject)
	return held[i].indexes
}

func (p *plan) test(ctx context.Context, c query.Condition, v variant) (wire.Clause, error) {
	switch {
	case !v.searchable:
		return wire.Nothing, refusal.New(refusal.Mismatch, "The log store keeps %s but has not indexed it, so it cannot be filtered on. Read it with search_events.", c.Subject())
	case v.typeName == "flat_object" && (c.Op != query.Equals || c.IgnoreCase || c.Networks != nil):
		return wire.Nothing, refusal.New(refusal.Mismatch, "The log store holds %s inside a flat_object, which matches only whole, exact values. Send a value or a list.", c.Subject())
	case v.typeName == "flattened" && c.IgnoreCase: // The engine would fold the key's case too.
		return wire.Nothing, refusal.New(refusal.Mismatch, "The log store holds %s inside a flattened field, which cannot ignore letter case. Send each spelling in a list.", c.Subject())
	case c.Op == query.Exists:
		return wire.Exists(v.name), nil
	case v.kind == catalog.Instant && c.Kind == catalog.Instant:
		return instants(v.indexed, c), nil
	case v.kind == catalog.Keyword && c.Kind != catalog.Instant:
		return p.keywords(ctx, c, v)
	case c.Op == query.Prefix || c.IgnoreCase || c.Hosts != nil || !fits(c, v.kind):
		return wire.Nothing, errOtherType
	case c.Op == query.Range:
		return wire.Within(v.name, boundsOf(c)), nil
	case v.kind == catalog.Address:
		return addresses(v.name, c), nil
	}
	return wire.Terms(v.name, c.Values...), nil
}

// fits reports whether a condition means the same on a field of another kind than the catalog's.
func fits(c query.Condition, kind catalog.Kind) bool {
	switch {
	case c.Kind == kind, c.Kind == catalog.Integer && kind == catalog.Decimal:
		return true
	case c.Kind != catalog.Keyword:
		return false
	case kind == catalog.Address:
		return c.Op == query.Equals
	case kind == catalog.Integer || kind == catalog.Decimal || kind == catalog.Boolean:
		return c.Networks == nil && !slices.ContainsFunc(c.Values, func(v string) bool { return query.Normalize(kind, v) == query.Value(v) })
	}
	return false
}

func boundsOf(c query.Condition) (b wire.Bounds) {
	switch {
	case c.Min != nil && c.Min.Inclusive:
		b.Gte = c.Min.Value
	case c.Min != nil:
		b.Gt = c.Min.Value
	}
	switch {
	case c.Max != nil && c.Max.Inclusive:
		b.Lte = c.Max.Value
	case c.Max != nil:
		b.Lt = c.Max.Value
	}
	return b
}

func addresses(field string, c query.Condition) wire.Clause {
	var single []string
	var either []wire.Clause
	for _, value := range c.Values {
		if addr, err := netip.ParseAddr(value); err == nil {
			single = append(single, addr.WithZone("").String())
		}
	}
	for _, network := range c.Networks {
		if network.IsSingleIP() {
			single = append(single, network.Addr().String())
			continue
		}
		inside := wire.Clause{Term: map[string]wire.Pattern{field: {Value: network.String()}}}
		if network.Contains(netip.MustParseAddr("::ffff:0:0")) {
			// The engines keep IPv4 inside IPv6, so ::/0 would hold all of it.
			inside = wire.AllOf(inside, wire.AnyOf(wire.Within(field, wire.Bounds{Lt: "0.0.0.0"}), wire.Within(field, wire.Bounds{Gt: "255.255.255.255"})))
		}
		either = append(either, inside)
	}
	if single != nil {
		either = append(either, wire.Terms(field, single...))
	}
	return wire.AnyOf(either...)
}

func (p *plan) addEither(ctx context.Context) error {
	var either []wire.Clause
	for _, c := range p.Either {
		part, err := p.condition(ctx, c)
		if err != nil {
			return err
		}
		either = append(either, part)
	}
	if either != nil {
		p.parts = append(p.parts, wire.AnyOf(either...))
	}
	return nil
}

func (p *plan) addText() error {
	if p.Phrases == nil {
		return nil
	}
	either := make([][]wire.Clause, len(p.Phrases))
	searched := false
	for _, f := range p.SearchFields() {
		held := p.variants(f)
		searched = searched || slices.ContainsFunc(held, variant.mapped)
		p.noteUnmapped(f.Name, held)
		for i, phrase := range p.Phrases {
			c, err := perVariant(held, func(v variant) (wire.Clause, error) {
				if v.kind != catalog.Text || !v.searchable {
					return wire.Nothing, refusal.New(refusal.Mismatch, "There is a type conflict: the indexes of this window map %s as %s, not all of it split into words, "+
						"so text would miss events. Narrow the window, or use filters; and tell picket's operator.", f.Name, describe(held))
				}
				return wire.Clause{MatchPhrase: map[string]string{v.name: phrase}}, nil
			})
			if err != nil {
				return err
			}
			either[i] = append(either[i], c)
		}
	}
	if !searched {
		return p.unmapped(p.SearchFields()[0].Name)
	}
	for _, clauses := range either {
		p.parts = append(p.parts, wire.AnyOf(clauses...))
	}
	return nil
}

// javaLength counts characters as ignore_above does.
func javaLength(s string) int { return len(utf16.Encode([]rune(s))) }
