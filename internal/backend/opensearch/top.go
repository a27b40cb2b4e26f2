package opensearch

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

const (
	// Up to listed values, their number is exact.
	listed = 1000
	// Each shard offers its own top values. Where that leaves doubt, it is asked for many more.
	shallowShard, deepShard = 2000, 100_000
)

// Top returns a field's most frequent values.
func (c *Client) Top(ctx context.Context, q query.Top) (query.Values, error) {
	if q.Field.Field == nil {
		return query.Values{}, query.ErrUnchecked
	}
	var values query.Values
	question := asked{Scope: q.Scope, counted: []catalog.Path{q.Field}}
	result, err := c.answer(ctx, question, func(p *plan) (total int64, err error) {
		if values, err = p.top(ctx, q); err != nil {
			return 0, err
		}
		return values.Total, p.checkReturned(ctx, q, values.Top)
	})
	values.Result = result
	return values, err
}

func (p *plan) top(ctx context.Context, q query.Top) (query.Values, error) {
	if !p.vacant && p.countsByIndex(q.Field.Field) {
		return p.topOfGroups(ctx, q)
	}

	groups := query.Groups{Scope: q.Scope, Keys: []catalog.Path{q.Field}}
	m, err := p.miscountOf(ctx, groups)
	if err != nil {
		return query.Values{}, err
	}

	switch grouped, done, err := p.recount(ctx, groups, m); {
	case refusal.Is(err, refusal.OverLimit):
		p.concedeMiscount(m, "there are too many values to count them again")
	case done || err != nil:
		return ranked(grouped, q.Limit), err
	}
	return p.topIndexed(ctx, q)
}

// topOfGroups ranks every value as it is shown.
func (p *plan) topOfGroups(ctx context.Context, q query.Top) (query.Values, error) {
	grouped, err := p.groups(ctx, query.Groups{Scope: q.Scope, Keys: []catalog.Path{q.Field}})
	return ranked(grouped, q.Limit), err
}

func ranked(grouped query.Grouped, limit int) query.Values {
	slices.SortFunc(grouped.Groups, func(a, b query.Group) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), strings.Compare(query.Spell(a.Key[0]), query.Spell(b.Key[0])))
	})

	v := query.Values{Result: grouped.Result, Missing: grouped.Missing, Distinct: int64(len(grouped.Groups))}
	for _, group := range grouped.Groups {
		v.Top = append(v.Top, query.Counted{Value: group.Key[0], Count: group.Count})
	}
	keepFirst(&v, limit)
	return v
}

// keepFirst counts the values beyond a limit among the others.
func keepFirst(v *query.Values, limit int) {
	kept := min(limit, len(v.Top))
	v.Next = v.Top[kept:]
	v.Top = v.Top[:kept:kept]

	for _, rest := range v.Next {
		v.Other += rest.Count
	}
}

// topIndexed lets the engine rank the values that it indexed.
func (p *plan) topIndexed(ctx context.Context, q query.Top) (query.Values, error) {
	h, err := p.countable(q.Field.Field)
	if err != nil {
		return query.Values{}, err
	}
	r, err := p.search(ctx, p.topRequest(h, max(listed, q.Limit), shallowShard))
	if err == nil && (!certain(valuesOf(r), h, q.Limit) || (p.mayMergeUnlisted(r, q) && distinctIn(r) <= mostHits)) {
		r, err = p.search(ctx, p.topRequest(h, mostHits, deepShard))
	}
	if err != nil {
		return query.Values{}, err
	}

	found := valuesOf(r)
	occurrences := found.Other
	for _, b := range found.Buckets {
		occurrences += b.DocCount
	}
	lists := occurrences > r.Total()-r.Aggregation("missing").DocCount
	isCertain := certain(found, h, q.Limit)

	isShown, err := p.showListed(ctx, r, h, q, lists)
	if err != nil {
		return query.Values{}, err
	}
	if !isShown {
		return p.topOfGroups(ctx, q)
	}

	if p.mayMergeUnlisted(r, q) {
		p.assume("No rare values of %s differ only in a credential, and would rank if they were counted as one.", q.Field)
	}

	v := topValues(r, h, q)
	if !isCertain {
		doubt := max(found.ErrorBound, found.Buckets[len(found.Buckets)-1].DocCount)
		p.warn("%s has too many values to rank them exactly across shards: "+
			"a count may be low, or a value missing, by up to %d. "+
			"Narrow the window or add filters.", q.Field, doubt)
	}
	p.noteRollUps(r)

	reason, err := p.unindexed(ctx, q.Field, gaps{
		absent: v.Missing > 0,
		lists:  lists,
		masked: v.Total > 0 && occurrences == 0,
	})
	if reason != "" {
		p.warn("%s", reason)
	}
	return v, err
}

