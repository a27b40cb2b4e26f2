package veil

import (
	"slices"
	"strings"

	"picket/internal/core/payload"
)

// A Logged is what a field holds of a command: one argument to an item, or one item that is a piece of a line.
type Logged struct {
	Items  []string
	IsLine bool
}

// A Reader returns what an event holds in a named field.
type Reader func(name string) Logged

// Beside returns the items of a field of arguments without the credentials that they would show in one line with
// their program. It returns nil if the field is to be redacted by itself.
func (k *Kin) Beside(read Reader) []string {
	own := read(k.Own)
	isList := len(own.Items) > 1 && !k.IsNumbered && !NamesCommand(k.Own)
	isLed := len(own.Items) > 0 && k.isLed(read, own.Items[0])
	if !isLed && !isList {
		return nil
	}

	arguments, at := k.arguments(read)
	starts := [][]piece{nil}
	if isLed {
		starts = k.starts(read, lineOf(arguments))
	}

	found := make([][]span, len(own.Items))
	for _, start := range starts {
		spans := foundInEach(slices.Concat(start, arguments), k.credentialsIn)
		for i := range own.Items {
			found[i] = append(found[i], spans[len(start)+at+i]...)
		}
	}

	shown := make([]string, len(own.Items))
	for i, item := range own.Items {
		shown[i] = replace(item, found[i])
	}
	return shown
}

// credentialsIn takes the line that the kin make. A numbered argument may be hex with nothing to say so.
func (k *Kin) credentialsIn(line string) []span {
	if !k.IsNumbered {
		return credentialsIn(line)
	}
	return append(credentialsIn(line), inHexArguments(&payload.Finder{Bare: true}, line)...)
}

// isLed reports whether a lead stands before the own field, in a command with the flag that it needs.
// A program does not count if the field's first item has it too.
func (k *Kin) isLed(read Reader, first string) bool {
	var leads []*Lead
	for i, name := range k.Before {
		isProgram := i < len(k.Programs)

		for _, text := range read(name).Items {
			if isProgram && !k.IsNumbered && startsWithProgram(first, text) {
				continue
			}

			for _, l := range LeadsIn(text) {
				if (l.IsProgram() || !isProgram) && !slices.Contains(leads, l) {
					leads = append(leads, l)
				}
			}
		}
	}
	if leads == nil {
		return false
	}

	flagged := read.all(k.Flagged)
	return slices.ContainsFunc(leads, func(l *Lead) bool { return l.isMetBy(flagged) })
}

func (read Reader) all(names []string) []string {
	var items []string
	for _, name := range names {
		items = append(items, read(name).Items...)
	}
	return items
}

// arguments also returns the place of the first that is the own field's.
func (k *Kin) arguments(read Reader) (all []piece, own int) {
	for _, name := range k.Arguments {
		if name == k.Own {
			own = len(all)
		}

		var logged Logged
		if name != "" {
			logged = read(name)
		}
		if k.IsNumbered {
			logged.IsLine = false
		}
		if name == "" {
			logged.Items = []string{"?"} // It keeps the others in their places.
		}
		all = append(all, logged.pieces()...)
	}
	return all, own
}

// starts returns what may stand before some arguments, or else one that is empty.
func (k *Kin) starts(read Reader, arguments string) [][]piece {
	var starts [][]piece
	for _, program := range read.all(k.Programs) {
		if len(starts) < mostStarts && !startsWithProgram(arguments, program) {
			starts = append(starts, []piece{{text: program}})
		}
	}

	for _, name := range k.Starts {
		if start := before(arguments, lineOf(read(name).pieces())); start != "" {
			starts = append(starts, []piece{{text: start, isLine: true}})
		}
	}

	if starts == nil {
		return [][]piece{nil}
	}
	return starts
}

// before returns what a command has before some arguments, which is all of it unless it is a whole line.
// To say the program or the arguments twice would put a plain word in a password's place.
func before(arguments, command string) string {
	words := strings.Fields(command)
	own := strings.Fields(arguments)
	isSame := func(a, b string) bool { return strings.Trim(a, `"'`) == strings.Trim(b, `"'`) }

	if at := len(words) - len(own); at >= 0 && slices.EqualFunc(words[at:], own, isSame) {
		return strings.Join(words[:at], " ")
	}

	program, rest := cutProgram(command)
	_, ownRest := cutProgram(arguments)
	words = strings.Fields(rest)
	own = strings.Fields(ownRest)
	if startsWithProgram(arguments, program) && len(words) <= len(own) && slices.EqualFunc(words, own[:len(words)], isSame) {
		return ""
	}
	return strings.TrimRight(command, " \t")
}

// startsWithProgram reports whether the first of some arguments is a program itself, and not a value that ends in its name.
func startsWithProgram(arguments, program string) bool {
	first, rest := cutProgram(arguments)
	path := strings.TrimSuffix(strings.TrimSpace(arguments), rest)

	isValue := strings.HasPrefix(path, "-") || strings.Contains(path, "=") || strings.LastIndex(path, ":") > len(`"C`)
	return first == baseName(program) && !isValue && !containsAny(path, dataFolders)
}

// cutProgram returns a line's first word, in small letters and without its folder or extension, and the rest.
func cutProgram(line string) (program, rest string) {
	gap := " "
	if strings.HasPrefix(line, `"`) {
		gap = `" `
	}

	program, rest, _ = strings.Cut(line, gap)
	return baseName(program), strings.TrimSpace(rest)
}

func baseName(program string) string {
	program = strings.Trim(program, `"`)
	return strings.TrimSuffix(lowerASCII(program[strings.LastIndexAny(program, `/\`)+1:]), ".exe")
}

// A piece is one argument, or several as a line has them.
type piece struct {
	text   string
	isLine bool
}

func (l Logged) pieces() []piece {
	pieces := make([]piece, len(l.Items))
	for i, item := range l.Items {
		pieces[i] = piece{item, l.IsLine}
	}
	return pieces
}

func lineOf(pieces []piece) string {
	line, _ := join(pieces)
	return line
}

// join returns the line that some pieces make, and where each starts in it.
func join(pieces []piece) (line string, starts []int) {
	var command strings.Builder
	for _, p := range pieces {
		quote := ""
		if !p.isLine && strings.Contains(p.text, " ") && !strings.Contains(p.text, `"`) {
			quote = `"`
		}
		starts = append(starts, command.Len()+len(quote))
		command.WriteString(quote + p.text + quote)

		gap := " "
		if strings.HasSuffix(p.text, `\`) { // It would escape a space.
			gap = "\t"
		}
		command.WriteString(gap)
	}
	return command.String(), starts
}

// foundInEach returns what each piece holds of what find finds in their line.
func foundInEach(pieces []piece, find func(string) []span) [][]span {
	line, starts := join(pieces)

	within := make([][]span, len(pieces))
	for _, s := range find(line) {
		next, _ := slices.BinarySearch(starts, s.start)

		for i := max(next-1, 0); i < len(pieces) && starts[i] < s.end; i++ {
			start := max(s.start-starts[i], 0)
			end := min(s.end-starts[i], len(pieces[i].text))
			if start < end {
				within[i] = append(within[i], span{start, end, s.marker})
			}
		}
	}
	return within
}
