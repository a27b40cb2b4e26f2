package query

import (
	"slices"
	"strings"

	"picket/internal/core/catalog"
)

// Equals holds for any of Values, compared as the field's kind compares: 1.0 is 1.
type Equals struct {
	// Values are in one spelling for each kind: decimal numbers, true or false, RFC 3339 in UTC.
	Values     []string
	IgnoreCase bool
}

func (p Equals) holds(kind catalog.Kind, v Value) bool {
	have := Spell(v)

	return slices.ContainsFunc(p.Values, func(want string) bool {
		if p.IgnoreCase {
			return strings.EqualFold(have, want)
		}
		order, ok := compare(kind, have, want)
		return ok && order == 0
	})
}
