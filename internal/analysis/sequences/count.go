package sequences

import (
	"context"
	"math"
	"slices"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/window"
)

// step is how many events are read at a time.
const step = 500

// A counter decides one busy key. It reads a step of the events that may follow,
// and has the log store count the first events before each.
type counter struct {
	*search
	// firsts and thens are the key's events.
	firsts, thens query.Scope
}

func (s *search) count(ctx context.Context, c candidate) (Match, bool, error) {
	ofKey := s.hasAny([]candidate{c})
	k := counter{s, s.First.And(ofKey), s.Then.And(ofKey)}

	for from := s.Then.Window.Start; ; {
		events, err := k.next(ctx, from)
		if err != nil || len(events) == 0 {
			return Match{}, false, err
		}

		m, ok, err := k.earliestOf(ctx, events)
		if ok || err != nil {
			m.Key = c.key
			return m, ok, err
		}
		from = events[len(events)-1].Time.Add(time.Nanosecond)
	}
}

// next returns a step of the events that may follow, from some time on.
// It skips to where enough first events have been.
func (k counter) next(ctx context.Context, from time.Time) ([]query.Scanned, error) {
	end := k.Then.Window.End

	needed := min(k.AtLeast, step)
	firsts, total, err := k.head(ctx, k.firsts, from.Add(-k.Within), end, needed, nil)
	if err != nil || total < int64(k.AtLeast) || len(firsts) < needed {
		return nil, err
	}
	if enough := firsts[needed-1].Time; enough.After(from) {
		from = enough
	}

	events, total, err := k.head(ctx, k.thens, from, end, step, k.Columns)
	if err != nil || total <= step {
		return events, err
	}

	// Events of one time are judged together, so the last time is left to the next step.
	last := events[len(events)-1].Time
	if i := slices.IndexFunc(events, func(e query.Scanned) bool { return e.Time.Equal(last) }); i > 0 {
		events = events[:i]
	}
	return events, nil
}

// earliestOf returns the sequence that ends in the earliest of some events.
func (k counter) earliestOf(ctx context.Context, events []query.Scanned) (Match, bool, error) {
	most, err := k.mostBefore(ctx, events)
	if err != nil {
		return Match{}, false, err
	}

	for start, end := 0, 0; start < len(events); start = end {
		at := events[start].Time
		for end < len(events) && events[end].Time.Equal(at) {
			end++
		}
		if most(at) < int64(k.AtLeast) {
			continue
		}

		if m, ok, err := k.confirm(ctx, events[start:end]); ok || err != nil {
			return m, ok, err
		}
	}
	return Match{}, false, k.spend(int64(len(events)))
}

// mostBefore counts the first events within the time before each of some events, in one request.
// The counts may be high, since a histogram's edges are whole milliseconds.
func (k counter) mostBefore(ctx context.Context, events []query.Scanned) (func(time.Time) int64, error) {
	edgesOf := func(at time.Time) (from, to int64) { return at.Add(-k.Within).UnixMilli(), at.UnixMilli() + 1 }

	var edges []int64
	for _, e := range events {
		from, to := edgesOf(e.Time)
		edges = append(edges, from, to)
	}
	slices.Sort(edges)
	edges = slices.Compact(edges)

	buckets := make([]window.Bucket, len(edges)-1)
	for i := range buckets {
		buckets[i].Start = time.UnixMilli(edges[i])
	}
	during := k.firsts.Around(events[0].Time.Add(-k.Within), events[len(events)-1].Time)
	histogram, err := k.reader.Histogram(ctx, k.firsts.And(during), buckets)

	before := map[int64]int64{}
	for i, count := range histogram.Counts {
		before[edges[i+1]] = before[edges[i]] + count
	}
	return func(at time.Time) int64 {
		from, to := edgesOf(at)
		return before[to] - before[from]
	}, err
}

// confirm counts exactly before some events of one time.
func (k counter) confirm(ctx context.Context, tied []query.Scanned) (Match, bool, error) {
	at := tied[0].Time
	justAfter := at.Add(time.Nanosecond)

	firsts, count, err := k.head(ctx, k.firsts, at.Add(-k.Within), justAfter, 1, nil)
	if err != nil || len(firsts) == 0 {
		return Match{}, false, err
	}
	both, _, err := k.head(ctx, k.thens.And(k.isFirst...), at, justAfter, step, nil)
	if err != nil {
		return Match{}, false, err
	}

	alsoFirst := map[string]bool{}
	for _, e := range both {
		alsoFirst[e.ID] = true
	}

	m, ok := follow(count, k.AtLeast, tied, alsoFirst)
	m.Start = firsts[0].Time
	return m, ok, nil
}

// head returns the earliest n events of a scope from one time up to another, and how many there are in all.
func (k counter) head(
	ctx context.Context, scope query.Scope, from, to time.Time, n int, columns []catalog.Path,
) (events []query.Scanned, total int64, err error) {
	scan := query.Scan{Scope: scope.And(scope.During(from, to)), Columns: columns, Most: math.MaxInt}
	stream, err := k.reader.Stream(ctx, scan)
	if err != nil {
		return nil, 0, err
	}

	for e, err := range stream.Events {
		if err != nil {
			return nil, 0, err
		}

		events = append(events, e)
		if len(events) == n {
			break
		}
	}
	return events, stream.Total, nil
}
