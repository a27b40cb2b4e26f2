// Package ranking orders the values of a field, or combinations of values: by count, by a sum, by the
// distinct values of another field, by whether they are new, or by how regularly they occur.
//
// A back end ranks only by count. For every other order it lists all the groups, and they are ranked
// here, so that a rare value is exactly that and not what a shard happened to keep. They pass by one at a
// time (listing.go), and only the best so far are kept (podium.go).
package ranking

import (
	"context"
	"fmt"
	"math"
	"slices"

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

// A Request says what to rank. Only Field, Order and Limit are required.
type Request struct {
	// Field and By are the keys.
	Field, By string
	// Distinct and Sum name fields to measure by, in place of the count. Sum decides if both are set.
	Distinct, Sum string
	// Part, if set, is what the values of Field are counted by. With Domain, Distinct may be Field too.
	Part  Part
	Order Order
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

	// entered counts those groups.
	entered int
	// hasLists is set if an event is counted in several groups.
	hasLists bool
	// respelt has the counted fields in which such an address was seen.
	respelt []catalog.Path
	// rarerRespelt are such values beyond Entries. They are as logged, so each may be hidden where it stands.
	rarerRespelt []query.Value
}

// An Entry is one group, and what was measured of it beside its count.
type Entry struct {
	query.Group
	Measures []query.Value
	// The lowest score comes first. name is the key as the caller sees it, once a tie has needed that.
	score float64
	name  string
	// excess is what the score has lost of a large sum.
	excess float64
}

// A Ranker makes rankings for one call.
type Ranker struct {
	Reader *analysis.Reader
	// Mask returns what the caller sees of a masked field's value. Ties are broken by that,
	// since the order of the real values would give them away.
	Mask func(*catalog.Field, query.Value) query.Value
}

// Rank ranks the events in scope.
func (k Ranker) Rank(ctx context.Context, scope query.Scope, req Request) (*Ranking, error) {
	if req.Order == Top && req.By == "" && req.Distinct == "" && req.Sum == "" && req.Part == "" {
		return k.mostFrequent(ctx, scope, req.Field, req.Limit)
	}

	c, err := k.newContest(scope, req)
	if err != nil {
		return nil, err
	}

	r, err := c.inOrder(ctx)
	if err != nil {
		return nil, err
	}

	if slices.ContainsFunc(r.Entries, func(e Entry) bool { return math.IsInf(e.Sum.Float(), 0) }) {
		return nil, query.SumOverflows(c.groups.Sum)
	}

	r.respelt = c.respelt
	if c.hasUnread {
		err = c.vet(ctx, r)
	}
	return r, err
}

func (c *contest) inOrder(ctx context.Context) (*Ranking, error) {
	switch c.Order {
	case Top, Rare:
		return c.rank(ctx, c.groups, everyGroup)
	case New:
		return c.rankNew(ctx)
	case Regular:
		return c.rankRegular(ctx)
	}
	return nil, fmt.Errorf("ranking: unknown order %q", c.Order)
}

// ByCount ranks every group of a request by its count.
func (k Ranker) ByCount(ctx context.Context, q query.Groups) (*Ranking, error) {
	q.Most = query.MostGroups
	c := &contest{Ranker: k, Request: Request{Limit: query.MostStreamed}}
	return c.rank(ctx, q, everyGroup)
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

	occurrences := found.Other
	for _, counted := range found.Top {
		r.Entries = append(r.Entries, byCount(query.Group{Key: []query.Value{counted.Value}, Count: counted.Count}))
		occurrences += counted.Count
	}
	r.hasLists = occurrences > r.Total-r.Missing

	for _, counted := range found.Top {
		r.respelt = noteRespelt(r.respelt, r.Keys, counted.Value)
	}
	for _, counted := range found.Next {
		if isRespelt(q.Field, counted.Value) {
			r.rarerRespelt = append(r.rarerRespelt, counted.Value)
		}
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
