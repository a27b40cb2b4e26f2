// Package ranking orders the values of a field, or combinations of values: by count, by a sum, by the
// distinct values of another field, by whether they are new, or by how regularly they occur.
//
// A back end ranks only by count. For every other order it lists all the groups, and they are ranked
// here, so that a rare value is exactly that and not what a shard happened to keep.
package ranking

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"picket/internal/analysis"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// An Order is what comes first in a ranking.
type Order string

// The orders.
const (
	// Top puts the greatest measure first, and Rare the least.
	Top  Order = "top"
	Rare Order = "rare"
	// New keeps what the span before the window lacks.
	New Order = "new"
	// Regular puts the steadiest gaps between events first.
	Regular Order = "regular"
)

// largestExactSum is where the log store's float64 starts to round whole numbers.
const largestExactSum = 1 << 53

// A Request says what to rank. Only Field, Order and Limit are required.
type Request struct {
	// Field and By are the keys.
	Field, By string
	// Distinct and Sum name fields to measure by, in place of the count. Sum decides if both are set.
	Distinct, Sum string
	// ByDomain counts the names in Field by their registered domain. Distinct may then be Field too.
	ByDomain bool
	Order    Order
	// Baseline is the span that New compares with, as the caller wrote it.
	Baseline string
	// Limit is how many entries are needed. A ranking may hold more.
	Limit int
}

// A Ranking is groups in order. Their keys are as stored, not fit to show.
type Ranking struct {
	Keys    []catalog.Path
	Entries []Entry
	// Measures name each entry's measures.
	Measures []string

	// Total counts the events in scope; Other, those of groups that Entries lacks; Missing, those of no group.
	Total, Other, Missing int64
	// Distinct counts the groups, before any were left out.
	Distinct          int64
	DistinctEstimated bool

	// Baseline is set for the order New.
	Baseline *Baseline
	// Note says how many groups the order kept.
	Note string
}

// An Entry is one group, and what was measured of it beside its count.
type Entry struct {
	query.Group
	Measures []query.Value
	// The lowest score comes first.
	score float64
}

// A Ranker makes rankings for one call.
type Ranker struct {
	Reader *analysis.Reader
	// Mask returns what the caller sees of a masked field's value. Ties are broken by that,
	// since the order of the real values would give them away.
	Mask func(*catalog.Field, query.Value) query.Value

	byDomain bool
}

// Rank ranks the events in scope.
func (k Ranker) Rank(ctx context.Context, scope query.Scope, req Request) (*Ranking, error) {
	k.byDomain = req.ByDomain
	if req.Order == Top && req.By == "" && req.Distinct == "" && req.Sum == "" && !req.ByDomain {
		return k.mostFrequent(ctx, scope, req.Field, req.Limit)
	}

	r, q, err := k.measure(ctx, scope, req)
	if err != nil {
		return nil, err
	}

	switch req.Order {
	case Top:
	case Rare:
		for i := range r.Entries {
			r.Entries[i].score *= -1
		}
	case New:
		err = k.keepNew(ctx, r, q, req.Baseline)
	case Regular:
		err = k.keepRegular(ctx, r, q)
	default:
		err = fmt.Errorf("ranking: unknown order %q", req.Order)
	}
	if err != nil {
		return nil, err
	}

	k.sort(r)
	return r, nil
}

// ByCount ranks every group of a request by its count.
func (k Ranker) ByCount(ctx context.Context, q query.Groups) (*Ranking, error) {
	r, err := k.list(ctx, q)
	if err != nil {
		return nil, err
	}
	k.sort(r)
	return r, nil
}

// mostFrequent lets the back end rank, which takes one request however many values there are.
func (k Ranker) mostFrequent(ctx context.Context, scope query.Scope, field string, limit int) (*Ranking, error) {
	q, err := scope.Top(field, limit)
	if err != nil {
		return nil, err
	}
	if q.Field.Masked {
		q.Limit++
	}
	found, err := k.Reader.Top(ctx, q)
	if err != nil {
		return nil, err
	}

	// The back end breaks ties by the real values, so which of them it kept would give their order away.
	if q.Field.Masked && len(found.Top) > limit && found.Top[limit].Count == found.Top[limit-1].Count {
		r, err := k.ByCount(ctx, query.Groups{Scope: scope, Keys: []catalog.Path{q.Field}})
		if !refusal.Is(err, refusal.OverLimit) {
			return r, err
		}
		k.dropTies(&found)
	}

	r := &Ranking{
		Keys:              []catalog.Path{q.Field},
		Total:             found.Total,
		Other:             found.Other,
		Missing:           found.Missing,
		Distinct:          found.Distinct,
		DistinctEstimated: found.DistinctEstimated,
	}
	for _, counted := range found.Top {
		r.add(query.Group{Key: []query.Value{counted.Value}, Count: counted.Count})
	}

	if q.Field.Masked { // Ties come in the order of the real values.
		k.sort(r)
	}
	return r, nil
}

