package answer

import (
	"picket/internal/core/jsonobject"
	"picket/internal/core/window"
)

// A Tally is how every answer about one dataset's events starts.
type Tally struct {
	Window window.Echo `json:"window"`
	Total  int64       `json:"total"`
	// MatchedIn names the fields in which the events have the words of text.
	MatchedIn []string `json:"matched_in,omitempty"`
	// Assets is how many of those that the caller may see matched in_assets.
	Assets int `json:"assets,omitempty"`
	// Empty says why Total is 0.
	Empty string `json:"empty,omitempty"`
}

// Count answers count_events.
type Count struct {
	Caveats
	Tally
	Receipted
}

// Histogram answers event_histogram.
type Histogram struct {
	Caveats
	Tally
	Interval string                   `json:"interval"`
	Buckets  jsonobject.Object[int64] `json:"buckets"`
	// Partial labels the buckets that the window cuts short.
	Partial []string `json:"partial,omitempty"`
	Peak    *Peak    `json:"peak,omitempty"`
	Receipted
}

// A Peak is the first of the fullest buckets.
type Peak struct {
	Start string `json:"start"`
	Count int64  `json:"count"`
}

// Top answers top_values.
type Top struct {
	Caveats
	Tally
	Baseline *Baseline `json:"baseline,omitempty"`
	Table
	Decoded     []Decoded `json:"decoded,omitempty"`
	OtherCount  int64     `json:"other_count"`
	Missing     int64     `json:"missing"`
	Distinct    int64     `json:"distinct"`
	Approximate bool      `json:"distinct_is_approximate,omitempty"`
	Note        string    `json:"note,omitempty"`
	Receipted
}

// A Baseline is the time before the window, and how many events of the same filters it held.
type Baseline struct {
	Start string `json:"start"`
	End   string `json:"end"`
	Total int64  `json:"total"`
}

// Events answers search_events.
type Events struct {
	Caveats
	Tally
	Page int `json:"page"`
	Table
	Decoded    []Decoded `json:"decoded,omitempty"`
	NextCursor string    `json:"next_cursor,omitempty"`
	Hint       string    `json:"hint,omitempty"`
	Receipted
}

// WithoutCursor returns the answer without what differs between two runs of the same call.
func (e Events) WithoutCursor() (a Answer, hadCursor bool) {
	hadCursor = e.NextCursor != ""
	e.NextCursor = ""
	return &e, hadCursor
}

// Patterns answers log_patterns.
type Patterns struct {
	Caveats
	Tally
	Sampled  bool   `json:"sampled"`
	Field    string `json:"field"`
	Patterns int    `json:"patterns"`
	// Missing counts the events that lack the field.
	Missing int64 `json:"missing,omitempty"`
	// Count is how many events follow the pattern that was asked for. The table then holds the values of its slots.
	Count int64 `json:"count,omitempty"`
	Page
	Decoded []Decoded `json:"decoded,omitempty"`
	Receipted
}
