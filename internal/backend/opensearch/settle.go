package opensearch

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

// Of values that may be whole messages, far fewer are listed than of names and numbers.
const mostTexts = 2000

// settle decides tests value by value. A million events may have only a few values in doubt,
// and the engine can list those.
func (d *decision) settle(ctx context.Context) error {
	open := d.leavesWhere(func(l *leaf) bool { return (!l.indexed.exact || len(l.veils.inValue) > 0) && l.wholeValues != "" })
	if d.fit().exact {
		return nil
	}

	// An aggregation fails if it also reaches an index that holds its field as another type.
	for len(open) > 0 {
		indexes := open[0].held.indexes
		isAlike := func(l *leaf) bool { return slices.Equal(l.held.indexes, indexes) }

		alike := slices.DeleteFunc(slices.Clone(open), func(l *leaf) bool { return !isAlike(l) })
		if err := d.settleAlike(ctx, alike); err != nil {
			return err
		}
		open = slices.DeleteFunc(open, isAlike)
	}
	return nil
}

// settleAlike takes leaves of the same indexes.
func (d *decision) settleAlike(ctx context.Context, open []*leaf) error {
	among := wire.Everything
	if open[0].confined {
		among = wire.InIndexes(open[0].held.indexes...)
	}

	aggs := wire.Aggregations{}
	for i, l := range open {
		aggs[strconv.Itoa(i)] = l.doubtfulValues(wire.MostTerms / len(open))
	}
	r, err := d.plan.search(ctx, wire.Request{Query: d.plan.query(among), Aggs: aggs})
	if err != nil {
		return err
	}

	for i, l := range open {
		listed := r.Aggregation(strconv.Itoa(i))
		if listed.Events != nil {
			listed = listed.Events
		}
		if listed.Values.OrEmpty().Other > 0 && l.isSettledByPages() {
			if err := d.settleByPages(ctx, l); err != nil {
				return err
			}
			continue
		}
		l.settle(listed.Values.OrEmpty(), d.plan)

		for _, b := range listed.Values.OrEmpty().Buckets {
			d.plan.noteUnclear(l, b.Key)
		}
	}
	return nil
}

// noteUnclear warns if a range passes over a value that some would read as a number.
func (p *plan) noteUnclear(l *leaf, v query.Value) {
	if _, isRange := l.Predicate.(query.Range); !isRange {
		return
	}

	for _, item := range listOf(v) {
		if text, isText := item.(string); isText && query.IsUnclearNumber(text) {
			p.warn("Some values of %s are written like 1,5 or .5, and were not compared as numbers. See them with top_values.", l.Subject())
		}
	}
}

// doubtfulValues lists the values of the events, or of the nested objects, that are in doubt.
func (l *leaf) doubtfulValues(most int) wire.Aggregation {
	terms := &wire.TermsAgg{Field: l.wholeValues, Size: most}
	if l.isSettledByPages() {
		terms.Size = min(most, groupsAtOnce)
	}
	if needlesOf(l.Test) != nil {
		terms.Size = min(most, mostTexts)
		terms.ExecutionHint = "map" // Or the engine would first number all the field's values.
	}
	terms.ShardSize = terms.Size

	inner := wire.Aggregations{"values": {Terms: terms}}
	if l.held.nestedIn != "" {
		inner = wire.Aggregations{"events": {Nested: &wire.Nested{Path: l.held.nestedIn}, Aggs: inner}}
	}

	doubtful := l.indexed.doubt()
	if len(l.veils.inValue) > 0 {
		doubtful = l.indexed.maybe
	}
	return wire.Aggregation{Filter: new(l.reach(doubtful)), Aggs: inner}
}

// settle is sure of the listed values that pass. If the list is complete, no doubt remains.
func (l *leaf) settle(listed *wire.Aggregated, p *plan) {
	if wanted, ok := l.Predicate.(query.Pseudonyms); ok {
		l.settlePseudonyms(wanted, listed)
		return
	}

	var passed []string
	for _, b := range listed.Buckets {
		if value := fmt.Sprint(b.Key); l.passes(value, p.Veil) {
			passed = append(passed, value)
		}
	}

	settled := wire.Terms(l.wholeValues, passed...)
	switch {
	case listed.Other > 0:
		l.indexed.sure = wire.AnyOf(l.indexed.sure, settled)
	case len(l.veils.inValue) > 0:
		// Beside its kin, a value may show what it would hide by itself.
		led := wire.AllOf(l.indexed.maybe, wire.AnyOf(l.veils.inKin...))
		l.indexed = fit{sure: settled, maybe: wire.AnyOf(settled, led), exact: led.IsNothing()}
		l.veils.inValue = nil

		l.echoing.narrow(passed)
		if encoding := those(passed, p.mayEncodeHidden); len(encoding) > 0 {
			l.veils.repeated = append(l.veils.repeated, l.reach(wire.Terms(l.wholeValues, encoding...)))
		}
	default:
		l.indexed = exactly(wire.AnyOf(l.indexed.sure, settled))
	}
}

// those returns the values that meet a condition.
func those[T any](values []T, meets func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(values), func(value T) bool { return !meets(value) })
}

// isSettledByPages reports whether a test is for hosts' names, of which no clause can rule any out, and few pass.
func (l *leaf) isSettledByPages() bool {
	_, isForHosts := l.Predicate.(query.InHosts)
	return isForHosts && l.held.nestedIn == "" && len(l.veils.inValue) == 0
}

// settleByPages lists all the values, and keeps only those that pass. If they are too many, the doubt remains.
func (d *decision) settleByPages(ctx context.Context, l *leaf) error {
	whole, _ := l.held.whole()
	pages := &groupPager{plan: d.plan, among: l.reach(l.indexed.doubt()), keys: []indexed{whole}, first: l.Field}

	var passed []string
	for {
		among, composite := pages.next()
		r, err := d.plan.search(ctx, wire.Request{Query: among, Aggs: wire.Aggregations{"values": {Composite: composite}}})
		if err != nil {
			return err
		}

		for _, b := range pages.take(valuesOf(r).Buckets) {
			if value := firstValue(b); l.passes(value, d.plan.Veil) {
				passed = append(passed, value)
			}
		}

		if pages.done {
			l.indexed = exactly(wire.AnyOf(l.indexed.sure, wire.Terms(l.wholeValues, passed...)))
			return nil
		}
		if exceeds, err := pages.exceeds(ctx, query.MostStreamed); exceeds || err != nil {
			return err
		}
	}
}

// passes tests a value that the engine listed, as the caller is shown it.
func (l *leaf) passes(value string, v veil.Veil) bool {
	if !l.Fixed {
		value = veil.Seal(v.Redact(value))
	}
	return l.Holds(query.Normalize(l.Kind, value))
}
