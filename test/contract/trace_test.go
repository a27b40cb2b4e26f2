package contract

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"picket/internal/core/answer"
	"picket/internal/core/config"
	. "picket/test/pickettest"
)

const traceDay = `"start":"2026-03-01","end":"2026-03-02"`

// logsNamed is a catalog's entry for a dataset. keys start with a comma.
func logsNamed(name, index, fields, keys string) string {
	return fmt.Sprintf(`  %s: {source: siem, index: %s, time_field: "@timestamp", allowed: [l1_analyst]%s, `+
		`fields: {"@timestamp": {type: date}, %s}}`+"\n", name, index, keys, fields)
}

func catalogOf(datasets ...string) string {
	return "version: 1\ndatasets:\n" + strings.Join(datasets, "")
}

func traceOf(t *testing.T, c *Client, value string) (a answer.Trace) {
	t.Helper()
	Must(t, c.Try("trace_indicator", `{"value":%q,%s}`, value, traceDay).Decode(&a))
	return a
}

func TestThreeCallsTellTheIntrusion(t *testing.T) {
	c := Demo(t).As(t, L1)
	day, _ := incidentDay(t)
	incident := c.Ask("get_incident", `{"id":"INC-0042"}`).Text
	attacker := c.Ask("trace_indicator", `{"value":"203.0.113[.]77",%s}`, aroundIncident).Text
	account := c.Ask("trace_indicator", `{"value":"SVC_backup",%s}`, aroundIncident).Text
	Contains(t, incident, "203.0.113.77")
	Contains(t, attacker, `"dataset":"auth","count":1501`, `"success":{"count":1,"first":"`+day+`T02:31:12Z","host.name":[["jump-prod-02",1]],"user.name":[["svc_backup",1]]`, `"none":["web","syslog"]`)
	Contains(t, account, `["db-prod-01",1]`)
	atMost(t, "three calls", len(incident+attacker+account), 2300)
	Contains(t, c.Ask("trace_indicator", `{"value":"10.20.167.107",%s}`, aroundIncident).Text, `"cmdb":{"hostname":"jump-prod-02"`, `"fields":["host.ip","source.ip"]`)
}

func TestATraceLooksInEveryFieldAndInsideText(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField+`,"message":{"type":"text"}`,
		`{"@timestamp":"2026-03-01T09:00:00Z","message":"from 203.0.113.7 port 22"}`,
		atTen+`,"f":"203.0.113.7:443","message":"from 203.0.113.7"}`,
		atTen+`,"f":"203.0.113.77","message":"to \\\\web01-old\\c$"}`,
		atTen+`,"f":"fe80::1%12","message":"GET https://cdn.evil.example/a"}`,
		atTen+`,"f":"CORP\\Alice"}`)
	c := x.Client("f: {type: keyword}", "message: {type: text, use: search}")

	for value, want := range map[string]string{
		"203.0.113.7": `"count":1,"mentions":1,"first":"2026-03-01T09:00:00Z","last":"2026-03-01T10:00:00Z",` +
			`"fields":["f"],"mentioned_in":["message"]`,
		"203.0.113.0/24":          `"count":2,"mentions":1`,
		"fe80::1%eth0":            `"read_as":"fe80::1","total":1`,
		"hxxp://evil[.]example/x": `"total":1,"datasets":[{"dataset":"ev","count":0,"mentions":1`,
		"alice@corp.example":      `"count":1,"mentions":0`,
		"web01":                   `"total":0,"datasets":[],"none":["ev"]`,
	} {
		Contains(t, c.Ask("trace_indicator", `{"value":%q,%s}`, value, traceDay).Text, want)
	}
}

// A few events are read, and many are counted by the log store.
func TestASightingIsAlikeForFewEventsAndMany(t *testing.T) {
	for _, n := range []int{2, 600} {
		x := NewIndexes(t)
		x.Create("a", 2, keywordField+`,"who":{"type":"keyword"},"how":{"type":"keyword"},"message":{"type":"text"}`,
			append(events(n, atTen+`,"f":"WEB01","who":"ann","how":"ok"}`),
				`{"@timestamp":"2026-03-01T09:00:00Z","f":"web01","who":["bo","bo"],"how":"ok"}`,
				`{"@timestamp":"2026-03-01T11:00:00Z","who":"cy","message":"ping web01 now"}`)...)
		c := x.Client("f: {type: keyword, entity: host}", "who: {type: keyword, entity: user}", "how: {type: keyword}",
			"message: {type: text, use: search}", "    outcome_field: how")

		Equal(t, "the sighting", marshal(t, traceOf(t, c, "web01").Datasets), fmt.Sprintf(
			`[{"dataset":"ev","count":%d,"mentions":1,"first":"2026-03-01T09:00:00Z","last":"2026-03-01T11:00:00Z",`+
				`"fields":["f"],"mentioned_in":["message"],"outcome_field":"how","seen_with":{`+
				`"ok":{"count":%[1]d,"first":"2026-03-01T09:00:00Z","who":[["ann",%d],["bo",1]]},`+
				`"(none)":{"count":1,"first":"2026-03-01T11:00:00Z","who":[["cy",1]]}}}]`, n+1, n))

		x.Add("a", events(4, atTen+`,"f":"web01","how":"error %d"}`)...)
		Contains(t, marshal(t, traceOf(t, c, "web01").Datasets), `"(other)":{"count":2,`, `"(none)":{"count":1,`)
	}
}

