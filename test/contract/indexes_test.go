package contract

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"picket/internal/client/mcpclient"
	. "picket/test/pickettest"
)

// These tests give picket indexes that make a plain search answer wrongly without an error.

const (
	keywordField = `"f":{"type":"keyword"}`
	textField    = `"f":{"type":"text"}`
	textWithTwin = `"f":{"type":"text","fields":{"keyword":{"type":"keyword","ignore_above":256}}}`
)

// holding returns an event for each JSON value of the field f.
func holding(values ...string) []string {
	for i, v := range values {
		values[i] = atTen + `,"f":` + v + `}`
	}
	return values
}

// counts requires an exact total for each filter.
func counts(t *testing.T, c *Client, want map[string]int64) {
	t.Helper()
	for filter, total := range want {
		Equal(t, filter, c.Ask("count_events", `{%s,"filters":{%s}}`, onDay, filter).Total, total)
	}
}

// everyLogTool returns what each log tool says of a scope.
func everyLogTool(c *Client, scope string) (answers []mcpclient.Answer) {
	for _, call := range [][2]string{{"count_events"}, {"event_histogram"}, {"search_events"}, {"top_values", `,"field":"f"`}} {
		answers = append(answers, c.Try(call[0], "{"+scope+call[1]+"}"))
	}
	return answers
}

func TestALateEventIsFoundInAnotherDaysIndex(t *testing.T) {
	const host = "f: {type: keyword, entity: host}"
	x := NewIndexes(t)
	x.Create("2026.03.01", 1, keywordField, holding(`"a"`)...)
	x.Create("2026.03.02", 1, keywordField, append(events(5, atTen+`,"f":"late"}`), `{"@timestamp":"2026-03-02T10:00:00Z","f":"late"}`)...)
	x.Create("2026.03.07", 1, keywordField, holding(`"later"`)...)

	for _, c := range []*Client{x.Client(host), x.Client(host, "    daily: YYYY.MM.DD")} {
		for _, a := range everyLogTool(c, onDay) {
			Contains(t, a.Text, `"total":7`)
			Lacks(t, a.Text, "incomplete")
		}
		counts(t, c, map[string]int64{`"f":"late"`: 5})
		Equal(t, "a trace", c.Ask("trace_indicator", `{"value":"late",%s}`, traceDay).Total, 5)
		requireEachOnce(t, c.Pages(`{`+onDay+`,"fields":["_id"],"limit":2}`, nil), 7)
	}

	Admin(t, http.MethodDelete, "/"+x.Prefix+"2026.03.01", "")
	Equal(t, "without the day's own index", x.Client(host, "    daily: YYYY.MM.DD").Ask("count_events", `{%s}`, onDay).Total, 6)
}

func TestALateEventKeepsItsAliasFilter(t *testing.T) {
	x, alias := NewIndexes(t), Name()
	x.Create("a", 1, keywordField, holding(`"mine"`, `"theirs"`)...)
	Admin(t, http.MethodPut, "/"+x.Prefix+"a/_alias/"+alias+"-2026.03.02", `{"filter":{"term":{"f":"mine"}}}`)

	c := Serve(t, Setup{Catalog: Catalog(alias+"-*", "f: {type: keyword}", "    daily: YYYY.MM.DD")}).As(t, L1)
	Equal(t, "values", c.Ask("top_values", `{%s,"field":"f"}`, onDay).Table(), "mine 1")
}

func TestADayWithoutAnIndexIsZeroButNoIndexIsAnError(t *testing.T) {
	x := NewIndexes(t)
	plain, daily := x.Client("f: {type: keyword}"), x.Client("f: {type: keyword}", "    daily: YYYY.MM.DD")
	named := Serve(t, Setup{Catalog: Catalog(x.Prefix+"absent", "f: {type: keyword}")}).As(t, L1)
	for _, c := range []*Client{plain, daily, named} {
		for _, a := range everyLogTool(c, onDay) {
			Equal(t, "refused", a.Refused, true)
			Contains(t, a.Text, "matches no index")
		}
	}
	x.Create("2026.02.20", 1, keywordField, `{"@timestamp":"2026-02-20T08:00:00Z"}`)
	for _, a := range everyLogTool(daily, onDay) {
		Contains(t, a.Text, `"total":0`, "before it is at 2026-02-20T08:00:00Z")
	}
	listed := Serve(t, Setup{Catalog: Catalog(x.Pattern() + "," + Name() + "*")}).As(t, L1)
	Contains(t, listed.Answer("count_events", `{%s}`, onDay).Why(), "matches no index")
}

