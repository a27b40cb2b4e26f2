package answer

import (
	"encoding/json"

	"picket/internal/core/jsonobject"
)

// A Listing answers find_assets, list_incidents and query_table.
type Listing struct {
	Caveats
	Total int64 `json:"total"`
	// Groups is set only for rows that are grouped.
	Groups *int `json:"groups,omitempty"`
	Page
	Empty string `json:"empty,omitempty"`
	Receipted
}

// Impact answers service_impact.
type Impact struct {
	Caveats
	// Of names the services at depth 0.
	Of        []Value `json:"of"`
	Direction string  `json:"direction"`
	Total     int     `json:"total"`
	Page
	// Deeper counts the services beyond the depth asked for.
	Deeper int    `json:"deeper,omitempty"`
	Empty  string `json:"empty,omitempty"`
	Receipted
}

// Facts answer get_asset and get_incident, whose keys come from the catalog.
type Facts struct {
	Caveats
	Fields Record
	// Suggested is set for an incident whose time is known.
	Suggested *SuggestedWindow
	Receipted
}

// A SuggestedWindow is where to start looking for an incident's events.
type SuggestedWindow struct {
	Start string `json:"start"`
	End   string `json:"end"`
}

// MarshalJSON writes the fields beside the answer's own keys.
func (f Facts) MarshalJSON() ([]byte, error) {
	var members Record
	if f.Incomplete != nil {
		members.Add("incomplete", f.Incomplete)
	}
	if f.Untrusted != nil {
		members.Add("untrusted", f.Untrusted)
	}

	members = append(members, f.Fields...)
	if f.Suggested != nil {
		members.Add("suggested_window", f.Suggested)
	}
	if f.Receipt != "" {
		members.Add("receipt", f.Receipt)
	}
	return members.MarshalJSON()
}

// UnmarshalJSON parts the fields from the answer's own keys.
func (f *Facts) UnmarshalJSON(data []byte) error {
	var members jsonobject.Object[json.RawMessage]
	if err := json.Unmarshal(data, &members); err != nil {
		return err
	}

	*f = Facts{}
	own := map[string]any{
		"suggested_window": &f.Suggested,
		"untrusted":        &f.Untrusted,
		"incomplete":       &f.Incomplete,
		"receipt":          &f.Receipt,
	}
	for _, m := range members {
		into, isOwn := own[m.Key]
		if !isOwn {
			f.Fields.Add(m.Key, nil)
			into = &f.Fields[len(f.Fields)-1].Value
		}
		if err := jsonobject.Unmarshal(m.Value, into); err != nil {
			return err
		}
	}
	return nil
}