func TestATraceTellsNoneFromNotSearched(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"src":{"type":"ip"},"dst":{"type":"keyword"}`,
		atTen+`,"src":"10.0.0.1","dst":"10.0.0.1"}`, atTen+`,"src":"10.0.0.2","dst":"10.0.0.1"}`)
	x.Create("quiet", 1, "", `{"@timestamp":"2026-02-01T10:00:00Z"}`)

	const both, masked = "src: {type: ip}, dst: {type: keyword}", "src: {type: ip, masked_for: [l1_analyst]}"
	serve := func(datasets ...string) *Client {
		return Serve(t, Setup{Catalog: catalogOf(datasets...), Now: time.Date(2026, 3, 11, 6, 0, 0, 0, time.UTC)}).As(t, L1)
	}

	c := serve(logsNamed("both", x.Prefix+"a", both, ""), logsNamed("masked", x.Prefix+"a", masked, ""),
		logsNamed("gone", x.Prefix+"b", both, ""), logsNamed("lost", x.Prefix+"c", both, ""))
	found := traceOf(t, c, "10.0.0.1")
	Equal(t, "total", found.Total, 2)
	Equal(t, "none", found.None, nil)
	Contains(t, found.NotSearched.Get("masked"), "Masked for you", "src")
	Contains(t, found.NotSearched.Get("gone"), "matches no index")
	Equal(t, "the same cause", found.NotSearched.Get("lost"), "As for gone.")
	Equal(t, "caveats", len(found.Incomplete), 1)
	Equal(t, "none", traceOf(t, c, "10.9.9.9").None, []string{"both"})

	c = serve(logsNamed("quiet", x.Prefix+"quiet", masked, ""), logsNamed("short", x.Prefix+"b", both, ", retention: 2d"),
		logsNamed("partly", x.Prefix+"a", both, ", retention: 10d"))
	Contains(t, c.Ask("trace_indicator", `{"value":"10.0.0.1",%s}`, traceDay).Text,
		`"total":2`, `"none":["quiet"],"beyond_retention":{"short":"2d","partly":"10d"}`)
}

func TestATraceIsNotNoneWhereTheSearchIsBlind(t *testing.T) {
	x := NewIndexes(t)
	x.Create("2026.03.02", 1, keywordField, atTen+`,"f":"web01"}`)
	const host, trace = "f: {type: keyword, entity: host}", `{"value":"web01",` + traceDay + `}`

	t.Run("a field that the log store masks", func(t *testing.T) {
		login := Login(t, `{"index_patterns":["`+x.Pattern()+`"],"allowed_actions":["read"],"masked_fields":["f"]}`)
		refused := Serve(t, Setup{Catalog: x.Catalog(host), Edit: login}).As(t, L1).Refusal("trace_indicator", trace)
		Contains(t, refused, "masks f", "not an empty result")
		Lacks(t, refused, "another field")
	})
}

func TestATracesCountSurvivesItsDetails(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"src":{"type":"ip"}`,
		append(events(1662, atTen+`,"src":"10.0.0.1"}`), atTen+`,"src":"10.0.0.2"}`)...)

	c := relayed(t, x.Catalog("src: {type: ip}"), func(_ *http.Request, reply []byte) []byte {
		if bytes.Contains(reply, []byte(`"_id"`)) { // It has events.
			reply = bytes.Replace(reply, []byte(`"timed_out":false`), []byte(`"timed_out":true`), 1)
		}
		return reply
	})

	for value, want := range map[string]int64{"10.0.0.1": 1662, "10.0.0.2": 1} {
		a := c.Answer("trace_indicator", `{"value":%q,%s}`, value, traceDay)
		Equal(t, "total", a.Total, want)
		Contains(t, a.Why(), "details are missing", "timed out", "Narrow the window.")
		Lacks(t, a.Why(), "filter")
	}
}