func TestAYearOfDaysFitsTheRequest(t *testing.T) {
	x := NewIndexes(t)
	x.Create("2026.03.01", 1, "", atTen+"}")
	c := x.Client("    daily: YYYY.MM.DD", "    retention: 9000d")
	for _, start := range []string{"2026-01-22", "2025-03-02"} {
		Equal(t, start, c.Ask("count_events", `{"dataset":"ev","start":%q,"end":"2026-03-02"}`, start).Total, 1)
	}
}

func TestADataStreamIsAsAnyIndex(t *testing.T) {
	name := Name()
	Admin(t, http.MethodPut, "/_index_template/"+name, `{"index_patterns":["`+name+`"],"data_stream":{},"template":{"settings":{"number_of_replicas":0},"mappings":{"properties":{`+keywordField+`}}}}`)
	t.Cleanup(func() {
		if OnElasticsearch(t) {
			return // This distribution lacks the module that deletes data streams.
		}
		Admin(t, http.MethodDelete, "/_data_stream/"+name, "")
		Admin(t, http.MethodDelete, "/_index_template/"+name, "")
	})
	for range 2 {
		Admin(t, http.MethodPost, "/"+name+"/_bulk?refresh=true", strings.Repeat(`{"create":{}}`+"\n"+atTen+`,"f":"a"}`+"\n", 5))
		Admin(t, http.MethodPost, "/"+name+"/_rollover", "")
	}
	c := Serve(t, Setup{Catalog: Catalog(name, "f: {type: keyword}")}).As(t, L1)
	Equal(t, "top", c.Ask("top_values", `{%s,"field":"f"}`, onDay).Table(), "a 10")
	requireEachOnce(t, c.Pages(`{`+onDay+`,"fields":["_id"],"limit":3}`, nil), 10)
}

func TestAClosedIndexIsNamed(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField, holding(`"a"`)...)
	x.Create("b", 1, keywordField, holding(`"b"`)...)
	alias := Name()
	Admin(t, http.MethodPut, "/"+x.Pattern()+"/_alias/"+alias, "")
	clients := []*Client{x.Client("f: {type: keyword}"), Serve(t, Setup{Catalog: Catalog(alias, "f: {type: keyword}")}).As(t, L1)}
	for _, c := range clients {
		for _, a := range everyLogTool(c, onDay) { // This also fills the cache, which must not hide what follows.
			Contains(t, a.Text, `"total":2`)
		}
	}
	Admin(t, http.MethodPost, "/"+x.Prefix+"b/_close", "")
	for _, c := range clients {
		for _, a := range everyLogTool(c, onDay) {
			Contains(t, a.Text, `"total":1`, `"incomplete":["1 of 2 indexes are closed`)
		}
	}
	Admin(t, http.MethodPost, "/"+x.Prefix+"a/_close", "")
	for _, c := range clients {
		Contains(t, c.Refusal("count_events", `{%s}`, onDay), "closed")
	}
}

func TestAnAbsentNameInAListIsNamedAndHidesNothing(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField, holding(`"a"`)...)
	x.Create("b", 1, keywordField, holding(`"b"`)...)
	Admin(t, http.MethodPost, "/"+x.Prefix+"b/_close", "")
	c := Serve(t, Setup{Catalog: Catalog(x.Pattern() + "," + Name())}).As(t, L1)
	Contains(t, c.Answer("count_events", `{%s}`, onDay).Text, `"total":1`, "matches no index", "1 of 2 indexes are closed")
}

