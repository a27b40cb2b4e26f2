package veil

import (
	"slices"
	"strconv"
	"strings"

	"picket/internal/core/lazyregexp"
)

// A Kin names the fields of an event that decide which credentials a field of arguments holds.
type Kin struct {
	// Own is that field. Arguments has it too, among the others that are numbered as it is. A missing number is empty.
	Own       string
	Arguments []string
	// Programs and Starts may each stand before the arguments: a program's name, or the start of a command.
	Programs, Starts []string
	// Commands may hold a credential that the arguments repeat.
	Commands []string
}

// How the names end of other parts of a command. Of two that end alike, the longer comes first.
var (
	parameterNames = []string{"params", "parameters"}
	programNames   = strings.Fields("exe executable execute image imagepath image_path binary program comm filename file_name")
	titleNames     = []string{"proctitle", "process.title"}
	anyArguments   = slices.Concat(argumentNames, parameterNames)
	anyCommands    = slices.Concat(lineNames, commandNames, titleNames)
)

var (
	numberedName = lazyregexp.New(`^(|.*[._])(?:a|argv?)(\d{1,2})$`)
	processName  = lazyregexp.New(`(?i)^(.*proc(?:ess)?[._]?(?:parent[._]?)?)(?:name|path)$`)
	// fillers do not tell one process from another.
	fillers = lazyregexp.New(`process|proc|new|execve|command|cmd|[._/-]`)
)

// processOf returns what the names of one process's fields have in common, given what precedes their ends.
func processOf(stem string) string { return fillers().ReplaceAllString(strings.ToLower(stem), "") }

// processNamed returns the process of a field whose name has one of some ends.
func processNamed(name string, ends []string) (process string, ok bool) {
	if !endsInWords(name, ends) {
		return "", false
	}

	stem, _ := cutEnd(name, ends)
	return processOf(stem), true
}

// IsPartOfCommand reports whether a field may by its name hold arguments without their program.
func IsPartOfCommand(name string) bool {
	return endsInWords(name, anyArguments) || isNamed(name, []string{"cmd", "command"}) || placeOf(name) > 0
}

// KinOf finds a field's kin among the names of all. It returns nil if the field stands alone.
func KinOf(name string, names []string) *Kin {
	if !IsPartOfCommand(name) {
		return nil
	}

	k := &Kin{Own: name, Arguments: []string{name}}
	others := withoutTwins(name, names)

	process, isArguments := processNamed(name, anyArguments)
	switch m := numberedName().FindStringSubmatch(bareName(name)); {
	case m != nil:
		process = processOf(m[1])
		k.addNumbered(m[1], others)
	case !isArguments:
		return k.afterEntrypoint(others)
	}

	isRelated := len(k.Arguments) > 1
	for _, other := range others {
		isRelated = k.add(other, process) || isRelated
	}

	// Requests and settings have parameters too.
	if len(k.Others()) == 0 || (!isRelated && endsInWords(name, parameterNames)) {
		return nil
	}
	return k
}

// withoutTwins returns the names of other fields, each once.
func withoutTwins(name string, names []string) []string {
	seen := map[string]bool{bareName(name): true}

	return slices.DeleteFunc(slices.Clone(names), func(other string) bool {
		isTwin := seen[bareName(other)]
		seen[bareName(other)] = true
		return isTwin
	})
}

// placeOf returns the number of an argument that has a field to itself, as in Linux's audit, or else -1.
func placeOf(name string) int {
	m := numberedName().FindStringSubmatch(bareName(name))
	if m == nil {
		return -1
	}

	place, _ := strconv.Atoi(m[2])
	return place
}

func (k *Kin) addNumbered(stem string, others []string) {
	k.Arguments = nil
	for _, name := range append(others, k.Own) {
		if m := numberedName().FindStringSubmatch(bareName(name)); m == nil || m[1] != stem {
			continue
		}

		place := placeOf(name)
		for len(k.Arguments) <= place {
			k.Arguments = append(k.Arguments, "")
		}
		k.Arguments[place] = name
	}

	if k.Arguments[0] == "" { // Another field has the program.
		k.Arguments = k.Arguments[1:]
	}
}

// afterEntrypoint is for a container's command, which is whole unless the container has an entry point.
func (k *Kin) afterEntrypoint(others []string) *Kin {
	process, _ := processNamed(k.Own, commandNames)
	for _, other := range others {
		if of, ok := processNamed(other, []string{"entrypoint"}); ok && of == process {
			k.Starts = append(k.Starts, other)
		}
	}

	if k.Starts == nil {
		return nil
	}
	k.Commands = k.Starts
	return k
}

// add takes in a field that bears on the arguments of a process, and reports whether it is that process's own.
func (k *Kin) add(name, process string) bool {
	if of, ok := k.programOf(name); ok && of == process {
		k.Programs = append(k.Programs, name)
		return true
	}

	of, isCommand := processNamed(name, anyCommands)
	isOwn := isCommand && of == process
	if isOwn && isNamed(name, []string{"command", "cmd", "entrypoint"}) {
		k.Starts = append(k.Starts, name)
	}
	if of, ok := processNamed(name, argumentNames); ok && of == process {
		isOwn = true
	}

	if isOwn || (isCommand && !k.IsWhole()) {
		k.Commands = append(k.Commands, name)
	}
	return isOwn
}

// programOf returns the process whose program a field names.
func (k *Kin) programOf(name string) (process string, ok bool) {
	if m := processName().FindStringSubmatch(bareName(name)); m != nil {
		return processOf(m[1]), true
	}
	if process, ok := processNamed(name, programNames); ok || !isNamed(k.Own, argumentNames) {
		return process, ok
	}
	return processNamed(name, []string{"path"})
}

// IsWhole reports whether the arguments are those of the Elastic Common Schema, which say all that their process's line does.
func (k *Kin) IsWhole() bool {
	return strings.HasPrefix(k.Own, "process.") && isNamed(k.Own, []string{"args"})
}

// Others returns each field but the own one, once.
func (k *Kin) Others() []string {
	all := slices.Concat(k.Arguments, k.Programs, k.Starts, k.Commands)
	all = slices.DeleteFunc(all, func(name string) bool { return name == "" || name == k.Own })
	return slices.Compact(slices.Sorted(slices.Values(all)))
}