func TestATraceSaysWhatItLeftOut(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField+`,"who":{"type":"keyword"}`,
		events(3, atTen+`,"f":"web01","who":"%d`+strings.Repeat("x", 200)+`"}`)...)

	var datasets []string
	for i := range 40 {
		datasets = append(datasets, logsNamed(fmt.Sprint("d", i), x.Pattern(), "f: {type: keyword}, who: {type: keyword, entity: user}", ""))
	}

	found := traceOf(t, Serve(t, Setup{Catalog: catalogOf(datasets...)}).As(t, L1), "web01")
	cut := 0
	for _, s := range found.Datasets {
		if s.With == nil {
			cut++
		}
	}
	Equal(t, "total", found.Total, 120)
	Contains(t, strings.Join(found.Incomplete, " "), fmt.Sprintf("seen_with was cut from %d datasets", cut))

	small := Serve(t, Setup{Catalog: catalogOf(datasets...), Edit: func(cfg *config.Config) { cfg.Limits.AnswerBytes = 4000 }}).As(t, L1)
	first := traceOf(t, small, "web01")
	var rest answer.Trace
	Must(t, small.Try("trace_indicator", `{"value":"web01","offset":%d,%s}`, first.NextOffset, traceDay).Decode(&rest))
	Equal(t, "datasets", len(first.Datasets)+len(rest.Datasets), 40)
	Equal(t, "the next one", rest.Datasets[0].Dataset, fmt.Sprint("d", len(first.Datasets)))
}

func TestAListIsTracedAndPaged(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField+`,"message":{"type":"text"}`,
		append(events(400, atTen+`,"f":"host%d"}`), atTen+`,"message":"host0 called host1"}`)...)
	c := x.Client("f: {type: keyword}", "message: {type: text, use: search}")

	var values []string
	for i := range 500 {
		values = append(values, fmt.Sprint("host", i))
	}
	const list = `{"values":%s,"offset":%d,` + traceDay + `}`

	first := c.Ask("trace_indicator", list, marshal(t, values), 0)
	rest := c.Ask("trace_indicator", list, marshal(t, values), first.NextOffset)
	Contains(t, first.Text, `"found":400,"not_found":100,"columns":["value","dataset","count","mentions","first","last"],`+
		`"rows":[["host0","ev",1,1,"2026-03-01T10:00:00Z","2026-03-01T10:00:00Z"]`)
	Equal(t, "values", Column("value", first, rest), values[:400])
	Contains(t, c.Refusal("trace_indicator", list, marshal(t, append(values, "one more")), 0), "over the limit of 500")
}

func TestOneCommonValueDoesNotSpoilAList(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"src":{"type":"ip"}`, append(events(300, atTen+`,"src":"10.0.0.1"}`), atTen+`,"src":"10.0.0.2"}`)...)
	c := Serve(t, Setup{Catalog: x.Catalog("src: {type: ip}"), Edit: func(cfg *config.Config) { cfg.Limits.ScanEvents = 50 }}).As(t, L1)

	const when = "2026-03-01T10:00:00Z 2026-03-01T10:00:00Z"
	a := c.Ask("trace_indicator", `{"values":["10.0.0.2","10.0.0.1","","10.0.0.3","10.0.0.2"],%s}`, traceDay)
	Equal(t, "rows", a.Table(), "10.0.0.2 ev 1 0 "+when+"; 10.0.0.1 ev 300 0 "+when)
	Contains(t, a.Text, `"not_found":1`)
}

func TestWhatATraceRefuses(t *testing.T) {
	c := Demo(t).As(t, L1)
	for arguments, want := range map[string]string{
		`"value":"10.0.0"`:           "is not an address",
		`"value":"web*"`:             "count_events with a contains filter",
		`"values":["web01","web*"]`:  `values: "web*"`,
		`"values":[" "]`:             "blank",
		`"values":[]`:                "Send value, or a list",
		`"value":"a","values":["b"]`: "not both",
		`"value":"a","offset":9`:     "past the last",
	} {
		Contains(t, c.Refusal("trace_indicator", `{%s,"start":"now-1h"}`, arguments), want)
	}
}

func TestAnOutcomeThatRepeatsAHiddenValueKeepsItsEvents(t *testing.T) {
	for _, n := range []int{2, 300} {
		x := NewIndexes(t)
		x.Create("a", 1, keywordField+`,"who":{"type":"keyword"},"how":{"type":"keyword"}`, slices.Concat(
			events(n+1, atTen+`,"f":"web01","how":"ok"}`),
			events(n, atTen+`,"f":"web01","who":"alice","how":"denied for alice"}`))...)
		c := x.Client("f: {type: keyword, entity: host}", "who: {type: keyword, allowed: []}", "how: {type: keyword}", "    outcome_field: how")

		Contains(t, marshal(t, traceOf(t, c, "web01").Datasets),
			fmt.Sprintf(`"ok":{"count":%d,`, n+1), fmt.Sprintf(`"denied for [withheld]":{"count":%d,`, n))
	}
}
