package contract

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"picket/test/estatetest"
	. "picket/test/pickettest"
)

// These tests cover mappings under which an index holds other values than were logged, or the events hold none.

func needsOpenSearch(t *testing.T) {
	t.Helper()
	if OnElasticsearch(t) {
		t.Skip("this Elasticsearch lacks the module for that")
	}
}

// mappedAs returns a family whose one member has settings and mappings of its own.
func mappedAs(t *testing.T, settings, mappings string, documents ...string) Indexes {
	t.Helper()
	x := NewIndexes(t)
	Admin(t, http.MethodPut, "/"+x.Prefix+"a", `{"settings":{`+settings+`},"mappings":{`+mappings+`}}`)
	x.Add("a", documents...)
	return x
}

// times returns n events whose f is a value.
func times(n int, value string) []string { return holding(slices.Repeat([]string{value}, n)...) }

// ranking returns the exact top values of f.
func ranking(c *Client) string { return c.Ask("top_values", `{%s,"field":"f"}`, onDay).Table() }

func TestAConstantKeywordIsItsValue(t *testing.T) {
	needsOpenSearch(t)
	x := NewIndexes(t)
	for name, value := range map[string]string{"a": "aws", "b": "aws", "c": "okta"} {
		x.Create(name, 1, `"g":{"type":"keyword"},"f":{"type":"constant_keyword","value":"`+value+`"}`, atTen+`,"g":"x","f":"`+value+`"}`)
	}

	c := scanning(t, x, 1, "f: {type: constant_keyword}", "g: {type: keyword}")
	Equal(t, "top", ranking(c), "aws 2; okta 1")
	Equal(t, "by", c.Ask("top_values", `{%s,"field":"g","by":"f"}`, onDay).Table(), "x aws 2; x okta 1")
	Equal(t, "distinct", c.Ask("top_values", `{%s,"field":"g","distinct":"f"}`, onDay).Table(), "x 3 2")
	Equal(t, "read", c.Ask("search_events", `{%s,"fields":["f"],"filters":{"f":"okta"}}`, onDay).Table(), "okta")
	counts(t, c, map[string]int64{`"f":"aws"`: 2, `"f":{"contains":"KT"}`: 1, `"f":{"not":"aws"}`: 1, `"f":{"exists":false}`: 0})
	Lacks(t, c.Ask("count_events", `{%s,"filters":{"f":"AWS"}}`, onDay).Empty, x.Prefix)

	x.Create("d", 1, keywordField, holding(`"okta"`, `"okta"`)...)
	Equal(t, "beside a keyword", ranking(x.Client("f: {type: keyword}")), "okta 3; aws 2")
}

func TestTheWildcardTypeIsTakenLiterally(t *testing.T) {
	needsOpenSearch(t)
	x := NewIndexes(t)
	x.Create("a", 1, `"f":{"type":"wildcard"}`, holding(`"C:\\Windows\\a.exe"`, `"C:\\Windows\\a.exe"`, `"C:\\Users\\b"`, `"a*"`, `"ab"`)...)

	c := x.Client("f: {type: wildcard}")
	counts(t, c, map[string]int64{
		`"f":{"prefix":"C:\\Windows\\"}`: 2, `"f":{"not":{"prefix":"C:\\Windows\\"}}`: 3, `"f":"a*"`: 1, `"f":"a?"`: 0, `"f":"C:\\Users\\b"`: 1,
	})
	Equal(t, "top", ranking(c), `C:\Windows\a.exe 2; C:\Users\b 1; a* 1; ab 1`)
}

func TestAFractionInAWholeNumberIsKept(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"f":{"type":"long"},"g":{"type":"keyword"}`, append(holding("0"), events(100, atTen+`,"g":"x","f":0.9,"i":%d}`)...)...)

	fields := []string{"f: {type: long}", "g: {type: keyword}"}
	c := x.Client(fields...)
	counts(t, c, map[string]int64{`"f":{"gt":0}`: 100, `"f":0`: 1, `"f":{"lte":0}`: 1, `"f":{"not":0}`: 100, `"f":{"gte":1}`: 0})
	Equal(t, "top", ranking(c), "0.9 100; 0 1")
	Equal(t, "sum", c.Ask("top_values", `{%s,"field":"g","sum":"f"}`, onDay).Table(), "x 100 90")

	few := scanning(t, x, 50, fields...)
	Contains(t, few.Answer("count_events", `{%s,"filters":{"f":{"gt":0}}}`, onDay).Why(), "coerce")
	Contains(t, few.Answer("top_values", `{%s,"field":"g","sum":"f"}`, onDay).Why(), "coerce")
}

func TestOneFractionAmongThousandsIsFound(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"f":{"type":"long"}`, times(3000, "-7")...)
	counts(t, scanning(t, x, 50, "f: {type: long}"), map[string]int64{`"f":-7`: 3000})

	x.Add("a", holding(`"-7.5"`)...)
	counts(t, x.Client("f: {type: long}"), map[string]int64{`"f":-7`: 3000, `"f":{"lt":-7}`: 1})
}

