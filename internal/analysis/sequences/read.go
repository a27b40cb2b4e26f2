package sequences

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// The roles of a sequence's events.
const (
	first = iota
	then
)

// Up to a tenth of the events that may still be read can be of other keys than those asked for.
const spareShare = 10

// readKeys is read, but takes pairs in halves if together they would bring in many events of other pairs.
func (s *search) readKeys(ctx context.Context, keys []candidate) ([]Match, error) {
	if len(s.By) == 1 || len(keys) == 1 {
		return s.read(ctx, keys)
	}

	ofKeys := s.hasAny(keys)
	firsts, firstErr := s.reader.Count(ctx, s.First.And(ofKeys))
	thens, thenErr := s.reader.Count(ctx, s.Then.And(ofKeys))
	if err := cmp.Or(firstErr, thenErr); err != nil {
		return nil, err
	}
	if others := firsts + thens - eventsOf(keys); others <= int64(s.unread/spareShare) {
		return s.read(ctx, keys)
	}

	slices.SortFunc(keys, func(a, b candidate) int { return cmp.Compare(query.Identity(a.key), query.Identity(b.key)) })
	earlier, err := s.readKeys(ctx, keys[:len(keys)/2])
	if err != nil {
		return nil, err
	}
	later, err := s.readKeys(ctx, keys[len(keys)/2:])
	return append(earlier, later...), err
}

// read finds the matches among some keys, or among all if there are none, by reading their events.
func (s *search) read(ctx context.Context, keys []candidate) ([]Match, error) {
	var ofKeys query.And
	if keys != nil {
		ofKeys = query.And{s.hasAny(keys)}
	}

	tracks := Tracks{}
	following, err := s.readOnto(ctx, tracks, then, s.Then.And(ofKeys...), s.Columns)
	if err != nil || len(following) == 0 {
		return nil, err
	}
	preceding := s.First.And(ofKeys...).And(s.shortlyBefore(following))
	if _, err := s.readOnto(ctx, tracks, first, preceding, nil); err != nil {
		return nil, err
	}

	if keys != nil {
		tracks = only(keys, tracks)
	}
	byID := map[string]query.Scanned{}
	for _, e := range following {
		byID[e.ID+query.Instant(e.Time)] = e // Ids are unique only within an index.
	}

	var matches []Match
	for _, track := range tracks {
		if m, ok := earliest(track, s.AtLeast, s.Within); ok {
			m.Then = byID[m.Then.ID+query.Instant(m.Then.Time)]
			matches = append(matches, m)
		}
	}
	return matches, nil
}

// only drops the keys that came along with others: of their events, only some may have been read.
func only(keys []candidate, tracks Tracks) Tracks {
	kept := Tracks{}
	for _, c := range keys {
		if id := query.Identity(c.key); tracks[id] != nil {
			kept[id] = tracks[id]
		}
	}
	return kept
}

// readOnto puts a scope's events on their tracks. It returns them, oldest first, with the values of some columns.
func (s *search) readOnto(
	ctx context.Context, tracks Tracks, role int, scope query.Scope, columns []catalog.Path,
) ([]query.Scanned, error) {
	scan := query.Scan{Scope: scope, Columns: slices.Concat(s.By, columns), Most: math.MaxInt}
	stream, err := s.reader.Stream(ctx, scan)
	if err != nil {
		return nil, err
	}
	if err := s.spend(stream.Total); err != nil {
		return nil, err
	}

	var events []query.Scanned
	for e, err := range stream.Events {
		if err != nil {
			return nil, err
		}

		key := s.plainly(e.Values)
		s.notePairs(key)
		tracks.Add(key, Event{ID: e.ID, Time: e.Time, Role: role})

		e.Values = e.Values[len(s.By):]
		events = append(events, e)
	}
	return events, nil
}

// notePairs says so if a key's two values may come from different items of one list of objects.
func (s *search) notePairs(key []query.Value) {
	if len(key) < 2 || len(query.Scalars(key[0])) < 2 || len(query.Scalars(key[1])) < 2 {
		return
	}
	if object := query.InnermostAround(s.By[0].Field, s.By[1].Field); object != "" {
		s.reader.Note("Where " + object + " is a list of objects, values of different items may have been paired. " +
			"Name one of its fields in by.")
	}
}

// shortlyBefore returns a condition that holds within the time before each of some events, which are in order.
func (s *search) shortlyBefore(events []query.Scanned) query.Node {
	const mostRanges = 50

	// Ranges are joined across ever wider gaps, until they are few.
	for gap := s.Within; ; gap *= 2 {
		var ranges query.Or
		start := 0
		for i, e := range events {
			if i == len(events)-1 || events[i+1].Time.Sub(e.Time) > gap {
				ranges = append(ranges, s.First.Around(events[start].Time.Add(-s.Within), e.Time))
				start = i + 1
			}
		}
		if len(ranges) <= mostRanges {
			return ranges
		}
	}
}

// earliest returns a track's first sequence. Of the event that follows, it has only the id and the time.
func earliest(track *Track, atLeast int, within time.Duration) (Match, bool) {
	for w := range track.Slide(within) {
		if w.Count(first) < atLeast {
			continue
		}

		var following []query.Scanned
		alsoFirst := map[string]bool{}
		for _, e := range w.Latest {
			if e.Role == then {
				following = append(following, query.Scanned{ID: e.ID, Time: e.Time})
			} else {
				alsoFirst[e.ID] = true
			}
		}

		if m, ok := follow(int64(w.Count(first)), atLeast, following, alsoFirst); ok {
			m.Key = track.Key
			m.Start = w.Events[slices.IndexFunc(w.Events, func(e Event) bool { return e.Role == first })].Time
			return m, true
		}
	}
	return Match{}, false
}

// follow picks, among events of one time, the one that follows a number of first events. No event follows itself.
func follow(count int64, atLeast int, tied []query.Scanned, alsoFirst map[string]bool) (Match, bool) {
	if len(tied) == 0 {
		return Match{}, false
	}

	i := slices.IndexFunc(tied, func(e query.Scanned) bool { return !alsoFirst[e.ID] })
	if i < 0 {
		i = 0
		count--
	}
	return Match{Count: count, Then: tied[i]}, count >= int64(atLeast)
}
