package contract

import (
	"net/http"
	"strings"
	"testing"

	. "picket/test/pickettest"
)

// These tests cover what only Elasticsearch has.

func needsElasticsearch(t *testing.T) {
	t.Helper()
	if !OnElasticsearch(t) {
		t.Skip("only Elasticsearch has this: set PICKET_TEST_ELASTICSEARCH")
	}
}

// indexWith is mappedAs, on Elasticsearch.
func indexWith(t *testing.T, settings, mappings string, documents ...string) Indexes {
	t.Helper()
	needsElasticsearch(t)
	return mappedAs(t, settings, mappings, documents...)
}

const timeField = `"@timestamp":{"type":"date"}`

func TestLimitsSetOnAnIndexAreNotPassedOver(t *testing.T) {
	long := strings.Repeat("x", 8200)
	for name, settings := range map[string]string{
		"logsdb":    `"mode":"logsdb"`,
		"explicit":  `"mapping.ignore_above":8191,"mapping.ignore_malformed":true`,
		"synthetic": `"mapping.ignore_above":8191,"mapping.ignore_malformed":true,"mapping.source.mode":"synthetic"`,
	} {
		t.Run(name, func(t *testing.T) {
			x := indexWith(t, settings, `"properties":{`+timeField+`,`+keywordField+`,"ip":{"type":"ip"},"o":{"type":"flattened"},"m":{"type":"text","fields":{"keyword":{"type":"keyword"}}}}`,
				atTen+`,"f":"xy","ip":"10.0.0.1","o":{"k":"xy"},"m":"xy"}`, atTen+`,"f":"`+long+`","ip":"unknown","o":{"k":"`+long+`"},"m":"`+long+`"}`)
			c := x.Client("f: {type: keyword}", "ip: {type: ip}", "o.k: {type: keyword}", "m.keyword: {type: keyword}")
			for _, field := range []string{"f", "o.k", "m.keyword"} {
				Equal(t, field, c.Ask("top_values", `{%s,"field":%q}`, onDay, field).Distinct, 2)
				counts(t, c, map[string]int64{`"` + field + `":{"prefix":"x"}`: 2})
			}
			Equal(t, "counted", c.Ask("top_values", `{%s,"field":"ip"}`, onDay).Table(), "10.0.0.1 1; unknown 1")
			Contains(t, c.Ask("search_events", `{%s,"fields":["ip"]}`, onDay).Table(), "unknown")
		})
	}
}

func TestLogsdbIsPagedOnce(t *testing.T) {
	x := indexWith(t, `"mode":"logsdb","number_of_shards":2`, `"properties":{`+timeField+`,`+keywordField+`}`, events(40, atTen+`,"f":"v%d","host":{"name":"h%[1]d"}}`)...)
	c := x.Client("f: {type: keyword}")
	for _, order := range []string{"asc", "desc"} {
		requireEachOnce(t, c.Pages(`{`+onDay+`,"fields":["f"],"limit":7,"order":"`+order+`"}`, nil), 40)
	}
	Equal(t, "open", OpenSnapshots(t, x.Pattern()), 0)
}

