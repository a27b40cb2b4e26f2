package opensearch

import (
	"net/netip"
	"slices"
	"strings"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

// keywordFit tests a field that the index holds as whole strings, whatever the catalog knows them to be.
func keywordFit(t query.Test, h indexed, engine config.SourceType) fit {
	unsure := atMost(wire.Exists(h.name))
	equals, isEquals := t.Predicate.(query.Equals)

	switch {
	case h.typeName == "flat_object" && (!isEquals || equals.IgnoreCase):
		return atMost(wire.Everything) // It answers nothing else truly, not even exists.
	case t.Predicate == query.Predicate(query.Exists{}):
		return exactly(wire.Exists(h.name))
	case h.typeName == "wildcard" && engine == config.OpenSearch:
		return atMost(wildcards(h.name, t))
	case isEquals && !equals.IgnoreCase:
		return exactly(wire.Terms(h.name, equals.Values...))
	case !h.takesPatterns(engine):
		return unsure
	}

	switch p := t.Predicate.(type) {
	case query.Equals:
		var padding string
		if p.Padded {
			padding = "[" + veil.Padding + "]*"
		}
		if clause, ok := anyText(h.name, p.Values, padding, padding, true); ok {
			return exactly(clause)
		}

	case query.Substring:
		before, after := around(p.Place)
		if clause, ok := anyText(h.name, p.Values, before, after, p.IgnoreCase); ok {
			return exactly(clause)
		}

	case query.Pattern:
		if clause, ok := anyText(h.name, p.Needles, ".*", ".*", true); ok && p.Needles != nil {
			return atMost(clause)
		}

	case query.InNetworks:
		return keywordNetworks(h.name, p.Networks)

	case query.Words:
		return wordsFit(h.name, p.List)

	case query.Sighted:
		return keywordSighted(h.name, t, p)

	default:
	}
	return unsure
}

// takesPatterns reports whether the engine matches a regular expression against the field's values, and rightly.
func (h indexed) takesPatterns(engine config.SourceType) bool {
	if h.valuesOnly {
		return false
	}
	return h.typeName == "keyword" || (h.typeName == "wildcard" && engine == config.Elasticsearch)
}

// Anchored expressions for the terms that may be an address in some spelling other than the plain one.
const (
	maybeIPv6     = `\[?[0-9a-fA-F]*:.*`
	maybeMapped   = `\[?[0:]+[fF]{4}:.*`
	maybeWithPort = `[0-9.]+:[0-9]+`
	optionalPort  = `(:[0-9]{1,5})?`
)

// keywordNetworks finds addresses among strings. IPv6 has too many spellings for a pattern to be sure.
func keywordNetworks(field string, networks []netip.Prefix) fit {
	const mostExpressions = 50
	isLong := len(networks) > mostExpressions

	var plain []string
	var sure []wire.Clause
	var doubtful []string
	for _, network := range networks {
		switch {
		case network.Addr().Is6():
			doubtful = append(doubtful, maybeIPv6)
		case !isLong:
			sure = append(sure, regexp(field, ipv4Expression(network)+optionalPort, false))
			doubtful = append(doubtful, maybeMapped)
		case network.IsSingleIP():
			plain = append(plain, network.Addr().String())
			doubtful = append(doubtful, maybeMapped, maybeWithPort)
		default:
			doubtful = append(doubtful, maybeMapped, `[0-9].*`)
		}
	}
	if doubtful == nil {
		return exactly(wire.Nothing)
	}

	f := fit{sure: wire.AnyOf(append(sure, wire.Terms(field, plain...))...)}
	f.maybe = wire.AnyOf(f.sure, regexp(field, strings.Join(sortedSet(doubtful), "|"), false))
	return f
}

func keywordSighted(field string, t query.Test, p query.Sighted) fit {
	needles := p.Needles()
	if slices.Contains(needles, "") {
		// Any value may pass. As a pattern, that has its cost weighed against reading the events.
		// The list itself stays here: once for each field, it would make a request of megabytes.
		return atMost(regexp(field, ".*", false))
	}

	inside, insideOK := anyText(field, needles, ".*", ".*", true)
	short, shortOK := anyText(field, p.ShortForms(t.Field), "", "", true)

	f := fit{maybe: wire.AnyOf(inside, short), sure: wire.Terms(field, plainSpellings(t, p)...)}
	if !insideOK || !shortOK {
		f.maybe = wire.Exists(field)
	}
	return f
}

// plainSpellings returns the commonest whole values that pass.
func plainSpellings(t query.Test, p query.Sighted) []string {
	var spellings []string
	for _, in := range p.List {
		spellings = append(spellings, in.Value, strings.ToLower(in.Value), strings.ToUpper(in.Value))
	}
	return slices.DeleteFunc(sortedSet(spellings), func(s string) bool { return !t.Holds(s) })
}

// keywordGuess finds the values that are what a search looks for, and nothing more. It needs no pattern.
func keywordGuess(t query.Test, h indexed, engine config.SourceType) wire.Clause {
	if h.typeName == "wildcard" && engine == config.OpenSearch {
		return wire.Nothing
	}

	switch p := t.Predicate.(type) {
	case query.Words:
		spellings := []string{p.Phrase, strings.ToLower(p.Phrase), strings.ToUpper(p.Phrase)}
		return wire.Terms(h.name, sortedSet(spellings)...)
	case query.Sighted:
		return wire.Terms(h.name, plainSpellings(t, p)...)
	default:
		return keywordFit(t, h, engine).sure
	}
}

// wildcards narrows on OpenSearch's wildcard type. It misreads backslashes and folds only ASCII,
// so it is asked for nothing but runs of ASCII letters and digits.
func wildcards(field string, t query.Test) wire.Clause {
	const mostClauses = 100

	needles := needlesOf(t)
	if needles == nil || len(needles) > mostClauses {
		return wire.Exists(field)
	}

	var either []wire.Clause
	for _, needle := range needles {
		runs := strings.FieldsFunc(needle, func(r rune) bool { return !isASCIIWord(r) })
		if len(runs) == 0 {
			return wire.Exists(field)
		}
		pattern := wire.Pattern{Value: "*" + strings.Join(runs, "*") + "*", CaseInsensitive: true}
		either = append(either, wire.Clause{Wildcard: map[string]wire.Pattern{field: pattern}})
	}
	return wire.AnyOf(either...)
}

// needlesOf returns texts of which every passing value has one, in some letter case; or nil if there are no such.
// In the needle for a phrase, a space stands for any boundary.
func needlesOf(t query.Test) []string {
	switch p := t.Predicate.(type) {
	case query.Equals:
		if t.Kind == catalog.Keyword || t.Kind == catalog.Text {
			return p.Values
		}
	case query.Substring:
		return p.Values
	case query.Pattern:
		return p.Needles
	case query.Words:
		return []string{strings.Join(p.List, " ")}
	case query.Sighted:
		return append(p.Needles(), p.ShortForms(t.Field)...)
	default:
	}
	return nil
}

func isASCIIWord(r rune) bool {
	return ('0' <= r && r <= '9') || ('a' <= r && r <= 'z') || ('A' <= r && r <= 'Z')
}
