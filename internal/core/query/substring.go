package query

import (
	"slices"
	"strings"

	"picket/internal/core/catalog"
)

// Substring holds for text that has any of Values at some place. No character in them is special.
type Substring struct {
	Place Place
	// Values are folded if IgnoreCase is set.
	Values     []string
	IgnoreCase bool
}

// A Place is where in a text its part must stand.
type Place int

// The places.
const (
	Anywhere Place = iota
	AtStart
	AtEnd
)

func (p Substring) holds(_ *catalog.Field, v Value) bool {
	text := Spell(v)
	if p.IgnoreCase {
		text = Fold(text)
	}
	return slices.ContainsFunc(p.Values, func(part string) bool { return p.Place.has(text, part) })
}

func (p Place) has(text, part string) bool {
	switch p {
	case AtStart:
		return strings.HasPrefix(text, part)
	case AtEnd:
		return strings.HasSuffix(text, part)
	case Anywhere:
	}
	return strings.Contains(text, part)
}
