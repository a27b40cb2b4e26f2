package query

import "picket/internal/core/catalog"

// Range holds between Min and Max. On a keyword, it compares the values that are numbers.
type Range struct {
	// Min and Max are nil on an open side.
	Min, Max *Bound
}

// A Bound is one end of a range.
type Bound struct {
	Value     string
	Inclusive bool
}

func (p Range) holds(f *catalog.Field, v Value) bool {
	const below, above = -1, 1

	value := Spell(v)
	return p.Min.admits(f.Kind, value, above) && p.Max.admits(f.Kind, value, below)
}

// admits reports whether a value lies on the given side of the bound.
func (b *Bound) admits(kind catalog.Kind, value string, side int) bool {
	if b == nil {
		return true
	}

	order, ok := compare(rangeKind(kind), value, b.Value)
	return ok && (order == side || (order == 0 && b.Inclusive))
}

// rangeKind returns the kind that a range compares a field's values as.
func rangeKind(kind catalog.Kind) catalog.Kind {
	if kind == catalog.Keyword {
		return catalog.Decimal
	}
	return kind
}
