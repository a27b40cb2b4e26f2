package opensearch

import (
	"context"
	"errors"
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

// No mapping says whether a command is a line or a list of arguments, and nearly all are lines. So a plan takes them
// for lines, and has the engine count their values beside its next request. If there are lists, it starts again.

// errListed fails a plan that took a list for a line.
var errListed = errors.New("opensearch: a command is a list")

// mayListCommand reports whether only the events can tell if a field holds whole lines or lists of arguments.
func (p *plan) mayListCommand(f *catalog.Field) bool {
	return !p.Veil.KeepCredentials && query.IsVeiled(f) && p.mayHoldArguments(f) && !veil.HoldsArguments(f)
}

// mayHoldArguments reports whether a list in a field is a command's arguments.
func (p *plan) mayHoldArguments(f *catalog.Field) bool {
	k := p.kinOf(f)
	return veil.MayHoldArguments(f) || (k != nil && k.MayBeList())
}

// awaitsOnlyLists reports whether a condition would be exact if its commands were known to be whole lines.
func (c condition) awaitsOnlyLists() bool {
	return !slices.ContainsFunc(c.leaves, func(l *leaf) bool {
		return !l.indexed.exact || l.gap.events != nil || len(l.veils.all()) > len(l.veils.inList)+len(l.veils.inKin)
	})
}

// liftLists veils a command as arguments if some of its sure matches are lists, and else leaves it to be a line.
func (d *decision) liftLists(ctx context.Context) error {
	if d.fit().exact {
		return nil
	}

	commands := d.leavesWhere(func(l *leaf) bool { return l.veils.inList != nil && !l.indexed.sure.IsNothing() })
	var fields []*catalog.Field
	var matches []wire.Clause
	for _, l := range commands {
		fields = append(fields, l.Field)
		matches = append(matches, l.reach(l.indexed.sure))
	}

	find := d.plan.presumeLines
	if d.plan.hasLists {
		find = d.plan.withLists
	}
	listed, err := find(ctx, wire.AnyOf(matches...), fields)
	if err != nil {
		return err
	}

	d.refit(func(l *leaf) { l.veils.inList = nil })
	for _, l := range commands {
		if slices.Contains(listed, l.Field) {
			l.veilItems()
		}
	}
	return nil
}

// withLists returns those of some fields in which an event that matches a clause may have several values.
// It goes by the engine's counts, and suspects each field that has none.
func (p *plan) withLists(ctx context.Context, among wire.Clause, fields []*catalog.Field) ([]*catalog.Field, error) {
	counted, others := p.byCountability(fields)
	if counted == nil {
		return others, nil
	}

	r, err := p.search(ctx, wire.Request{Query: p.query(cheapened(among)), Aggs: p.valueCounts(catalog.Paths(counted))})
	if err != nil {
		return nil, err
	}

	listed := slices.DeleteFunc(counted, func(f *catalog.Field) bool { return !hasLists(r, f) })
	return append(listed, others...), nil
}

// hasLists reads the reply to valueCounts.
func hasLists(r *wire.Reply, f *catalog.Field) bool {
	filled := r.Aggregation(aggregationOf(f))
	values, _ := filled.Values.OrEmpty().Value.Float64()
	return int64(values) != filled.DocCount
}

// cheapened widens a clause to all events if it costs less to aggregate those.
func cheapened(among wire.Clause) wire.Clause {
	if len(walksIn(among)) > 0 || among.Clauses() > mostClauses {
		return wire.Everything
	}
	return among
}

// presumeLines is withLists without the wait: the plan fails with errListed if the counts show a list.
func (p *plan) presumeLines(ctx context.Context, among wire.Clause, fields []*catalog.Field) ([]*catalog.Field, error) {
	counted, others := p.byCountability(fields)
	if counted == nil {
		return others, nil
	}

	beside := p.beside()
	p.proofs = append(slices.Clip(p.proofs), inBackground(func() error {
		listed, err := beside.withLists(ctx, among, counted)
		if len(listed) > 0 {
			return errListed
		}
		return err
	}))
	return others, nil
}

// byCountability parts the fields of which the engine can count each event's values from the others.
func (p *plan) byCountability(fields []*catalog.Field) (counted, others []*catalog.Field) {
	isNested := func(v variant) bool { return v.nestedIn != "" }

	for _, f := range fields {
		if _, ok := p.countedAs(f); ok && !p.layout.blind && !slices.ContainsFunc(p.variants(f), isNested) {
			counted = append(counted, f)
		} else {
			others = append(others, f)
		}
	}
	return counted, others
}
