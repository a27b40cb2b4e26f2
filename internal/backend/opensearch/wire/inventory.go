package wire

// AllFields is what _field_caps says when it is asked for every field.
type AllFields struct {
	Indexes []string `json:"indices"`
	// Fields is keyed by name, then by type.
	Fields map[string]map[string]FieldUse `json:"fields"`
}

// A FieldUse says what can be done with a field in the indexes that give it one type.
type FieldUse struct {
	Searchable   bool `json:"searchable"`
	Aggregatable bool `json:"aggregatable"`
	Metadata     bool `json:"metadata_field"`
	// Indexes is nil if all give it this type.
	Indexes []string `json:"indices"`
}

// AllNames is what _resolve/index says when it is asked for every name.
type AllNames struct {
	Indexes []Named `json:"indices"`
	Aliases []Named `json:"aliases"`
	Streams []Named `json:"data_streams"`
}

// Named is an index, an alias or a data stream. Only an alias lists Indexes.
type Named struct {
	Name    string   `json:"name"`
	Indexes []string `json:"indices"`
}
