package answer

import (
	"picket/internal/core/jsonobject"
	"picket/internal/core/window"
)

// Trace answers trace_indicator for one value.
type Trace struct {
	Caveats
	Window window.Echo `json:"window"`
	// ReadAs is what was searched for, if that is not what was sent.
	ReadAs string `json:"read_as,omitempty"`
	// Total adds up the counts and mentions of all datasets. Two datasets may share events.
	Total    int64      `json:"total"`
	Datasets []Sighting `json:"datasets"`
	// NextOffset is 0 unless there are more datasets with sightings.
	NextOffset int `json:"next_offset,omitempty"`
	Coverage
	CMDB  Value  `json:"cmdb,omitempty"`
	Empty string `json:"empty,omitempty"`
	Receipted
}

// A Sighting is where an indicator was seen in one dataset.
type Sighting struct {
	Dataset string `json:"dataset"`
	// Count is of the events in which it is some field's whole value, and Mentions of the further ones that hold it.
	Count    int64  `json:"count"`
	Mentions int64  `json:"mentions"`
	First    string `json:"first,omitempty"`
	Last     string `json:"last,omitempty"`

	Fields      []string `json:"fields,omitempty"`
	MentionedIn []string `json:"mentioned_in,omitempty"`
	// With maps each other field to its top values and their counts.
	// If the dataset has outcomes, it does so under each value of OutcomeField.
	OutcomeField string `json:"outcome_field,omitempty"`
	With         Record `json:"seen_with,omitempty"`
}

// TraceList answers trace_indicator for a list. It has a row for each value in each dataset that holds it.
type TraceList struct {
	Caveats
	Window window.Echo `json:"window"`
	// Found and NotFound count values.
	Found    int `json:"found"`
	NotFound int `json:"not_found"`
	Page
	Coverage
	Receipted
}

// Coverage accounts for the datasets that a trace does not list with hits.
type Coverage struct {
	// None names those that were searched in full, and in vain.
	None []string `json:"none,omitempty"`
	// BeyondRetention gives the retention of each that does not reach back to the window's start.
	BeyondRetention jsonobject.Object[string] `json:"beyond_retention,omitempty"`
	// NotSearched says why of each that had no hit, and could not be searched in full.
	NotSearched jsonobject.Object[string] `json:"not_searched,omitempty"`
}