func TestAlteredValuesAreTestedAndCountedAsLogged(t *testing.T) {
	for name, c := range map[string]struct {
		mapping, declared string
		values            []string
		counts            map[string]int64
		top               string
	}{
		"normalizer": {
			`"type":"keyword","normalizer":"lowercase"`, "keyword", []string{`"Admin"`, `"Admin"`, `"admin"`, `"ADMIN"`},
			map[string]int64{`"Admin"`: 2, `{"not":"admin"}`: 3, `{"ignore_case":"admin"}`: 4, `{"prefix":"A","ignore_case":false}`: 3},
			"Admin 2; ADMIN 1; admin 1",
		},
		"null_value": {
			`"type":"keyword","null_value":"none"`, "keyword", []string{"null", "null", `"none"`, `["a",null]`},
			map[string]int64{`{"exists":false}`: 2, `"none"`: 1, `{"prefix":"n"}`: 1, `"a"`: 1}, "a 1; none 1",
		},
		"null_value of a number": {
			`"type":"long","null_value":0`, "long", []string{"null", "0", "5"}, map[string]int64{`{"lt":3}`: 1, `{"exists":true}`: 2}, "0 1; 5 1",
		},
		"null_value of a date": {
			`"type":"date","null_value":"2000-01-01"`, "date", []string{"null", `"2001-01-01T00:00:00Z"`},
			map[string]int64{`{"lt":"2020-01-01"}`: 1, `{"exists":false}`: 1}, "2001-01-01T00:00:00Z 1",
		},
		"an empty boolean": {
			`"type":"boolean"`, "boolean", []string{`""`, `"false"`, "false", `"true"`}, map[string]int64{"false": 2, "true": 1}, "false 2;  1; true 1",
		},
		"float": {
			`"type":"float"`, "float", []string{"16777216", "16777217", "1.50", "1.5", "-0.0"},
			map[string]int64{"16777216": 1, `{"gt":16777216}`: 1, "1.50000001": 0, "0": 1}, "1.5 2; 0 1; 16777216 1; 16777217 1",
		},
		"half_float": {
			`"type":"half_float"`, "half_float", []string{"0.1", "2048", "2049"},
			map[string]int64{"0.1": 1, "2048": 1, `{"gt":2048}`: 1, `{"lt":100000}`: 3}, "0.1 1; 2048 1; 2049 1",
		},
		"scaled_float": {
			`"type":"scaled_float","scaling_factor":10`, "scaled_float", []string{"0.3", "0.31", "0.26"},
			map[string]int64{"0.3": 1, `{"gt":0.3}`: 1, `{"lt":0.3}`: 1}, "0.26 1; 0.3 1; 0.31 1",
		},
		"byte": {
			`"type":"byte"`, "long", []string{"1", "127"}, map[string]int64{"[1,300]": 1, `{"lt":300}`: 2}, "1 1; 127 1",
		},
		"token_count": {
			`"type":"token_count","analyzer":"standard"`, "long", []string{`"a b"`, `"c d"`, `"e"`}, map[string]int64{"2": 2}, "2 2; 1 1",
		},
		"binary": {
			`"type":"binary"`, "keyword", []string{`"YQ=="`, `"Yg=="`}, map[string]int64{`"YQ=="`: 1}, "YQ== 1; Yg== 1",
		},
		"split_queries_on_whitespace": {
			`"type":"keyword","split_queries_on_whitespace":true`, "keyword", []string{`"a b"`, `"a"`}, map[string]int64{`"a b"`: 1}, "a 1; a b 1",
		},
		"separators": {
			`"type":"keyword"`, "keyword", []string{`"1,204"`, `"999"`}, map[string]int64{`{"gte":1000}`: 1, `{"lt":1000}`: 1}, "1,204 1; 999 1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if name == "scaled_float" || name == "token_count" {
				needsOpenSearch(t)
			}
			x := NewIndexes(t)
			x.Create("a", 1, `"f":{`+c.mapping+`}`, holding(c.values...)...)

			client := x.Client("f: {type: " + c.declared + "}")
			for test, want := range c.counts {
				counts(t, client, map[string]int64{`"f":` + test: want})
			}
			Equal(t, "top", ranking(client), c.top)
		})
	}
}

