package opensearch

import (
	"context"
	"slices"
	"strconv"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

// narrowToCommands keeps those of a field's suspects, among some events, whose commands hide something that is not moot.
// A job may run one command a million times, and the engine lists it once. Lists and too many commands stay suspect.
func (p *plan) narrowToCommands(
	ctx context.Context, k *query.Kin, among, suspected wire.Clause, isMoot func(alone, beside string) bool,
) (wire.Clause, error) {
	fields := slices.DeleteFunc(k.All(), func(f *catalog.Field) bool { return f != k.Own && p.isUnmapped(f) })
	isAltered := func(f *catalog.Field) bool {
		_, ok := p.loggedAs(f)
		return !ok
	}
	if suspected.IsNothing() || veil.HoldsArguments(k.Own) || slices.ContainsFunc(fields, isAltered) {
		return suspected, nil
	}

	r, err := p.search(ctx, p.commandsRequest(fields, wire.AllOf(among, suspected)))
	if err != nil {
		return wire.Nothing, err
	}

	commands := valuesOf(r).Buckets
	if len(commands) == groupsAtOnce || slices.ContainsFunc(fields, func(f *catalog.Field) bool { return hasLists(r, f) }) {
		return suspected, nil
	}

	var hiding []string
	for _, b := range commands {
		keys, _ := b.Key.(map[string]query.Value)
		logged := func(f *catalog.Field) query.Value { return keys[strconv.Itoa(slices.Index(fields, f))] }

		alone := query.Spell(logged(k.Own))
		if beside := query.Spell(k.Redacted(logged)); p.Veil.Redact(beside) != p.Veil.Redact(alone) && !isMoot(alone, beside) {
			hiding = append(hiding, alone)
		}
	}

	name, _ := p.loggedAs(k.Own)
	either := []wire.Clause{wire.Terms(name, sortedSet(hiding)...)}
	for _, f := range k.All() {
		either = append(either, p.unlisted(f))
	}
	return wire.AllOf(suspected, wire.AnyOf(either...)), nil
}

// commandsRequest lists the combinations of some fields' values that have the first, and counts the values of each.
func (p *plan) commandsRequest(fields []*catalog.Field, among wire.Clause) wire.Request {
	composite := &wire.CompositeAgg{Size: groupsAtOnce}
	for i, f := range fields {
		name, _ := p.loggedAs(f)
		terms := wire.CompositeTerms{Field: name, MissingBucket: i > 0}
		composite.Sources = append(composite.Sources, wire.CompositeSource{strconv.Itoa(i): {"terms": terms}})
	}

	aggs := p.valueCounts(catalog.Paths(fields))
	aggs["values"] = wire.Aggregation{Composite: composite}
	return wire.Request{Query: p.query(among), Aggs: aggs}
}

// loggedAs is listedAs for a field whose values the index has as they were logged.
func (p *plan) loggedAs(f *catalog.Field) (string, bool) {
	name, ok := p.listedAs(f)
	return name, ok && !slices.ContainsFunc(p.variants(f), func(v variant) bool { return v.normalized || v.null.isSet })
}

func (p *plan) isUnmapped(f *catalog.Field) bool {
	return !p.layout.blind && !slices.ContainsFunc(p.variants(f), variant.mapped)
}
