package veil

import (
	"slices"
	"strings"

	"picket/internal/core/catalog"
)

// HoldsArguments reports whether a field is a command's arguments, one to an item, such as process.args.
func HoldsArguments(f *catalog.Field) bool {
	const joints = "._/"

	name := strings.ToLower(strings.TrimSuffix(f.Name, ".keyword"))
	name = strings.TrimRight(name, joints)
	last := name[strings.LastIndexAny(name, joints)+1:]
	return slices.Contains([]string{"args", "argv", "arguments"}, last)
}

// Arguments hides the credentials of a command that is given as a list, in which no item alone would show them.
func (v Veil) Arguments(items []string) []string {
	if v.KeepCredentials {
		return items
	}

	var command strings.Builder
	starts := make([]int, len(items))
	for i, item := range items {
		quote := ""
		if strings.Contains(item, " ") && !strings.Contains(item, `"`) {
			quote = `"`
		}
		starts[i] = command.Len() + len(quote)
		command.WriteString(quote + item + quote + " ")
	}
	found := credentialsIn(command.String())

	shown := make([]string, len(items))
	for i, item := range items {
		var within []span
		for _, s := range found {
			s.start = max(s.start-starts[i], 0)
			s.end = min(s.end-starts[i], len(item))
			if s.start < s.end {
				within = append(within, s)
			}
		}
		shown[i] = replace(item, within)
	}
	return shown
}

// InOneArgument returns what a single item must hold of a hint that spans several.
func InOneArgument(hint string) string {
	parts := strings.FieldsFunc(hint, func(r rune) bool { return r == ' ' || r == '"' })
	if len(parts) == 0 {
		return ""
	}
	return slices.MaxFunc(parts, func(a, b string) int { return len(a) - len(b) })
}