func TestANormalizerDoesNotWidenADataset(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"f":{"type":"keyword","normalizer":"lowercase"}`, holding(`"acme"`, `"acme"`, `"ACME"`)...)

	const where = "    where: {f: acme}"
	Equal(t, "total", x.Client(where).Ask("count_events", `{%s}`, onDay).Total, 2)
	Contains(t, scanning(t, x, 2, where).Refusal("count_events", `{%s}`, onDay), "bounds cannot be kept")
}

func TestANumberInAnUnclearSpellingIsAnnounced(t *testing.T) {
	for _, mapping := range []string{keywordField, textField} {
		x := NewIndexes(t)
		x.Create("a", 1, mapping, holding(`"1.204,5"`, `"7"`)...)
		Contains(t, x.Client("f: {type: keyword}").Answer("count_events", `{%s,"filters":{"f":{"gt":1}}}`, onDay).Why(), "not compared as numbers")
	}
}

func TestAValueOutsideTheSourceIsRead(t *testing.T) {
	const properties = `"properties":{` + timeField + `,"f":{"type":"keyword"},"r":{"type":"float"},"m":{"type":"text","store":true},"lost":{"type":"text"}}`
	for _, source := range []string{`"excludes":["f","r*","m","lost"]`, `"includes":["@timestamp"]`, `"enabled":false`} {
		t.Run(source, func(t *testing.T) {
			x := mappedAs(t, "", `"_source":{`+source+`},`+properties, atTen+`,"f":"Admin","r":0.1,"m":"Failed su","lost":"x y"}`, atTen+"}")
			c := x.Client("f: {type: keyword}", "r: {type: float}", "m: {type: text}", "lost: {type: text}")

			read := c.Ask("search_events", `{%s,"fields":["@timestamp","f","r","m"],"filters":{"f":{"contains":"dmi"}}}`, onDay)
			Equal(t, "read", read.Table(), "2026-03-01T10:00:00Z Admin 0.1 Failed su")
			counts(t, c, map[string]int64{`"m":{"contains":"led s"}`: 1, `"f":{"not":{"suffix":"min"}}`: 1, `"r":0.1`: 1})
			Equal(t, "top", ranking(c), "Admin 1")

			Contains(t, c.Answer("search_events", `{%s,"fields":["lost"]}`, onDay).Why(), "no plain value of lost")
			Contains(t, c.Answer("count_events", `{%s,"filters":{"lost":{"contains":"x y"}}}`, onDay).Why(), "no plain value of lost")
			Contains(t, x.Client("    where: {lost: {not: {contains: x}}}").Refusal("count_events", `{%s}`, onDay), "bounds cannot be kept")
		})
	}
}

func TestATargetOfCopyToIsRead(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField+`,"g":{"type":"keyword","copy_to":["f","all"]},"all":{"type":"text"}`, atTen+`,"g":"copied"}`, atTen+`,"f":"own"}`)

	setups := []Setup{{}}
	if estatetest.Shared(t).Status.Security {
		setups = append(setups, Setup{Edit: Login(t, `{"index_patterns":["`+x.Pattern()+`"],"allowed_actions":["read"]}`)})
	}
	for _, setup := range setups {
		setup.Catalog = x.Catalog("f: {type: keyword}", "all: {type: text}")
		c := Serve(t, setup).As(t, L1)

		Equal(t, "read", c.Ask("search_events", `{%s,"fields":["f"],"filters":{"f":{"contains":"pie"}}}`, onDay).Table(), "copied")
		Contains(t, c.Answer("count_events", `{%s,"filters":{"all":{"contains":"pie"}}}`, onDay).Why(), "copy_to")
	}
}

func TestATypeThatPicketDoesNotCompareIsAnnounced(t *testing.T) {
	for mapping, value := range map[string]string{"long_range": `{"gte":1,"lte":9}`, "geo_point": `{"lat":5,"lon":5}`} {
		x := NewIndexes(t)
		x.Create("a", 1, `"f":{"type":"`+mapping+`"}`, holding(value)...)

		c := x.Client("f: {type: long}")
		Contains(t, c.Answer("count_events", `{%s,"filters":{"f":5}}`, onDay).Why(), mapping)
		Contains(t, c.Refusal("top_values", `{%s,"field":"f"}`, onDay), mapping)
	}
}

func TestOtherAnalyzersFindTheSameWords(t *testing.T) {
	const stopping = `{"type":"standard","stopwords":["the","failed"]}`
	for name, c := range map[string]struct{ settings, mapping string }{
		"the index's default": {`"analysis.analyzer.default":` + stopping, `"type":"text"`},
		"its search default":  {`"analysis.analyzer.default_search":` + stopping, `"type":"text"`},
		"search_analyzer":     {`"analysis.analyzer.own":` + stopping, `"type":"text","analyzer":"standard","search_analyzer":"own"`},
		"no gap in lists":     {"", `"type":"text","position_increment_gap":0`},
		"match_only_text":     {"", `"type":"match_only_text"`},
		"search_as_you_type":  {"", `"type":"search_as_you_type"`},
	} {
		t.Run(name, func(t *testing.T) {
			if strings.Contains(c.mapping, name) && c.settings == "" {
				needsOpenSearch(t)
			}
			documents := holding(`"failed password"`, `"accepted password"`, `["failed","password"]`, `"The lsass.exe"`)
			client := mappedAs(t, c.settings, `"properties":{`+timeField+`,"f":{`+c.mapping+`}}`, documents...).Client("f: {type: text}")

			for text, want := range map[string]int64{`failed`: 2, `"failed password"`: 1, `the lsass`: 1} {
				Equal(t, text, client.Ask("count_events", `{%s,"text":%q}`, onDay, text).Total, want)
			}
		})
	}
}

func TestNanosecondsAreCountedApart(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"@timestamp":{"type":"date_nanos"},`+keywordField, events(3, `{"@timestamp":"2026-03-01T10:00:00.00000001%dZ","f":"x"}`)...)

	c := x.Client("f: {type: keyword}")
	Equal(t, "distinct", c.Ask("top_values", `{%s,"field":"f","distinct":"@timestamp"}`, onDay).Table(), "x 3 3")
	Equal(t, "by", c.Ask("top_values", `{%s,"field":"f","by":"@timestamp"}`, onDay).Distinct, 3)
	Contains(t, scanning(t, x, 2, "f: {type: keyword}").Answer("top_values", `{%s,"field":"f","distinct":"@timestamp"}`, onDay).Why(), "date_nanos")
}

