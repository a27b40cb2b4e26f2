package opensearch

import (
	"context"
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

// A field's kin matter only in the events that have a lead (see veil.Lead). There are few programs,
// so the engine lists them, and those that are leads go back to it as terms.

// leadEvents has, for each lead, a clause for the events in which one field may have it.
type leadEvents map[*veil.Lead]wire.Clause

// liftKin narrows the veils that some leaves have for their kin to the events with a lead.
func (d *decision) liftKin(ctx context.Context, keep func(*leaf) bool) error {
	open := d.leavesWhere(func(l *leaf) bool {
		mayBeSure := !l.indexed.sure.IsNothing() || l.wholeValues != ""
		return l.veils.inKin != nil && mayBeSure && !l.indexed.maybe.IsNothing() && keep(l)
	})
	if open == nil || d.fit().exact {
		return nil
	}

	var kin []*query.Kin
	var matches []wire.Clause
	for _, l := range open {
		kin = append(kin, d.plan.kinOf(l.Field))
		matches = append(matches, l.reach(l.indexed.maybe))
	}

	bothPass := func(i int, alone, beside string) bool {
		return open[i].passes(alone, d.plan.Veil) && open[i].passes(beside, d.plan.Veil)
	}
	suspects, err := d.plan.kinSuspects(ctx, cheapened(wire.AnyOf(matches...)), kin, bothPass)
	for i, events := range suspects {
		open[i].veils.inKin = slices.DeleteFunc([]wire.Clause{events}, wire.Clause.IsNothing)
	}
	return err
}

// kinSuspects matches, for each of some fields, those among some events in which its kin may show a credential in it.
// It leaves out the commands of which isMoot says that it does not matter to the i-th field how they are redacted.
func (p *plan) kinSuspects(
	ctx context.Context, among wire.Clause, kin []*query.Kin, isMoot func(i int, alone, beside string) bool,
) ([]wire.Clause, error) {
	var before []*catalog.Field
	for _, k := range kin {
		for _, f := range k.Before {
			if !slices.Contains(before, f) {
				before = append(before, f)
			}
		}
	}

	found, err := p.findLeads(ctx, among, before)
	if err != nil {
		return nil, err
	}

	suspects := make([]wire.Clause, len(kin))
	for i, k := range kin {
		suspects[i] = p.ledEvents(k, found)
		if statesIn(suspects[i]) > mostStates/2/len(kin) || suspects[i].Clauses() > mostClauses/2/len(kin) {
			suspects[i] = wire.Everything
		}

		suspects[i], err = p.narrowToCommands(ctx, k, among, suspects[i], func(alone, beside string) bool { return isMoot(i, alone, beside) })
		if err != nil {
			return nil, err
		}
	}
	return suspects, nil
}

// ledEvents matches the events in which a field has a lead before it, and the flag that this needs.
func (p *plan) ledEvents(k *query.Kin, found map[*catalog.Field]leadEvents) wire.Clause {
	var either, unknown []wire.Clause
	for _, f := range k.Before {
		unknown = append(unknown, p.unlisted(f))
	}

	for _, lead := range veil.Leads() {
		var leading []wire.Clause
		for _, f := range k.MayLead(lead) {
			if events, ok := found[f][lead]; ok {
				leading = append(leading, events)
			}
		}
		if leading != nil {
			either = append(either, wire.AllOf(wire.AnyOf(leading...), p.flagged(k, lead)))
		}
	}
	return wire.AnyOf(append(either, unknown...)...)
}

// flagged matches the events whose command may have the flag that a lead needs.
func (p *plan) flagged(k *query.Kin, lead *veil.Lead) wire.Clause {
	if !lead.IsProgram() {
		return wire.Everything
	}

	var either []wire.Clause
	for _, f := range k.Flagged {
		if name, ok := p.loggedAs(f); ok {
			either = append(either, regexp(name, "(.*"+veil.BeforeFlag+")?("+lead.Flag+")", false), p.unlisted(f))
		} else {
			either = append(either, p.overlap(query.HasAny(f)).maybe)
		}
	}
	return wire.AnyOf(either...)
}

// findLeads looks for the leads in some fields. If one has too many values, it lists only those with a hint of a lead.
// If that fails too, it goes by the hints.
func (p *plan) findLeads(ctx context.Context, among wire.Clause, fields []*catalog.Field) (map[*catalog.Field]leadEvents, error) {
	found := map[*catalog.Field]leadEvents{}
	if err := p.listLeads(ctx, among, fields, found); err != nil {
		return nil, err
	}

	for _, f := range fields {
		if found[f] == nil {
			hinted := wire.AllOf(among, p.overlap(query.MayHaveLead(f, veil.Leads()...)).maybe)
			if err := p.listLeads(ctx, hinted, []*catalog.Field{f}, found); err != nil {
				return nil, err
			}
		}

		if found[f] == nil {
			hinted, err := p.hintedLeads(ctx, f)
			if err != nil {
				return nil, err
			}
			found[f] = hinted
		}
	}
	return found, nil
}

// listLeads adds the leads of each field of which the engine can list all the values that some events have.
func (p *plan) listLeads(ctx context.Context, among wire.Clause, fields []*catalog.Field, found map[*catalog.Field]leadEvents) error {
	aggs := wire.Aggregations{}
	for _, f := range fields {
		switch name, ok := p.listedAs(f); {
		case p.isUnmapped(f):
			found[f] = leadEvents{}
		case ok:
			terms := &wire.TermsAgg{Field: name, Size: mostTexts, ShardSize: mostTexts}
			if !among.IsEverything() { // Or the engine would first number all the field's values.
				terms.ExecutionHint = "map"
			}
			aggs[aggregationOf(f)] = wire.Aggregation{Terms: terms}
		}
	}
	if len(aggs) == 0 || p.vacant {
		return nil
	}

	r, err := p.search(ctx, wire.Request{Query: p.query(among), Aggs: aggs})
	if err != nil {
		return err
	}

	for _, f := range fields {
		if listed := r.Aggregations[aggregationOf(f)]; listed != nil && listed.Other == 0 {
			found[f] = leadsAmong(aggs[aggregationOf(f)].Terms.Field, listed.Buckets)
		}
	}
	return nil
}

// leadsAmong takes the values that the engine lists under a name.
func leadsAmong(name string, listed []wire.Aggregated) leadEvents {
	values := map[*veil.Lead][]string{}
	for _, b := range listed {
		value := query.Spell(b.Key)
		for _, lead := range veil.LeadsIn(value) {
			values[lead] = append(values[lead], value)
		}
	}

	events := leadEvents{}
	for lead := range values {
		events[lead] = wire.Terms(name, values[lead]...)
	}
	return events
}

// hintedLeads keeps the leads of which some event has a hint in a field.
func (p *plan) hintedLeads(ctx context.Context, f *catalog.Field) (leadEvents, error) {
	var hinted []wire.Clause
	for _, lead := range veil.Leads() {
		hinted = append(hinted, p.overlap(query.MayHaveLead(f, lead)).maybe)
	}

	matching, err := p.whichMatch(ctx, hinted)
	events := leadEvents{}
	for i, matches := range matching {
		if matches {
			events[veil.Leads()[i]] = hinted[i]
		}
	}
	return events, err
}

// listedAs names the indexed field that has a field's values whole, and takes patterns.
func (p *plan) listedAs(f *catalog.Field) (string, bool) {
	isOtherwise := func(v variant) bool {
		whole, _ := v.whole()
		isPlain := whole.typeName == "keyword" && whole.searchable && !whole.valuesOnly && v.nestedIn == ""
		return v.mapped() && !isPlain
	}

	name, ok := p.countedAs(f)
	return name, ok && !p.layout.blind && !slices.ContainsFunc(p.variants(f), isOtherwise)
}

// unlisted matches the events that may store a value of a field which the index lacks: one that is late, too long or only kept.
func (p *plan) unlisted(f *catalog.Field) wire.Clause {
	var either []wire.Clause
	for _, v := range p.variants(f) {
		if v.mapped() && (!v.searchable || v.computed || v.unknown != "") {
			either = append(either, wire.InIndexes(v.indexes...))
		}

		for _, a := range p.lateness(f, v.indexed) {
			if a.shows == nil {
				either = append(either, p.confine(a.events, v.indexes))
			}
		}

		switch whole, ok := v.whole(); {
		case !ok || whole.ignoreAbove == 0:
		case p.engine == config.Elasticsearch:
			either = append(either, wire.Terms("_ignored", whole.name))
		case v.words.name != "":
			either = append(either, v.reach(wire.AllOf(wire.Exists(v.words.name), wire.NoneOf(wire.Exists(whole.name)))))
		}
	}
	return wire.AnyOf(either...)
}
