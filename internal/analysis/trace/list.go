package trace

import (
	"context"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

// manyEvents is where it pays to ask whether most of them are one indicator's.
const manyEvents = 5000

// Count finds each of a list of indicators, and returns their tallies in the same order.
// Beside an error it returns the tallies that were finished.
//
// The events are read once. An indicator that has too many of them is first set aside, for the back end to count.
func (t Tracer) Count(ctx context.Context, list []query.Indicator) ([]Tally, error) {
	tallies := make([]Tally, len(list))
	all := query.NewIndicators(t.Scope.Veil, list...)
	holding, first, err := t.pin(ctx, t.Scope, all, query.Mentioned)
	if err != nil {
		return tallies, err
	}

	open := shortlist{all, make([]int, len(list))}
	for i := range list {
		open.places[i] = i
	}

	left := first.Total
	for left > int64(min(manyEvents, t.Reader.Limits.ScanEvents)) {
		commonest, dominates, err := t.commonest(ctx, holding, open.Indicators)
		if err != nil {
			return tallies, err
		}
		if !dominates && left <= int64(t.Reader.Limits.ScanEvents) {
			break
		}

		err = t.countOne(ctx, holding, open.List[commonest], &tallies[open.places[commonest]])
		if err != nil {
			return tallies, err
		}

		open = open.without(commonest, t.Scope.Veil)
		holding, left, err = t.narrow(ctx, holding, open.Indicators)
		if err != nil {
			return tallies, err
		}
	}

	if left > 0 {
		read, err := t.tally(ctx, holding, open.Indicators, t.Reader.Limits.ScanEvents)
		if err != nil {
			return tallies, err
		}
		for i, place := range open.places {
			tallies[place] = read[i]
		}
	}
	return tallies, t.vouch(ctx, all, first)
}

// A shortlist is some of a list's indicators, with their places in it.
type shortlist struct {
	*query.Indicators
	places []int
}

func (s shortlist) without(i int, by veil.Veil) shortlist {
	rest := slices.Delete(slices.Clone(s.List), i, i+1)
	return shortlist{query.NewIndicators(by, rest...), slices.Delete(s.places, i, i+1)}
}

func (t Tracer) narrow(ctx context.Context, among query.Scope, wanted *query.Indicators) (query.Scope, int64, error) {
	if len(wanted.List) == 0 {
		return among, 0, nil
	}
	holding, found, err := t.pin(ctx, among, wanted, query.Mentioned)
	return holding, found.Total, err
}

// commonest returns the indicator that most of a scope's first events hold, and whether over half of them do.
func (t Tracer) commonest(ctx context.Context, holding query.Scope, wanted *query.Indicators) (int, bool, error) {
	tallies, err := t.tally(ctx, holding, wanted, fewEvents)
	if err != nil {
		return 0, false, err
	}

	most := 0
	for i, tally := range tallies {
		if tally.Total() > tallies[most].Total() {
			most = i
		}
	}
	return most, tallies[most].Total() > fewEvents/2, nil
}

func (t Tracer) countOne(ctx context.Context, among query.Scope, in query.Indicator, into *Tally) error {
	wanted := query.NewIndicators(t.Scope.Veil, in)
	holding, found, err := t.pin(ctx, among, wanted, query.Mentioned)
	if err != nil {
		return err
	}
	whole, err := t.findWhole(ctx, holding, found, wanted)
	if err != nil {
		return err
	}

	*into = tallyOf(found, whole)
	return storedEvents{t.Ranker, holding}.span(ctx, into)
}

// tally reads a scope's first events, and counts each under the indicators that it holds.
func (t Tracer) tally(ctx context.Context, holding query.Scope, wanted *query.Indicators, most int) ([]Tally, error) {
	fields := wanted.Fields(t.Scope)
	found, err := stream(ctx, t.Reader, holding, fields)
	if err != nil {
		return nil, err
	}

	tallies := make([]Tally, len(wanted.List))
	read := 0
	for e, err := range found.Events {
		if err != nil {
			return nil, err
		}

		for i, presence := range heldBy(e, fields, wanted) {
			tallies[i].add(e.Time, presence)
		}

		read++
		if read == most {
			break
		}
	}
	return tallies, nil
}

// heldBy returns how an event holds indicators, by their places in the list.
func heldBy(e query.Scanned, fields []*catalog.Field, wanted *query.Indicators) map[int]query.Presence {
	held := map[int]query.Presence{}
	note := func(i int, p query.Presence) { held[i] = max(held[i], p) }
	for column, f := range fields {
		wanted.Find(f, e.Values[column], note)
	}
	return held
}
