package lines

import (
	"slices"
	"strconv"
	"strings"

	"picket/internal/core/lazyregexp"
	"picket/internal/operator/importer/record"
)

const (
	noBreakSpace = "\u00a0"

	// A capture from TCP has each message's length before its priority.
	priority = `(?:(?:\d+ )?<(\d{1,3})>)?`
	isoTime  = `\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)?`
	bsdTime  = `(?:\d{4} )?` + month + ` +\d\d?(?: \d{4})? \d\d:\d\d:\d\d(?:\.\d+)?(?: (?:19|20)\d\d)?`
	// journalctl's short-full output has this after a weekday.
	journalTime = `\d{4}-\d\d-\d\d \d\d:\d\d:\d\d (?:[A-Z]{3,5}|[+-]\d{2,4})`
)

var (
	rfc5424Header = lazyregexp.New(`^` + priority + `1 (` + isoTime + `|-) (\S+) (\S+) (\S+) (\S+) `)
	// RFC 3164 and rsyslog's files differ only in the priority and in how they spell the time.
	rfc3164Header = lazyregexp.New(`^` + priority + `(` + isoTime + `|` + bsdTime + `):?(?: +|$)`)
	journalHeader = lazyregexp.New(`^()[A-Z][a-z]{2} (` + journalTime + `) `)
	// ESXi has a level and the priority in place of a host, and [+] on a message's further lines.
	esxiLevel = lazyregexp.New(`^[A-Z][a-z]\((\d{1,3})\)(?:\[\+\])? `)
	// macOS has spaces in programs' names, and may add a service or a level.
	macTag     = lazyregexp.New(`^([^\s\[\]:]+(?: [A-Z(][\w.()]*){0,4})\[(\d+)\](?:: | ([(<][^:]*[)>]: ))`)
	hostName   = lazyregexp.New(`^([\w.:%@/-]*\w|::)(?: +|$)`)
	programTag = lazyregexp.New(`^(?:[a-z0-7]+\.[a-z]+ )?([^\s\[\]:]+)(?:\[(\d+)\])?:(?: |$)`)

	elementStart = lazyregexp.New(`^\[([^\s\]="]+)`)
	elementParam = lazyregexp.New(`^ ([^\s\]="]+)="((?:[^"\\]|\\.)*)"`)

	journalNotice = lazyregexp.New(`^-- (?:Logs begin|Journal begins|Boot|Reboot|No entries).*--$`)
	// An application's own log has its level where syslog has a host.
	levelName = lazyregexp.New(`^(?i:trace|debug|info|notice|warn|warning|error|fatal|critical)$`)
)

var (
	facilities = []string{
		"kern", "user", "mail", "daemon", "auth", "syslog", "lpr", "news",
		"uucp", "cron", "authpriv", "ftp", "ntp", "audit", "alert", "clock",
		"local0", "local1", "local2", "local3", "local4", "local5", "local6", "local7",
	}
	severities = []string{"emerg", "alert", "crit", "err", "warning", "notice", "info", "debug"}
)

// A syslogLine is a line in any of syslog's forms. The parts that it lacks are empty.
type syslogLine struct {
	priority  string
	timestamp string
	host      string
	program   string
	pid       string
	messageID string
	data      fields
	message   string
}

func detectSyslog(sample []string) (record.Format, func() parser, bool) {
	certain := count(sample, func(line string) bool {
		s, ok := splitSyslog(line)
		named := s.program != "" && (s.host != "" || s.pid != "")
		return ok && (s.priority != "" || named && !levelName().MatchString(s.host))
	})
	unindented := count(sample, func(line string) bool {
		return line != "" && line[0] != ' ' && line[0] != '\t' && !journalNotice().MatchString(line)
	})

	format := record.Format{Title: "syslog", Kind: "syslog", TimeFields: []string{"timestamp"}}
	return format, func() parser { return parseSyslog }, certain > 0 && 2*certain >= unindented
}

func parseSyslog(line string) parsed {
	s, ok := splitSyslog(line)
	switch {
	case ok:
		return parsed{fields: s.fields()}
	case journalNotice().MatchString(line):
		return parsed{}
	}
	return parsed{continues: true}
}