func TestAFieldThatIsStoredWithoutAMappingIsRead(t *testing.T) {
	for _, object := range []string{`"dynamic":false`, `"enabled":false`} {
		document := func(value string) string { return fmt.Sprintf(`%s,"o":{"k":%q}}`, atTen, value) }
		x := mappedAs(t, "", `"properties":{`+timeField+`,"o":{"type":"object",`+object+`}}`, document("a"), document("b"), atTen+"}")
		x.Create("b", 1, `"o.k":{"type":"keyword"}`, document("a"))

		c := x.Client("o.k: {type: keyword}")
		counts(t, c, map[string]int64{`"o.k":"a"`: 2, `"o.k":{"not":"a"}`: 2, `"o.k":{"exists":false}`: 1})
		Equal(t, "top", c.Ask("top_values", `{%s,"field":"o.k"}`, onDay).Table(), "a 2; b 1")
	}
}

func TestARuntimeFieldThatHidesAMappedOneIsAnnounced(t *testing.T) {
	c := indexWith(t, "", `"runtime":{`+keywordField+`},"properties":{`+timeField+`,`+keywordField+`}`, holding(`"a"`)...).Client("f: {type: keyword}")

	Contains(t, c.Answer("count_events", `{%s,"filters":{"f":"a"}}`, onDay).Why(), "runtime field hides")
	Contains(t, c.Answer("search_events", `{%s,"fields":["f"]}`, onDay).Why(), "runtime field hides")
	Contains(t, c.Refusal("top_values", `{%s,"field":"f"}`, onDay), "runtime field")
}

func TestAMalformedNumberIsNotTakenForAMask(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"f":{"type":"long","coerce":false,"ignore_malformed":true}`, holding(`"7"`)...)
	counts(t, x.Client("f: {type: long}"), map[string]int64{`"f":{"gt":300}`: 0, `"f":7`: 1})
}
