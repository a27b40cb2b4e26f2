package answer

// Sequences answers find_sequences. Its total counts keys, not events.
type Sequences struct {
	Caveats
	Tally
	Table
	Decoded []Decoded `json:"decoded,omitempty"`
	Note    string    `json:"note,omitempty"`
	Hint    string    `json:"hint,omitempty"`
	Receipted
}
