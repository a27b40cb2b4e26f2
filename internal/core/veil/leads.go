package veil

import (
	"slices"
	"strings"
	"sync"

	"picket/internal/core/lazyregexp"
)

// A Lead is a word that can make a credential of an argument in a later field: a program's name, or a flag such as --password.
// Arguments are joined to their kin only after a lead, so a back end may leave all other events to its index.
type Lead struct {
	// Hints has a part of each of its words, in small letters.
	Hints []string
	// Flag is what the command must also have, from the start of an argument to the end of its text.
	// Go, Lucene and PostgreSQL read the expression alike. It is empty for a lead that is no program.
	Flag string

	flag lazyregexp.Regexp
}

// BeforeFlag matches the character after which an argument may start.
const BeforeFlag = `[^A-Za-z0-9_\.\/\-]`

func programLead(names, flag string) *Lead {
	return &Lead{Hints: strings.Fields(names), Flag: flag, flag: lazyregexp.New(`(?s)(^|` + BeforeFlag + `)(` + flag + `)$`)}
}

// IsProgram reports whether the lead's words are names of programs, and then its hints are those.
func (l *Lead) IsProgram() bool { return l.Flag != "" }

// leadingWords come before a credential, though they name none.
var leadingWords = strings.Fields("bearer identified community")

// nameLead is a credential's name that awaits its value.
var nameLead = &Lead{Hints: slices.Concat(nameHints, leadingWords)}

// Leads returns them all. The result must not be changed.
func Leads() []*Lead { return leads() }

var leads = sync.OnceValue(func() []*Lead {
	all := []*Lead{
		nameLead,
		programLead("echo printf", `.*\|.*`),
		programLead("sudo passwd smbpasswd chpasswd kinit", `.*\<\<\<.*`),
		programLead("setx setenv configure config npm", havingName),
		programLead("base64", `\-(d|D|\-decode).*`),
	}

	for _, c := range commands {
		all = append(all, programLead(c.names, c.flagExpression()))
	}
	return all
})

var leadsByProgram = sync.OnceValue(func() map[string][]*Lead {
	byName := map[string][]*Lead{}
	for _, l := range leads()[1:] {
		for _, name := range l.Hints {
			byName[withoutNumber(name)] = append(byName[withoutNumber(name)], l)
		}
	}
	return byName
})

// flagInHex is how Linux's audit writes a flag that is joined to a value with a space.
const flagInHex = `2D[0-9A-F]+`

// flagExpression is a Lead's Flag for a family of programs.
func (c *command) flagExpression() string {
	if c.find != nil {
		return c.needs
	}

	either := []string{flagInHex}
	for flag := range strings.FieldsSeq(c.flags) {
		switch {
		case c.style == windows:
			either = append(either, `[\-\/]`+inAnyCase(flag[1:])+`([^A-Za-z].*)?`)
		case c.style == joined:
			either = append(either, `\`+flag+`[^ ].*`)
		case strings.HasPrefix(flag, "--"):
			either = append(either, `\-\`+flag[1:]+`([^a-z\-].*)?`)
		case c.switches != "":
			either = append(either, `\-[`+c.switches+`]*`+flag[1:]+`.*`)
		default:
			either = append(either, `\`+flag+`.*`)
		}
	}
	return strings.Join(either, "|")
}

// havingName is an expression for a text that may name a password.
var havingName = having("pass", "pw", "psk", "secret", "token", "key")

// having returns an expression for a text that has one of some words.
func having(words ...string) string {
	return ".*(" + inAnyCase(strings.Join(words, "|")) + ").*"
}

func inAnyCase(expression string) string {
	var b strings.Builder
	for _, c := range []byte(expression) {
		if isLetter(c) {
			b.Write([]byte{'[', c, c &^ 0x20, ']'})
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}

// LeadsIn returns the leads of a text that stands before some arguments.
func LeadsIn(text string) []*Lead {
	var found []*Lead
	add := func(l *Lead) {
		if !slices.Contains(found, l) {
			found = append(found, l)
		}
	}

	f := finder{text: text + " x", lower: lowerASCII(text) + " x"}
	for start := 0; start < len(text); start++ {
		if !isInName(text[start]) {
			continue
		}

		end := f.skip(start, isInName)
		if after := f.past(f.past(end, ".exe", ".py"), quotes...); isSpace(f.text[after]) {
			for _, l := range leadsByProgram()[programName(f.lower[start:end])] {
				add(l)
			}
		}
		if f.awaitsValue(start, end, len(text)) {
			add(nameLead)
		}
		start = end
	}
	return found
}

// awaitsValue reports whether the word between two places names a credential that may stand after a third.
func (f *finder) awaitsValue(start, end, after int) bool {
	word := f.lower[start:end]

	kind := kindOf(word)
	if kind == notSecret || strings.HasSuffix(f.lower[:start], "/etc/") {
		return slices.Contains(leadingWords, word)
	}

	link, value := f.linkAfter(start, end)
	return link != unlinked && (value >= after || kind == cookies || kind == authorization)
}

// isMetBy reports whether one of a command's pieces has the flag that the lead needs.
func (l *Lead) isMetBy(pieces []string) bool {
	return !l.IsProgram() || slices.ContainsFunc(pieces, l.flag().MatchString)
}
