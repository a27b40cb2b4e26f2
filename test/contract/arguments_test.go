package contract

import (
	"fmt"
	"strings"
	"testing"

	"picket/internal/server/audit"
	. "picket/test/pickettest"
)

func TestArgumentsAreReadAsClientsSendThem(t *testing.T) {
	c := Demo(t).As(t, L1)
	day, next := incidentDay(t)
	when := fmt.Sprintf(`"dataset":"web","start":%q,"end":%q`, day, next)
	want := c.Ask("search_events", `{%s,"limit":3,"fields":["_id","url.path"],"filters":{"http.response.status_code":{"gte":400}}}`, when)
	Equal(t, "rows", len(want.Rows), 3)
	for _, arguments := range []string{
		`{` + when + `,"limit":"3","fields":"[\"_id\",\"url.path\"]","filters":"{\"http.response.status_code\":{\"gte\":\"400\"}}"}`,
		`{` + when + `,"limit":3.0,"fields":"_id, url.path","filters":{"http.response.status_code":"{\"gt\":399}"},"tz":null,"cursor":"","order":"ASC","text":null}`,
		marshal(t, `{`+when+`,"limit":3,"fields":["_id","url.path"],"filters":{"http.response.status_code":{"not":{"lt":400}}}}`),
	} {
		got := c.Ask("search_events", arguments)
		Equal(t, arguments, fmt.Sprint(got.Total, got.Table()), fmt.Sprint(want.Total, want.Table()))
	}
}

