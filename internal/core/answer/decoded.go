package answer

// Decoded is the text of a base64 payload in some of a table's values.
type Decoded struct {
	// Rows count from 0.
	Rows   []int    `json:"rows"`
	Fields []string `json:"fields"`
	// Depth is how many payloads it lies within. They come before it.
	Depth int    `json:"depth,omitempty"`
	Text  string `json:"text"`
}
