package query

import (
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/veil"
)

// Equals holds for any of Values, compared as the field's kind compares: 1.0 is 1.
type Equals struct {
	// Values are in one spelling for each kind: decimal numbers, true or false, RFC 3339 in UTC.
	Values     []string
	IgnoreCase bool
	// Padded, beside IgnoreCase, also passes a value with white space around it.
	Padded bool
}

func (p Equals) holds(f *catalog.Field, v Value) bool {
	have := Spell(v)
	if p.Padded {
		have = strings.Trim(have, veil.Padding)
	}

	return slices.ContainsFunc(p.Values, func(want string) bool {
		if p.IgnoreCase {
			return Fold(have) == Fold(want)
		}
		order, ok := compare(f.Kind, have, want)
		return ok && order == 0
	})
}
