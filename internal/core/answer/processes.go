package answer

// Processes answers process_tree. Its table starts with the columns depth, time, host, user, image and command.
type Processes struct {
	Caveats
	Tally
	// Picked counts the processes behind the events of Total.
	Picked int `json:"picked"`
	Table
	Decoded []Decoded `json:"decoded,omitempty"`
	Note    string    `json:"note,omitempty"`
	Receipted
}

// The column note joins remarks on a process, of which one says that the call picked it.
const (
	NoteSeparator = "; "
	PickedNote    = "picked"
)
