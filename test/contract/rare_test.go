package contract

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"picket/internal/core/config"
	. "picket/test/pickettest"
)

// crowd is more events than one reply can hold.
const crowd = 12_000

func TestWhatLeavesNoMarkIsFoundInACrowd(t *testing.T) {
	const ordinary = `{"@timestamp":"2026-03-01T09:00:00Z","o":{"k":"a","v":"b"},"n":0,"x":0.5,"f":"short","source":{"ip":"10.0.0.1","port":443}}`
	const pair, positive = `"o.k":"a","o.v":"b"`, `"n":{"gt":0}`

	x := NewIndexes(t)
	x.Create("a", 2, `"o":{`+itemProperties+`},"n":{"type":"long"},"x":{"type":"float"},"f":{"type":"keyword","ignore_above":8},`+
		`"source.ip":{"type":"ip"},"source.port":{"type":"long"}`, events(crowd, ordinary)...)
	fields := []string{
		"o.k: {type: keyword}", "o.v: {type: keyword}", "n: {type: long}", "x: {type: float}", "f: {type: keyword}",
		"source.ip: {type: ip}", "source.port: {type: long}",
	}

	c := x.Client(fields...)
	counts(t, c, map[string]int64{pair: crowd, positive: 0})
	Equal(t, "all was read", assumed(c, "count_events", `"filters":{`+pair+`,`+positive+`}`), "")

	// The same client is asked again, so what it remembers must not outlive the events.
	x.Add("a", atTen+`,"o":[{"k":"a"},{"v":"b"}],"n":0.9,"x":0.50000000001,"f":["short","much too long"]}`)
	counts(t, c, map[string]int64{pair: crowd, positive: 1, `"n":0`: crowd, `"x":{"gt":0.5}`: 1})
	Equal(t, "pairs", c.Ask("top_values", `{%s,"field":"o.k","by":"o.v"}`, onDay).Table(), "a b 12000")
	Equal(t, "numbers", c.Ask("top_values", `{%s,"field":"n"}`, onDay).Table(), "0 12000; 0.9 1")
	Equal(t, "long items", ranking(c), "short 12001; much too long 1")

	few := scanning(t, x, 100, fields...)
	Contains(t, few.Answer("count_events", `{%s,"filters":{%s}}`, onDay, positive).Why(), "coerce")
	Contains(t, few.Answer("top_values", `{%s,"field":"o.k","sum":"n"}`, onDay).Why(), "coerce")
	counts(t, few, map[string]int64{
		`"source.port":443`: crowd, `"source.port":{"gt":443}`: 0, `"source.ip":"10.0.0.1","source.port":443`: crowd,
	})

	// Past scan_events, only the engine's count of values shows these.
	x.Add("a", atTen+`,"o":[{"k":"a","v":"c"},{"k":"d","v":"b"}],"f":["one","two","much too long"]}`)
	Contains(t, few.Answer("count_events", `{%s,"filters":{%s}}`, onDay, pair).Why(), "not held to one item")
	if OnElasticsearch(t) { // It marks the events whose items it left out.
		Equal(t, "long items", ranking(few), "short 12001; much too long 2; one 1; two 1")
	} else {
		Contains(t, few.Answer("top_values", `{%s,"field":"f"}`, onDay).Why(), "longer than 8")
	}
}

// assumed returns what a complete answer took for true.
func assumed(c *Client, tool, arguments string) string {
	return strings.Join(c.Ask(tool, `{%s,%s}`, onDay, arguments).Assumed, " ")
}

func TestWhatASampleCannotRuleOutIsSaid(t *testing.T) {
	const ordinary = `{"@timestamp":"2026-03-01T09:00:00Z","o":{"k":"a","v":"b"},"n":1,"x":0.5,"f":"short","source":{"port":443}}`

	x := NewIndexes(t)
	x.Create("a", 1, `"o":{`+itemProperties+`},"n":{"type":"long"},"x":{"type":"float"},`+
		`"f":{"type":"keyword","ignore_above":8},"source.port":{"type":"long"}`, events(crowd, ordinary)...)
	fields := []string{
		"o.k: {type: keyword}", "o.v: {type: keyword}", "n: {type: long}", "x: {type: float}", "f: {type: keyword}",
		"source.port: {type: long}",
	}

	few := scanning(t, x, 100, fields...)
	Contains(t, assumed(few, "count_events", `"filters":{"o.k":"a","o.v":"b"}`), "o is one object")
	Contains(t, assumed(few, "top_values", `"field":"o.k","by":"o.v"`), "o is one object")
	Contains(t, assumed(few, "count_events", `"filters":{"n":1}`), "No value of n is logged with a fraction")
	Contains(t, assumed(few, "top_values", `"field":"x"`), "No value of x is rounded")
	if !OnElasticsearch(t) {
		Contains(t, assumed(few, "top_values", `"field":"f"`), "No value of f is longer than 8")
	}
	Equal(t, "nothing could matter", assumed(few, "count_events", `"filters":{"o.k":"a","n":{"lt":5}}`), "")

	// A well-known field is sampled sooner.
	c := x.Client(fields...)
	Contains(t, assumed(c, "count_events", `"filters":{"source.port":443}`), "No value of source.port is logged with a fraction")
	Equal(t, "any other", assumed(c, "count_events", `"filters":{"n":1}`), "")
}

