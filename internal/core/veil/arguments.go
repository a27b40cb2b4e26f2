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
	lineNames     = []string{"commandline", "command_line", "command-line", "cmd_line"}
)

// HoldsArguments reports whether a field is always a command's arguments, one to an item, such as process.args.
func HoldsArguments(f *catalog.Field) bool {
	return isNamed(f.Name, argumentNames) || (f.IsList() && NamesCommand(f.Name))
}

// MayHoldArguments reports whether a list in a field is a command's arguments. A single value may be a whole line.
func MayHoldArguments(f *catalog.Field) bool { return NamesCommand(f.Name) }

// NamesCommand reports whether a list that an object keeps under a key is a command's arguments.
func NamesCommand(key string) bool {
	return isNamed(key, argumentNames) || isNamed(key, commandNames) || endsInWords(key, lineNames)
}

// joints part the words of a name.
const joints = "._/"

// bareName is a field's name without that of its twin.
func bareName(name string) string {
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".keyword"), ".text")
	return strings.TrimRight(name, joints)
}

// isNamed reports whether the last part of a name is one of some, in any letter case.
func isNamed(name string, ends []string) bool {
	stem, ok := cutEnd(name, ends)
	return ok && (stem == "" || strings.IndexByte(joints, stem[len(stem)-1]) >= 0)
}

// endsInWords is isNamed, but also takes a capital for the start of a part, as in ParentCommandLine.
func endsInWords(name string, ends []string) bool {
	stem, ok := cutEnd(name, ends)
	return ok && (isNamed(name, ends) || isCapital(rune(name[len(stem)])))
}

// cutEnd returns a name without the first of some ends that it has.
func cutEnd(name string, ends []string) (stem string, ok bool) {
	name = bareName(name)
	for _, end := range ends {
		if at := len(name) - len(end); at >= 0 && strings.EqualFold(name[at:], end) {
			return name[:at], true
		}
	}
	return "", false
}

// Arguments hides the credentials of a command that is given as a list, in which no item alone would show them.
func (v Veil) Arguments(items []string) []string {
	if v.KeepCredentials {
		return items
	}

	shown := make([]string, len(items))
	for i, within := range foundInEach(Logged{Items: items}.pieces(), credentialsIn) {
		shown[i] = replace(items[i], within)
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
