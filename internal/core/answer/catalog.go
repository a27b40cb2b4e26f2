package answer

import "picket/internal/core/window"

// Datasets answers list_datasets.
type Datasets struct {
	Caveats
	Page
	Receipted
}

// A Description answers describe_dataset. Its rows are the dataset's fields.
type Description struct {
	Caveats
	Name        string      `json:"name"`
	Description string      `json:"description,omitempty"`
	Grain       string      `json:"grain,omitempty"`
	TimeField   string      `json:"time_field,omitempty"`
	Retention   window.Span `json:"retention,omitempty"`
	Daily       string      `json:"daily,omitempty"`
	RowRules    string      `json:"row_rules,omitempty"`
	Notes       string      `json:"notes,omitempty"`
	Page
	Withheld int `json:"withheld"`
	Receipted
}

// A View is the resource that describes all of a caller's datasets.
type View struct {
	Persona  string        `json:"persona"`
	Version  string        `json:"catalog_version"`
	Datasets []Description `json:"datasets"`
}
