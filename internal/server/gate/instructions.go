package gate

import (
	_ "embed"
	"fmt"
	"strings"
)

//go:embed instructions.md
var method string

// mostListed bounds the instructions, which a model reads in every conversation.
const mostListed = 40

// Instructions returns the method, and the caller's datasets.
func (s *Session) Instructions() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\nYour datasets (persona %s, catalog %s):\n", method, s.view.Persona, s.view.Version)
	for i, d := range s.view.Datasets {
		if i == mostListed {
			fmt.Fprintf(&b, "list_datasets has %d more.\n", len(s.view.Datasets)-i)
			break
		}
		fmt.Fprintf(&b, "- %s: %s\n", d.Name, d.Description)
	}
	return b.String()
}
