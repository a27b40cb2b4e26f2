package opensearch

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"unicode"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// mostEnumerated stays below the engines' limits of 65,535 buckets and 65,536 terms.
const mostEnumerated = 60_000

// keywords tests a field that the index holds as plain strings, whatever the catalog knows them to be.
func (p *plan) keywords(ctx context.Context, t query.Test, v variant) (wire.Clause, error) {
	switch predicate := t.Predicate.(type) {
	case query.Equals:
		if !predicate.IgnoreCase {
			return wire.Terms(v.name, predicate.Values...), v.checkLengths(t, predicate.Values)
		}
		return anyLoosely(v.name, predicate.Values, true, false), v.checkLengths(t, predicate.Values)
	case query.Substring:
		return anyLoosely(v.name, predicate.Values, predicate.IgnoreCase, true), v.checkLengths(t, predicate.Values)
	case query.InNetworks:
		return p.keywordNetworks(ctx, t, predicate.Networks, v)
	case query.InHosts:
		return p.enumerate(ctx, t, v, "")
	case query.Range:
		if t.Kind == catalog.Address {
			return wire.Nothing, errOtherType
		}
		return p.enumerate(ctx, t, v, "-?[0-9].*")
	default:
		return wire.Nothing, query.ErrUnknownNode
	}
}

func (h indexed) checkLengths(t query.Test, values []string) error {
	if h.ignoreAbove > 0 && slices.ContainsFunc(values, func(s string) bool { return javaLength(s) > h.ignoreAbove }) {
		return refusal.New(refusal.Mismatch, "The log store does not index values of %s that are longer than %d characters (ignore_above), "+
			"so this one could never be found. Filter on other fields, or use text, and read the events.", t.Subject(), h.ignoreAbove)
	}
	return nil
}

func anyLoosely(field string, values []string, ignoreCase, isPrefix bool) wire.Clause {
	var either []wire.Clause
	for _, value := range values {
		either = append(either, loosely(field, value, ignoreCase, isPrefix))
	}
	return wire.AnyOf(either...)
}

func (p *plan) keywordNetworks(ctx context.Context, t query.Test, networks []netip.Prefix, v variant) (wire.Clause, error) {
	var either []wire.Clause
	var exact []string
	var listed []string // Patterns for the addresses that must be compared one by one.
	for _, network := range networks {
		switch addr := network.Addr(); {
		case addr.Is6(): // It has too many spellings for an exact pattern.
			listed = append(listed, ".*:.*")
		case network.IsSingleIP():
			exact = append(exact, addr.String(), "::ffff:"+addr.String())
		case v.typeName == "flattened": // It takes no regexp query.
			listed = append(listed, "(::ffff:)?[0-9.]+")
		default:
			either = append(either, wire.Clause{Regexp: map[string]wire.Pattern{v.name: {Value: ipv4Pattern(network)}}})
		}
	}

	if exact != nil {
		either = append(either, wire.Terms(v.name, exact...))
	}
	if listed != nil {
		found, err := p.enumerate(ctx, t, v, strings.Join(sortedSet(listed), "|"))
		return wire.AnyOf(append(either, found)...), err
	}
	return wire.AnyOf(either...), nil
}

// loosely matches a prefix, or a value in any letter case.
func loosely(field, value string, ignoreCase, isPrefix bool) wire.Clause {
	match := map[string]wire.Pattern{field: {Value: value, CaseInsensitive: ignoreCase}}
	switch {
	case ignoreCase && strings.ContainsFunc(value, func(r rune) bool { return r > unicode.MaxASCII }):
		// The engines' own case_insensitive folds only ASCII.
		var b strings.Builder
		for _, r := range value {
			if unicode.SimpleFold(r) == r {
				b.WriteString(regexpLiteral(r))
				continue
			}
			b.WriteString("[" + string(r))
			for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
				b.WriteRune(other)
			}
			b.WriteString("]")
		}
		if isPrefix {
			b.WriteString(".*")
		}
		return wire.Clause{Regexp: map[string]wire.Pattern{field: {Value: b.String()}}}
	case isPrefix:
		return wire.Clause{Prefix: match}
	}
	return wire.Clause{Term: match}
}

func regexpLiteral(r rune) string {
	if unicode.IsLetter(r) || unicode.IsDigit(r) {
		return string(r)
	}
	return `\` + string(r)
}

// ipv4Pattern returns a Lucene expression for the dotted addresses of a network.
func ipv4Pattern(network netip.Prefix) string {
	var octets []string
	for i, low := range network.Addr().As4() {
		if free := min(8, 8*(i+1)-network.Bits()); free > 0 {
			octets = append(octets, fmt.Sprintf("<%d-%d>", low, int(low)+1<<free-1))
		} else {
			octets = append(octets, fmt.Sprint(low))
		}
	}
	return `(::ffff:)?` + strings.Join(octets, `\.`)
}

// enumerate answers a test that the engine cannot make on strings: it lists
// the window's values that fit a pattern, and keeps those that pass.
func (p *plan) enumerate(ctx context.Context, t query.Test, v variant, include string) (wire.Clause, error) {
	if !v.countable || slices.ContainsFunc(p.variants(t.Field), func(o variant) bool { return o.mapped() && (o.kind != v.kind || o.name != v.name) }) {
		return wire.Nothing, errOtherType
	}

	values := wire.Aggregation{Terms: &wire.TermsAgg{Field: v.name, Size: mostEnumerated, ShardSize: mostEnumerated, Include: include}}
	r, err := p.search(ctx, wire.Request{Query: p.query(), Aggs: v.inside(wire.Aggregations{"values": values})})
	if err != nil {
		return wire.Nothing, err
	}
	if valuesOf(r).Other > 0 {
		return wire.Nothing, refusal.New(refusal.OverLimit, "The log store holds %s as a keyword, and this window has too many of its values to compare them one by one. "+
			"Narrow the window, or send exact values.", t.Subject())
	}

	var passed []string
	for _, b := range valuesOf(r).Buckets {
		if value := fmt.Sprint(b.Key); t.Holds(value) {
			passed = append(passed, value)
		}
	}
	return wire.Terms(v.name, passed...), nil
}

// inside wraps aggregations so that they can see into a nested object.
func (h indexed) inside(aggs wire.Aggregations) wire.Aggregations {
	if h.nestedIn == "" {
		return aggs
	}
	return wire.Aggregations{"inside": {Nested: &wire.Nested{Path: h.nestedIn}, Aggs: aggs}}
}
