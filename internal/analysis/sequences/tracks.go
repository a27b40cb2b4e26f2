// Package sequences finds events that belong together by a key, and lie close in time.
//
// The core is in memory: [Tracks] holds each key's events, and [Track.Slide] moves a window of time
// along them. It knows nothing of queries, so any correlation can be built on it.
//
// [Find] puts one question to a log store: did enough events of one kind come shortly before one of
// another? It first counts both kinds by key, which rules out most keys unread (keys.go). The events of
// the others are read onto tracks (read.go), unless a key has so many that counting is cheaper (count.go).
// The spellings of one account or host are one key (names.go).
package sequences

import (
	"iter"
	"slices"
	"time"

	"picket/internal/core/query"
)

// An Event is one event in one role. One that has two roles is added twice.
type Event struct {
	ID   string
	Time time.Time
	// Role says which of the filters or rules it matched.
	Role int
}

// A Track is the events of one key.
type Track struct {
	Key    []query.Value
	Events []Event
}

// Tracks are keyed by the identity of their keys.
type Tracks map[string]*Track

// Add puts an event on the track of each of its keys, in any order of time.
// It takes one value or list for each field of the key, and leaves out an event that lacks one.
func (t Tracks) Add(values []query.Value, e Event) {
	for _, key := range keysOf(values) {
		id := query.Identity(key)
		if t[id] == nil {
			t[id] = &Track{Key: key}
		}
		t[id].Events = append(t[id].Events, e)
	}
}

// keysOf returns each way to take one value of every field, once.
func keysOf(values []query.Value) [][]query.Value {
	keys := [][]query.Value{nil}
	for _, field := range values {
		var longer [][]query.Value
		seen := map[query.Value]bool{}

		for _, value := range query.Scalars(field) {
			if seen[value] {
				continue
			}
			seen[value] = true

			for _, key := range keys {
				longer = append(longer, append(slices.Clip(key), value))
			}
		}
		keys = longer
	}
	return keys
}

// A Window is the events of a track within some time. Both of its ends are inclusive.
type Window struct {
	// Events are in order of time. Latest are those of them at the window's end.
	Events, Latest []Event

	counts map[int]int
}

// Count returns how many of the events have a role.
func (w Window) Count(role int) int { return w.counts[role] }

// Slide sorts the track, and yields the window that ends at each of its times, earliest first.
// Events of one time enter together, since a log does not say which came first.
// A window is valid until the next is yielded.
func (t *Track) Slide(within time.Duration) iter.Seq[Window] {
	return func(yield func(Window) bool) {
		events := t.Events
		slices.SortStableFunc(events, func(a, b Event) int { return a.Time.Compare(b.Time) })

		counts := map[int]int{}
		for start, end := 0, 0; end < len(events); {
			latest := end
			now := events[latest].Time

			for ; end < len(events) && events[end].Time.Equal(now); end++ {
				counts[events[end].Role]++
			}
			for ; now.Sub(events[start].Time) > within; start++ {
				counts[events[start].Role]--
			}

			if !yield(Window{Events: events[start:end], Latest: events[latest:end], counts: counts}) {
				return
			}
		}
	}
}