// topValues reads the reply to a topRequest.
func topValues(r *wire.Reply, h indexed, q query.Top) query.Values {
	found := valuesOf(r)
	v := query.Values{
		Result:   query.Result{Total: r.Total()},
		Other:    found.Other,
		Missing:  r.Aggregation("missing").DocCount,
		Distinct: int64(len(found.Buckets)),
	}

	for _, b := range found.Buckets {
		v.Top = append(v.Top, query.Counted{Value: bucketKey(&b, h, q.Field.Kind), Count: eventsIn(&b)})
	}
	slices.SortStableFunc(v.Top, func(a, b query.Counted) int { return cmp.Compare(b.Count, a.Count) })
	keepFirst(&v, q.Limit)

	if found.Other > 0 {
		v.Distinct = max(distinctIn(r), v.Distinct+1)
		v.DistinctEstimated = true
	}
	return v
}

// distinctIn is the engine's estimate of how many values there are.
func distinctIn(r *wire.Reply) int64 {
	estimate, _ := cmp.Or(r.Aggregation("inside").Distinct, r.Aggregation("distinct")).Value.Int64()
	return estimate
}

// noteRollUps compares the total with the aggregation named events, which weighs each document by its _doc_count.
func (p *plan) noteRollUps(r *wire.Reply) {
	if r.Aggregation("events").DocCount != r.Total() {
		p.warn("Some documents are roll-ups (_doc_count): the counts weigh them as many events, and the total as one.")
	}
}

// countable returns the one way in which the indexes hold a field that is to be aggregated.
// Mixed types cannot be merged: the engine would read a word as an address.
func (p *plan) countable(f *catalog.Field) (indexed, error) {
	if p.vacant {
		return asCatalogued(f), nil
	}

	if p.countsByIndex(f) {
		return indexed{name: indexName, kind: catalog.Keyword}, nil
	}

	held := p.variants(f)
	p.noteUnmapped(f.Name, held)
	held = slices.DeleteFunc(held, func(v variant) bool { return !v.mapped() })
	if len(held) == 0 {
		return indexed{}, p.unmapped(f.Name)
	}

	first := held[0].indexed
	for _, v := range held {
		if !v.mergesWith(first) {
			return first, p.conflict(f.Name, f, held)
		}
		if !v.countable {
			return first, refusal.New(refusal.Mismatch,
				"The log store holds %s (as %s) without doc values that picket can use, "+
					"so its values cannot be counted here. Narrow the window, or read it with search_events.",
				f.Name, v.typeName)
		}
	}

	if first.typeName == "date_nanos" {
		return first, refusal.New(refusal.Mismatch,
			"%s holds nanoseconds, which the log store would round before counting, "+
				"and there are too many events to read. Narrow the window, or use event_histogram.", f.Name)
	}
	return first, nil
}

