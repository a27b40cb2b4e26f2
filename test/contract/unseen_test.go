package contract

import (
	"bytes"
	"net/http"
	"strings"
	"testing"

	. "picket/test/pickettest"
)

// These tests give picket indexes and fields that the engine passes over without a word.

func TestAHiddenIndexIsNamed(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField, events(3, atTen+`,"f":"a"}`)...)
	x.Create("b", 1, keywordField, events(10, atTen+`,"f":"b"}`)...)
	Admin(t, http.MethodPut, "/"+x.Prefix+"b/_settings", `{"index.hidden":true}`)

	for _, a := range everyLogTool(x.Client("f: {type: keyword}"), onDay) {
		Contains(t, a.Text, `"total":3`, `"incomplete":["1 of 2 indexes are hidden`)
	}

	named := Serve(t, Setup{Catalog: Catalog(x.Pattern() + "," + x.Prefix + "b")}).As(t, L1)
	Equal(t, "named in full", named.Ask("count_events", `{%s}`, onDay).Total, 13)
}

// No engine that runs here can freeze an index, so a reply is made to say that one is.
func TestAFrozenIndexIsNamed(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField, holding(`"a"`)...)
	x.Create("b", 1, keywordField)

	c := relayed(t, x.Catalog("f: {type: keyword}"), func(r *http.Request, reply []byte) []byte {
		if strings.HasPrefix(r.URL.Path, "/_resolve") {
			reply = bytes.Replace(reply, []byte(`b","attributes":[`), []byte(`b","attributes":["frozen",`), 1)
		}
		return reply
	})
	for _, a := range everyLogTool(c, onDay) {
		Contains(t, a.Text, `"total":1`, `"incomplete":["1 of 2 indexes are frozen`)
	}
}

func TestAnIndexThatTheLoginMayNotReadIsNamed(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a"+mayRead+mayView, 1, keywordField, holding(`"a"`)...)
	x.Create("b"+mayView, 1, keywordField, holding(`"b"`)...)

	if OnElasticsearch(t) {
		for _, a := range everyLogTool(withOwnLogin(t, x.Pattern()), onDay) {
			Contains(t, a.Text, `"total":1`, `"incomplete":["1 of 2 indexes are not open to your login`)
		}
		return
	}

	login := Login(t, `{"index_patterns":["`+x.Prefix+`a*"],"allowed_actions":["read"]}`)
	for _, a := range everyLogTool(Serve(t, Setup{Catalog: x.Catalog("f: {type: keyword}"), Edit: login}).As(t, L1), onDay) {
		Equal(t, a.Text, a.Refused, true)
	}
}

func TestNotOnAFieldThatOnlyTheEngineMasksIsRefused(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField+`,"g":{"type":"keyword"}`, atTen+`,"f":"alice","g":"x"}`, atTen+`,"f":"bob","g":"y"}`)
	login := Login(t, `{"index_patterns":["`+x.Pattern()+`"],"allowed_actions":["read"],"masked_fields":["f"]}`)
	c := Serve(t, Setup{Catalog: x.Catalog("f: {type: keyword}", "g: {type: keyword}"), Edit: login}).As(t, L1)

	for _, filter := range []string{
		`"f":{"not":"alice"}`, `"f":{"not":{"contains":"lic"}}`, `"f":{"exists":false}`,
		`"$not":{"f":"alice","g":"x"}`, `"$or":[{"f":"alice"},{"g":"y"}]`,
	} {
		for _, a := range everyLogTool(c, onDay+`,"filters":{`+filter+`}`) {
			Equal(t, filter+" is refused", a.Refused, true)
			Contains(t, a.Text, "masks f")
		}
	}
	counts(t, c, map[string]int64{`"g":{"not":"x"}`: 1, `"g":{"not":"nobody"}`: 2})
}

func TestAFieldThatTheEngineHidesIsNotJustNull(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField+`,"g":{"type":"keyword"},"h":{"type":"keyword"}`, atTen+`,"f":"a","g":"hidden"}`)
	login := Login(t, `{"index_patterns":["`+x.Pattern()+`"],"allowed_actions":["read"],"fls":["~g"]}`)
	c := Serve(t, Setup{Catalog: x.Catalog("f: {type: keyword}", "g: {type: keyword}", "h: {type: keyword}"), Edit: login}).As(t, L1)

	for _, fields := range []string{`["f","g"]`, `[]`} {
		Contains(t, c.Answer("search_events", `{%s,"fields":%s}`, onDay, fields).Why(), "do not map g for", "hidden from you")
	}
	Equal(t, "one that is just absent", marshal(t, c.Ask("search_events", `{%s,"fields":["f","h"]}`, onDay).Rows), `[["a",null]]`)
}

func TestIgnoreCaseAsAStringIsAFlagBesideAnotherTest(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField, holding(`"svc_a"`, `"SVC_b"`, `"true"`, `"root"`, `"Root"`)...)
	counts(t, x.Client("f: {type: keyword}"), map[string]int64{
		`"f":{"prefix":"svc_","ignore_case":"true"}`:         2,
		`"f":{"prefix":"svc_","ignore_case":"false"}`:        1,
		`"f":{"not":"ROOT","ignore_case":"true"}`:            3,
		`"f":{"not":{"prefix":"svc_"},"ignore_case":"true"}`: 3,
		`"f":{"not":{"prefix":"svc_","ignore_case":"true"}}`: 3,
		`"f":{"ignore_case":"TRUE"}`:                         1,
	})
}

func TestAnAssetIsFoundByAnAddressWithAZone(t *testing.T) {
	for _, column := range []string{"inet", "text"} {
		schema := Schema(t, `CREATE TABLE hosts (name text, ip `+column+`); INSERT INTO hosts VALUES ('web01', 'fe80::1')`)
		c := Serve(t, Setup{Catalog: `version: 1
datasets:
  hosts: {source: cmdb, table: ` + schema + `.hosts, allowed: [l1_analyst], fields: {name: {type: text}, ip: {type: ` + column + `, entity: ip}}}
roles:
  assets: {dataset: hosts, name: name, address: ip}
`}).As(t, L1)

		Contains(t, c.Ask("get_asset", `{"hostname":%q}`, "fe80::1%eth0").Text, "web01")
		Contains(t, c.Ask("get_asset", `{"hostname":"[fe80::1]:443"}`).Text, "web01")
		Contains(t, c.Refusal("get_asset", `{"hostname":%q}`, "fe80::2%eth0"), "No asset")
	}
}
