package survey

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/refusal"
)

const (
	sampledEvents = 200
	// A field with fewer values in the sample gets events of its own.
	fewestStored = 5
	fieldsAtOnce = 25
	// suspectForms finds e-mail addresses and credentials among all of a field's values, however rare.
	suspectForms = `.*[a-zA-Z0-9]\@[a-zA-Z0-9\-]+\.[a-zA-Z].*|\+[0-9][0-9 ().\-]{7,20}|(AKIA|AIza|eyJ|gh[pousr]_|xox[abprs]\-|[sr]k[_\-]|Bearer |\-\-\-\-\-BEGIN).*`
)

// sample reads some events. They show what no aggregation can: text, and fields that are masked or not indexed.
func (x index) sample(ctx context.Context, inv *Inventory) error {
	r, err := x.Search(ctx, sampledEvents, nil)
	if err != nil {
		return err
	}
	inv.Total = r.Hits.Total.Value
	seen := inv.store(r.Hits)
	for f, n := range seen {
		if f.Filled == 0 {
			f.Filled, f.Sampled = n, true
		}
	}
	rare := slices.DeleteFunc(inv.Filled(), func(f *Field) bool { return seen[f] >= min(fewestStored, f.Filled) })
	for fields := range slices.Chunk(rare, fieldsAtOnce) {
		r, err := x.Search(ctx, 0, map[string]Aggregation{"some": {Filters: existence(fields), Aggs: map[string]Aggregation{"inner": {TopHits: &topHitsAgg{fewestStored}}}}})
		if err != nil {
			return err
		}
		for _, b := range r.Aggregations["some"].Buckets {
			inv.store(b.Inner.Hits)
		}
	}
	slices.SortFunc(inv.Fields, func(a, b *Field) int { return strings.Compare(a.Name, b.Name) })
	return nil
}

// store keeps the values of some events, and returns how many of them have each field.
func (inv *Inventory) store(events hits) map[*Field]int64 {
	seen := map[*Field]int64{}
	for _, event := range events.Hits {
		has := map[*Field]bool{}
		inv.walk("", event.Source, func(name, value string) {
			if inv.ByName[name] == nil {
				inv.add(&Field{Name: name})
			}
			f := inv.ByName[name]
			f.Stored, has[f] = append(f.Stored, value), true
		})
		for f := range has {
			seen[f]++
		}
	}
	return seen
}

// walk visits each value of a document. All within a field that is mapped whole, such as a geo_point, counts as that field's.
func (inv *Inventory) walk(name string, node any, visit func(name, value string)) {
	switch node := node.(type) {
	case nil:
	case []any:
		for _, item := range node {
			inv.walk(name, item, visit)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(node)) {
			inv.walk(strings.TrimPrefix(name+"."+key, "."), node[key], visit)
		}
	default:
		for _, parent := range catalog.Parents(name) {
			if f := inv.ByName[parent]; f != nil && inv.Kind(f) == catalog.Object && f.Type != "object" && f.Type != "nested" {
				name = parent
				break
			}
		}
		visit(name, fmt.Sprint(node))
	}
}

// CountValues finds the top values of the filled fields, and the first and last of dates.
func (x index) CountValues(ctx context.Context, inv *Inventory) error {
	countable := slices.DeleteFunc(inv.Filled(), func(f *Field) bool {
		return f.Sampled || len(f.OtherTypes) > 0 || !cmp.Or(f.Twin, f).Countable || inv.Kind(f) == catalog.Object || inv.Kind(f) == catalog.Untyped
	})
	for fields := range slices.Chunk(countable, fieldsAtOnce) {
		if err := x.countValuesOf(ctx, inv, fields); err != nil {
			return err
		}
	}
	return nil
}

func (x index) countValuesOf(ctx context.Context, inv *Inventory, fields []*Field) error {
	aggs := map[string]Aggregation{}
	for i, f := range fields {
		counted := cmp.Or(f.Twin, f)
		add := func(prefix string, a Aggregation) {
			if f.nestedIn != "" {
				a = Aggregation{Nested: &nestedClause{Path: f.nestedIn}, Aggs: map[string]Aggregation{"inner": a}}
			}
			aggs[prefix+strconv.Itoa(i)] = a
		}
		if inv.Kind(f) == catalog.Instant {
			add("first", Aggregation{Min: &FieldRef{f.Name}})
			add("last", Aggregation{Max: &FieldRef{f.Name}})
			continue
		}
		add("top", Aggregation{Terms: &TermsAgg{Field: counted.Name, Size: mostValues, ShardSize: 1000}})
		if counted.Type == "keyword" {
			add("suspects", Aggregation{Terms: &TermsAgg{Field: counted.Name, Size: fewestStored, Include: suspectForms}})
		}
	}
	r, err := x.Search(ctx, 0, aggs)
	switch rejected := refusal.Is(err, refusal.Mismatch); {
	case rejected && len(fields) == 1: // A masked address, for one, cannot be counted.
		return nil
	case rejected:
		half := len(fields) / 2
		return cmp.Or(x.countValuesOf(ctx, inv, fields[:half]), x.countValuesOf(ctx, inv, fields[half:]))
	case err != nil:
		return err
	}
	for i, f := range fields {
		result := func(prefix string) *aggregated {
			a := r.Aggregations[prefix+strconv.Itoa(i)]
			return cmp.Or(a.Inner, &a)
		}
		f.First, f.Last, f.MoreValues = result("first").Time(), result("last").Time(), result("top").Other > 0
		for _, b := range result("top").Buckets {
			f.Top = append(f.Top, Counted{cmp.Or(b.KeyAsString, fmt.Sprint(b.Key)), b.DocCount})
		}
		for _, b := range result("suspects").Buckets {
			f.suspects = append(f.suspects, fmt.Sprint(b.Key))
		}
	}
	return nil
}
