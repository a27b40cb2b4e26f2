package answer

import (
	"picket/internal/core/jsonobject"
	"picket/internal/core/window"
)

// Trace answers trace_indicator.
type Trace struct {
	Caveats
	Window window.Echo `json:"window"`
	// Total counts the events of all datasets. Two datasets may share some.
	Total    int64      `json:"total"`
	Datasets []Sighting `json:"datasets"`
	// None names the datasets that were searched in vain; NoField, those without a field of this kind for the caller.
	None        []string                  `json:"none,omitempty"`
	NoField     []string                  `json:"no_such_field,omitempty"`
	NotSearched jsonobject.Object[string] `json:"not_searched,omitempty"`
	CMDB        Value                     `json:"cmdb,omitempty"`
	Empty       string                    `json:"empty,omitempty"`
	Receipted
}

// A Sighting is where an indicator was seen in one dataset.
type Sighting struct {
	Dataset string   `json:"dataset"`
	Count   int64    `json:"count"`
	First   string   `json:"first"`
	Last    string   `json:"last"`
	Fields  []string `json:"fields"`
	// With maps each other field to its top values and their counts. If the dataset has outcomes, it does so under each.
	With Record `json:"seen_with,omitempty"`
}
