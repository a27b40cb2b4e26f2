package opensearch

import (
	"maps"
	"slices"

	"picket/internal/backend/opensearch/wire"
)

// An eventSet names events: it lists ids under their index, since two indexes may use the same id.
type eventSet map[string][]string

func (s *eventSet) add(index, id string) {
	if *s == nil {
		*s = eventSet{}
	}
	(*s)[index] = append((*s)[index], id)
}

func (s eventSet) clone() eventSet {
	copied := eventSet{}
	for index, ids := range s {
		copied[index] = slices.Clone(ids)
	}
	return copied
}

func (s eventSet) indexes() []string { return slices.Sorted(maps.Keys(s)) }

// bytes is the length of all the ids.
func (s eventSet) bytes() (n int) {
	for _, ids := range s {
		for _, id := range ids {
			n += len(id)
		}
	}
	return n
}

// clause matches the set's events.
func (s eventSet) clause() wire.Clause {
	var either []wire.Clause
	for _, index := range s.indexes() {
		either = append(either, wire.AllOf(wire.InIndexes(index), wire.Terms("_id", s[index]...)))
	}
	return wire.AnyOf(either...)
}
