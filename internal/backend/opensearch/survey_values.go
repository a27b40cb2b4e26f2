package opensearch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"picket/internal/backend"
	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/lazyregexp"
	"picket/internal/core/refusal"
)

// mostListed is how many of a field's values are quicker to fetch than to have the engine test.
const mostListed = 500

var suspectForms = lazyregexp.New(`(?s)^(?:` + backend.SuspectForms + `)$`)

// countValues finds the top values of the filled fields, and the first and last of dates.
func (c *Cluster) countValues(ctx context.Context, inv *backend.Inventory) error {
	countable := inv.Where(func(f *backend.Field) bool {
		if kind := inv.Kind(f); kind == catalog.Object || kind == catalog.Untyped {
			return false
		}
		if f.Type == "constant_keyword" && c.engine == config.OpenSearch {
			return false // It would list the names of the indexes.
		}
		return f.Filled > 0 && !f.Sampled && len(f.OtherTypes) == 0 && cmp.Or(f.Twin, f).Countable
	})

	if err := c.countEach(ctx, inv, countable, topQuestion); err != nil {
		return err
	}

	// The engine is slow to compile SuspectForms, and does so for each field. So it is spared those whose
	// every value is known by now, and those with few enough values to be listed and tested here.
	partlyKnown := slices.DeleteFunc(countable, func(f *backend.Field) bool {
		return !f.MoreValues || cmp.Or(f.Twin, f).Type != "keyword"
	})
	tested, err := c.testListedValues(ctx, inv, partlyKnown)
	if err != nil {
		return err
	}

	untested := slices.DeleteFunc(partlyKnown, func(f *backend.Field) bool { return tested[f] })
	return c.countEach(ctx, inv, untested, suspectQuestion)
}

// testListedValues finds the suspects of the fields that have few values, and returns which those are.
func (c *Cluster) testListedValues(
	ctx context.Context, inv *backend.Inventory, fields []*backend.Field,
) (tested map[*backend.Field]bool, err error) {
	ask := func(f *backend.Field, _ catalog.Kind) wire.Aggregations {
		return wire.Aggregations{"listed": {Terms: &wire.TermsAgg{Field: cmp.Or(f.Twin, f).Name, Size: mostListed}}}
	}

	tested = map[*backend.Field]bool{}
	keep := func(f *backend.Field, result func(name string) *wire.Aggregated) {
		listed := result("listed")
		if listed.Other > 0 {
			return
		}

		tested[f] = true
		for _, bucket := range listed.Buckets {
			value := fmt.Sprint(bucket.Key)
			if len(f.Suspects) < backend.MostSuspects && suspectForms().MatchString(value) {
				f.Suspects = append(f.Suspects, value)
			}
		}
	}

	// Long values can make a reply too large. What is not tested by then is left to the engine.
	err = c.countEach(ctx, inv, fields, valueQuestion{ask, keep})
	if errors.Is(err, conn.ErrTooLarge) {
		return tested, nil
	}
	return tested, err
}

// A valueQuestion is something to learn of a field's values.
type valueQuestion struct {
	ask func(f *backend.Field, kind catalog.Kind) wire.Aggregations
	// keep reads the results, by the names that ask gave them.
	keep func(f *backend.Field, result func(name string) *wire.Aggregated)
}

var (
	topQuestion     = valueQuestion{askTopValues, keepTopValues}
	suspectQuestion = valueQuestion{askSuspects, keepSuspects}
)

func (c *Cluster) countEach(ctx context.Context, inv *backend.Inventory, all []*backend.Field, q valueQuestion) error {
	for fields := range slices.Chunk(all, surveyFieldsAtOnce) {
		if err := c.countValuesOf(ctx, inv, fields, q); err != nil {
			return err
		}
	}
	return nil
}

// countValuesOf counts some fields in one request. If the engine rejects that, it halves them until it
// has found those that cannot be counted, such as a masked address, and leaves them without values.
func (c *Cluster) countValuesOf(
	ctx context.Context, inv *backend.Inventory, fields []*backend.Field, q valueQuestion,
) error {
	aggs := wire.Aggregations{}
	for i, f := range fields {
		for name, agg := range q.ask(f, inv.Kind(f)) {
			if f.NestedIn != "" {
				agg = wire.Aggregation{Nested: &wire.Nested{Path: f.NestedIn}, Aggs: wire.Aggregations{"values": agg}}
			}
			aggs[name+strconv.Itoa(i)] = agg
		}
	}

	reply, err := c.aggregate(ctx, inv.Location.Index, surveyedEvents(inv), aggs)
	rejected := refusal.Is(err, refusal.Mismatch)
	switch {
	case rejected && len(fields) == 1:
		return nil
	case rejected:
		half := len(fields) / 2
		if err := c.countValuesOf(ctx, inv, fields[:half], q); err != nil {
			return err
		}
		return c.countValuesOf(ctx, inv, fields[half:], q)
	case err != nil:
		return err
	}

	for i, f := range fields {
		q.keep(f, func(name string) *wire.Aggregated {
			result := reply.Aggregation(name + strconv.Itoa(i))
			return cmp.Or(result.Values, result)
		})
	}
	return nil
}

// askTopValues asks for the most frequent values, or for the span of a date.
func askTopValues(f *backend.Field, kind catalog.Kind) wire.Aggregations {
	if kind == catalog.Instant {
		when := &wire.FieldRef{Field: f.Name}
		return wire.Aggregations{"first": {Min: when}, "last": {Max: when}}
	}

	top := &wire.TermsAgg{Field: cmp.Or(f.Twin, f).Name, Size: backend.MostValues, ShardSize: 1000}
	return wire.Aggregations{"top": {Terms: top}}
}

func keepTopValues(f *backend.Field, result func(name string) *wire.Aggregated) {
	f.First = aggregatedTime(result("first"))
	f.Last = aggregatedTime(result("last"))

	top := result("top")
	f.MoreValues = top.Other > 0
	for _, bucket := range top.Buckets {
		value := cmp.Or(bucket.KeyAsString, fmt.Sprint(bucket.Key))
		f.Top = append(f.Top, backend.Counted{Value: value, Count: bucket.DocCount})
	}
}

func askSuspects(f *backend.Field, _ catalog.Kind) wire.Aggregations {
	suspects := &wire.TermsAgg{Field: cmp.Or(f.Twin, f).Name, Size: backend.MostSuspects, Include: wire.Included{Pattern: backend.SuspectForms}}
	return wire.Aggregations{"suspects": {Terms: suspects}}
}

func keepSuspects(f *backend.Field, result func(name string) *wire.Aggregated) {
	for _, bucket := range result("suspects").Buckets {
		f.Suspects = append(f.Suspects, fmt.Sprint(bucket.Key))
	}
}
