package lines

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"picket/internal/operator/importer/record"
)

func detect(content string) (record.Log, bool) {
	f := record.File{Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(content)), nil }}
	start := []byte(content[:min(len(content), 256<<10)])
	if logs := Detect(f, start); logs != nil {
		return logs[0], true
	}
	return DetectPlain(f, start)
}

// read returns a file's format, and each record as its line number and fields, or "!" for a flaw.
func read(t testing.TB, content string) (record.Format, []string) {
	t.Helper()
	log, ok := detect(content)
	if !ok {
		t.Fatalf("not recognised: %.200s", content)
	}

	var records []string
	for r, err := range log.Records {
		if err != nil {
			t.Fatal(err)
		}
		if r.Flaw != "" {
			records = append(records, fmt.Sprint(r.Place, " !"))
		} else {
			records = append(records, fmt.Sprint(r.Place, " ", spell(r.Fields)))
		}
	}
	return log.Format, records
}

// spell puts # before numbers and booleans.
func spell(members []record.Member) string {
	var parts []string
	for name, value := range (record.Record{Fields: members}).Leaves() {
		if value.Kind == record.Number || value.Kind == record.Bool {
			value.Text = "#" + value.Text
		}
		parts = append(parts, name+"="+value.Text)
	}
	return strings.Join(parts, "|")
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestZeek(t *testing.T) {
	format, got := read(t, `#separator \x09
#path	dns
#fields	ts	query	AA	answers	TTLs
#types	time	string	bool	set[string]	vector[interval]
1.5	a\x09b\\x41	T	x\x2cy,z	1.0,-
2.5	\x2d	-	(empty)	-
3.5	short
4.5	\xff\x00	F	-	nan
#close	2026-01-05-11-00-00
#separator \x7c
#set_separator|;
#unset_field|?
#path|dns
#fields|ts|query|answers
#types|time|string|set[string]
5.5|?|-;b
#separator \x09
#path	conn
#fields	ts
6.5`)

	equal(t, format.Kind, "zeek-dns")
	equal(t, got, []string{
		"5 ts=#1.5|query=a\tb\\x41|AA=#true|answers=x,y|answers=z|TTLs=#1.0",
		"6 ts=#2.5|query=-",
		"7 !",
		`8 ts=#4.5|query=\xff\x00|AA=#false|TTLs=nan`,
		"16 ts=#5.5|answers=-|answers=b",
	})
}

func TestW3C(t *testing.T) {
	format, got := read(t, `#Software: Microsoft Internet Information Services 10.0
#Fields: date time cs-uri-query c-ip`+" "+`
2026-01-05 10:00:00 "a 192.0.2.1
#Fields: date time c-ip cs(User-Agent)
2026-01-05 10:00:01 - "a b"
2026-01-05 10:00`)
	equal(t, format.TimeFields, []string{"date", "time"})
	equal(t, format.UTC, true)
	equal(t, got, []string{
		`3 date=2026-01-05|time=10:00:00|cs-uri-query="a|c-ip=192.0.2.1`,
		"5 date=2026-01-05|time=10:00:01|cs(User-Agent)=a b",
		"6 !",
	})

	_, got = read(t, "date-time,subject,to\n#Version: 15\n#Fields: date-time,subject,to\nT,\"a, \"\"b\"\"\",\n")
	equal(t, got, []string{`4 date-time=T|subject=a, "b"`})

	format, _ = read(t, "#Time Format: Local\n#Fields: date time action\n")
	equal(t, format.UTC, false)
}

func TestOneLine(t *testing.T) {
	const at = "[05/Jan/2026:10:01:00 +0100]"
	const stamp = "timestamp=05/Jan/2026:10:01:00 +0100|"
	for _, c := range []struct{ line, kind, want string }{
		{"Jan  5 10:00:00 web01 CRON[9]: (root) CMD", "syslog",
			"timestamp=Jan  5 10:00:00|host=web01|program=CRON|pid=#9|message=(root) CMD"},
		{"2026-01-05T10:00:00.123456+01:00 web01 kernel: [1.5] up", "syslog",
			"timestamp=2026-01-05T10:00:00.123456+01:00|host=web01|program=kernel|message=[1.5] up"},
		{"<34>Jan 05 2026 10:00:00 su: no", "syslog",
			"timestamp=Jan 05 2026 10:00:00|program=su|facility=auth|severity=crit|message=no"},
		{`<165>1 2026-01-05T10:00:00Z h app - ID1 [a@1 k="x\"\]" k="y"][b] text`, "syslog",
			"timestamp=2026-01-05T10:00:00Z|host=h|program=app|facility=local4|severity=notice|msgid=ID1|" +
				`structured_data.a@1.k=x"]|structured_data.a@1.k=y|message=text`},
		{"2026-01-05T10:00:00.1Z In(166) Hostd[7]: up", "syslog",
			"timestamp=2026-01-05T10:00:00.1Z|program=Hostd|pid=#7|facility=local4|severity=info|message=up"},
		{"Jan  5 10:00:00 mac Google Chrome Helper[7]: up", "syslog",
			"timestamp=Jan  5 10:00:00|host=mac|program=Google Chrome Helper|pid=#7|message=up"},
		{"Jan  5 10:00:00 mac launchd[1] (com.example[7]): up", "syslog",
			"timestamp=Jan  5 10:00:00|host=mac|program=launchd|pid=#1|message=(com.example[7]): up"},
		{"Jan\u00a0 5 10:00:00\u00a0h cron: up", "syslog", "timestamp=Jan  5 10:00:00|host=h|program=cron|message=up"},
		{"Mon 2026-01-05 10:00:00 CET h cron[7]: up", "syslog",
			"timestamp=2026-01-05 10:00:00 CET|host=h|program=cron|pid=#7|message=up"},
		{"<0>1 2026-01-05T10:00:00Z - - - - - [not data]", "syslog",
			"timestamp=2026-01-05T10:00:00Z|facility=kern|severity=emerg|message=[not data]"},

		{`192.0.2.1 - a b ` + at + ` "GET /a b HTTP/1.1" 200 -`, "web",
			stamp + "src_ip=192.0.2.1|user=a b|method=GET|url=/a b|protocol=HTTP/1.1|status=#200"},
		{`example.org:443 ::1 - - ` + at + ` "\x16\x03" 400 5 "-" "a \" 200 \x22" 0.1`, "web",
			stamp + `vhost=example.org:443|src_ip=::1|request=\x16\x03|status=#400|bytes=#5|user_agent=a " 200 "|extra=0.1`},
		{`10.0.0.1, 192.0.2.1 - 10.0.0.2 - x ` + at + ` "-" 408 0`, "web",
			stamp + "src_ip=192.0.2.1|forwarded_for=10.0.0.1|user=10.0.0.2 - x|status=#408|bytes=#0"},

		{"2026-01-05T10:00:00Z INFO main: up", "", "timestamp=2026-01-05T10:00:00Z|message=INFO main: up"},
		{"2026-01-05 10:00:00,123 POST /", "", "timestamp=2026-01-05 10:00:00,123|message=POST /"},
		{"2026-01-05 10:00:00.1 CET [7] LOG", "", "timestamp=2026-01-05 10:00:00.1 CET|message=[7] LOG"},
		{"[Mon Jan 05 10:00:00.5 2026] [error] x", "", "timestamp=Mon Jan 05 10:00:00.5 2026|message=[error] x"},
		{"2026-01-05 10:00:00 caf\xe9", "", `timestamp=2026-01-05 10:00:00|message=caf\xe9`},
		{"\x1b[2m2026-01-05 10:00:00\x1b[0m up  ", "", "timestamp=2026-01-05 10:00:00|message=up"},
		{"1/5/2026 1:00:00 PM up", "", "timestamp=1/5/2026 1:00:00 PM|message=up"},
		{"type=X msg=audit(1767607200.123:4): a", "", "timestamp=1767607200.123|message=type=X msg=audit(1767607200.123:4): a"},
	} {
		format, got := read(t, c.line)
		equal(t, format.Kind, c.kind)
		equal(t, got, []string{"1 " + c.want})
	}
}

func TestLinesWithoutATimeContinue(t *testing.T) {
	_, got := read(t, "cut off\n2026-01-05 10:00:00 panic\n\tat 2026-01-05 09:00:00\n\nmore\n\x00\x002026-01-05 10:00:01 up\n")
	equal(t, got, []string{
		"1 !",
		"2 timestamp=2026-01-05 10:00:00|message=panic\n\tat 2026-01-05 09:00:00\nmore",
		"6 timestamp=2026-01-05 10:00:01|message=up",
	})
}

func TestALineTooLongCostsOnlyItself(t *testing.T) {
	const line = "Jan  5 10:00:00 h p: m"
	const event = "timestamp=Jan  5 10:00:00|host=h|program=p|message=m"
	_, got := read(t, "-- Boot 1f --\n"+line+"\n"+line+strings.Repeat("x", 2*maxEvent)+"\n"+line)
	equal(t, got, []string{"2 " + event, "3 !", "4 " + event})
}

func TestProseIsNoLog(t *testing.T) {
	for _, content := range []string{"", "# Notes\nCollected on 2026-01-05 10:00:00 from dc01.\nAsk for more.\n"} {
		if log, ok := detect(content); ok {
			t.Errorf("%q was taken for %s", content, log.Title)
		}
	}
}

func TestRealSSHLog(t *testing.T) {
	corpus := os.Getenv("PICKET_CORPUS")
	if corpus == "" {
		t.Skip("PICKET_CORPUS is not set")
	}
	content, err := os.ReadFile(filepath.Join(corpus, "loghub/OpenSSH_2k.log"))
	if err != nil {
		t.Fatal(err)
	}

	_, events := read(t, string(content))
	holding := func(a, b string) int {
		return count(events, func(e string) bool { return strings.Contains(e, a) && strings.Contains(e, b) })
	}
	equal(t, len(events), 2000)
	equal(t, holding("outcome=failure|method=password", "|src_ip="), 520)
	equal(t, holding("Failed password", "|src_ip=183.62.140.253|"), 286)
	equal(t, holding("outcome=success", "Accepted"), 1)
}

func BenchmarkSyslog(b *testing.B) {
	content := strings.Repeat("Jan  5 10:00:00 h sshd[1]: Failed password for root from 192.0.2.1 port 22 ssh2\n", 10_000)
	log, _ := detect(content)
	b.SetBytes(int64(len(content)))
	for b.Loop() {
		for _, err := range log.Records {
			if err != nil {
				b.Fatal(err)
			}
		}
	}
}
