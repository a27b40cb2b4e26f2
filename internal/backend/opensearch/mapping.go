package opensearch

// fieldMappings are one index's, by the field's full name.
type fieldMappings map[string]mapping

type mapping struct {
	Type            string `json:"type"`
	Path            string `json:"path"`
	IgnoreAbove     int    `json:"ignore_above"`
	IgnoreMalformed bool   `json:"ignore_malformed"`
	Index           *bool  `json:"index"`
	Analyzer        string `json:"analyzer"`
	IndexOptions    string `json:"index_options"`
	DocValues       *bool  `json:"doc_values"`

	// dotted is set when the field's own name has a dot (subobjects: false), so that it is no multi-field.
	dotted bool
	// computed is set for a runtime field or a passthrough name, of which only the type is known.
	computed bool
}
