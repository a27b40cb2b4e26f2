package contract

import (
	"fmt"
	"testing"
	"time"

	. "picket/test/pickettest"
)

const sinceEarliest = `"dataset":"ev","start":"earliest"`

func TestOldLogsAreReadFromTheEarliestEvent(t *testing.T) {
	x := NewIndexes(t)
	x.Create("2020.09.21", 1, keywordField, events(40, `{"@timestamp":"2020-09-21T09:%02d:03.250Z","f":"a"}`)...)
	x.Create("2020.09.25", 1, keywordField, `{"@timestamp":"2020-09-21T08:59:30Z","f":"late"}`)

	for _, c := range []*Client{x.Client("f: {type: keyword}"), x.Client("f: {type: keyword}", "    daily: YYYY.MM.DD")} {
		for _, a := range append(everyLogTool(c, sinceEarliest), c.Try("log_patterns", `{%s,"field":"f"}`, sinceEarliest)) {
			Contains(t, a.Text, `"start":"2020-09-21T08:59:30Z"`, `"total":41`)
			Lacks(t, a.Text, "incomplete")
		}
		Contains(t, c.Ask("event_histogram", `{%s}`, sinceEarliest).Text,
			`"end":"2020-09-21T09:39:04Z"`, "last event", `"interval":"1m"`, `"09:39":1`)
		Equal(t, "with an end", c.Ask("count_events", `{%s,"end":"2020-09-21T09:10:00Z"}`, sinceEarliest).Total, 11)
		Contains(t, c.Ask("count_events", `{%s,"end":"2019-01-01"}`, sinceEarliest).Empty, "after it is at 2020-09-21T08:59:30Z")
	}
}

func TestEarliestKeepsToRetentionAndWhere(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField)
	Contains(t, x.Client().Ask("count_events", `{%s}`, sinceEarliest).Empty, "no events at all")

	x.Add("a", `{"@timestamp":"2026-01-01T00:00:00Z","f":"theirs"}`, atTen+`,"f":"ours"}`)
	for keys, want := range map[string]string{
		"retention: 90d":   "2026-01-01T00:00:00Z 2",
		"retention: 7d":    "2026-02-23T00:00:00Z 1",
		"where: {f: ours}": "2026-03-01T10:00:00Z 1",
	} {
		setup := Setup{Catalog: x.Catalog("f: {type: keyword}", "    "+keys), Now: time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)}
		a := Serve(t, setup).As(t, L1).Ask("count_events", `{%s}`, sinceEarliest)
		Equal(t, keys, fmt.Sprint(a.Window.Start, " ", a.Total), want)
	}
}

func TestEarliestStaysPutWhilePaging(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, "", events(3, `{"@timestamp":"2020-03-01T10:00:0%dZ"}`)...)

	pages := x.Client().Pages(`{`+sinceEarliest+`,"limit":2,"order":"desc"}`, func(Answer) {
		x.Add("a", `{"@timestamp":"2019-01-01T00:00:00Z"}`)
	})
	Equal(t, "window", pages[1].Window, pages[0].Window)
	Equal(t, "rows", pages[1].Table(), "2020-03-01T10:00:00Z")
}

func TestAWideSearchIsServedWhenFewEventsMatch(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField, append(events(1000, atTen+`,"f":"a"}`), holding(`"b"`)...)...)
	c := x.Client("f: {type: keyword}")

	Equal(t, "at the bound", c.Ask("search_events", `{%s,"filters":{"f":"a"}}`, sinceEarliest).Total, 1000)
	Contains(t, c.Refusal("search_events", `{%s}`, sinceEarliest), "over the limit of 24h", "1001 do")
	Equal(t, "in a narrow window", c.Ask("search_events", `{%s}`, onDay).Total, 1001)
}

func TestATraceStartsAtEachDatasetsEarliestEvent(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"f":{"type":"keyword"}`,
		`{"@timestamp":"2020-09-21T08:59:30Z","f":"web01"}`, `{"@timestamp":"2023-01-01T00:00:00Z","f":"to web01"}`)
	c := x.Client("f: {type: keyword}")

	for _, start := range []string{"earliest", "2020-09-21T08:59:30Z"} {
		a := c.Ask("trace_indicator", `{"value":"web01","start":%q}`, start)
		Contains(t, a.Text, `"start":"2020-09-21T08:59:30Z"`, `"count":1,"mentions":1`)
		Lacks(t, a.Text, "incomplete", "beyond_retention")
	}

	onDemo := Demo(t).As(t, L1).Ask("trace_indicator", `{"value":"203.0.113.77","start":"earliest"}`)
	Contains(t, onDemo.Text, `"dataset":"auth"`)
	Lacks(t, onDemo.Text, "not_searched", "incomplete")
}
