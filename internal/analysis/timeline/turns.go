package timeline

import (
	"cmp"
	"slices"

	"picket/internal/core/catalog"
)

// longRun is the number of events from which it matters how a run ends.
const longRun = 20

// A Turn is a long run, and the next row of the same party with another outcome. Both are places in a stretch's rows.
type Turn struct{ Run, Then int }

// Turns returns at most n of the stretch's turns, those of the longest runs first.
func (s Stretch) Turns(n int) []Turn {
	var long []int
	for i, row := range s.Rows {
		if row.Count() >= longRun {
			long = append(long, i)
		}
	}
	slices.SortStableFunc(long, func(a, b int) int { return cmp.Compare(s.Rows[b].Count(), s.Rows[a].Count()) })

	var turns []Turn
	for _, i := range long {
		if len(turns) == n {
			break
		}
		if next := s.Rows[i].turnAmong(s.Rows[i+1:]); next >= 0 {
			turns = append(turns, Turn{Run: i, Then: i + 1 + next})
		}
	}
	return turns
}

// turnAmong returns the first of some later rows in which the run's party has another outcome, or -1.
func (r Row) turnAmong(later []Row) int {
	outcome := r.Dataset().Outcome
	party, ok := r.party()
	if outcome == nil || !ok {
		return -1
	}

	usual := r.events[0].valueOf(outcome)
	return slices.IndexFunc(later, func(other Row) bool {
		e := other.events[0]
		isOther := e.valueOf(outcome) != usual && e.valueOf(outcome) != ""
		return isOther && e.valueOf(party) == r.events[0].valueOf(party) && e.time.Sub(r.Last()) <= longestPause
	})
}

// party returns the field of the line that says who is behind all of a run: an address, or else an account.
func (r Row) party() (*catalog.Field, bool) {
	for _, entity := range []catalog.Entity{catalog.IP, catalog.User} {
		for f := range r.Shared() {
			if f.Entity == entity {
				return f, true
			}
		}
	}
	return nil, false
}

// mayYetTurn reports whether a row has an outcome, is a quarter of some events, and may go on after them.
func (r Row) mayYetTurn(events []*event) bool {
	isLive := events[len(events)-1].time.Sub(r.Last()) <= longestPause
	return r.Dataset().Outcome != nil && r.Count()*4 >= len(events) && isLive
}
