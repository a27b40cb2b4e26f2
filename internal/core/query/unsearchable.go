package query

import (
	"errors"

	"picket/internal/core/catalog"
	"picket/internal/core/refusal"
)

// ErrUnsearchable marks a refusal that stands in for a false count.
var ErrUnsearchable = errors.New("the search misses events that are there")

// IsProbed reports whether a field is of a kind that can be checked for a mask, by looking for one of its own values.
func IsProbed(f *catalog.Field) bool {
	return f.Kind != catalog.Instant && f.Kind != catalog.Object && f.Name != catalog.EventID
}

// Unsearchable is the refusal for fields in which the log store cannot find what they hold.
func Unsearchable(fields []*catalog.Field) error {
	var names []string
	for _, f := range fields {
		names = append(names, f.Name)
	}
	return refusal.New(refusal.Mismatch,
		"The log store masks %s for your login, or has not indexed it: it cannot find a value that an event holds. "+
			"This is not an empty result. "+
			"Use another field, and tell picket's operator that the catalog may lack masked_for.",
		refusal.List(names)).Because(ErrUnsearchable)
}