// dropTies leaves out the values that share the lowest count.
func (k Ranker) dropTies(found *query.Values) {
	lowest := found.Top[len(found.Top)-1].Count
	first := slices.IndexFunc(found.Top, func(c query.Counted) bool { return c.Count == lowest })

	found.Other += lowest * int64(len(found.Top)-first)
	found.Top = found.Top[:first]
	k.Reader.Note(fmt.Sprintf("Too many masked values have a count of %d to list some of them. Narrow the window, or add filters.", lowest))
}

// list reads every group, in no order.
func (k Ranker) list(ctx context.Context, q query.Groups) (*Ranking, error) {
	found, err := k.Reader.Groups(ctx, q)
	if err != nil {
		return nil, err
	}
	return rankingOf(q, found), nil
}

func rankingOf(q query.Groups, found query.Grouped) *Ranking {
	r := &Ranking{Keys: q.Keys, Total: found.Total, Missing: found.Missing, Distinct: int64(len(found.Groups))}
	for _, g := range found.Groups {
		r.add(g)
	}
	return r
}

// add scores a group by its count.
func (r *Ranking) add(g query.Group) {
	r.Entries = append(r.Entries, Entry{Group: g, score: -float64(g.Count)})
}

// measure lists every group with the measures asked for. It also returns the query that listed them.
func (k Ranker) measure(ctx context.Context, scope query.Scope, req Request) (*Ranking, query.Groups, error) {
	keys := []string{req.Field}
	if req.By != "" {
		keys = append(keys, req.By)
	}
	q, err := scope.Groups(keys...)
	if err != nil {
		return nil, q, err
	}
	if req.Sum != "" {
		q, err = q.Summing(req.Sum)
		if err != nil {
			return nil, q, err
		}
	}

	var r *Ranking
	byNames := req.ByDomain && req.Distinct == req.Field
	if req.ByDomain {
		r, err = k.listDomains(ctx, q, byNames)
	} else {
		r, err = k.list(ctx, q)
	}
	if err != nil {
		return nil, q, err
	}

	if req.Distinct != "" && !byNames {
		if err := k.addDistinct(ctx, r, scope, keys, req.Distinct); err != nil {
			return nil, q, err
		}
	}
	if req.Sum != "" {
		k.addSums(r, q.Sum)
	}
	return r, q, nil
}

// lastKeyValues returns the values of q's last key, by the identity of the keys before it.
func (k Ranker) lastKeyValues(ctx context.Context, q query.Groups) (map[string][]query.Value, error) {
	found, err := k.groups(ctx, k.Reader, q)
	if err != nil {
		return nil, err
	}

	last := len(q.Keys) - 1
	values := map[string][]query.Value{}
	for _, g := range found.Groups {
		id := query.Identity(g.Key[:last])
		values[id] = append(values[id], g.Key[last])
	}
	return values, nil
}

// addDistinct scores each entry by how many values of a field its events have.
func (k Ranker) addDistinct(ctx context.Context, r *Ranking, scope query.Scope, keys []string, field string) error {
	q, err := scope.Groups(append(keys, field)...)
	if err != nil {
		return err
	}
	values, err := k.lastKeyValues(ctx, q)
	if err != nil {
		return err
	}

	r.scoreByDistinct(field, func(id string) int { return len(values[id]) })
	return nil
}

// scoreByDistinct takes the number of a field's values for the identity of each key.
func (r *Ranking) scoreByDistinct(field string, distinct func(id string) int) {
	r.Measures = append(r.Measures, "distinct "+field)
	for i := range r.Entries {
		e := &r.Entries[i]
		n := distinct(query.Identity(e.Key))
		e.Measures = append(e.Measures, n)
		e.score = -float64(n)
	}
}

// addSums scores each entry by the sum that came with its group.
func (k Ranker) addSums(r *Ranking, field catalog.Path) {
	r.Measures = append(r.Measures, "sum "+field.String())
	for i := range r.Entries {
		e := &r.Entries[i]
		sum := strconv.FormatFloat(e.Sum, 'g', 15, 64) // Further digits are the noise of adding.
		if field.Kind == catalog.Integer {
			sum = strconv.FormatFloat(e.Sum, 'f', -1, 64)
			if math.Abs(e.Sum) >= largestExactSum {
				k.Reader.Note("The log store rounds sums beyond 2^53 to about 16 digits.")
			}
		}
		e.Measures = append(e.Measures, json.Number(sum))
		e.score = -e.Sum
	}
}

// sort orders by score. It breaks ties by count, and then by the keys as the caller sees them.
func (k Ranker) sort(r *Ranking) {
	type namedEntry struct {
		Entry
		name string
	}
	named := make([]namedEntry, len(r.Entries))
	for i, e := range r.Entries {
		named[i].Entry = e
		for j, v := range e.Key {
			if r.Keys[j].Masked {
				v = k.Mask(r.Keys[j].Field, v)
			}
			named[i].name += fmt.Sprint(v, "\x00")
		}
	}

	slices.SortFunc(named, func(a, b namedEntry) int {
		return cmp.Or(
			cmp.Compare(a.score, b.score),
			cmp.Compare(b.Count, a.Count),
			strings.Compare(a.name, b.name),
		)
	})
	for i, e := range named {
		r.Entries[i] = e.Entry
	}
}
