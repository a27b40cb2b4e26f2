package veil

import (
	"slices"
	"strings"
)

// A Logged is what a field holds of a command: one argument to an item, or one item that is a piece of a line.
type Logged struct {
	Items  []string
	IsLine bool
}

// A Reader returns what an event holds in a named field.
type Reader func(name string) Logged

// Beside hides the credentials in a field of arguments: those that it would show in one line with its program, and some
// secrets that it may repeat.
func (k *Kin) Beside(read Reader, secrets []Secret) []string {
	own := read(k.Own)
	arguments, at := k.arguments(read)

	found := make([][]span, len(own.Items))
	for _, start := range k.starts(read, lineOf(arguments)) {
		spans := credentialsInEach(slices.Concat(start, arguments))
		for i := range own.Items {
			found[i] = append(found[i], spans[len(start)+at+i]...)
		}
	}

	shown := make([]string, len(own.Items))
	for i, item := range own.Items {
		shown[i] = replace(item, append(found[i], secretsIn(item, secrets)...))
	}
	return shown
}

// arguments also returns the place of the first that is the own field's.
func (k *Kin) arguments(read Reader) (all []piece, own int) {
	isNumbered := placeOf(k.Own) >= 0

	for _, name := range k.Arguments {
		if name == k.Own {
			own = len(all)
		}

		var logged Logged
		if name != "" {
			logged = read(name)
		}
		if isNumbered {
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
	var candidates [][]piece
	for _, name := range k.Programs {
		for _, program := range read(name).Items {
			candidates = append(candidates, []piece{{text: program}})
		}
	}
	for _, name := range k.Starts {
		candidates = append(candidates, read(name).pieces())
	}

	// To say the program or the arguments twice would put a plain word in a password's place.
	program, _ := cutProgram(arguments)
	candidates = slices.DeleteFunc(candidates, func(start []piece) bool {
		named, rest := cutProgram(lineOf(start))
		return named == "" || named == program || rest == strings.TrimSpace(arguments)
	})

	if len(candidates) == 0 {
		return [][]piece{nil}
	}
	return candidates
}

// cutProgram returns a line's first word, in small letters and without its folder or extension, and the rest.
func cutProgram(line string) (program, rest string) {
	gap := " "
	if strings.HasPrefix(line, `"`) {
		gap = `" `
	}

	program, rest, _ = strings.Cut(line, gap)
	program = program[strings.LastIndexAny(program, `/\"`)+1:]
	return strings.TrimSuffix(lowerASCII(program), ".exe"), strings.TrimSpace(rest)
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

// credentialsInEach returns what each piece holds of the credentials of their line.
func credentialsInEach(pieces []piece) [][]span {
	line, starts := join(pieces)
	found := credentialsIn(line)

	within := make([][]span, len(pieces))
	for i, p := range pieces {
		for _, s := range found {
			s.start = max(s.start-starts[i], 0)
			s.end = min(s.end-starts[i], len(p.text))
			if s.start < s.end {
				within[i] = append(within[i], s)
			}
		}
	}
	return within
}
