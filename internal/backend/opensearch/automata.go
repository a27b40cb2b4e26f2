package opensearch

import (
	"cmp"
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/lazyregexp"
)

// mostStates bounds the patterns of one request. The engine builds an automaton for each of them on every
// shard, and none of its circuit breakers counts those: enough of them take its whole heap.
const mostStates = 5000

// oneStep matches what takes several characters to write, and stands for one.
var oneStep = lazyregexp.New(`\\.|\[(?:\\.|[^\]])*\]`)

// statesIn estimates the size of a clause's automata, in characters of a pattern with an open start.
func statesIn(c wire.Clause) int {
	const anchoredPerState = 10 // From a character of an anchored pattern there are few ways on.

	states := 0
	for inner := range c.Leaves() {
		for _, pattern := range inner.Regexp {
			steps := len(oneStep().ReplaceAllLiteralString(pattern.Value, "x"))
			if !hasOpenStart(pattern) {
				steps = 1 + steps/anchoredPerState
			}
			states += steps
		}
		for _, pattern := range inner.Wildcard {
			states += len(pattern.Value)
		}
	}
	return states
}

// states leaves out the hints of credentials, which are mostly settled or lifted without being sent. See lighten.
func (l *leaf) states() int {
	bare := *l
	bare.veils.inValue = nil

	f := bare.fit()
	return max(statesIn(f.maybe), statesIn(f.sure))
}

// dropOversized leaves to be read each test whose patterns alone are too many for a request.
func (d *decision) dropOversized() {
	for _, l := range d.leavesWhere(func(l *leaf) bool { return l.states() > mostStates }) {
		l.dropPatterns()
		d.oversized = true
	}
}

// dropLargest leaves the tests with most patterns to be read, until one request can hold the rest.
func (d *decision) dropLargest() {
	total := 0
	states := map[*leaf]int{}
	for _, l := range d.leaves {
		states[l] = l.states()
		total += states[l]
	}

	largestFirst := func(a, b *leaf) int { return cmp.Compare(states[b], states[a]) }
	for _, l := range slices.SortedStableFunc(slices.Values(d.leaves), largestFirst) {
		if total <= mostStates {
			return
		}
		total -= states[l]
		l.dropPatterns()
		d.oversized = true
	}
}

// inBatches parts clauses, in order, into as many requests as their patterns and their number need.
func inBatches(clauses []wire.Clause) [][]wire.Clause {
	var batches [][]wire.Clause
	var room, clauseRoom int
	for _, c := range clauses {
		states := statesIn(c)
		if batches == nil || states > room || c.Clauses() > clauseRoom {
			batches = append(batches, nil)
			room = mostStates
			clauseRoom = mostClauses
		}

		last := len(batches) - 1
		batches[last] = append(batches[last], c)
		room -= states
		clauseRoom -= c.Clauses()
	}
	return batches
}