func TestASearchGoesByTheNumberThatWasLogged(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"f":{"type":"long"},"g":{"type":"long"},"h":{"type":"float"}`, holding("1001", "1001.5")...)
	c := x.Client("f: {type: long, entity: user}", "g: {type: long}", "h: {type: float}")

	Contains(t, c.Ask("trace_indicator", `{"value":"1001",%s}`, traceDay).Text, `"count":1,`)
	for text, want := range map[string]int64{"1001": 1, "1001.5": 1, "1001.7": 0} {
		Equal(t, text, c.Ask("count_events", `{%s,"text":%q}`, onDay, text).Total, want)
	}
}

func TestARewrittenEventIsLookedAtAgain(t *testing.T) {
	const action = `{"index":{"_id":"one"}}` + "\n"
	x := NewIndexes(t)
	x.Create("a", 1, `"f":{"type":"long"}`, append(times(600, "0"), action+atTen+`,"f":0}`)...)

	c := x.Client("f: {type: long}")
	counts(t, c, map[string]int64{`"f":0`: 601})
	x.Add("a", action+atTen+`,"f":0.5}`)
	counts(t, c, map[string]int64{`"f":0`: 600})
}

// reading serves a pattern to a login that has only some actions.
func reading(t *testing.T, pattern, actions string, scanEvents int, fields ...string) *Client {
	t.Helper()
	login := Login(t, `{"index_patterns":["`+pattern+`"],"allowed_actions":[`+actions+`]}`)
	return served(t, pattern, login, scanEvents, fields...)
}

func served(t *testing.T, pattern string, login func(*config.Config), scanEvents int, fields ...string) *Client {
	t.Helper()
	edit := func(c *config.Config) {
		login(c)
		c.Limits.ScanEvents = scanEvents
	}
	return Serve(t, Setup{Catalog: Catalog(pattern, fields...), Edit: edit}).As(t, L1)
}

func TestADefaultAnalyzerIsNoticedWithoutTheSettings(t *testing.T) {
	NeedsSecurity(t)
	documents := append(times(2500, `"accepted password"`), holding(`"Failed password for svc_backup2"`, `"The lsass.exe"`)...)

	for _, analyzer := range []string{
		`{"type":"standard","stopwords":["failed"]}`, `{"type":"stop"}`, `{"type":"simple"}`, `{"type":"whitespace"}`, `{"type":"keyword"}`,
	} {
		x := mappedAs(t, `"analysis.analyzer.default":`+analyzer, `"properties":{`+timeField+`,"f":{"type":"text"}}`, documents...)
		c := reading(t, x.Pattern(), `"read"`, 10_000, "f: {type: text}")

		for text, want := range map[string]int64{`failed`: 1, `"failed password"`: 1, `the lsass`: 1, `backup2`: 1, `backup`: 0} {
			Equal(t, analyzer+" "+text, c.Ask("count_events", `{%s,"text":%q}`, onDay, text).Total, want)
		}
		counts(t, c, map[string]int64{`"f":{"contains":"failed pass"}`: 1})
	}
}

func TestTheStandardAnalyzerIsTrustedWithoutTheSettings(t *testing.T) {
	NeedsSecurity(t)
	const mappings = `{"properties":{` + timeField + `,"o":{"properties":{"f":{"type":"keyword","fields":{"text":{"type":"text"}}}}}}}`
	const searchOnly = `"indices:data/read/search*","indices:data/read/field_caps*","indices:admin/mappings/fields/get*","indices:admin/resolve/index"`
	documents := events(50, atTen+`,"o":{"f":"failed password"}}`)

	x := NewIndexes(t)
	Admin(t, http.MethodPut, "/"+x.Prefix+"a", fmt.Sprintf(`{"mappings":%s}`, mappings))
	x.Add("a", documents...)

	for _, pattern := range []string{x.Pattern(), DataStream(t, mappings, documents...)} {
		c := reading(t, pattern, `"read"`, 10, "o.f: {type: text}")
		Equal(t, pattern, c.Ask("count_events", `{%s,"text":"failed"}`, onDay).Total, 50)
	}

	plain := mappedAs(t, "", `"properties":{`+timeField+`,"f":{"type":"text"}}`, times(50, `"failed password"`)...)
	Equal(t, "tried", reading(t, plain.Pattern(), `"read"`, 10, "f: {type: text}").Ask("count_events", `{%s,"text":"failed"}`, onDay).Total, 50)
	ruled := Login(t, `{"index_patterns":["`+plain.Pattern()+`"],"allowed_actions":["read"],"fls":["~g"],"dls":"{\"exists\":{\"field\":\"f\"}}"}`)
	Equal(t, "under row rules", served(t, plain.Pattern(), ruled, 10, "f: {type: text}").Ask("count_events", `{%s,"text":"failed"}`, onDay).Total, 50)

	Contains(t, assumed(reading(t, plain.Pattern(), `"read"`, 10, "f: {type: text}"), "count_events", `"text":"failed"`), "stop words")
	seeing := reading(t, plain.Pattern(), `"read","indices:monitor/settings/get"`, 10, "f: {type: text}")
	Equal(t, "with the settings", assumed(seeing, "count_events", `"text":"failed"`),
		"No match in f lies in what is hidden from you, going by 50 sampled events.")

	untried := reading(t, plain.Pattern(), searchOnly, 10, "f: {type: text}")
	Contains(t, untried.Answer("count_events", `{%s,"text":"failed"}`, onDay).Why(), "analyzer")
}

func TestOneOddAnalyzerAmongManyIndexesIsNoticed(t *testing.T) {
	NeedsSecurity(t)
	x := mappedAs(t, `"analysis.analyzer.default":{"type":"simple"}`, `"properties":{`+timeField+`,`+textField+`}`, holding(`"user7 left"`)...)
	for _, name := range []string{"b", "c", "d", "e", "f"} {
		x.Create(name, 1, textField, holding(`"user7 came"`)...)
	}

	c := reading(t, x.Pattern(), `"read"`, 100, "f: {type: text}")
	counts(t, c, map[string]int64{`"f":{"contains":"ser7"}`: 6})
}
