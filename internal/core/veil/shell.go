package veil

import (
	"slices"
	"strings"

	"picket/internal/core/lazyregexp"
)

// What a shell would run is evidence, even where it stands in a password's place.

// commonPrograms tell a command from the rest of a password that holds a semicolon.
var commonPrograms = strings.Fields(`awk base64 bash bitsadmin busybox cat cd certutil chattr chmod chown cmd cp crontab
	cscript curl dash dd del docker echo env eval exec exit export find ftp git grep history hostname id iex iwr kill
	kubectl ls mkdir mkfifo mshta mv nc ncat netcat node nohup perl php ping pkill powershell printf ps pwsh python
	regsvr rm rsync ruby rundll scp sed service sh sleep socat source ssh su sudo systemctl tar tee telnet tftp touch
	uname unset wget whoami wmic wscript xargs zsh`)

var (
	programWord = lazyregexp.New(`^([a-z][a-z0-9-]{1,20})(?:[\s;|&<>)"']|\$\{?ifs|$)`)
	programFile = lazyregexp.New(`^(?:\.{1,2}/|~/|/(?:s?bin|dev|etc|home|opt|root|tmp|usr|var)/|[a-z]:\\\w|` +
		`[\w-]{1,40}\.(?:exe|bat|ps1|sh|py)\b)`)
	commandBreak = lazyregexp.New(`; | \|\|? | &&? `)
)

// startsProgram reports whether a well-known program, or a path, stands at a place.
func (f *finder) startsProgram(at int) bool {
	const longest = 48
	text := f.lower[at:min(len(f.lower), at+longest)]

	if m := programWord().FindStringSubmatch(text); m != nil {
		name := withoutNumber(m[1])
		return slices.Contains(commonPrograms, name) || slices.Contains(commonPrograms, m[1]) || f.commands[name] != nil
	}
	return programFile().MatchString(text)
}

// chainsCommand reports whether an operator stands at a place, with a program right after it.
func (f *finder) chainsCommand(at int) bool {
	if strings.IndexByte(`;|&>\`, f.text[at]) < 0 {
		return false
	}

	next := f.past(at, "&&", "||", ">>", ";", "|", "&", ">", `\n`)
	return next > at && f.startsProgram(f.skip(next, isGap))
}

// endOfOpenValue ends a value whose closing mark is missing: at the next command, or else where given.
func (f *finder) endOfOpenValue(start, end int) int {
	if at := commandBreak().FindStringIndex(f.text[start:end]); at != nil {
		return start + at[0]
	}
	return end
}

// escapesSpace reports whether a backslash at a place keeps a space in a word, and does not end a path of Windows.
func (f *finder) escapesSpace(start, at int) bool {
	if !strings.HasPrefix(f.text[at:], `\ `) || f.past(at+2, "-", "/") > at+2 {
		return false
	}

	word := f.text[start:at]
	last := strings.LastIndexByte(word, '\\')
	return !endsWithAny(word, ":", ".") && (last < 0 || strings.HasPrefix(word[last:], `\ `))
}

// hide notes a credential, but for the commands that a shell would run in it.
func (f *finder) hide(start, end int, marker string) {
	for at := start; at < end; at++ {
		command, ok := f.commandAt(at, span{start: start, end: end})
		if !ok {
			continue
		}

		f.note(start, at, marker)
		f.findWithin(command)
		at = command.end
		start = min(at+1, end)
	}
	f.note(start, end, marker)
}

// commandAt returns the command that a mark at a place in a value brings in.
func (f *finder) commandAt(at int, value span) (command span, ok bool) {
	switch f.text[at] {
	case '$', '`':
		return f.substitution(at, value)
	case ';', '|', '&':
		// Quotes may only seem to enclose it, as in: echo "password='"; curl x; echo "'"
		isChained := f.chainsCommand(at) && (f.text[at] != '&' || f.past(at, "&&") > at)
		return span{start: at + 1, end: value.end}, isChained && strings.Contains(f.text[at:value.end], " ")
	}
	return span{}, false
}

var (
	// commandLine has a program's name, and more than a password with brackets in it would.
	commandLine = lazyregexp.New(`^ *(?:<|[\w./\\:~-]+(?: +\S|\$\{?IFS))`)
	// spelling is a command that only prints the password.
	spelling = lazyregexp.New(`^(?:echo|printf) +(?:-n +)?(?:'[^']*'|[^\s;|&<>$` + "`" + `]+)(?: *\| *base64 +(?:-[dD]|--decode))?$`)
)

// substitution returns the command of a $(...) or `...` that opens at a place in a value. It may end after the value.
func (f *finder) substitution(at int, value span) (command span, ok bool) {
	const furthest = 1000

	start := f.past(at, "$(", "`")
	if start == at || f.literal.start < at && at < f.literal.end {
		return span{}, false
	}

	limit := min(len(f.text), value.end+furthest)
	length := strings.IndexByte(f.text[start:limit], '`')
	if f.text[at] == '$' {
		length = closingBracket(f.text[start:limit])
	}
	if length < 0 {
		f.literal = span{start: at, end: value.end}
		return span{}, false
	}

	command = span{start: start, end: start + length}
	text := f.text[command.start:command.end]
	isWhole := at == value.start && command.end+1 >= value.end
	isWithin := command.end <= value.end && commandLine().MatchString(text)

	// Single quotes make it plain text, unless they stand within double ones.
	isLikely := (isWhole || isWithin) && !strings.HasSuffix(f.text[:value.start], "'")
	if !isLikely && !f.startsProgram(start) {
		f.literal = span{start: at, end: min(command.end+1, value.end)}
		return span{}, false
	}
	return command, true
}

// closingBracket returns the place of the first bracket that closes none of a text's own, or -1.
func closingBracket(text string) int {
	depth := 0
	for at := range len(text) {
		switch {
		case text[at] == '(':
			depth++
		case text[at] == ')' && depth == 0:
			return at
		case text[at] == ')':
			depth--
		}
	}
	return -1
}

// findWithin hides the credentials of a command that stands in a credential's place.
func (f *finder) findWithin(command span) {
	const deepest = 3

	if f.depth == deepest || f.searched.start <= command.start && command.end <= f.searched.end {
		return
	}
	f.searched = command

	text := f.text[command.start:command.end]
	if spelling().MatchString(text) {
		f.note(command.start, command.end, passwordMarker)
		return
	}

	inner := finder{text: text, lower: f.lower[command.start:command.end], commands: f.commands, depth: f.depth + 1}
	for _, s := range inner.find() {
		f.note(command.start+s.start, command.start+s.end, s.marker)
	}
}