func TestEveryWayToHoldAStringIsExact(t *testing.T) {
	for name, mapping := range map[string]string{
		"flattened":       `"o":{"type":"flattened"}`,
		"doc values only": `"o.k":{"type":"keyword","index":false}`,
	} {
		t.Run(name, func(t *testing.T) {
			var documents []string
			for _, o := range []string{`"k":"Admin"`, `"k":"Élodie"`, `"k":"443"`, `"k":"22"`, `"k":"10.1.2.3"`, `"k":"2001:db8::1"`, `"K":"admin","z":"8080","y":"10.1.2.4"`} {
				documents = append(documents, atTen+`,"o":{`+o+`}}`)
			}
			c := indexWith(t, "", `"dynamic":false,"properties":{`+timeField+`,`+mapping+`}`, documents...).Client("o.k: {type: keyword, entity: ip}")
			counts(t, c, map[string]int64{
				`"o.k":"Admin"`: 1, `"o.k":{"not":"Admin"}`: 6, `"o.k":{"exists":true}`: 6, `"o.k":{"prefix":"Ad"}`: 1, `"o.k":{"gte":100}`: 1,
				`"o.k":"10.0.0.0/8"`: 1, `"o.k":"2001:db8::/32"`: 1, `"o.k":["0.0.0.0/0","::/0","Admin"]`: 3,
			})
			for _, filter := range []string{`"o.k":{"ignore_case":"ADMIN"}`, `"o.k":{"prefix":"AD","ignore_case":true}`, `"o.k":{"ignore_case":"éLODIE"}`} {
				counts(t, c, map[string]int64{filter: 1})
			}
			top := c.Ask("top_values", `{%s,"field":"o.k"}`, onDay)
			Equal(t, "counted", top.Table(), "10.1.2.3 1; 2001:db8::1 1; 22 1; 443 1; Admin 1; Élodie 1")
			Equal(t, "missing", top.Missing, 1)
		})
	}
}

func TestAKeyIsKeptAsItsFlattenedFieldIs(t *testing.T) {
	c := indexWith(t, "", `"properties":{`+timeField+`,"o":{"type":"flattened","index":false},"p":{"type":"flattened","doc_values":false}}`,
		atTen+`,"o":{"k":"a"},"p":{"k":"a"}}`).Client("o.k: {type: keyword}", "p.k: {type: keyword}")
	counts(t, c, map[string]int64{`"o.k":{"exists":true}`: 1})
	Equal(t, "counted", c.Ask("top_values", `{%s,"field":"o.k"}`, onDay).Table(), "a 1")
	counts(t, c, map[string]int64{`"p.k":"a"`: 1})
	Equal(t, "read and counted", c.Ask("top_values", `{%s,"field":"p.k"}`, onDay).Table(), "a 1")
}

func TestADottedNameIsNotTakenForAMultiField(t *testing.T) {
	x := indexWith(t, "", `"subobjects":false,"properties":{`+timeField+`,`+textField+`,"f.max":{"type":"text","fields":{"raw":{"type":"keyword"}}},"f.keyword":{"type":"keyword"}}`,
		atTen+`,"f":"outer","f.max":"inner","f.keyword":"own"}`)
	c := x.Client("f: {type: text}", "f.max: {type: text}", "f.max.raw: {type: keyword}", "f.keyword: {type: keyword}")
	Equal(t, "read", c.Ask("search_events", `{%s,"fields":["f","f.max","f.max.raw","f.keyword"]}`, onDay).Table(), "outer inner inner own")
	counts(t, x.Client("f: {type: keyword}"), map[string]int64{`"f":"outer"`: 1, `"f":"own"`: 0})
}

func TestComputedFieldsAreReadAndTestedButNotCounted(t *testing.T) {
	x := indexWith(t, "", `"runtime":{"r":{"type":"keyword"},"s":{"type":"keyword"}},"properties":{`+timeField+`,`+
		`"attributes":{"type":"passthrough","priority":1,"properties":{"p":{"type":"keyword"},"p.q":{"type":"keyword","ignore_above":8}}}}`,
		atTen+`,"r":"a","s":5,"attributes":{"p.q":"short"}}`, `{"@timestamp":"2026-03-01T11:00:00Z","r":"b","s":40,"attributes":{"p.q":"much too long"}}`)
	c := x.Client("r: {type: keyword}", "s: {type: long}", "p.q: {type: keyword}", "attributes.p.q: {type: keyword}")
	Equal(t, "read", c.Ask("search_events", `{%s,"fields":["r","s","p.q","attributes.p.q"]}`, onDay).Table(), "a 5 short short; b 40 much too long much too long")
	for field, test := range map[string]string{"r": `"a"`, "s": `{"gte":10}`, "p.q": `{"prefix":"much"}`} {
		counts(t, c, map[string]int64{`"` + field + `":` + test: 1})
		Contains(t, c.Refusal("top_values", `{%s,"field":%q}`, onDay, field), field+" is a runtime field or a passthrough name")
	}
	counts(t, c, map[string]int64{`"attributes.p.q":"short"`: 1})

	x.Create("b", 1, `"s":{"type":"long"}`, `{"@timestamp":"2026-03-02T10:00:00Z","s":5}`, `{"@timestamp":"2026-03-02T10:00:00Z","s":40}`)
	Equal(t, "in a window where it is indexed", c.Ask("count_events", `{"dataset":"ev","start":"2026-03-02","end":"2026-03-03","filters":{"s":{"gte":10}}}`).Total, 1)
}

