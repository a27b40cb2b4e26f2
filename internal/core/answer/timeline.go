package answer

import "picket/internal/core/window"

// Timeline answers timeline.
type Timeline struct {
	Caveats
	Window window.Echo `json:"window"`
	// ReadAs is the value that was searched for, if that is not what was sent.
	ReadAs string `json:"read_as,omitempty"`
	// Total counts events. The counts of all pages' rows add up to it.
	Total int64 `json:"total"`
	// Table has time, dataset, count, summary, last and _id. last is null for a single event, and _id is the first's.
	Table
	// Later shows ahead of their pages a long run and the other outcome that follows it, in the table's columns.
	Later      [][]Value `json:"later,omitempty"`
	Decoded    []Decoded `json:"decoded,omitempty"`
	NextCursor string    `json:"next_cursor,omitempty"`
	Coverage
	Empty string `json:"empty,omitempty"`
	Receipted
}

// WithoutCursor returns the answer without what differs between two runs of the same call.
func (t Timeline) WithoutCursor() (a Answer, hadCursor bool) {
	hadCursor = t.NextCursor != ""
	t.NextCursor = ""
	return &t, hadCursor
}
