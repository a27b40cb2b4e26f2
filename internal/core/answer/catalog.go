package answer

import "picket/internal/core/window"

// Datasets answers list_datasets.
type Datasets struct {
	Caveats
	Page
	Receipted
}

// A Description answers describe_dataset. Its rows are the dataset's fields, the most useful first.
type Description struct {
	Caveats
	Name        string      `json:"name"`
	Description string      `json:"description,omitempty"`
	Grain       string      `json:"grain,omitempty"`
	TimeField   string      `json:"time_field,omitempty"`
	Span        *Span       `json:"span,omitempty"`
	Retention   window.Span `json:"retention,omitempty"`
	RowRules    string      `json:"row_rules,omitempty"`
	Notes       string      `json:"notes,omitempty"`
	// TotalFields is 0 if the rows are all of them.
	TotalFields int `json:"total_fields,omitempty"`
	// Sampled is how many events the order and the column "filled" were learnt from.
	Sampled int `json:"sampled_events,omitempty"`
	// Page is nil in a view that has no room for fields.
	*Page
	// MoreFields names the fields that follow the rows.
	MoreFields []string `json:"more_fields,omitempty"`
	Withheld   int      `json:"withheld"`
	Hint       string   `json:"hint,omitempty"`
	Empty      string   `json:"empty,omitempty"`
	Receipted
}

// A Span holds the times of a dataset's first and last event.
type Span struct {
	First string `json:"first"`
	Last  string `json:"last"`
}

// A View is the resource that describes all of a caller's datasets.
type View struct {
	Caveats
	Persona  string        `json:"persona"`
	Version  string        `json:"catalog_version"`
	Datasets []Description `json:"datasets"`
}
