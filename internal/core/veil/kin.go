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
	// Before may stand before the own field, the programs first. Flagged may have the flag that makes a credential of it.
	Before, Flagged []string
	// IsNumbered is set if each argument has a field to itself, as in Linux's audit.
	IsNumbered bool
}

// How the names end of other parts of a command. Of two that end alike, the longer comes first.
var (
	programNames = strings.Fields("exe executable execute image imagepath image_path binary program comm filename file_name")
	anyArguments = slices.Concat(argumentNames, []string{"params", "parameters"})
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
func processNamed(name string, ends ...string) (process string, ok bool) {
	if !endsInWords(name, ends) {
		return "", false
	}

	stem, _ := cutEnd(name, ends)
	return processOf(stem), true
}

// IsPartOfCommand reports whether a field may by its name hold arguments without their program.
func IsPartOfCommand(name string) bool {
	_, place := placeOf(name)
	return place > 0 || endsInWords(name, anyArguments) || isNamed(name, []string{"cmd", "command"})
}

// placeOf returns the number of an argument that has a field to itself, or else -1, and what precedes that in its name.
func placeOf(name string) (stem string, place int) {
	name = bareName(name)
	if withoutNumber(name) == name {
		return "", -1
	}

	m := numberedName().FindStringSubmatch(name)
	if m == nil {
		return "", -1
	}

	place, _ = strconv.Atoi(m[2])
	return m[1], place
}

// Parts are the fields of an event, or the members of an object, by what each may be of a command.
type Parts struct {
	// These are by process.
	programs, paths, starts, entrypoints map[string][]string
	// numbered are by their stem, each in its place.
	numbered map[string][]string
}

// mostStarts bounds the work for one field: an intruder may choose an object's keys, and the items of a list.
const mostStarts = 8

// PartsOf sorts some names. Of twins it takes the first.
func PartsOf(names []string) Parts {
	p := Parts{
		programs: map[string][]string{}, paths: map[string][]string{}, starts: map[string][]string{},
		entrypoints: map[string][]string{}, numbered: map[string][]string{},
	}

	seen := map[string]bool{}
	for _, name := range names {
		if !seen[bareName(name)] {
			p.add(name)
		}
		seen[bareName(name)] = true
	}
	return p
}

func (p Parts) add(name string) {
	addTo := func(fields map[string][]string, process string) {
		if len(fields[process]) < mostStarts {
			fields[process] = append(fields[process], name)
		}
	}

	if stem, place := placeOf(name); place >= 0 {
		for len(p.numbered[stem]) <= place {
			p.numbered[stem] = append(p.numbered[stem], "")
		}
		p.numbered[stem][place] = name
	}

	if m := processName().FindStringSubmatch(bareName(name)); m != nil {
		addTo(p.programs, processOf(m[1]))
	} else if process, ok := processNamed(name, programNames...); ok {
		addTo(p.programs, process)
	} else if process, ok := processNamed(name, "path"); ok {
		addTo(p.paths, process)
	}

	if process, ok := processNamed(name, "entrypoint"); ok {
		addTo(p.entrypoints, process)
	}
	if startNames := []string{"command", "cmd", "entrypoint"}; isNamed(name, startNames) {
		process, _ := processNamed(name, startNames...)
		addTo(p.starts, process)
	}
}

// KinOf returns nil if a field stands alone.
func (p Parts) KinOf(name string) *Kin {
	if !IsPartOfCommand(name) {
		return nil
	}

	k := &Kin{Own: name, Arguments: []string{name}}
	process, isArguments := processNamed(name, anyArguments...)

	if stem, place := placeOf(name); place > 0 && place < len(p.numbered[stem]) {
		process = processOf(stem)
		k.IsNumbered = true
		k.Arguments = slices.Clone(p.numbered[stem])
		k.Arguments[place] = name
		if k.Arguments[0] == "" { // Another field has the program.
			k.Arguments = k.Arguments[1:]
		}
	}

	if isArguments || k.IsNumbered {
		k.Programs = p.programs[process]
		k.Starts = p.starts[process]
	} else { // A container's command is whole unless the container has an entry point.
		process, _ = processNamed(name, commandNames...)
		k.Starts = p.entrypoints[process]
	}
	if isNamed(name, argumentNames) { // Requests have parameters and a path too.
		k.Programs = slices.Concat(k.Programs, p.paths[process])
	}

	earlier := slices.Concat(k.Starts, k.Arguments[:slices.Index(k.Arguments, name)])
	earlier = slices.DeleteFunc(earlier, func(name string) bool { return name == "" })
	k.Before = slices.Concat(k.Programs, earlier)
	k.Flagged = slices.Concat(earlier, []string{name})

	if len(k.Before) == 0 {
		return nil
	}
	return k
}

// Others returns each field but the own one, once.
func (k *Kin) Others() []string {
	all := slices.Concat(k.Arguments, k.Programs, k.Starts)
	all = slices.DeleteFunc(all, func(name string) bool { return name == "" || name == k.Own })
	return slices.Compact(slices.Sorted(slices.Values(all)))
}
