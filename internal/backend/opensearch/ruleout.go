package opensearch

import (
	"context"
	"slices"
	"strconv"
	"time"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

const (
	// A field with few values has them listed, so many fields at once as the engines' limit on buckets allows.
	fewValues    = 1000
	fieldsListed = 50

	costPerEventListed = 30 * time.Nanosecond
)

// ruleOut spares the engine the automata of a long pattern that is put to many fields, as a rule's keywords are.
// Most fields have few values, so it lists them, and drops each leaf that none of them passes.
func (d *decision) ruleOut(ctx context.Context, w *workload, walking []*leaf) error {
	listable := slices.DeleteFunc(slices.Clone(walking), func(l *leaf) bool {
		estimate, isSampled := w.values[l.held.name]
		isCheaper := time.Duration(w.events)*costPerEventListed < w.buildCost(l)
		return !isSampled || estimate > fewValues || !isCheaper || !l.isDecidedByIndexedValue()
	})
	if w.buildCost(listable...) < negligible {
		return nil
	}

	for some := range slices.Chunk(listable, fieldsListed) {
		aggs := wire.Aggregations{}
		for i, l := range some {
			aggs[strconv.Itoa(i)] = wire.Aggregation{Terms: &wire.TermsAgg{Field: l.held.name, Size: fewValues}}
		}

		r, err := d.plan.search(ctx, wire.Request{Query: d.plan.query(), Aggs: aggs})
		if err != nil {
			return err
		}

		for i, l := range some {
			listed := r.Aggregation(strconv.Itoa(i))
			passes := func(b wire.Aggregated) bool { return l.Holds(b.Key) }
			if listed.Other == 0 && !slices.ContainsFunc(listed.Buckets, passes) {
				l.indexed = exactly(wire.Nothing)
			}
		}
	}
	return nil
}

// isDecidedByIndexedValue reports whether the leaf can pass, outside its gap, only where a value in the index does.
func (l *leaf) isDecidedByIndexedValue() bool {
	_, isSubstring := l.Predicate.(query.Substring)
	_, seeksMarker := l.Unmarked()

	h := l.held
	isPlain := h.typeName == "keyword" && h.countable && !h.normalized && h.nestedIn == "" && !l.confined
	return l.OfRule && isSubstring && !seeksMarker && isPlain && l.Kind == catalog.Keyword
}
