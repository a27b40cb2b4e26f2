package workbench_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"picket/internal/core/config"
	"picket/internal/operator/workbench"
	"picket/internal/operator/writeup"
	. "picket/test/pickettest"
)

func (b tab) filter(field, test, value string) {
	b.t.Helper()
	b.fill(`[name="filters.subject"]`, field)
	b.fill(`[name="filters.test"]`, test)
	b.fill(`[name="filters.value"]`, value)
	b.click("button", "Add filter")
}

func TestNothingOfOnePersonaOutlastsASwitch(t *testing.T) {
	b := open(t, Setup{OwnLogins: true})
	b.visit("/?as=" + L3 + "&incident=INC-0042&dataset=edr&field=process.name")
	seen := b.text("#who a.only")
	b.click("#who a.only", seen)
	b.visit(b.eval("location.pathname + location.search") + "&trace=" + url.QueryEscape(seen))
	b.pin("#trace")
	b.pin("#events")

	b.choose("select[name=as]", L1)
	Contains(t, b.text("#incident"), "INC-0042")
	everything := b.eval("location.href + document.documentElement.outerHTML")
	b.click("nav a", "Trail")
	everything += b.eval("document.documentElement.outerHTML") + b.download("Markdown")
	b.click("nav a", "Write-up")
	everything += b.eval("document.documentElement.outerHTML")
	Contains(t, b.text("main"), "Nothing is pinned")
	Lacks(t, everything, "dataset=edr", "in edr", "="+seen, "of "+seen)

	b.choose("select[name=as]", L3)
	Contains(t, b.text("main"), "Trace of "+seen, "event in edr")
}

func TestAPseudonymLeadsToItsEvents(t *testing.T) {
	b := open(t, Setup{OwnLogins: true})
	b.visit("/?as=" + L3 + "&incident=INC-0042&dataset=web&field=user.email")
	pseudonym := b.text("#who a.only")
	Contains(t, pseudonym, "anon-")

	b.click("#who a.only", pseudonym)
	Equal(t, "the values left", b.count("#who a.only")+" "+b.text("#who a.only"), "1 "+pseudonym)
}

func TestControlsMatchTheDataAfterBack(t *testing.T) {
	b := open(t, Setup{OwnLogins: true})
	b.visit("/?as=" + L3 + "&incident=INC-0042&dataset=edr&field=process.name")
	for _, c := range []struct{ control, was, other string }{
		{"select[name=as]", L3, L1},
		{"select[name=dataset]", "edr", "auth"},
		{"select[name=field]", "process.name", "host.name"},
	} {
		b.choose(c.control, c.other)
		b.back()
		Equal(t, c.control, b.value(c.control), c.was)
	}
}

func TestATraceLeadsToJustItsEvents(t *testing.T) {
	x := NewIndexes(t)
	event := func(fields string) string { return `{"@timestamp":"2026-03-01T10:00:00Z",` + fields + `}` }
	x.Create("a", 1, `"from":{"type":"ip"},"to":{"type":"ip"},"user":{"type":"keyword"},"message":{"type":"text"}`,
		event(`"from":"10.0.0.7","user":"alice"`), event(`"to":"10.0.0.7","user":"CORP\\Alice"`),
		event(`"message":"alice came from 10.0.0.7:22"`), event(`"from":"10.0.0.77","user":"alice-old"`),
		event(`"message":"version 10.0.0.7.1","user":"alice.smith"`))
	b := open(t, Setup{Catalog: x.Catalog(
		"from: {type: ip, entity: ip}", "to: {type: ip, entity: ip}", "user: {type: keyword, entity: user}", "message: {type: text}")})

	for _, value := range []string{"10.0.0.7", "alice"} {
		b.visit("/?start=2026-03-01&end=2026-03-02&trace=" + value)
		b.click("#trace h3 a", "3 in ev")
		Equal(t, "events with "+value, b.text("#total"), "3")
	}
}

