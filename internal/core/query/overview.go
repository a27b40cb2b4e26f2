package query

import (
	"time"

	"picket/internal/core/catalog"
)

// An Extent holds the times of the first and the last event in scope. Both are zero if there is none.
type Extent struct {
	Result
	First, Last time.Time
}

// Nearest holds the times of a dataset's last event before a window, and of its first from the window's start on.
// Each is zero if there is none. Its result is about the whole dataset.
type Nearest struct {
	Result
	Before, After time.Time
}

// WideSample asks for one value of each of many fields, in Limit events chosen at random.
type WideSample struct {
	Scope
	Columns []catalog.Path
	Limit   int
}

// WideSample asks for every field that the caller reads unmasked.
func (s Scope) WideSample(limit int) WideSample {
	q := WideSample{Scope: s, Limit: limit}
	for _, f := range s.Dataset.Fields {
		if !f.Masked {
			q.Columns = append(q.Columns, catalog.Path{Field: f})
		}
	}
	return q
}
