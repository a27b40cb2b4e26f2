package lines

import (
	"strings"

	"picket/internal/core/lazyregexp"
	"picket/internal/operator/importer/record"
)

// Servers escape the quotes that a client sends, so a bare one is always the server's.
const quoted = `"((?:[^"\\]|\\.)*)"`

var (
	accessLine = lazyregexp.New(`^(.+?) \[(\d\d?/` + month + `/\d{4}:\d\d:\d\d:\d\d[^\]"]*)\] ` + quoted +
		` (\d{3}|-) (\d+|-)(?: ` + quoted + ` ` + quoted + `)?(?: (.*))?$`)
	requestLine = lazyregexp.New(`^([A-Z_-]+) (.+?)(?: (HTTP/[\d.]+))?$`)
)

func detectAccess(sample []string) (record.Format, func() parser, bool) {
	matches := count(sample, accessLine().MatchString)
	format := record.Format{Title: "web access log", Kind: "web", TimeFields: []string{"timestamp"}}
	return format, func() parser { return parseAccess }, matches > 0 && 2*matches >= len(sample)
}

func parseAccess(line string) parsed {
	m := accessLine().FindStringSubmatch(line)
	if m == nil {
		return parsed{flaw: "it is not in the common or combined log format, as the others are; mend or remove it"}
	}

	event := make(fields, 0, 12)
	event.text("timestamp", m[2])
	event.client(m[1])
	event.request(m[3])
	event.number("status", undash(m[4]))
	event.number("bytes", undash(m[5]))
	event.text("referrer", unescape(undash(m[6])))
	event.text("user_agent", unescape(undash(m[7])))
	if m[8] != `"-"` {
		event.text("extra", m[8])
	}
	return parsed{fields: event}
}

// client adds what precedes the time: [virtual host] client identity user. The user's name may hold spaces.
func (f *fields) client(text string) {
	before, user, ok := strings.Cut(text, " - ")
	words := strings.Fields(strings.ReplaceAll(before, ",", " "))
	identity := ""
	if !ok && len(words) >= 3 {
		user = words[len(words)-1]
		identity = words[len(words)-2]
		words = words[:len(words)-2]
	}

	if len(words) > 1 && !strings.HasPrefix(before, words[0]+",") {
		f.text("vhost", undash(words[0]))
		words = words[1:]
	}
	// Of a chain of proxies, only the last address was not written by the client.
	if len(words) > 0 {
		last := len(words) - 1
		f.source(undash(words[last]))
		f.text("forwarded_for", strings.Join(words[:last], ", "))
	}

	f.text("ident", identity)
	if user != `""` {
		f.text("user", unescape(undash(user)))
	}
}

func (f *fields) request(text string) {
	m := requestLine().FindStringSubmatch(text)
	if m == nil {
		f.text("request", unescape(undash(text)))
		return
	}

	f.text("method", m[1])
	f.text("url", unescape(m[2]))
	f.text("protocol", m[3])
}