func TestWhereADatasetBeginsIsNotTakenFromAPartOfIt(t *testing.T) {
	const fromEarliest = `"start":"earliest","end":"2026-03-02"`

	x := NewIndexes(t)
	x.Create("2026.01.20", 1, keywordField, eventOn("01-20"))
	x.Create("2026.03.01", 1, keywordField, eventOn("03-01"))
	Admin(t, http.MethodPost, "/"+x.Prefix+"2026.01.20/_close", "")
	c := x.Client("f: {type: keyword, entity: host}", "    daily: YYYY.MM.DD")

	for _, a := range everyLogTool(c, `"dataset":"ev",`+fromEarliest) {
		Contains(t, a.Text, `"incomplete":["1 of 2 indexes are closed`)
	}
	Contains(t, c.Answer("trace_indicator", `{"value":"A b",%s}`, fromEarliest).Why(), "closed")

	quiet := c.Ask("count_events", `{"dataset":"ev","start":"2026-02-10","end":"2026-02-11"}`)
	Contains(t, quiet.Text, "after it is at 2026-03-01T10:00:00Z. Outside the window, not all could be searched.")
}

// addRed adds an index whose shard no node may hold.
func addRed(t *testing.T, x Indexes) {
	t.Helper()
	Admin(t, http.MethodPut, "/"+x.Prefix+"red?wait_for_active_shards=0",
		`{"settings":{"number_of_replicas":0,"routing.allocation.require._name":"nowhere"},"mappings":{"properties":{"@timestamp":{"type":"date"},`+keywordField+`}}}`)
}

func TestARedIndexIsNamedOnEveryPage(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField, events(9, atTen+`,"f":"a"}`)...)
	c := x.Client("f: {type: keyword}")
	c.Ask("count_events", `{%s}`, onDay)
	addRed(t, x)
	for _, a := range everyLogTool(c, onDay) {
		Contains(t, a.Text, `"total":9`, "1 of 2 shards failed or are unavailable")
	}
	for _, page := range c.Pages(`{`+onDay+`,"limit":2}`, nil) {
		Contains(t, page.Why(), "unavailable")
	}
	Contains(t, c.Answer("count_events", `{%s,"filters":{"f":"b"}}`, onDay).Empty, "see incomplete")

	Admin(t, http.MethodDelete, "/"+x.Prefix+"a", "")
	Contains(t, c.Refusal("count_events", `{%s}`, onDay), "not an empty result")
}

func TestTypeConflictsAreExactOrRefused(t *testing.T) {
	for name, conflict := range map[string]struct {
		declared, first, second string
		values                  []string
		exact                   map[string]int64
	}{
		"ip and keyword": {
			"ip", `"f":{"type":"ip"}`, keywordField, []string{`"10.1.2.3"`, `"10.9.9.9"`},
			map[string]int64{`"f":"10.0.0.0/8"`: 4, `"f":"10.1.2.3"`: 2, `"f":{"not":"10.1.0.0/20"}`: 2, `"f":{"gte":"10.2.0.0"}`: 2},
		},
		"keyword and text with a twin": {
			"keyword", keywordField, textWithTwin, []string{`"Alice-M"`, `"alice"`},
			map[string]int64{`"f":"Alice-M"`: 2, `"f":"alice"`: 2, `"f":{"prefix":"Ali"}`: 4, `"f":{"prefix":"Ali","ignore_case":false}`: 2},
		},
		"keyword and text": {"keyword", keywordField, textField, []string{`"Alice-M"`}, map[string]int64{`"f":"Alice-M"`: 2, `"f":"alice"`: 0}},
		"long and keyword": {
			"long", `"f":{"type":"long"}`, keywordField, []string{"500", "60"},
			map[string]int64{`"f":500`: 2, `"f":{"gte":500}`: 2},
		},
		"float and long": {"float", `"f":{"type":"float"}`, `"f":{"type":"long"}`, []string{"1.5"}, map[string]int64{`"f":1.5`: 2}},
	} {
		t.Run(name, func(t *testing.T) {
			x := NewIndexes(t)
			x.Create("a", 1, conflict.first, holding(slices.Clone(conflict.values)...)...)
			c := x.Client("f: {type: " + conflict.declared + "}")
			before := c.Ask("top_values", `{%s,"field":"f"}`, onDay).Table()

			x.Create("b", 1, conflict.second, `{"@timestamp":"2026-02-01T00:00:00Z","f":`+conflict.values[0]+`}`)
			Equal(t, "with the conflict outside the window", c.Ask("top_values", `{%s,"field":"f"}`, onDay).Table(), before)

			x.Add("b", holding(slices.Clone(conflict.values)...)...)
			counts(t, c, conflict.exact)
			Contains(t, c.Refusal("top_values", `{%s,"field":"f"}`, onDay), "type conflict", "map f as")
			Equal(t, "events read", len(Column("f", c.Ask("search_events", `{%s}`, onDay))), 2*len(conflict.values))
		})
	}
}

