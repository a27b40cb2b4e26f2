package veil

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"picket/internal/core/lazyregexp"
)

// A command is a family of programs that take a password in the same way.
// Flags with telling names, such as --password, need no entry.
type command struct {
	// names are without an extension or a last number: psexec stands for PsExec64.exe.
	names string
	// flags come before the password. Each counts once, since later arguments may be another program's.
	flags string
	style style
	// after, if set, parts a user's name from the password within the flag's value.
	after string

	// find, if not nil, looks for a password that has no flag.
	// Every text in which it may find one has one of the hints.
	find  func(f *finder, arguments []span)
	hints []string
}

// A style is how a flag is joined to its value.
type style int

const (
	unix    style = iota // -p value or -pvalue
	joined               // -pvalue, while -p alone prompts
	windows              // -p value, /P value or /p:value
)

var commands = []*command{
	{
		names: "mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlshow mysqlsh mariadb mariadb-dump",
		flags: "-p", style: joined,
	},
	{names: "7z 7za rar unrar winrar", flags: "-p -hp", style: joined},
	{
		names: "login sshpass mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh " +
			"useradd usermod rdesktop",
		flags: "-p",
	},
	{names: "sqlcmd osql bcp", flags: "-P /P"},
	{names: "isql ipmitool zip unzip mosquitto_pub mosquitto_sub", flags: "-P"}, //nolint:misspell // The broker is so named.
	{names: "redis-cli valkey-cli", flags: "-a"},
	{names: "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami", flags: "-w"},
	{names: "ldappasswd", flags: "-w -s -a"},
	{names: "snmpwalk snmpget snmpset snmpbulkwalk", flags: "-c -A -X"},
	{names: "openssl", flags: "-k -K"},
	{names: "crackmapexec netexec nxc evil-winrm smbmap", flags: "-p -H"},
	{names: "curl", flags: "-u --user -U --proxy-user", after: ":"},
	{names: "curl", flags: "-b", after: "="},
	{names: "smbclient rpcclient winexe pth-winexe", flags: "-U --user", after: "%"},
	{names: "psexec paexec winrs certutil taskkill tasklist systeminfo", flags: "-p", style: windows},
	{names: "schtasks", flags: "-rp -p", style: windows},
	{names: "xfreerdp", flags: "-p -pth", style: windows},

	{names: "net", find: (*finder).findInNet, hints: netHints},
	{names: "convertto-securestring", find: (*finder).findSecureString, hints: []string{"-securestr"}},
	{names: "htpasswd", find: (*finder).findInHtpasswd, hints: []string{"htpasswd"}},
	{names: "sqlplus expdp impdp", find: findLogin(`^\w+/([^@]+)`), hints: []string{"sqlplus", "expdp", "impdp"}},
	{
		names: "psexec wmiexec smbexec atexec dcomexec secretsdump smbclient mssqlclient",
		find:  findLogin(`^[\w./\\$-]+:(.+)@[\w.-]+$`),
		hints: []string{"psexec", "wmiexec", "smbexec", "atexec", "dcomexec", "secretsdump", "smbclient", "sqlclient"},
	},
}

var commandsByName = sync.OnceValue(func() map[string][]*command {
	byName := map[string][]*command{}
	for _, c := range commands {
		for name := range strings.FieldsSeq(c.names) {
			byName[name] = append(byName[name], c)
		}
	}
	return byName
})

func (c *command) flagHints() []string {
	flags := strings.ToLower(c.flags)
	if c.style == windows {
		flags += " " + strings.ReplaceAll(flags, "-", "/")
	}
	return strings.Fields(flags)
}

// findInArguments hides the passwords that follow the word between two places, if that names a program.
func (f *finder) findInArguments(start, end int) {
	name := strings.TrimPrefix(withoutNumber(f.lower[start:end]), "impacket-")
	known := commandsByName()[name]
	if known == nil {
		return
	}

	end = f.past(f.past(end, ".exe", ".py"), quotes...)
	if f.nextArgument(end) == end {
		return
	}

	for _, c := range known {
		switch {
		case c.find == nil && start >= f.readTo[c]:
			f.findAfterFlags(c, end)
		case c.find != nil && (name != "net" || f.past(start, netHints...) > start):
			c.find(f, f.firstArguments(end))
		}
	}
}

