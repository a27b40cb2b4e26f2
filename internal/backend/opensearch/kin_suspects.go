package opensearch

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/query"
)

// A difference reports whether it matters to an answer that a single value is not shown as it was logged.
type difference func(logged, shown query.Value) bool

// needsKin is the difference for an answer that redacts each value by itself.
func (p *plan) needsKin(logged, shown query.Value) bool {
	return shown != logged && query.Redacted(shown, p.Veil) != query.Redacted(logged, p.Veil)
}

// kinSuspects matches, of the events that match a clause, those in which a field may hold a credential that matters.
// It goes by the commands themselves if the engine can list them, and else by the hints of credentials.
func (p *plan) kinSuspects(ctx context.Context, k *query.Kin, among wire.Clause, matters difference) (wire.Clause, error) {
	suspects, isListed, err := p.listCommands(ctx, k, among, matters)
	if !isListed && err == nil {
		suspects, err = p.hintedKin(ctx, k, among)
	}
	return wire.AnyOf(suspects, p.tooLongIn(k)), err
}

// hintedKin spares the engine the long patterns of the hints in each field that has few values, by listing those.
func (p *plan) hintedKin(ctx context.Context, k *query.Kin, among wire.Clause) (wire.Clause, error) {
	hints := p.compileOverlap(k.MayHoldCredential())

	aggs := wire.Aggregations{}
	for _, l := range hints.leaves {
		if name, ok := p.listedAs(l.Field); ok {
			terms := &wire.TermsAgg{Field: name, Size: fewValues, ShardSize: fewValues}
			if !among.IsEverything() { // Or the engine would first number all the field's values.
				terms.ExecutionHint = "map"
			}
			aggs[aggregationOf(l.Field)] = wire.Aggregation{Terms: terms}
		}
	}

	if len(aggs) > 0 {
		r, err := p.search(ctx, wire.Request{Query: p.query(among), Aggs: aggs})
		if err != nil {
			return wire.Nothing, err
		}

		for _, l := range hints.leaves {
			if listed := r.Aggregations[aggregationOf(l.Field)]; listed != nil && listed.Other == 0 {
				l.narrowTo(aggs[aggregationOf(l.Field)].Terms.Field, listed.Buckets)
			}
		}
	}

	if hinted := hints.fit().maybe; statesIn(hinted) <= mostStates && hinted.Clauses() <= mostClauses/2 {
		return hinted, nil
	}
	return wire.Everything, nil
}

// narrowTo takes all the values that the engine lists under a name.
func (l *leaf) narrowTo(name string, values []wire.Aggregated) {
	var passed []string
	for _, b := range values {
		if l.Holds(b.Key) {
			passed = append(passed, query.Spell(b.Key))
		}
	}

	l.indexed = exactly(wire.Terms(name, passed...))
	l.closeGap()
}

// tooLongIn matches the events in which the index shows that it left out a value of some kin.
func (p *plan) tooLongIn(k *query.Kin) wire.Clause {
	var either []wire.Clause
	for _, f := range k.All() {
		for _, v := range p.variants(f) {
			switch whole, ok := v.whole(); {
			case !ok || whole.ignoreAbove == 0:
			case p.engine == config.Elasticsearch:
				either = append(either, wire.Terms("_ignored", whole.name))
			case v.words.name != "":
				either = append(either, v.reach(wire.AllOf(wire.Exists(v.words.name), wire.NoneOf(wire.Exists(whole.name)))))
			}
		}
	}
	return wire.AnyOf(either...)
}

// listCommands has the engine list each combination of the kin's values. It gives up on lists, and past scan_events.
func (p *plan) listCommands(
	ctx context.Context, k *query.Kin, among wire.Clause, matters difference,
) (suspects wire.Clause, isListed bool, err error) {
	fields := slices.DeleteFunc(k.All(), func(f *catalog.Field) bool { return !slices.ContainsFunc(p.variants(f), variant.mapped) })
	isUnlisted := func(f *catalog.Field) bool {
		_, ok := p.listedAs(f)
		return !ok
	}
	if isUnlisted(k.Own) || slices.ContainsFunc(fields, isUnlisted) {
		return wire.Nothing, false, nil
	}
	if listed, err := p.withLists(ctx, among, fields); len(listed) > 0 || err != nil {
		return wire.Nothing, false, err
	}

	var found []map[*catalog.Field]query.Value
	var after json.RawMessage
	for seen := 0; seen <= p.limits.ScanEvents && len(found) <= mostTexts; seen += groupsAtOnce {
		r, err := p.search(ctx, p.commandsRequest(fields, among, after))
		if err != nil {
			return wire.Nothing, false, err
		}

		page := valuesOf(r)
		for _, b := range page.Buckets {
			command := commandIn(b, fields)
			logged := func(f *catalog.Field) query.Value { return command[f] }
			if shown := k.Redacted(logged, logged); matters(command[k.Own], shown) {
				found = append(found, command)
			}
		}

		if len(page.Buckets) < groupsAtOnce {
			return p.havingValues(fields, found), true, nil
		}
		after = page.AfterKey
	}
	return wire.Nothing, false, nil
}

// listedAs names the indexed field whose values, as the engine lists them, are those that were logged.
func (p *plan) listedAs(f *catalog.Field) (string, bool) {
	isAltered := func(v variant) bool {
		whole, _ := v.whole()
		isPlain := whole.typeName == "keyword" && !v.normalized && !v.null.isSet && v.store == inSource && v.nestedIn == ""
		return v.mapped() && !isPlain
	}

	name, ok := p.countedAs(f)
	return name, ok && !p.layout.blind && !slices.ContainsFunc(p.variants(f), isAltered)
}

func (p *plan) commandsRequest(fields []*catalog.Field, among wire.Clause, after json.RawMessage) wire.Request {
	composite := &wire.CompositeAgg{Size: groupsAtOnce, After: after}
	for i, f := range fields {
		name, _ := p.countedAs(f)
		terms := wire.CompositeTerms{Field: name, MissingBucket: i > 0}
		composite.Sources = append(composite.Sources, wire.CompositeSource{strconv.Itoa(i): {"terms": terms}})
	}
	return wire.Request{Query: p.query(among), Aggs: wire.Aggregations{"values": {Composite: composite}}}
}

func commandIn(b wire.Aggregated, fields []*catalog.Field) map[*catalog.Field]query.Value {
	keys, _ := b.Key.(map[string]query.Value)

	command := map[*catalog.Field]query.Value{}
	for i, f := range fields {
		command[f] = keys[strconv.Itoa(i)]
	}
	return command
}

// havingValues matches each event that has one of some commands, and few others.
func (p *plan) havingValues(fields []*catalog.Field, commands []map[*catalog.Field]query.Value) wire.Clause {
	var all []wire.Clause
	for _, f := range fields {
		var values []string
		for _, command := range commands {
			if text, isText := command[f].(string); isText {
				values = append(values, text)
			}
		}

		if name, _ := p.countedAs(f); len(values) == len(commands) {
			all = append(all, wire.Terms(name, sortedSet(values)...))
		}
	}
	return wire.AllOf(all...)
}
