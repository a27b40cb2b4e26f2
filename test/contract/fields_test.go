package contract

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "picket/test/pickettest"
)

func TestLongKeywordsAreNotPassedOver(t *testing.T) {
	long := strings.Repeat("x", 300)
	for field, mapping := range map[string]string{"f": `"f":{"type":"keyword","ignore_above":256}`, "f.keyword": textWithTwin} {
		x := NewIndexes(t)
		x.Create("a", 1, mapping, append(holding(`"xy"`), atTen+"}")...)
		c := x.Client(field + ": {type: keyword}")
		Equal(t, "an event that just lacks the field", c.Ask("top_values", `{%s,"field":%q}`, onDay, field).Missing, 1)

		x.Add("a", holding(`"`+long+`"`)...)
		for test, want := range map[string]int64{
			`"xy"`: 1, `{"not":"xy"}`: 2, `"` + long + `"`: 1, `{"prefix":"x"}`: 2, `{"suffix":"XX"}`: 1,
			`{"exists":true}`: 2, `{"exists":false}`: 1, `{"not":{"prefix":"x"}}`: 1,
		} {
			counts(t, c, map[string]int64{`"` + field + `":` + test: want})
		}
		Equal(t, "counted", c.Ask("top_values", `{%s,"field":%q}`, onDay, field).Table(), long+" 1; xy 1")
		Contains(t, c.Ask("search_events", `{%s,"fields":[%q]}`, onDay, field).Table(), long)
	}
}

func TestALongKeywordInAListIsNotPassedOver(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"f":{"type":"keyword","ignore_above":8}`, append(events(300, atTen+`,"f":"v%d"}`), holding(`["short","much too long"]`, `"much"`)...)...)
	counts(t, x.Client("f: {type: keyword}"), map[string]int64{`"f":{"prefix":"much"}`: 2})
	Equal(t, "distinct", x.Client("f: {type: keyword}").Ask("top_values", `{%s,"field":"f"}`, onDay).Distinct, 303)

	if !OnElasticsearch(t) { // It marks such events, so that the others need no reading.
		a := scanning(t, x, 100, "f: {type: keyword}").Answer("count_events", `{%s,"filters":{"f":{"prefix":"much"}}}`, onDay)
		Contains(t, a.Why(), "longer than 8", "Narrow")
		Contains(t, scanning(t, x, 100, "f: {type: keyword}").Answer("top_values", `{%s,"field":"f"}`, onDay).Why(), "longer than 8")
	}
}

func TestMalformedValuesAreNotPassedOver(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"f":{"type":"ip","ignore_malformed":true}`, holding(`"10.0.0.1"`, `"unknown"`)...)
	c := x.Client("f: {type: ip}")
	Equal(t, "counted", ranking(c), "10.0.0.1 1; unknown 1")
	counts(t, c, map[string]int64{`"f":{"exists":true}`: 2})
	Equal(t, "read", c.Ask("search_events", `{%s,"fields":["f"]}`, onDay).Table(), "10.0.0.1; unknown")
}