func (f *finder) findAfterFlags(c *command, at int) {
	if f.readTo == nil {
		f.readTo = map[*command]int{}
	}

	flags := strings.Fields(c.flags)
	isValue := false
	for argument := range f.arguments(at) {
		text := f.text[argument.start:argument.end]
		if slices.Contains(commandsByName()[lowerASCII(text)], c) && !isValue && len(flags) == 0 {
			return // The program is run again.
		}
		f.readTo[c] = argument.start

		if isValue && !c.style.isFlag(text) {
			f.hideArgument(argument, c.after)
			isValue = false
			continue
		}

		isValue = false
		for i, flag := range flags {
			length := c.style.lengthOf(flag, text)
			if length == 0 {
				continue
			}

			isValue = length == len(text) && c.style != joined
			f.hideArgument(f.unquoted(span{start: argument.start + length, end: argument.end}), c.after)
			flags = slices.Delete(flags, i, i+1)
			break
		}
	}
}

var (
	nextFlag      = lazyregexp.New(`^(--|-[A-Za-z]+$)`)
	windowsSwitch = lazyregexp.New(`^/[A-Za-z]+(:|$)`)
)

func (s style) isFlag(argument string) bool {
	return nextFlag().MatchString(argument) || s == windows && windowsSwitch().MatchString(argument)
}

// lengthOf returns how much of an argument is a flag and what joins it to its value, or 0 if it is another.
func (s style) lengthOf(flag, argument string) int {
	if s == windows {
		name, _, hasValue := strings.Cut(argument, ":")
		if name == "" || name[0] != '-' && name[0] != '/' || lowerASCII(name[1:]) != flag[1:] {
			return 0
		}
		if hasValue {
			return len(name) + 1
		}
		return len(name)
	}

	rest, ok := strings.CutPrefix(argument, flag)
	switch {
	case !ok, strings.HasPrefix(flag, "--") && rest != "" && rest[0] != '=':
		return 0
	case s == unix && flag == "-k" && rest != "", s == unix && slices.Contains(passwordEnds, argument[1:]):
		return 0 // A longer flag, such as -keyout or -password.
	case strings.HasPrefix(rest, "="):
		return len(flag) + 1
	}
	return len(flag)
}

// isArgumentHidden reports whether the password of a program just read ends at a place, as in -pMyPassword.
func (f *finder) isArgumentHidden(end int) bool {
	const mostPerProgram = 4
	return slices.ContainsFunc(f.found[max(0, len(f.found)-mostPerProgram):], func(s span) bool { return s.end == end })
}

// hideArgument hides an argument, or the part of it after a mark.
func (f *finder) hideArgument(argument span, after string) {
	_, secret, _ := strings.Cut(f.text[argument.start:argument.end], after)
	if secret == "*" || variable().MatchString(secret) && !strings.HasSuffix(f.text[:argument.start], "'") {
		return
	}

	marker := passwordMarker
	if hexadecimalHash().MatchString(secret) {
		marker = hashMarker
	}
	f.hide(argument.end-len(secret), argument.end, marker)
}

func (f *finder) unquoted(s span) span {
	if inner, next, ok := f.quoted(s.start); ok && next <= s.end {
		return inner
	}
	return s
}

// gap is what parts arguments: in a shell, in a JSON list, or in a record of Linux's audit.
var gap = lazyregexp.New(`^(?:, ?(\\?["'])|(?:[ \t]|[\\^` + "`" + `]\r?\n)+(?:a\d+=)?)`)

func (f *finder) nextArgument(at int) int {
	if at == len(f.text) || !isGap(f.text[at]) && f.text[at] != ',' {
		return at
	}

	m := gap().FindStringSubmatchIndex(f.text[at:])
	switch {
	case m == nil:
		return at
	case m[2] >= 0:
		return at + m[2]
	}
	return at + m[1]
}