func TestARuntimeFieldDoesNotSpellOutAnObject(t *testing.T) {
	c := indexWith(t, "", `"dynamic":false,"runtime":{"f":{"type":"keyword"}},"properties":{`+timeField+`}`, holding(`{"unlisted":"withheld"}`)...).Client("f: {type: keyword}")
	Equal(t, "read", marshal(t, c.Ask("search_events", `{%s,"fields":["f"]}`, onDay).Rows), `[[null]]`)
}

// The estate grants each persona read on names with mayRead, and view_index_metadata on those with mayView.
const mayRead, mayView = "-mayread", "-mayview"

func withOwnLogin(t *testing.T, index string) *Client {
	t.Helper()
	return Serve(t, Setup{Catalog: Catalog(index, "f: {type: keyword}"), OwnLogins: true}).As(t, L1)
}

func TestADataStreamKeepsItsGrantsAndAliasFilters(t *testing.T) {
	needsElasticsearch(t)
	stream, alias := Name()+mayRead+mayView, Name()+mayRead+mayView
	// These stay: the distribution lacks the module that deletes data streams.
	Admin(t, http.MethodPut, "/_index_template/"+stream, `{"index_patterns":["`+stream+`"],"data_stream":{},"template":{"settings":{"number_of_replicas":0},`+
		`"mappings":{"properties":{`+keywordField+`}},"aliases":{"`+alias+`":{"filter":{"prefix":{"f":"a"}}}}}}`)
	for _, generation := range []string{"1", "2"} {
		for _, letter := range []string{"a", "b"} {
			Admin(t, http.MethodPost, "/"+stream+"/_bulk?refresh=true", strings.Join(events(10, `{"create":{}}`+"\n"+atTen+`,"f":"`+letter+generation+`-%d"}`+"\n"), ""))
		}
		Admin(t, http.MethodPost, "/"+stream+"/_rollover", "")
	}
	requireEachOnce(t, withOwnLogin(t, stream).Pages(tiedSearch, nil), 40)
	requireEachOnce(t, withOwnLogin(t, alias).Pages(tiedSearch, nil), 20)
}

func TestALoginWithFewerPrivilegesIsNotMisled(t *testing.T) {
	needsElasticsearch(t)
	x := NewIndexes(t)
	const both, read, view, none = "a" + mayRead + mayView, "b" + mayRead, "c" + mayView, "d"
	for _, name := range []string{both, read, view, none} {
		x.Create(name, 1, keywordField, events(20, atTen+`,"f":"`+name+`%d"}`)...)
	}
	over := func(names ...string) *Client { return withOwnLogin(t, x.Prefix+strings.Join(names, ","+x.Prefix)) }

	requireEachOnce(t, over(both).Pages(tiedSearch, func(page Answer) {
		if page.Page == 2 {
			Equal(t, "open while paging", OpenSnapshots(t, x.Pattern()), 1)
		}
	}), 20)
	Equal(t, "open", OpenSnapshots(t, x.Pattern()), 0)

	for c, total := range map[*Client]string{over(read): `"total":20`, over("*"): `"total":40`, over(both, none): `"total":20`} {
		for _, a := range everyLogTool(c, onDay) {
			Contains(t, a.Text, total, "may not read these indexes' mappings")
		}
	}
	for _, name := range []string{view, none, none + "*"} {
		Contains(t, over(name).Refusal("count_events", `{%s}`, onDay), "no index that is open to you")
	}
}
