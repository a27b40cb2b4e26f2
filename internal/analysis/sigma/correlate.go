package sigma

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"strconv"
	"time"

	"picket/internal/analysis/sequences"
	"picket/internal/core/query"
)

// A Match is an event that a rule matched.
type Match struct {
	// ID tells it from every other event, in any dataset.
	ID   string
	Time time.Time
	// Value gives one of its step's Fields, or nil.
	Value func(field string) query.Value
}

// A Hit is one time that a correlation matched.
type Hit struct {
	// Group has a value for each of GroupBy.
	Group []query.Value
	// Start is the time of its first event, and Last the event that completed it.
	Start time.Time
	Last  Match
}

// Correlate returns a correlation's hits, earliest first. matches gives those of each of its [Correlation.Steps].
// An event that lacks a field of the group plays no part. No two hits of a group share an event.
//
// A least count is looked for in every stretch of Timespan. A condition that more events could undo, such as
// lt, would hold at any first event.
// So it is judged on whole stretches, each starting at the first event after the last.
func Correlate(c *Correlation, matches func(*Rule) []Match) []Hit {
	run := correlator{matches: matches, chained: map[*Rule][]Match{}}

	var hits []Hit
	ended := map[string]time.Time{}
	for _, hit := range run.moments(c) {
		group := query.Identity(hit.Group)
		if end, hasEnded := ended[group]; !hasEnded || hit.Start.After(end) {
			ended[group] = hit.Last.Time
			hits = append(hits, hit)
		}
	}
	return hits
}

type correlator struct {
	matches func(*Rule) []Match
	// chained has the matches of the correlations that others use.
	chained map[*Rule][]Match
}

// matchesOf takes a correlation to match at each event with which it holds.
func (run correlator) matchesOf(r *Rule) []Match {
	if r.Correlation == nil {
		return run.matches(r)
	}

	found, isKnown := run.chained[r]
	if !isKnown {
		for _, hit := range run.moments(r.Correlation) {
			found = append(found, hit.Last)
		}
		run.chained[r] = found
	}
	return found
}

// moments returns a hit for every time at which a correlation holds.
func (run correlator) moments(c *Correlation) []Hit {
	e := &evaluation{Correlation: c}
	tracks := sequences.Tracks{}
	counted := map[string]bool{}

	for role, r := range c.Rules {
		for _, m := range run.matchesOf(r) {
			if c.Type == EventCount && counted[m.ID] {
				continue // It matched two of the rules.
			}
			counted[m.ID] = true

			own := m.Value
			m.Value = func(field string) query.Value { return own(c.fieldOf(r, field)) }
			tracks.Add(m.values(c.GroupBy), sequences.Event{ID: strconv.Itoa(len(e.matches)), Time: m.Time, Role: role})
			e.matches = append(e.matches, m)
		}
	}

	var hits []Hit
	for _, track := range tracks {
		hits = slices.AppendSeq(hits, e.hitsOn(track))
	}
	slices.SortFunc(hits, func(a, b Hit) int {
		return cmp.Or(a.Last.Time.Compare(b.Last.Time), cmp.Compare(query.Identity(a.Group), query.Identity(b.Group)))
	})
	return hits
}

func (m Match) values(fields []string) []query.Value {
	values := make([]query.Value, len(fields))
	for i, field := range fields {
		values[i] = m.Value(field)
	}
	return values
}

// An evaluation is one correlation over its matches. The id of an event on a track is its place among them.
type evaluation struct {
	*Correlation
	matches []Match
}

func (e *evaluation) match(event sequences.Event) Match {
	i, _ := strconv.Atoi(event.ID)
	return e.matches[i]
}

func (e *evaluation) hitsOn(track *sequences.Track) iter.Seq[Hit] {
	return func(yield func(Hit) bool) {
		slices.SortStableFunc(track.Events, func(a, b sequences.Event) int { return a.Time.Compare(b.Time) })
		byRole := make([][]sequences.Event, len(e.Rules))
		for _, event := range track.Events {
			byRole[event.Role] = append(byRole[event.Role], event)
		}

		within := tally{things: map[string]int{}, of: e.things}
		for start, end := range e.stretches(track) {
			within.move(track.Events, start, end)
			if !e.limits.admit(len(within.things)) {
				continue
			}

			hit := Hit{Group: track.Key, Start: track.Events[start].Time, Last: e.match(track.Events[end-1])}
			if e.Type == TemporalOrdered && !e.findOrder(byRole, &hit) {
				continue
			}
			if !yield(hit) {
				return
			}
		}
	}
}

// stretches yields the start and end of each run of a sorted track's events that is judged.
func (e *evaluation) stretches(track *sequences.Track) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		end := 0
		if !e.limits.canBeExceeded() {
			for w := range track.Slide(e.Timespan) {
				end += len(w.Latest)
				if !yield(end-len(w.Events), end) {
					return
				}
			}
			return
		}

		for start := 0; start < len(track.Events); start = end {
			end = countUpTo(track.Events, track.Events[start].Time.Add(e.Timespan))
			if !yield(start, end) {
				return
			}
		}
	}
}

func countUpTo(events []sequences.Event, t time.Time) int {
	return sort.Search(len(events), func(i int) bool { return events[i].Time.After(t) })
}

// things returns what an event adds to the count: itself, its values or its rule.
func (e *evaluation) things(event sequences.Event) []string {
	switch e.Type {
	case EventCount:
		return []string{event.ID}

	case ValueCount:
		combinations := sequences.Tracks{}
		combinations.Add(e.match(event).values(e.counted), event)

		var identities []string
		for identity := range combinations {
			identities = append(identities, identity)
		}
		return identities

	case Temporal, TemporalOrdered:
	}
	return []string{strconv.Itoa(event.Role)}
}

// findOrder reports whether the last rule matched at a hit's end, and each other before the next. If so it narrows
// the hit to those events. Events of one time are in any order, but one event is not two steps.
func (e *evaluation) findOrder(byRole [][]sequences.Event, hit *Hit) bool {
	var chain []Match
	latest := hit.Last.Time

	for _, events := range slices.Backward(byRole) {
		i := countUpTo(events, latest) - 1
		for i >= 0 && slices.ContainsFunc(chain, func(m Match) bool { return m.ID == e.match(events[i]).ID }) {
			i--
		}
		if i < 0 || events[i].Time.Before(hit.Start) {
			return false
		}

		chain = append(chain, e.match(events[i]))
		latest = events[i].Time
	}

	endsNow := chain[0].Time.Equal(hit.Last.Time)
	hit.Start = latest
	hit.Last = chain[0]
	return endsNow
}

// A tally counts the different things in a stretch of events that only moves forward.
type tally struct {
	things     map[string]int
	of         func(sequences.Event) []string
	start, end int
}

func (t *tally) move(events []sequences.Event, start, end int) {
	for ; t.end < end; t.end++ {
		for _, thing := range t.of(events[t.end]) {
			t.things[thing]++
		}
	}

	for ; t.start < start; t.start++ {
		for _, thing := range t.of(events[t.start]) {
			t.things[thing]--
			if t.things[thing] == 0 {
				delete(t.things, thing)
			}
		}
	}
}