// mergesWith reports whether one aggregation can count both ways of holding a field.
func (h indexed) mergesWith(other indexed) bool {
	if h.name != other.name || h.kind != other.kind || h.nestedIn != other.nestedIn || h.kind == catalog.Text {
		return false
	}

	bothSigned := h.kind == catalog.Integer && h.typeName != "unsigned_long" && other.typeName != "unsigned_long"
	return h.typeName == other.typeName || h.kind == catalog.Keyword || bothSigned
}

func (p *plan) topRequest(h indexed, size, shardSize int) wire.Request {
	values := wire.Aggregation{Terms: &wire.TermsAgg{Field: h.name, Size: size, ShardSize: shardSize, ShowError: true}}
	missing := wire.Aggregation{Missing: &wire.FieldRef{Field: h.name}}
	if h.kind == catalog.Instant {
		values.Terms.Format = isoFormat
	}
	if h.nestedIn != "" {
		values.Aggs = wire.Aggregations{"events": {ReverseNested: &struct{}{}}}
		missing = wire.Aggregation{Filter: new(wire.NoneOf(h.reach(wire.Exists(h.name))))}
	}

	aggs := h.inside(wire.Aggregations{"values": values, "distinct": {Cardinality: &wire.FieldRef{Field: h.name}}})
	aggs["missing"] = missing
	aggs["events"] = wire.Aggregation{Filter: &wire.Everything}
	return wire.Request{Query: p.query(), TrackTotalHits: true, Aggs: aggs}
}

// certain reports whether the first limit values are the true top, each with its true count.
func certain(found *wire.Aggregated, h indexed, limit int) bool {
	if found.Other == 0 || len(found.Buckets) == 0 {
		return true
	}
	if h.nestedIn != "" { // The engine ranks these by objects, not by events.
		return false
	}

	top := found.Buckets[:min(limit, len(found.Buckets))]
	lowest := top[len(top)-1].DocCount
	for i, b := range found.Buckets {
		if b.ErrorBound != 0 && (i < len(top) || b.DocCount+b.ErrorBound > lowest) {
			return false
		}
	}
	// A value that is not listed has at most the last listed count, plus all that the shards left out.
	return found.ErrorBound == 0 ||
		(found.ErrorBound > 0 && found.Buckets[len(found.Buckets)-1].DocCount+found.ErrorBound <= lowest)
}

// eventsIn returns how many events a bucket holds, which for a nested field is not how many objects.
func eventsIn(a *wire.Aggregated) int64 { return cmp.Or(a.Events, a).DocCount }

// indexName is counted in place of a field that is constant in each index.
const indexName = "_index"

// keyOf is bucketKey for any field that countable allows.
func (p *plan) keyOf(a *wire.Aggregated, h indexed, f *catalog.Field) query.Value {
	if h.name == indexName && f.Name != indexName {
		return query.Normalize(f.Kind, p.originOf(fmt.Sprint(a.Key), f).held.constant.text)
	}
	return bucketKey(a, h, f.Kind)
}

// bucketKey returns a bucket's key as the event had it.
func bucketKey(a *wire.Aggregated, h indexed, kind catalog.Kind) query.Value {
	key := a.Key
	switch number, _ := key.(json.Number); h.kind {
	case catalog.Boolean:
		key = cmp.Or(a.KeyAsString, fmt.Sprint(key))
	case catalog.Instant:
		if millis, err := number.Int64(); err == nil && a.KeyAsString == "" {
			return time.UnixMilli(millis)
		}
		key = a.KeyAsString
	default:
		key = h.shortest(key)
	}
	return query.Normalize(kind, key)
}

// shortest drops the digits that the engine adds to a float when it widens it.
func (h indexed) shortest(v query.Value) query.Value {
	number, _ := v.(json.Number)
	n, err := number.Float64()
	if err != nil || h.kind != catalog.Decimal {
		return v
	}

	bits := 64
	if h.typeName == "float" || h.typeName == "half_float" {
		bits = 32
	}
	return json.Number(strconv.FormatFloat(n, 'f', -1, bits))
}
