package query

import (
	"picket/internal/core/catalog"
	"picket/internal/core/veil"
)

// MayMatchRepeat reports whether hiding a repeat could make a value fail the test.
func (t Test) MayMatchRepeat() bool {
	switch t.Predicate.(type) {
	case Exists, Pseudonyms:
		return false
	default:
		return true
	}
}

// Overlap returns a condition that every event meets in which the test matches a repeat of a hidden field's value,
// unless it meets one of EscapedOverlaps. If it is decisive, the test fails for all the events that meet it.
func (t Test) Overlap(hidden *catalog.Field) (node Node, decisive bool) {
	filled := quietTest(hidden, Exists{})

	if !t.MayMatchRepeat() {
		return Or{}, false
	}
	if isOpaque(hidden) {
		return filled, false
	}

	switch p := t.Predicate.(type) {
	case Equals:
		return inside(hidden, p.Values)
	case Substring, Words, Sighted:
		return t.fragments().touching(hidden), false
	case InHosts:
		if len(p.domains) > mostParts {
			return filled, false
		}
		return t.fragments().touching(hidden), false
	case InNetworks:
		if hidden.Kind != catalog.Address && !isString(hidden) {
			return Or{}, false
		}
		return quietTest(hidden, p), false
	case Range:
		return t.overlapOfRange(hidden), false
	default:
		return filled, false
	}
}

func (t Test) overlapOfRange(hidden *catalog.Field) Node {
	tested, held := rangeKind(t.Kind), rangeKind(hidden.Kind)

	switch {
	case tested.IsNumber() && held.IsNumber() && isString(hidden):
		return Or{quietTest(hidden, t.Predicate), mayBeGrouped(hidden)}
	case tested == held, tested.IsNumber() && held.IsNumber():
		return quietTest(hidden, t.Predicate)
	case isString(hidden), tested.IsNumber() && veil.IsTimeOrPlace(hidden):
		return quietTest(hidden, Exists{})
	}
	return Or{}
}

// HasAny returns the condition that an event fills one of some hidden fields.
func HasAny(hidden ...*catalog.Field) Node {
	var either Or
	for _, f := range hidden {
		either = append(either, quietTest(f, Exists{}))
	}
	return either
}
