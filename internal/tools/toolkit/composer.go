package toolkit

import (
	"slices"
	"strings"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// A Composer shows values to one who compares many, and then puts a few together into a text of its own.
type Composer struct {
	display Display
	// flagged has the values that address an AI reader, as they were spelled.
	flagged map[string]bool
}

// Composer returns one that masks and redacts as the display does.
func (d Display) Composer() Composer { return Composer{display: d, flagged: map[string]bool{}} }

// Spell shows a value uncut, and a list with commas.
func (c Composer) Spell(f *catalog.Field, v query.Value) string {
	whole, flagged := c.display.uncut(f, v)

	var items []string
	for _, item := range query.Scalars(whole) {
		items = append(items, query.Spell(item))
	}

	text := strings.TrimSpace(strings.Join(items, ","))
	if flagged {
		c.flagged[text] = true
	}
	return text
}

// Composed flags a text if one of the spelled values that it draws on addresses an AI reader.
func (c Composer) Composed(text string, from []string) string {
	if slices.ContainsFunc(from, func(value string) bool { return c.flagged[value] }) {
		c.display.call.untrusted.add(text)
	}
	return text
}