func TestATwinIsFoundWhereTheFieldItselfIsAKeyword(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField, holding(`"A b"`)...)
	x.Create("b", 1, textWithTwin, holding(`"A b"`)...)
	c := x.Client("f: {type: text}", "f.keyword: {type: keyword}")
	counts(t, c, map[string]int64{`"f.keyword":"A b"`: 2})
	Equal(t, "read", c.Ask("search_events", `{%s,"fields":["f.keyword"]}`, onDay).Table(), "A b; A b")
	Equal(t, "text", c.Ask("count_events", `{%s,"text":"b"}`, onDay).Total, 2)
	counts(t, c, map[string]int64{`"f":"A b"`: 2})
}

func TestAnUnmappedFieldIsNamed(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, "", holding(`"a"`)...)
	c := x.Client("f: {type: keyword}")
	Contains(t, c.Refusal("count_events", `{%s,"filters":{"f":"a"}}`, onDay), "maps f", "not an empty result")
	Contains(t, c.Refusal("top_values", `{%s,"field":"f"}`, onDay), "maps f")
	Equal(t, "it can still be read", c.Ask("search_events", `{%s,"fields":["f"]}`, onDay).Table(), "a")

	x.Create("b", 1, keywordField, holding(`"a"`)...)
	for _, a := range everyLogTool(c, onDay+`,"filters":{"f":"a"}`) {
		Contains(t, a.Text, `"total":2`)
		Lacks(t, a.Text, "incomplete")
	}

	// An index that shows no value may be hiding the field.
	y := NewIndexes(t)
	y.Create("a", 1, "", atTen+"}")
	y.Create("b", 1, keywordField, holding(`"a"`)...)
	for _, a := range everyLogTool(y.Client("f: {type: keyword}"), onDay+`,"filters":{"f":"a"}`) {
		Contains(t, a.Text, `"total":1`, "do not map f")
	}
}

func TestAnIndexWithoutTheTimeFieldIsNamed(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, "", atTen+"}")
	Admin(t, http.MethodPut, "/"+x.Prefix+"other", `{"settings":{"number_of_replicas":0}}`)
	c := x.Client()
	Equal(t, "while it is empty", c.Ask("search_events", `{%s}`, onDay).Total, 1)
	x.Add("other", `{"ts":"2026-03-01T10:00:00Z"}`)
	Contains(t, c.Answer("search_events", `{%s}`, onDay).Why(), "do not map the time field")
	x.Create("words", 1, `"@timestamp":{"type":"keyword"}`, atTen+"}")
	Contains(t, c.Refusal("count_events", `{%s}`, onDay), "type conflict")
}

func TestTheEdgeOfRetentionIsNamed(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, "", atTen+"}")
	c := Serve(t, Setup{Catalog: x.Catalog("    retention: 21d"), Now: time.Date(2026, 3, 21, 12, 0, 0, 0, time.UTC)}).As(t, L1)
	Contains(t, c.Answer("event_histogram", `{"dataset":"ev","start":"now-21d"}`).Why(), "oldest event kept is at 2026-03-01T10:00:00Z")
	Contains(t, c.Ask("count_events", `{"dataset":"ev","start":"now-20d"}`).Window.Note, "may not be indexed yet")
}

func TestCountsGoBeyondTenThousand(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 3, keywordField, events(20_000, atTen+`,"f":"v%d"}`)...)
	c := x.Client("f: {type: keyword}")
	for _, a := range everyLogTool(c, onDay) {
		Contains(t, a.Text, `"total":20000`)
	}
	top := c.Ask("top_values", `{%s,"field":"f"}`, onDay)
	Contains(t, top.Text, `"other_count":19990`, `"distinct_is_approximate":true`)
	if top.Distinct < 19_000 || top.Distinct > 21_000 {
		t.Errorf("distinct is %d", top.Distinct)
	}
}
