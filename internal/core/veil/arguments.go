package veil

import (
	"slices"
	"strings"

	"picket/internal/core/catalog"
)

// How the names end of what may hold a command.
var (
	argumentNames = []string{"args", "argv", "arguments"}
	commandNames  = []string{"command", "cmd", "cmdline", "entrypoint"}
	// Of logs, these are searched most and are hardly ever lists. So no index is asked whether they are.
	lineNames = []string{"commandline", "command_line", "cmd_line"}
)

// HoldsArguments reports whether a field is always a command's arguments, one to an item, such as process.args.
func HoldsArguments(f *catalog.Field) bool {
	return isNamed(f.Name, argumentNames) || (f.IsList() && NamesCommand(f.Name))
}

// MayHoldArguments reports whether a list in a field is a command's arguments. A single value may be a whole line.
func MayHoldArguments(f *catalog.Field) bool {
	return HoldsArguments(f) || isNamed(f.Name, commandNames) || (f.Kind == catalog.Object && NamesCommand(f.Name))
}

// NamesCommand reports whether a list that an object keeps under a key is a command's arguments.
func NamesCommand(key string) bool {
	return isNamed(key, argumentNames) || isNamed(key, commandNames) || isNamed(key, lineNames)
}

// isNamed reports whether the last part of a name is one of some, in any letter case.
func isNamed(name string, ends []string) bool {
	const joints = "._/"

	name = strings.TrimSuffix(strings.TrimSuffix(name, ".keyword"), ".text")
	name = strings.TrimRight(name, joints)

	return slices.ContainsFunc(ends, func(end string) bool {
		at := len(name) - len(end)
		return at >= 0 && strings.EqualFold(name[at:], end) && (at == 0 || strings.IndexByte(joints, name[at-1]) >= 0)
	})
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
		command.WriteString(quote + item + quote)

		gap := " "
		if strings.HasSuffix(item, `\`) { // It would escape a space.
			gap = "\t"
		}
		command.WriteString(gap)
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