func TestFiltersAddUp(t *testing.T) {
	x := NewIndexes(t)
	var documents []string
	for i := range 12 {
		documents = append(documents,
			fmt.Sprintf(`{"@timestamp":"2026-03-01T10:00:00Z","ip":"10.0.%d.%d","user":"u%d"}`, i/10, i, i))
	}
	x.Create("a", 1, `"ip":{"type":"ip"},"user":{"type":"keyword"}`, documents...)
	b := open(t, Setup{Catalog: x.Catalog("ip: {type: ip, entity: ip}", "user: {type: keyword}")})

	const search = "/?start=2026-03-01&end=2026-03-02"
	b.visit(search)
	b.click("#more", "")
	Equal(t, "top values", b.eval(`document.querySelectorAll("#who tr").length`), "12")

	b.filter("ip", "is", "10.0.0.0/24")
	b.click("#who a.without", "")
	b.click("#who a.without", "")
	b.filter("user", "does not contain", "9")
	Equal(t, "what is left of the network", b.text("#total"), "7")
	Equal(t, "chips", b.text("#filter .chips"), "ip is 10.0.0.0/24 ×user does not contain 9 ×ip is not 10.0.0.0, 10.0.0.1 ×")
	b.click("#filter .chips a", "10.0.0.0/24")
	Equal(t, "without the network", b.text("#total"), "9")

	for _, bad := range []string{`{"ip":null}`, `{"ip":{"not":null}}`, `{"$and":null}`, `{"$trace":7}`, `[1`} {
		b.fill("textarea[name=filters]", bad)
		b.click("button", "Apply")
		Contains(t, b.text("#scope .refused"), "Refused")
		Equal(t, "what was typed", b.value("textarea[name=filters]"), bad)
	}
}

func TestEventsOfACase(t *testing.T) {
	x := NewIndexes(t)
	long := strings.Repeat("abcdefghi ", 1000) + "end"
	last := time.Now().UTC().Truncate(time.Hour).Add(-time.Hour)
	documents := []string{fmt.Sprintf(`{"@timestamp":%q,"n":-1,"note":%q}`, last.Format(time.RFC3339), long)}
	for i := range 1100 {
		at := time.Date(2020, 3, 1, 10, 0, i, 0, time.UTC)
		documents = append(documents, fmt.Sprintf(`{"@timestamp":%q,"n":%d,"note":"short"}`, at.Format(time.RFC3339), i))
	}
	x.Create("a", 1, `"n":{"type":"long"},"note":{"type":"text"}`, documents...)

	setup := Setup{Catalog: x.Catalog("n: {type: long}", "note: {type: text}")}
	base, token := serveWith(t, setup, workbench.Options{Persona: L1, Case: "c", WriteUps: writeup.Store(t.TempDir())})
	b := enter(t, base, token)
	Equal(t, "events in the case's span", b.text("#total"), "1,101")
	Contains(t, b.text("#part"), "the 1,100 from 2020-03-01")

	b.fill("[name=tz]", "Asia/Tokyo")
	b.click("button", "Search")
	b.eval(`document.querySelectorAll("#choices input").forEach(box => box.checked = box.value == "n")`)
	b.click("button", "Show these")
	Equal(t, "columns", b.text("#events thead"), "@timestampn")
	Equal(t, "start", b.value("[name=start]"), "2020-03-01T19:00:00+09:00")
	first := b.text("#events tbody")
	Contains(t, first, "2020-03-01T19:00:00+09:00")

	b.visit(b.eval("location.pathname + location.search") + "&page=3") // No cursor is kept for it.
	third := b.text("#events tbody")
	b.click("a[rel=prev]", "")
	second := b.text("#events tbody")
	b.click("a[rel=prev]", "")
	Equal(t, "the first page again", b.text("#events tbody"), first)
	Contains(t, second, "19:00:20+09:00")
	Contains(t, third, "19:00:40+09:00")

	b.click("#sort", "")
	b.click("#events a.open", "")
	Contains(t, b.text("#event"), "+09:00", "note "+long)
	Lacks(t, b.text("#event"), "char_offset")
	b.look("event")
}

func TestNoticesAreForAPerson(t *testing.T) {
	b := open(t, Setup{OwnLogins: true})
	b.visit("/?incident=list_incidents&tz=Mars")
	Equal(t, "an unknown incident", b.text("#incident"), `Refused No incident "list_incidents" is available to you.`)
	Contains(t, b.text("#scope .refused"), `Zone: "Mars" is not a time zone. Use an IANA name`)

	b.visit("/?incident=INC-0042&tz=-05:00&trace=nobody")
	Contains(t, b.text("#trace"), "No searched field holds it")
	Lacks(t, b.text("#trace"), "count_events")
	Contains(t, b.text("#incident"), "-05:00")
}

func TestNoCountWithoutEngines(t *testing.T) {
	broken := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, _ *http.Request) {
		out.WriteHeader(http.StatusServiceUnavailable)
	}))
	t.Cleanup(broken.Close)

	b := open(t, Setup{Edit: func(cfg *config.Config) {
		siem := cfg.Sources["siem"]
		siem.URL = broken.URL
		cfg.Sources["siem"] = siem
	}})
	Equal(t, "the queue's heading", b.text("aside h2"), "Active incidents")
	Contains(t, b.text("aside .refused"), "No answer")
	Equal(t, "counts", b.eval(`document.querySelectorAll("#total, #who").length`), "0")
}
