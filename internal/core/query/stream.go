package query

import (
	"errors"
	"iter"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/refusal"
)

// Scan asks for every event in scope, oldest first.
type Scan struct {
	Scope
	// Columns may be empty, to read only times and ids.
	Columns []catalog.Path
	// Most bounds the work. A scope with more events is refused before any is delivered.
	Most int
	// Fold lets the back end deliver the events that are alike in all columns as one, where it can count them exactly.
	Fold bool
}

// Scan checks the named fields.
func (s Scope) Scan(most int, fields ...string) (Scan, error) {
	columns, err := s.paths(fields)
	return Scan{Scope: s, Columns: columns, Most: most}, err
}

// A Stream delivers the events of a Scan.
type Stream struct {
	Result
	// Events reads in batches as it is ranged over, which it may be once. It ends after an error.
	// What goes wrong after the first batch is an error, so Incomplete never grows.
	Events iter.Seq2[Scanned, error]
	// Folded events are in no order, and may lack an id. Their time is the earliest, to the millisecond.
	Folded bool
}

// ErrNotFolded ends a folded stream that turned out not to be exact. Drop what it gave, and scan without Fold.
var ErrNotFolded = errors.New("query: the events cannot be folded")

// Scanned is one event of a stream.
type Scanned struct {
	ID   string
	Time time.Time
	// Values has one for each of the scan's columns.
	Values []Value
	// Alike counts the further events that were folded into this one.
	Alike int64
}

// TooManyEvents refuses a scan that would pass its bound.
func TooManyEvents(total int64, most int) error {
	return refusal.New(refusal.OverLimit,
		"This would read %d events, over the limit of %d. Narrow the window, or add filters.", total, most)
}
