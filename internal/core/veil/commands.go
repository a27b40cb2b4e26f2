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
	// before, if set, parts the password from a host's name. A value without it has no password.
	before string
	// switches are the letters that may share a flag's hyphen, as s does in -su.
	switches string
	// valued is set for a program that runs another, whose name ends its own arguments.
	// It lists the other flags that take a value.
	valued string

	// find, if not nil, looks for a password that has no flag.
	// Every text in which it may find one has one of the hints.
	find  func(f *finder, arguments []span)
	hints []string
	// needs is the Flag of its Lead.
	needs string
}

// A style is how a flag is joined to its value.
type style int

const (
	unix    style = iota // -p value or -pvalue
	joined               // -pvalue, while -p alone prompts
	windows              // -p value, /P value or /p:value
)

const (
	curlSwitches = "sSkfLvIiOGgNq"
	ldapSwitches = "xLZvc"
)

var commands = []*command{
	{
		names: "mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlshow mysqlsh mysqlpump mysqlbinlog " +
			"mysqlslap mariadb mariadb-dump mariadb-admin",
		flags: "-p", style: joined,
	},
	{names: "7z 7za rar unrar winrar", flags: "-p -hp", style: joined},
	{
		names: "login mongo mongosh mongodump mongorestore mongoexport mongoimport mongostat mongotop cqlsh rdesktop",
		flags: "-p",
	},
	{names: "useradd usermod", flags: "-p", switches: "mo"},
	{names: "sshpass", flags: "-p", switches: "v", valued: "-f -d -P"},
	{names: "ssh-keygen", flags: "-N -P", switches: "q"},
	{names: "zip unzip", flags: "-P", switches: "oqr"},
	{names: "sqlcmd osql bcp", flags: "-P /P"},
	{names: "isql ipmitool mosquitto_pub mosquitto_sub", flags: "-P"}, //nolint:misspell // The broker is so named.
	{names: "redis-cli valkey-cli", flags: "-a"},
	{names: "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldapcompare ldapmodrdn", flags: "-w", switches: ldapSwitches},
	{names: "ldappasswd", flags: "-w -s -a", switches: ldapSwitches},
	{names: "snmpwalk snmpget snmpset snmpbulkwalk snmpbulkget snmpgetnext snmptrap", flags: "-c -A -X"},
	{names: "openssl", flags: "-k -K"},
	{names: "crackmapexec netexec nxc evil-winrm smbmap", flags: "-p -H"},
	{names: "curl", flags: "-u --user -U --proxy-user", after: ":", switches: curlSwitches},
	{names: "curl", flags: "-x --proxy", after: ":", before: "@", switches: curlSwitches},
	{names: "curl", flags: "-b", after: "=", switches: curlSwitches},
	{names: "lftp", flags: "-u", after: ","},
	{names: "smbclient rpcclient winexe pth-winexe", flags: "-U --user", after: "%"},
	{names: "psexec paexec winrs", flags: "-p", style: windows, valued: "-u -r -w -n -a -g -lo -to"},
	{names: "certutil taskkill tasklist systeminfo signtool", flags: "-p", style: windows},
	{names: "netdom", flags: "-passwordd -passwordo -passwordm -passwordt -pd -po -pm -pt", style: windows},
	{names: "schtasks", flags: "-rp -p", style: windows},
	{names: "xfreerdp", flags: "-p -pth", style: windows},

	{names: "net", find: (*finder).findInNet, hints: netHints, needs: inAnyCase("use.*")},
	{names: "convertto-securestring", find: (*finder).findSecureString, hints: []string{"-securestr"}, needs: ".+"},
	{
		names: "redis-cli valkey-cli", find: (*finder).findInRedis, hints: []string{"is-cli", "ey-cli"},
		needs: having("auth", "requirepass"),
	},
	{names: "mysqladmin mariadb-admin nmcli", find: findAfterWord(0, "password"), hints: []string{"pass"}, needs: having("password")},
	{
		names: "rabbitmqctl", find: findAfterWord(1, "add_user", "change_password", "authenticate_user"), hints: []string{"mqctl"},
		needs: having("_user", "_password"),
	},
	{names: "dscl", find: (*finder).findInDscl, hints: []string{"dscl"}, needs: having("passwd", "authonly")},
	{names: "reg", find: findInRegistry("/v", "/d"), hints: nameHints, needs: havingName},
	{
		names: "set-itemproperty new-itemproperty", find: findInRegistry("-name", "-value"), hints: nameHints,
		needs: havingName,
	},
	{names: "htpasswd", find: (*finder).findInHtpasswd, hints: []string{"htpasswd"}, needs: `\-[^ ]*b.*`},
	{
		names: "sqlplus expdp impdp", find: findLogin(`^\w+/([^@]+)`), hints: []string{"sqlplus", "expdp", "impdp"},
		needs: `[A-Za-z0-9_]+\/.*`,
	},
	{
		names: "psexec wmiexec smbexec atexec dcomexec secretsdump smbclient mssqlclient",
		find:  findLogin(`^[\w./\\$-]+:(.+)@[\w.-]+$`),
		hints: []string{"psexec", "wmiexec", "smbexec", "atexec", "dcomexec", "secretsdump", "smbclient", "sqlclient"},
		needs: `.*:.*\@.*`,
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

// switchHints are how a flag may start that shares its hyphen.
func (c *command) switchHints() []string {
	var hints []string
	for _, letter := range strings.ToLower(c.switches) {
		hints = append(hints, "-"+string(letter))
	}
	return hints
}

// findInArguments hides the passwords that follow the word between two places, if that names a program.
func (f *finder) findInArguments(start, end int) {
	if !f.mayEndProgram(end) {
		return
	}

	name := programName(f.lower[start:end])
	known := f.commands[name]
	if known == nil {
		if word := f.pastEscape(start); start < word && word < end {
			f.findInArguments(word, end)
		}
		return
	}

	isOperand := f.past(end, ".exe", ".py") == end && f.isOperand(start, end)
	end = f.pastColour(f.past(f.past(end, ".exe", ".py"), quotes...))
	if f.nextArgument(end) == end || isOperand {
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

// programName returns the name under which a command knows a word in small letters.
func programName(word string) string { return strings.TrimPrefix(withoutNumber(word), "impacket-") }

// mayEndProgram spares a closer look at the words that no argument can follow.
func (f *finder) mayEndProgram(at int) bool {
	if at+1 >= len(f.text) {
		return false
	}

	switch f.text[at] {
	case ' ', '\t', ',', '.', '"', '\'', '\x1b', '#':
		return true
	case '\\':
		return strings.IndexByte(`"0eux`, f.lower[at+1]) >= 0 // It escapes a quote, or starts a colour.
	}
	return false
}

func (f *finder) findAfterFlags(c *command, at int) {
	if f.readTo == nil {
		f.readTo = map[*command]int{}
	}

	flags := strings.Fields(c.flags)
	isValue := false
	own := ownArguments{command: c}
	for argument := range f.arguments(at) {
		text := f.text[argument.start:argument.end]
		if slices.Contains(f.commands[lowerASCII(text)], c) && !isValue && len(flags) == 0 {
			return // The program is run again.
		}
		if !own.includes(text, isValue) {
			return
		}
		if !own.hasEnded {
			f.readTo[c] = argument.start
		}

		if isValue && !c.style.isFlag(text) {
			f.hideValue(c, argument)
			isValue = false
			continue
		}

		isValue = false
		for i, flag := range flags {
			length := c.lengthOf(flag, text)
			if length == 0 {
				continue
			}

			isValue = length == len(text) && c.style != joined
			f.hideValue(c, f.unquoted(span{start: argument.start + length, end: argument.end}))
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

// lengthOf also allows for switches before the flag's letter.
func (c *command) lengthOf(flag, argument string) int {
	if length := c.style.lengthOf(flag, argument); length > 0 || c.switches == "" || !strings.HasPrefix(argument, "-") {
		return length
	}

	rest := strings.TrimLeft(argument[1:], c.switches)
	if len(flag) != len("-p") || !strings.HasPrefix(rest, flag[1:]) {
		return 0
	}
	return len(argument) - len(rest) + 1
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
	case slices.Contains(testsOfFind, argument):
		return 0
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

// hideValue hides the password in the value of a program's flag.
func (f *finder) hideValue(c *command, value span) {
	if c.before != "" {
		text := f.text[value.start:value.end]
		length := strings.LastIndex(text, c.before)
		if length < 0 || strings.Contains(text, "://") { // A URL is known by its shape.
			return
		}
		value.end = value.start + length
	}
	f.hideArgument(value, c.after)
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
			if start == at || start == len(f.text) || f.past(start, "|", "& ", "&&", "; ", ">", "2>") > start || f.chainsCommand(start) {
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
		if f.closesQuote(at) || f.chainsCommand(at) || f.pastColour(at) > at {
			break
		}
		if f.escapesSpace(start, at) {
			at++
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
