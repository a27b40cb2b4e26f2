package query

import "picket/internal/core/catalog"

// Exists holds for any value, the empty string too.
type Exists struct{}

func (Exists) holds(*catalog.Field, Value) bool { return true }

// Has returns the test for a field that has a value.
func Has(f *catalog.Field) Test {
	return Test{Path: catalog.Path{Field: f}, Predicate: Exists{}, OfEvent: true}
}
