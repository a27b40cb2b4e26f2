package query

import (
	"slices"

	"picket/internal/core/catalog"
)

// LikeField holds for a value that is, or has at some place, a value of another field of the same event.
// It is the one predicate that a value cannot decide by itself: use [LikeField.On], and Eval.
type LikeField struct {
	Other *catalog.Field
	// Whole asks for the same text. Otherwise Place says where the other's must stand.
	Whole      bool
	Place      Place
	IgnoreCase bool
}

// On returns the condition for a field.
// It tests the other field too, so that whoever reads the tested fields reads both.
func (p LikeField) On(f *catalog.Field) Node {
	return And{Has(p.Other), Test{Path: catalog.Path{Field: f}, Predicate: p}}
}

// holds says only that the value may pass.
func (LikeField) holds(*catalog.Field, Value) bool { return true }

func (p LikeField) holdsBeside(own, other Value) bool {
	spell := func(v Value) string {
		if p.IgnoreCase {
			return Fold(Spell(v))
		}
		return Spell(v)
	}

	return slices.ContainsFunc(Scalars(own), func(a Value) bool {
		return slices.ContainsFunc(Scalars(other), func(b Value) bool {
			if p.Whole {
				return spell(a) == spell(b)
			}
			return p.Place.has(spell(a), spell(b))
		})
	})
}
