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
	// unread has the values behind each spelling. Few are ever shown, so only Composed reads them for orders.
	unread map[string][]fieldValue
	// flagged has the spellings of those that address an AI reader.
	flagged map[string]bool
}

type fieldValue struct {
	field *catalog.Field
	value query.Value
}

// Composer returns one that masks and redacts as the display does.
func (d Display) Composer() Composer {
	return Composer{display: d, unread: map[string][]fieldValue{}, flagged: map[string]bool{}}
}

// Spell shows a value uncut, and a list with commas.
func (c Composer) Spell(f *catalog.Field, v query.Value) string {
	display := c.display
	display.flagsNothing = true
	whole, _ := display.uncut(f, v)

	var items []string
	for _, item := range query.Scalars(whole) {
		items = append(items, query.Spell(item))
	}

	text := strings.TrimSpace(strings.Join(items, ","))
	c.unread[text] = append(c.unread[text], fieldValue{f, v})
	return text
}

// Composed flags a text if one of the spelled values that it draws on addresses an AI reader.
func (c Composer) Composed(text string, from []string) string {
	if slices.ContainsFunc(from, c.isFlagged) {
		c.display.untrusted.add(text)
	}
	return text
}

func (c Composer) isFlagged(spelling string) bool {
	for _, each := range c.unread[spelling] {
		if _, flagged := c.display.uncut(each.field, each.value); flagged {
			c.flagged[spelling] = true
		}
	}
	delete(c.unread, spelling)
	return c.flagged[spelling]
}