func TestAMalformedTimeIsNotPassedOver(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"@timestamp":{"type":"date","ignore_malformed":true}`, atTen+"}")
	c := x.Client()
	Equal(t, "total", c.Ask("count_events", `{%s}`, onDay).Total, 1)
	x.Add("a", `{"@timestamp":"Mar 1 10:00:00"}`)
	Contains(t, x.Client().Answer("count_events", `{%s}`, onDay).Why(), "malformed")
}

func TestLetterCaseAndWildcards(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField, holding(`"admin"`, `"Admin"`, `"adm*"`, `"Élodie.(x)"`, `"élodie.(X)"`, `"élodie-(x)"`)...)
	counts(t, x.Client("f: {type: keyword}"), map[string]int64{
		`"f":"admin"`: 1, `"f":"adm*"`: 1, `"f":{"prefix":"adm*"}`: 1, `"f":{"ignore_case":"ADMIN"}`: 2, `"f":{"ignore_case":"ADM*"}`: 1,
		`"f":{"ignore_case":"ÉLODIE.(X)"}`: 2, `"f":{"prefix":"ÉL","ignore_case":true}`: 3, `"f":{"not":"ADMIN","ignore_case":true}`: 4,
	})
}

func TestNetworksAreExactOnAddressesAndOnKeywords(t *testing.T) {
	for declared, mapping := range map[string]string{"type: ip": `"f":{"type":"ip"}`, "type: keyword, entity: ip": keywordField} {
		x := NewIndexes(t)
		x.Create("a", 2, mapping, holding(`"10.1.2.3"`, `"10.1.20.3"`, `"10.1.2.130"`, `"110.1.2.3"`, `"::ffff:10.1.2.4"`, `"2001:db8::1"`, `"2001:0DB8:0:0:0:0:0:2"`)...)
		if mapping == keywordField {
			x.Add("a", holding(`"10.1.2.3:x"`, `"10.1.2.300"`, `"010.1.2.3"`, `"none"`)...)
		}
		counts(t, x.Client("f: {"+declared+"}"), map[string]int64{
			`"f":"10.1.2.0/24"`: 3, `"f":"10.1.2.128/25"`: 1, `"f":"10.1.16.0/20"`: 1, `"f":"10.1.2.9/8"`: 4, `"f":"0.0.0.0/0"`: 5, `"f":"::/0"`: 2,
			`"f":"10.1.2.4"`: 1, `"f":"2001:db8::2"`: 1, `"f":["2001:db8::/32","110.1.2.3","10.1.20.0/24"]`: 4,
		})
	}
}

func TestNumbersHeldAsKeywordsCompareAsNumbers(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField, holding(`"22"`, `"443"`, `"8080"`, `"-1"`, `"9.5"`, `"ssh"`)...)
	for _, declared := range []string{"keyword", "long"} {
		counts(t, x.Client("f: {type: "+declared+"}"), map[string]int64{`"f":{"gte":100}`: 2, `"f":{"lt":100}`: 3, `"f":22`: 1})
	}
}

func TestDatesInFilters(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"@timestamp":{"type":"date","format":"dd/MM/yyyy HH:mm"},"f":{"type":"date","format":"epoch_second"}`,
		`{"@timestamp":"01/03/2026 10:00","f":1772323200}`, `{"@timestamp":"01/03/2026 11:00","f":1772409599}`, `{"@timestamp":"01/03/2026 12:00","f":1772409600}`)
	c := x.Client("f: {type: date}")
	counts(t, c, map[string]int64{
		`"f":"2026-03-01"`: 2, `"f":"2026-03-01T00:00Z"`: 1, `"f":{"gt":"2026-03-01T00:00"}`: 2, `"f":{"lte":"2026-03-02T00:00"}`: 3,
		`"f":{"lt":"2026-03-02"}`: 2, `"f":{"gte":"2026-03-01T00:00:00.0001Z"}`: 2,
	})
	Equal(t, "a day in a zone", c.Ask("count_events", `{%s,"tz":"+01:00","filters":{"f":"2026-03-02"}}`, onDay).Total, 2)
	Equal(t, "read", c.Ask("search_events", `{%s,"limit":1}`, onDay).Table(), "2026-03-01T10:00:00Z 2026-03-01T00:00:00Z")
	Equal(t, "counted", c.Ask("top_values", `{%s,"field":"f","limit":1}`, onDay).Table(), "2026-03-01T00:00:00Z 1")
	Contains(t, c.Ask("event_histogram", `{%s,"interval":"12h"}`, onDay).Text, `"buckets":{"00:00":2,"12:00":1}`)
}

func TestTextNeedsAllItsWords(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, textField+`,"g":{"type":"text"}`, append(holding(`"Failed password for svc_backup"`, `"Accepted password"`, `"password check failed"`, `"x-ray"`, `"ray x"`),
		atTen+`,"f":"failed","g":"password"}`)...)
	c := x.Client("f: {type: text, use: search}", "g: {type: text, use: search}")
	for text, want := range map[string]int64{`failed password`: 3, `"failed password"`: 1, `password - "OR"`: 0, `x-ray`: 1, `SVC_BACKUP`: 1, `svc`: 1} {
		Equal(t, text, c.Ask("count_events", `{%s,"text":%q}`, onDay, text).Total, want)
	}
	Contains(t, c.Ask("count_events", `{%s,"text":"failed sv"}`, onDay).Empty, `None has "sv"`, "whole words", "use filters")
}

func TestEveryShapeOfDocumentIsRead(t *testing.T) {
	x, flat := NewIndexes(t), "flat_object"
	if OnElasticsearch(t) {
		flat = "flattened"
	}
	x.Create("a", 1, `"host":{"properties":{"name":{"type":"keyword"}}},"n":{"type":"long"},"h":{"type":"alias","path":"host.name"},"labels":{"type":"`+flat+`"},"blob":{"type":"object","enabled":false}`,
		`{"@timestamp":"2026-03-01T12:00:00+02:00","host":{"name":"a"},"n":"7","labels":{"env":"prod","other":"unlisted"}}`,
		`{"@timestamp":1772359201000,"host.name":"b","n":7,"blob":{"unlisted":1}}`,
		`{"@timestamp":"2026-03-01T10:00:02Z","host":[{"name":"c"},{"name":["d",5]}],"n":null,"labels":{"other":"unlisted"}}`)
	c := x.Client("host.name: {type: keyword}", "n: {type: long}", "h: {type: keyword}", "labels.env: {type: keyword}", "blob: {type: keyword}")
	Equal(t, "rows", marshal(t, c.Ask("search_events", `{%s,"fields":[]}`, onDay).Rows),
		`[["2026-03-01T10:00:00Z","a",7,"a","prod",null],["2026-03-01T10:00:01Z","b",7,"b",null,null],["2026-03-01T10:00:02Z",["c","d","5"],null,["c","d","5"],null,null]]`)
	counts(t, c, map[string]int64{`"h":"b"`: 1, `"labels.env":"prod"`: 1})
	Equal(t, "an alias counted", c.Ask("top_values", `{%s,"field":"h","limit":2}`, onDay).Table(), "5 1; a 1")
	Equal(t, "a key counted", c.Ask("top_values", `{%s,"field":"labels.env"}`, onDay).Table(), "prod 1")
}