// arguments yields a command's arguments without their quotes, up to its end.
func (f *finder) arguments(at int) iter.Seq[span] {
	return func(yield func(span) bool) {
		for {
			start := f.nextArgument(at)
			if start == at || start == len(f.text) || f.past(start, "|", "& ", "&&", "; ", ">", "2>") > start {
				return
			}

			argument, next, isQuoted := f.quoted(start)
			if !isQuoted {
				next = f.endOfArgument(start)
				argument = span{start: start, end: next}
			}
			if !yield(argument) {
				return
			}
			at = next
		}
	}
}

func (f *finder) endOfArgument(start int) int {
	const longestShortFlag = 3

	at := start
	for at < len(f.text) && !isSpace(f.text[at]) && f.past(at, "; ", "&&", `\r\n`, "</") == at {
		opens := endsWithAny(f.text[start:at], "=", ":") || f.text[start] == '-' && at-start <= longestShortFlag
		if opens && f.past(at, `",`, `"}`) == at {
			if _, next, ok := f.quoted(at); ok {
				return next
			}
		}
		if f.closesQuote(at) {
			break
		}
		at++
	}
	return at
}

func (f *finder) firstArguments(at int) []span {
	const most = 12

	var first []span
	for argument := range f.arguments(at) {
		first = append(first, argument)
		if len(first) == most {
			break
		}
	}
	return first
}

// netHints keep "network" and "Internet" out of the engine's way.
var netHints = []string{"net us", "net  ", "net /", "net1", "net.exe", `net"`}

// findInNet knows "net user NAME PASSWORD" and "net use [DRIVE] SHARE PASSWORD", with switches anywhere.
func (f *finder) findInNet(arguments []span) {
	var words []string
	for _, argument := range arguments {
		word := f.lower[argument.start:argument.end]
		if windowsSwitch().MatchString(word) {
			continue
		}

		isUser := len(words) == 2 && (words[0] == "user" || words[0] == "users")
		isShare := len(words) >= 2 && words[0] == "use" && isShare(words[len(words)-1])
		if isUser || isShare {
			f.hideArgument(argument, "")
			return
		}
		words = append(words, word)
	}
}

func isShare(word string) bool {
	return strings.HasPrefix(word, `\\`) || strings.Contains(word, "//")
}

func (f *finder) findSecureString(arguments []span) {
	for _, argument := range arguments {
		word := f.lower[argument.start:argument.end]
		isQuoted := endsWithAny(f.text[:argument.start], quotes...)

		switch {
		case isQuoted:
		case strings.HasPrefix(word, "-string:"):
			argument = f.unquoted(span{start: argument.start + len("-string:"), end: argument.end})
		case strings.HasPrefix(word, "-") && !strings.HasSuffix(word, ")") && word != "-key":
			continue
		case strings.HasPrefix(word, "-"), strings.HasPrefix(word, "("):
			return
		default:
			argument.end = argument.start + len(strings.TrimRight(word, ")"))
		}
		f.hideArgument(argument, "")
		return
	}
}

// findInHtpasswd hides the last argument where -b says that it is the password.
func (f *finder) findInHtpasswd(arguments []span) {
	inBatch := slices.ContainsFunc(arguments, func(a span) bool {
		return f.past(a.start, "-") > a.start && strings.Contains(f.text[a.start:a.end], "b")
	})
	if inBatch && len(arguments) > 2 {
		f.hideArgument(arguments[len(arguments)-1], "")
	}
}

// findLogin hides a pattern's group in an argument that names both a user and the password.
func findLogin(pattern string) func(*finder, []span) {
	login := lazyregexp.New(pattern)

	return func(f *finder, arguments []span) {
		for _, argument := range arguments {
			if m := login().FindStringSubmatchIndex(f.text[argument.start:argument.end]); m != nil {
				f.hideArgument(f.unquoted(span{start: argument.start + m[2], end: argument.start + m[3]}), "")
				return
			}
		}
	}
}