func TestBadInputIsRefusedBeforeAnyRequest(t *testing.T) {
	s := Demo(t)
	c := s.As(t, L1)
	web := func(more string) string { return `{"dataset":"web","start":"now-1h",` + more + `}` }
	filter := func(f string) string { return web(`"filters":{` + f + `}`) }
	for _, bad := range []struct{ tool, arguments, says string }{
		{"count_events", `{"dataset":"web"}`, "start is required"},
		{"count_events", web(`"query":"x"`), "dataset, start, end, tz, incident_id, filters, text"},
		{"count_events", `[1]`, "one JSON object"},
		{"count_events", web(`"filters":"{\"url.path\": \"C:\\Windows\"}"`), `{"path": "C:\\temp\\a.exe"}`},
		{"count_events", web(`"filters":"{\"url.path\": \"C:\temp\"}"`), "double each backslash"},
		{"count_events", web(`"filters":"{\"url.path\": \"C:\\temp\"}"`), "escaped once too few"},
		{"count_events", web(`"filters":"url.path = /"`), `not valid JSON, at byte 1: send one JSON object`},
		{"count_events", web(`"filters":"{\"url.path\": 1"`), "not valid JSON"},
		{"count_events", web(`"filters":"{\"url.path\": 1} {}"`), "not valid JSON"},
		{"count_events", `{"dataset":"cmdb.assets","start":"now-1h"}`, "is a table"},
		{"count_events", `{"dataset":"web","start":"yesterday"}`, "now-24h"},
		{"count_events", `{"dataset":"web","start":"incident-1h"}`, "needs incident_id"},
		{"count_events", `{"dataset":"web","start":"now-22d"}`, "retention of 21d"},
		{"count_events", web(`"end":"now-2h"`), "backwards"},
		{"count_events", web(`"tz":"Mars/Olympus"`), "Europe/Paris"},
		{"search_events", web(`"limit":51`), "limit of 50"},
		{"search_events", web(`"limit":0`), "1 or more"},
		{"search_events", web(`"limit":"many"`), "whole number"},
		{"search_events", web(`"max_chars":8001`), "limit of 8000"},
		{"search_events", web(`"order":"newest"`), "asc, desc"},
		{"search_events", web(`"fields":["url.*"]`), "url.path"},
		{"event_histogram", web(`"interval":"10s"`), "more than 200 buckets. Send 30s"},
		{"event_histogram", web(`"interval":"hourly"`), "5m"},
		{"top_values", web(`"field":"message"`), "`text`"},
		{"top_values", web(`"field":"_id"`), "count_events"},
		{"count_events", `{"dataset":"auth","start":"2026-03-01","end":"2026-03-01"}`, "for that whole day, 2026-03-02"},
		{"find_assets", `{"limit":51}`, "limit of 50"},
		{"find_assets", `{"offset":-1}`, "0 or more"},
		{"count_events", web(`"text":"../"`), "no letter or digit"},
		{"count_events", web(`"text":"login -root"`), "neither excludes"},
		{"count_events", web(`"text":"-\"a b\""`), "neither excludes"},
		{"count_events", filter(`"http.response.status_code":{"gte":500,"lt":400}`), "runs backwards"},
		{"count_events", filter(`"source.ip":{"gte":"10.0.0.10","lt":"10.0.0.9"}`), "runs backwards"},
		{"list_datasets", `{"offset":11}`, "past the last of 11"},
		{"count_events", web(`"text":"adm*"`), "no wildcards"},
		{"count_events", web(`"text":"\"open"`), "not closed"},
		{"count_events", web(`"text":"` + strings.Repeat("a", 1001) + `"`), "limit of 1000"},
		{"count_events", web(`"text":"` + strings.Repeat("a", 64000) + `"`), "limit of 64000"},
		{"count_events", filter(strings.Join(events(21, `"f%d":1`), ",")), "limit of 20"},
		{"count_events", filter(`"url.path":[` + strings.Join(events(501, `"%d"`), ",") + `]`), "limit of 500"},
		{"count_events", filter(`"url.pth":"/"`), "url.path"},
		{"count_events", filter(`"field":"url.path","value":"/"`), "must be a field's name"},
		{"count_events", filter(`"term":{"url.path":"/"}`), "must be a field's name"},
		{"count_events", filter(`"url.path":"/","url.path":"/a"`), "twice"},
		{"count_events", filter(`"source.ip":"10.0.0"`), "not an address"},
		{"count_events", filter(`"source.ip":{"gte":"10.0.0.0/8"}`), "outside a range"},
		{"count_events", filter(`"source.ip":{"prefix":"10."}`), "CIDR"},
		{"count_events", filter(`"http.response.status_code":"5xx"`), `{"gte": 500, "lt": 600}`},
		{"count_events", filter(`"http.response.status_code":500.5`), "whole number"},
		{"count_events", filter(`"http.response.status_code":1e30`), "does not fit"},
		{"count_events", filter(`"http.response.status_code":{}`), "says nothing"},
		{"count_events", filter(`"http.response.status_code":{"gte":null}`), "null is not a value"},
		{"count_events", filter(`"http.response.status_code":{"gt":1000,"gte":1}`), "one bound on each side"},
		{"count_events", filter(`"http.response.status_code":{"from":1}`), "not an operator"},
		{"count_events", filter(`"url.path":null`), "exists"},
		{"count_events", filter(`"url.path":[]`), "empty list"},
		{"count_events", filter(`"url.path":[{"a":1}]`), "not a list or an object"},
		{"count_events", filter(`"url.path":{"gte":"/a"}`), "prefix"},
		{"count_events", filter(`"url.path":{"index":"edr-events-1","id":"1","path":"host.name"}`), "not an operator"},
		{"count_events", filter(`"url.path":{"not":{"not":"a"}}`), "not takes"},
		{"count_events", filter(`"url.path":{"exists":"maybe"}`), "true or false"},
		{"count_events", filter(`"@timestamp":{"lte":"2026-10-01"}`), "start or its end"},
		{"count_events", filter(`"@timestamp":{"gte":1790000000}`), "ISO 8601"},
		{"count_events", filter(`"@timestamp":{"gte":"now-10y/d"}`), "ISO 8601"},
	} {
		Contains(t, c.Refusal(bad.tool, bad.arguments), bad.says)
		if r := s.LastRecord(t); r.Requests != 0 || r.Outcome != audit.Refused {
			t.Errorf("%.80s: %d requests, outcome %s", bad.arguments, r.Requests, r.Outcome)
		}
	}
}

func TestLimitsCanBeChanged(t *testing.T) {
	c := Serve(t, Setup{Extra: "limits: {search_window: 3d, rows: 5}"}).As(t, L1)
	Equal(t, "rows", len(c.Ask("search_events", `{"dataset":"auth","start":"now-3d"}`).Rows), 5)
	Contains(t, c.Refusal("search_events", `{"dataset":"auth","start":"now-1h","limit":6}`), "limit of 5")
}
