package timeline

import (
	"cmp"
	"slices"
	"time"

	"picket/internal/core/catalog"
)

const (
	// longestPause is the most time between two events of a run.
	longestPause = 15 * time.Minute
	// mostListed is how many values of a varying slot get a row each.
	mostListed = 5
	// A value is rare if at most one event in rarity has it.
	rarity = 10
)

// A Row is a run of like events, or one by itself.
type Row struct {
	// events are in order, and of one kind.
	events []*event
	// telling are the fields by which it was set apart from others of its kind.
	telling []*catalog.Field
}

// Dataset returns the events' dataset.
func (r Row) Dataset() *catalog.Dataset { return r.events[0].dataset }

// Count returns the number of events.
func (r Row) Count() int { return len(r.events) }

// ID returns the first event's id.
func (r Row) ID() string { return r.events[0].id }

// First returns the first event's time.
func (r Row) First() time.Time { return r.events[0].time }

// Last returns the last event's time.
func (r Row) Last() time.Time { return r.events[len(r.events)-1].time }

// fold puts each event in one row.
func fold(events []*event) []Row {
	pending := divide(Row{events: events}, nil, func(e *event) string { return e.kind })

	var rows []Row
	for len(pending) > 0 {
		row := pending[len(pending)-1]
		pending = pending[:len(pending)-1]

		if parts := row.parts(); parts != nil {
			pending = append(pending, parts...)
		} else {
			rows = append(rows, row)
		}
	}

	slices.SortFunc(rows, func(a, b Row) int { return cmp.Compare(a.events[0].place, b.events[0].place) })
	return rows
}

// parts divides events of one kind. It returns nil if they are a run.
func (r Row) parts() []Row {
	if len(r.events) == 1 {
		return nil
	}
	if bursts := r.bursts(); len(bursts) > 1 {
		return bursts
	}

	spreads := r.spreads()
	for _, s := range spreads {
		if r.isListedBy(s) && s.differs() && len(s.counts) <= mostListed {
			return divide(r, s.field, s.valueIn)
		}
	}
	for _, s := range spreads {
		if s.hasOddOnes() {
			return r.withoutOddOnes(s)
		}
	}
	return nil
}

// isListedBy reports whether each value of a slot gets a row, as long as they are few.
func (r Row) isListedBy(s *spread) bool {
	isTelling := s.word == 0 && slices.Contains(r.telling, s.field)
	return s.role == varying || isTelling || s.role == detail && len(r.events) < rarity
}

// withoutOddOnes sets apart the events whose value in a slot is rare.
func (r Row) withoutOddOnes(s *spread) []Row {
	isOdd := func(e *event) bool { return s.isRare(s.valueIn(e)) }

	parts := divide(r, s.field, isOdd)
	for i, part := range parts {
		if !isOdd(part.events[0]) {
			parts[i].telling = r.telling // What is usual needs no telling.
		}
	}
	return parts
}

// bursts divides events at each long pause.
func (r Row) bursts() []Row {
	var bursts []Row
	start := 0
	for i, e := range r.events {
		if i+1 == len(r.events) || r.events[i+1].time.Sub(e.time) > longestPause {
			bursts = append(bursts, Row{r.events[start : i+1], r.telling})
			start = i + 1
		}
	}
	return bursts
}

// divide groups events by a key, which some field holds unless that is nil.
func divide[K comparable](r Row, by *catalog.Field, key func(*event) K) []Row {
	telling := r.telling
	if by != nil && !slices.Contains(telling, by) {
		telling = append(slices.Clip(telling), by)
	}

	var parts []Row
	places := map[K]int{}
	for _, e := range r.events {
		k := key(e)
		i, isKnown := places[k]
		if !isKnown {
			i = len(parts)
			places[k] = i
			parts = append(parts, Row{telling: telling})
		}
		parts[i].events = append(parts[i].events, e)
	}
	return parts
}

// A spread is the values that some events have in one slot.
type spread struct {
	slot
	// role is the strictest that one of the values has.
	role role
	// counts has the events that lack the slot under "".
	counts map[string]int
	events int
}

// spreads returns one for each slot, in the order in which they occur.
func (r Row) spreads() []*spread {
	var cells []*cell
	counts := map[*cell]int{}
	for _, e := range r.events {
		for _, c := range e.cells {
			if counts[c] == 0 {
				cells = append(cells, c)
			}
			counts[c]++
		}
	}

	var spreads []*spread
	bySlot := map[slot]*spread{}
	for _, c := range cells {
		s := bySlot[c.slot]
		if s == nil {
			s = &spread{slot: c.slot, role: c.role, counts: map[string]int{"": len(r.events)}, events: len(r.events)}
			bySlot[c.slot] = s
			spreads = append(spreads, s)
		}

		s.role = min(s.role, c.role)
		s.counts[c.text] += counts[c]
		s.counts[""] -= counts[c]
		if s.counts[""] == 0 {
			delete(s.counts, "")
		}
	}
	return spreads
}

func (s *spread) differs() bool { return len(s.counts) > 1 }

// values does not count the lack of one.
func (s *spread) values() int { return len(s.counts) - min(1, s.counts[""]) }

// cellIn returns an empty cell for an event that lacks the slot.
func (s *spread) cellIn(e *event) cell {
	for _, c := range e.cells {
		if c.slot == s.slot {
			return *c
		}
	}
	return cell{slot: s.slot}
}

func (s *spread) valueIn(e *event) string { return s.cellIn(e).text }

func (s *spread) isRare(value string) bool { return s.counts[value]*rarity <= s.events }

// hasOddOnes reports whether there are rare values, and few events have one.
// Where variety is the rule, none stands out.
func (s *spread) hasOddOnes() bool {
	odd := 0
	for value, count := range s.counts {
		if s.isRare(value) {
			odd += count
		}
	}
	return odd > 0 && odd*rarity <= s.events
}
