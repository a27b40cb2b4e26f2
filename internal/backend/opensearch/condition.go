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

		c = v.reach(c)
		if len(held) > 1 {
			c = wire.AllOf(wire.InIndexes(v.indexes...), c)
		}
		either = append(either, c)
	}
	return wire.AnyOf(either...), nil
}

// compile translates a tree. negated says whether it stands under an odd number of Nots.
func (p *plan) compile(ctx context.Context, node query.Node, negated bool) (wire.Clause, error) {
	switch node := node.(type) {
	case query.And:
		clauses, err := p.compileEach(ctx, node, negated)
		return wire.AllOf(clauses...), err
	case query.Or:
		clauses, err := p.compileEach(ctx, node, negated)
		return wire.AnyOf(clauses...), err
	case query.Not:
		clause, err := p.compile(ctx, node.Of, !negated)
		return wire.NoneOf(clause), err
	case query.Test:
		return p.compileTest(ctx, node, negated)
	}
	return wire.Nothing, query.ErrUnknownNode
}

func (p *plan) compileEach(ctx context.Context, nodes []query.Node, negated bool) ([]wire.Clause, error) {
	var clauses []wire.Clause
	for _, node := range nodes {
		clause, err := p.compile(ctx, node, negated)
		if err != nil {
			return nil, err
		}
		clauses = append(clauses, clause)
	}
	return clauses, nil
}

func (p *plan) compileTest(ctx context.Context, t query.Test, negated bool) (wire.Clause, error) {
	held := p.variants(t.Field)
	clause, err := perVariant(held, func(v variant) (wire.Clause, error) { return p.test(ctx, t, v) })
	if errors.Is(err, errOtherType) {
		return clause, p.conflict(t.Subject(), t.Field, held)
	}

	unmapped := p.noteUnmapped(t.Subject(), held)
	if negated && t.Fixed && unmapped != nil {
		// A fixed filter guards access, so it fails closed where it cannot be tested.
		clause = wire.AnyOf(clause, wire.InIndexes(unmapped...))
	}
	return clause, err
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

// test translates a test for the indexes of one variant.
func (p *plan) test(ctx context.Context, t query.Test, v variant) (wire.Clause, error) {
	if words, ok := t.Predicate.(query.Words); ok {
		return p.words(t.Field, words, v)
	}
	if err := v.supports(t); err != nil {
		return wire.Nothing, err
	}

	switch {
	case t.Predicate == query.Predicate(query.Exists{}):
		return wire.Exists(v.name), nil
	case v.kind == catalog.Instant && t.Kind == catalog.Instant:
		return instants(v.indexed, t.Predicate)
	case v.kind == catalog.Keyword && t.Kind != catalog.Instant:
		return p.keywords(ctx, t, v)
	case !sameMeaning(t, v.kind):
		return wire.Nothing, errOtherType
	}

	switch predicate := t.Predicate.(type) {
	case query.Range:
		return wire.Within(v.name, boundsOf(predicate)), nil
	case query.InNetworks:
		return networks(v.name, predicate.Networks), nil
	case query.Equals:
		if v.kind == catalog.Address {
			return addresses(v.name, predicate.Values), nil
		}
		return wire.Terms(v.name, predicate.Values...), nil
	case query.Substring, query.InHosts:
		return wire.Nothing, errOtherType
	default:
		return wire.Nothing, query.ErrUnknownNode
	}
}

// supports refuses a test that the way a field is indexed rules out.
func (h indexed) supports(t query.Test) error {
	equals, isEquals := t.Predicate.(query.Equals)
	substring, _ := t.Predicate.(query.Substring)

	switch {
	case !h.searchable:
		return refusal.New(refusal.Mismatch, "The log store keeps %s but has not indexed it, so it cannot be filtered on. Read it with search_events.", t.Subject())
	case h.typeName == "flat_object" && (!isEquals || equals.IgnoreCase):
		return refusal.New(refusal.Mismatch, "The log store holds %s inside a flat_object, which matches only whole, exact values. Send a value or a list.", t.Subject())
	case h.typeName == "flattened" && (equals.IgnoreCase || substring.IgnoreCase): // The engine would fold the key's case too.
		return refusal.New(refusal.Mismatch, "The log store holds %s inside a flattened field, which cannot ignore letter case. Send each spelling in a list.", t.Subject())
	}
	return nil
}

// sameMeaning reports whether a test means the same on a field of another kind than the catalog's.
func sameMeaning(t query.Test, kind catalog.Kind) bool {
	if t.Kind == kind || (t.Kind == catalog.Integer && kind == catalog.Decimal) {
		return true
	}
	if t.Kind != catalog.Keyword {
		return false
	}

	isScalar := kind == catalog.Integer || kind == catalog.Decimal || kind == catalog.Boolean
	switch predicate := t.Predicate.(type) {
	case query.InNetworks:
		return kind == catalog.Address
	case query.Range:
		return isScalar
	case query.Equals:
		staysText := func(v string) bool { return query.Normalize(kind, v) == query.Value(v) }
		return !predicate.IgnoreCase && (kind == catalog.Address || (isScalar && !slices.ContainsFunc(predicate.Values, staysText)))
	default:
		return false
	}
}

func boundsOf(c query.Range) (b wire.Bounds) {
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

// addresses matches those of the values that are addresses, which are all that the field can hold.
func addresses(field string, values []string) wire.Clause {
	var valid []string
	for _, value := range values {
		if addr, err := netip.ParseAddr(value); err == nil {
			valid = append(valid, addr.WithZone("").String())
		}
	}
	return wire.Terms(field, valid...)
}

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
			inside = wire.AllOf(inside, wire.AnyOf(wire.Within(field, wire.Bounds{Lt: "0.0.0.0"}), wire.Within(field, wire.Bounds{Gt: "255.255.255.255"})))
		}
		either = append(either, inside)
	}

	if single != nil {
		either = append(either, wire.Terms(field, single...))
	}
	return wire.AnyOf(either...)
}

func (p *plan) addText(ctx context.Context) error {
	if p.Phrases == nil {
		return nil
	}

	isMapped := func(f *catalog.Field) bool { return slices.ContainsFunc(p.variants(f), variant.mapped) }
	if !slices.ContainsFunc(p.SearchFields(), isMapped) {
		return p.unmapped(p.SearchFields()[0].Name)
	}

	clauses, err := p.compileEach(ctx, p.Text(), false)
	p.parts = append(p.parts, clauses...)
	return err
}

func (p *plan) words(f *catalog.Field, words query.Words, v variant) (wire.Clause, error) {
	if v.kind != catalog.Text || !v.searchable {
		return wire.Nothing, refusal.New(refusal.Mismatch, "There is a type conflict: the indexes of this window map %s as %s, not all of it split into words, "+
			"so text would miss events. Narrow the window, or use filters; and tell picket's operator.", f.Name, describe(p.variants(f)))
	}
	return wire.Phrase(v.name, words.Phrase), nil
}

// javaLength counts characters as ignore_above does.
func javaLength(s string) int { return len(utf16.Encode([]rune(s))) }
