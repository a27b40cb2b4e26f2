package opensearch

import (
	"cmp"
	"context"
	"encoding/json"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

const (
	// groupsAtOnce is the size of a page. A stretch is meant to hold groupsPerStretch, so that most take one page.
	groupsAtOnce, groupsPerStretch = 10_000, 6500
	// Up to fewPages cost less than it does to find stretches.
	fewPages = 3
	// samplesPerStretch values are drawn to place each end.
	samplesPerStretch = 20
)

// A groupPager goes through the combinations of some fields' values, in the engine's order.
//
// Each page costs the engine a pass over every matching event. So where there are many, the first field's values are
// cut into stretches, and a page asks only for the events that have a value in one. Badly placed ends cost time, not truth.
type groupPager struct {
	plan *plan
	// among matches the events, and keys are how they hold the fields. first is the first of those.
	among wire.Clause
	keys  []indexed
	first *catalog.Field

	// fewest is about how many combinations there are at least, or 0 until that is estimated.
	fewest int
	// listed counts the combinations so far. after is the last, and from is its first value.
	listed int
	after  json.RawMessage
	from   string
	// ends are the last values of the stretches that are left, but for the final one, which is open.
	ends  []string
	isCut bool
	done  bool
}

// next returns the query and the aggregation for the next page.
func (p *groupPager) next() (wire.Clause, *wire.CompositeAgg) {
	composite := &wire.CompositeAgg{Size: groupsAtOnce, After: p.after}
	for i, h := range p.keys {
		composite.Sources = append(composite.Sources, wire.CompositeSource{strconv.Itoa(i): {"terms": {Field: h.name}}})
	}

	stretch := wire.Everything
	if p.isCut {
		stretch = wire.Within(p.keys[0].name, wire.Bounds{Gte: p.from, Lte: firstOf(p.ends)})
	}
	return p.plan.query(p.among, stretch), composite
}

// take moves on, and returns the buckets of a page that are whole.
func (p *groupPager) take(buckets []wire.Aggregated) []wire.Aggregated {
	// An event with a list brings values from beyond the stretch, whose other events were not asked for.
	if len(p.ends) > 0 {
		isBeyond := func(b wire.Aggregated) bool { return p.compare(firstValue(b), p.ends[0]) > 0 }
		if beyond := slices.IndexFunc(buckets, isBeyond); beyond >= 0 {
			buckets = buckets[:beyond]
		}
	}

	p.listed += len(buckets)
	if len(buckets) > 0 {
		last := buckets[len(buckets)-1]
		p.after, _ = json.Marshal(last.Key) // It was JSON.
		p.from = firstValue(last)
	}

	switch {
	case len(buckets) == groupsAtOnce:
	case len(p.ends) > 0:
		p.ends = p.ends[1:]
	default:
		p.done = true
	}
	return buckets
}

func firstValue(b wire.Aggregated) string {
	keys, _ := b.Key.(map[string]query.Value)
	return query.Spell(keys["0"])
}

// exceeds reports whether there are more combinations than a limit. After the first page it looks ahead,
// so that what must be refused is refused at once, and the rest is cut into stretches.
func (p *groupPager) exceeds(ctx context.Context, limit int) (bool, error) {
	if p.listed > groupsAtOnce || p.isCut || p.keys[0].nestedIn != "" {
		return p.listed > limit, nil
	}

	values, err := p.estimate(ctx)
	if err != nil {
		return false, err
	}

	p.fewest = slices.Max(values)
	if p.seemsOver(limit) {
		return true, nil
	}
	if p.fewest > fewPages*groupsAtOnce && p.canCut() {
		err = p.cut(ctx, values[0], p.fewest/groupsPerStretch)
	}
	return false, err
}

func (p *groupPager) seemsOver(limit int) bool {
	const leeway = 1.08 // The engines' estimates err by about 1%.
	return float64(p.fewest) > leeway*float64(limit)
}

// estimate returns about how many values each field has, in the events that have all.
func (p *groupPager) estimate(ctx context.Context) ([]int, error) {
	aggs := wire.Aggregations{}
	conditions := []wire.Clause{p.among}
	for i, h := range p.keys {
		aggs[strconv.Itoa(i)] = wire.Aggregation{Cardinality: &wire.FieldRef{Field: h.name}}
		if len(p.keys) > 1 {
			conditions = append(conditions, wire.Exists(h.name))
		}
	}

	r, err := p.plan.search(ctx, wire.Request{Query: p.plan.query(conditions...), Aggs: aggs})
	if err != nil {
		return nil, err
	}

	values := make([]int, len(p.keys))
	for i := range values {
		n, _ := r.Aggregation(strconv.Itoa(i)).Value.Int64()
		values[i] = int(n)
	}
	return values, nil
}

// canCut reports whether every index finds a range of the first field's values, in the order of compare.
func (p *groupPager) canCut() bool {
	key := p.keys[0]
	isOtherwise := func(v variant) bool {
		isAlike := v.name == key.name && v.typeName == key.typeName
		return v.mapped() && (!isAlike || !v.searchable || v.valuesOnly || v.normalized)
	}

	isOrdered := slices.Contains([]string{"keyword", "ip", "long", "integer"}, key.typeName)
	return isOrdered && !p.plan.layout.frugal && !slices.ContainsFunc(p.plan.variants(p.first), isOtherwise)
}

// cut places the ends of some stretches evenly in a sample of the first field's values.
func (p *groupPager) cut(ctx context.Context, values, stretches int) error {
	wanted := stretches * samplesPerStretch
	terms := &wire.TermsAgg{Field: p.keys[0].name, Size: 2 * wanted, Order: map[string]string{"_key": "asc"}}
	if values > wanted {
		terms.Include.OneIn = values/wanted + 1
	}

	r, err := p.plan.search(ctx, wire.Request{Query: p.plan.query(p.among), Aggs: wire.Aggregations{"values": {Terms: terms}}})
	if err != nil {
		return err
	}

	sample := valuesOf(r).Buckets
	step := max(1, len(sample)/stretches)
	for i := step; i < len(sample); i += step {
		if end := query.Spell(sample[i].Key); p.compare(end, p.from) > 0 {
			p.ends = append(p.ends, end)
		}
	}
	p.isCut = p.ends != nil
	return nil
}

// compare orders two of the first field's values as the engine does.
func (p *groupPager) compare(a, b string) int {
	switch p.keys[0].kind {
	case catalog.Address: // IPv4 lies inside IPv6.
		x, _ := netip.ParseAddr(a)
		y, _ := netip.ParseAddr(b)
		return netip.AddrFrom16(x.As16()).Compare(netip.AddrFrom16(y.As16()))
	case catalog.Integer:
		x, _ := strconv.ParseInt(a, 10, 64)
		y, _ := strconv.ParseInt(b, 10, 64)
		return cmp.Compare(x, y)
	default:
		return strings.Compare(a, b)
	}
}