func TestFieldsThatTheIndexDoesNotKeep(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"f":{"type":"keyword","index":false,"doc_values":false},"g":{"type":"keyword","copy_to":"all"},"all":{"type":"keyword"}`, atTen+`,"f":"a","g":"b"}`)
	c := x.Client("f: {type: keyword}", "all: {type: keyword}")
	counts(t, c, map[string]int64{`"f":"a"`: 1, `"f":"b"`: 0})
	Equal(t, "counted", ranking(c), "a 1")
	counts(t, c, map[string]int64{`"all":"b"`: 1})

	Admin(t, http.MethodPut, "/"+x.Prefix+"b", `{"mappings":{"_source":{"enabled":false},"properties":{"@timestamp":{"type":"date"}}},"settings":{"number_of_replicas":0}}`)
	x.Add("b", atTen+"}")
	Contains(t, c.Try("search_events", `{%s}`, onDay).Text, "_source")
}

func TestNestedFieldsAreExact(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 2, `"o":{"type":"nested","properties":{"u":{"type":"keyword"},"m":{"type":"text"},"in":{"type":"nested","properties":{"n":{"type":"long"}}}}}`,
		atTen+`,"o":[{"u":"a","m":"hello there"},{"u":"a"},{"u":"a"},{"u":"b","in":[{"n":1},{"n":9}]}]}`, atTen+`,"o":{"u":"b"}}`, atTen+"}")
	c := x.Client("o.u: {type: keyword}", "o.m: {type: text}", "o.in.n: {type: long}")
	counts(t, c, map[string]int64{`"o.u":"a"`: 1, `"o.u":{"not":"a"}`: 2, `"o.u":{"exists":true}`: 2, `"o.in.n":{"gt":5}`: 1, `"o.in.n":{"gt":1,"lt":9}`: 0})
	Equal(t, "text", c.Ask("count_events", `{%s,"text":"hello"}`, onDay).Total, 1)
	top := c.Ask("top_values", `{%s,"field":"o.u"}`, onDay)
	Equal(t, "events, not objects", fmt.Sprint(top.Table(), " ", top.Missing, top.Distinct), "b 2; a 1 1 2")
	Equal(t, "read", c.Ask("search_events", `{%s,"fields":["o.in.n"],"filters":{"o.u":"a"}}`, onDay).Table(), "[1 9]")
}

func TestKeysKeepTheirType(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 2, `"big":{"type":"long"},"ok":{"type":"boolean"},"r":{"type":"float"},"f":{"type":"keyword"}`,
		atTen+`,"big":9007199254740993,"ok":true,"r":0.1,"f":["a","b"]}`, `{"@timestamp":"2026-03-01T11:00:00Z","big":9007199254740992,"f":"a"}`)
	c := x.Client("big: {type: long}", "ok: {type: boolean}", "r: {type: float}", "f: {type: keyword}")
	counts(t, c, map[string]int64{
		`"big":9007199254740993`: 1, `"big":["9007199254740993"]`: 1, `"big":{"gt":9007199254740992}`: 1, `"ok":"TRUE"`: 1, `"r":0.1`: 1,
	})
	Contains(t, c.Ask("search_events", `{%s}`, onDay).Text, `"9007199254740993",true,0.1,["a","b"]]`)
	for field, want := range map[string]string{
		"big": `[[9007199254740992,1],["9007199254740993",1]],"other_count":0,"missing":0`,
		"ok":  `[[true,1]],"other_count":0,"missing":1`, "r": `[[0.1,1]]`, "f": `[["a",2],["b",1]],"other_count":0,"missing":0,"distinct":2`,
	} {
		Contains(t, c.Ask("top_values", `{%s,"field":%q}`, onDay, field).Text, want)
	}
}

func TestAnUnsignedLongIsExact(t *testing.T) {
	if OnElasticsearch(t) {
		t.Skip("this Elasticsearch lacks the module for unsigned_long")
	}
	const most = "18446744073709551615"
	x := NewIndexes(t)
	x.Create("a", 2, `"f":{"type":"unsigned_long"}`, append(holding(most), atTen+"}")...)
	c := x.Client("f: {type: unsigned_long}")
	counts(t, c, map[string]int64{`"f":` + most: 1})
	Contains(t, c.Ask("search_events", `{%s}`, onDay).Text, `"`+most+`"]`)
	Contains(t, c.Ask("top_values", `{%s,"field":"f"}`, onDay).Text, `[["`+most+`",1]]`)
}

func TestARangeFromAnIPv4AddressHoldsNoIPv6(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"f":{"type":"ip"}`, holding(`"::1"`, `"10.0.0.1"`, `"203.0.113.7"`, `"2001:db8::1"`)...)
	counts(t, x.Client("f: {type: ip}"), map[string]int64{`"f":{"gte":"100.0.0.0"}`: 1, `"f":{"lt":"100.0.0.0"}`: 1})
}