// splitSyslog also reads a line copied from a web page, whose header has no-break spaces.
func splitSyslog(line string) (syslogLine, bool) {
	if s, ok := splitHeader(line); ok || !strings.Contains(line, noBreakSpace) {
		return s, ok
	}
	return splitHeader(strings.ReplaceAll(line, noBreakSpace, " "))
}

func splitHeader(line string) (syslogLine, bool) {
	if m := rfc5424Header().FindStringSubmatch(line); m != nil {
		s := syslogLine{
			priority:  m[1],
			timestamp: undash(m[2]),
			host:      undash(m[3]),
			program:   undash(m[4]),
			pid:       undash(m[5]),
			messageID: undash(m[6]),
		}
		s.data, s.message = structuredData(line[len(m[0]):])
		s.message = strings.TrimPrefix(s.message, "\ufeff")
		return s, true
	}

	m := rfc3164Header().FindStringSubmatch(line)
	if m == nil {
		m = journalHeader().FindStringSubmatch(line)
	}
	if m == nil {
		return syslogLine{}, false
	}

	s := syslogLine{priority: m[1], timestamp: m[2], message: line[len(m[0]):]}
	s.takeSource()
	return s, true
}

// takeSource moves the host and the program out of the start of an RFC 3164 message.
func (s *syslogLine) takeSource() {
	if m := esxiLevel().FindStringSubmatch(s.message); m != nil {
		s.priority = m[1]
		s.message = s.message[len(m[0]):]
	} else if m := hostName().FindStringSubmatch(s.message); m != nil {
		s.host = m[1]
		s.message = s.message[len(m[0]):]
	}

	if m := programTag().FindStringSubmatch(s.message); m != nil {
		s.program = m[1]
		s.pid = m[2]
		s.message = s.message[len(m[0]):]
	} else if m := macTag().FindStringSubmatch(s.message); m != nil {
		s.program = m[1]
		s.pid = m[2]
		s.message = m[3] + s.message[len(m[0]):]
	}
}

// structuredData splits RFC 5424's [id name="value"] elements from the message after them.
// If they are malformed or too many, all of the text is the message.
func structuredData(text string) (data fields, message string) {
	const maxParams = 500

	if text == "-" || strings.HasPrefix(text, "- ") {
		return nil, strings.TrimPrefix(text[1:], " ")
	}

	rest := text
	for {
		element := elementStart().FindStringSubmatch(rest)
		if element == nil {
			return data, strings.TrimPrefix(rest, " ")
		}
		rest = rest[len(element[0]):]

		for m := elementParam().FindStringSubmatch(rest); m != nil; m = elementParam().FindStringSubmatch(rest) {
			if len(data) == maxParams {
				return nil, text
			}
			data.repeatable("structured_data."+element[1]+"."+m[1], paramEscapes.Replace(m[2]))
			rest = rest[len(m[0]):]
		}

		var closed bool
		rest, closed = strings.CutPrefix(rest, "]")
		if !closed {
			return nil, text
		}
	}
}

var paramEscapes = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\]`, `]`)

// repeatable adds text, making a list of the values of a name that comes again.
func (f *fields) repeatable(name, text string) {
	i := slices.IndexFunc(*f, func(m record.Member) bool { return m.Name == name })
	if i < 0 {
		f.text(name, text)
		return
	}

	value := &(*f)[i].Value
	if value.Kind != record.List {
		*value = record.Value{Kind: record.List, Items: []record.Value{*value}}
	}
	value.Items = append(value.Items, record.Value{Kind: record.String, Text: text})
}

func (s syslogLine) fields() fields {
	event := make(fields, 0, 12)
	event.text("timestamp", s.timestamp)
	event.text("host", s.host)
	event.text("program", s.program)
	event.number("pid", s.pid)
	if n, err := strconv.Atoi(s.priority); err == nil && n/len(severities) < len(facilities) {
		event.text("facility", facilities[n/len(severities)])
		event.text("severity", severities[n%len(severities)])
	}
	event.text("msgid", s.messageID)

	event = append(event, s.data...)
	event = append(event, explain(s.program, s.message)...)
	event.message(s.message)
	return event
}
