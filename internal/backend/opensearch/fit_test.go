package opensearch

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/jsonobject"
	"picket/internal/core/query"
	"picket/internal/core/query/querytest"
)

const fields = `
      user: {type: keyword}
      drifting: {type: keyword}
      tags.v: {type: keyword}
      peer: {type: keyword, entity: ip}
      addr: {type: ip}
      n: {type: long}
      seen: {type: date}
      message: {type: text}
      cut: {type: keyword}
      wild: {type: wildcard}
`

// twoIndexes holds every field alike, but for drifting and seen, and tenant, which only one has.
func twoIndexes() *layout {
	l := &layout{holdings: holdings{indexes: []string{"a", "b"}, mappings: map[string]fieldMappings{}, nested: map[string][]string{"tags": nil}}}
	for _, index := range l.indexes {
		l.mappings[index] = fieldMappings{
			"ts": {Type: "date"}, "user": {Type: "keyword"}, "drifting": {Type: "keyword"}, "tags.v": {Type: "keyword"},
			"peer": {Type: "keyword"}, "addr": {Type: "ip"}, "n": {Type: "long"}, "seen": {Type: "date"}, "message": {Type: "text"},
			"cut": {Type: "keyword", IgnoreAbove: 1024}, "wild": {Type: "wildcard"},
		}
	}

	l.mappings["a"]["tenant"] = mapping{Type: "keyword"}
	l.mappings["b"]["drifting"] = mapping{Type: "text"}
	l.mappings["b"]["drifting.keyword"] = mapping{Type: "keyword"}
	l.mappings["b"]["seen"] = mapping{Type: "date_nanos"}
	return l
}

func planFor(scope query.Scope) *plan {
	l := twoIndexes()
	return &plan{Client: &Client{engine: config.OpenSearch}, asked: asked{Scope: scope}, layout: l, indexes: l.indexes}
}

func show(t *testing.T, out *strings.Builder, title string, v any) {
	text, err := jsonobject.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	fmt.Fprintf(out, "# %s\n%s\n\n", title, text)
}

func TestTreesBecomeClauses(t *testing.T) {
	logs := querytest.Logs(t, fields+"    where: {tenant: {not: hidden}}\n")

	var out strings.Builder
	compile := func(title string, scope query.Scope, node query.Node) {
		p := planFor(scope)
		p.Veil.KeepCredentials = true // Veils have tests of their own.

		c, err := p.compile(node, false)
		if err != nil {
			t.Fatalf("%s: %v", title, err)
		}

		if f := c.fit(); f.exact {
			show(t, &out, title, f.sure)
		} else {
			show(t, &out, title+", maybe", f.maybe)
			show(t, &out, title+", sure", f.sure)
		}
	}

	for _, filters := range []string{
		`{"user":["root","a*"]}`,
		`{"user":{"ignore_case":"Émile"}}`,
		`{"user":{"not":{"prefix":"svc_"}}}`,
		`{"user":{"contains":["a*b","Müller"]}}`,
		`{"user":{"suffix":"\\lsass.exe","ignore_case":false}}`,
		`{"message":{"contains":"sekurlsa::logon"}}`,
		`{"cut":{"prefix":"a"}}`,
		`{"wild":{"prefix":"C:\\Windows\\"}}`,
		`{"$or":[{"user":"a"},{"$not":{"n":1,"message":{"contains":"x"}}}]}`,
		`{"drifting":"x"}`,
		`{"tags.v":{"exists":false}}`,
		`{"peer":["10.0.0.1","10.1.0.0/20"]}`,
		`{"addr":["10.0.0.1","::/0"]}`,
		`{"n":{"gte":500,"lt":600}}`,
		`{"seen":{"gt":"2026-03-01T00:00:00Z"}}`,
	} {
		scope := querytest.Scope(t, logs, filters, "")
		compile(filters, scope, scope.Conditions)
	}

	for _, text := range []string{`lsass`, `"failed password"`} {
		scope := querytest.Scope(t, querytest.Logs(t, "\n      user: {type: keyword}\n      message: {type: text}\n"), `{}`, text)
		compile("text "+text, scope, scope.Text())
	}

	scope := querytest.Scope(t, logs, `{}`, "")
	compile("where", scope, scope.Where(logs))
	querytest.Golden(t, "clauses", out.String())
}

func TestRequestsAreWrittenInFull(t *testing.T) {
	logs := querytest.Logs(t, fields)
	p := planFor(querytest.Scope(t, logs, `{}`, ""))
	p.base = append(p.base, p.inWindow())

	user, nested := logs.Fields[1], logs.Fields[3]
	p.shown = []catalog.Path{{Field: logs.Time}, {Field: user}}
	pg := pager{plan: p, q: query.Page{Limit: 20}}

	var out strings.Builder
	show(t, &out, "top", p.topRequest(p.variants(user)[0].indexed, 10, 100))
	show(t, &out, "top of a nested field", p.topRequest(p.variants(nested)[0].indexed, 10, 100))
	show(t, &out, "first page", pg.request())
	show(t, &out, "later page", pg.request(p.beyond(position{key: key{querytest.Now, 7}}, false)))
	querytest.Golden(t, "requests", out.String())
}

func TestAnUnknownConditionIsAnError(t *testing.T) {
	scope := querytest.Scope(t, querytest.Logs(t, fields), `{}`, "")

	nodes := []query.Node{nil, query.Not{}}
	for _, f := range scope.Dataset.Fields[:8] {
		nodes = append(nodes, query.Test{Path: catalog.Path{Field: f}, Predicate: query.Covers{}})
	}
	for _, node := range nodes {
		if _, err := planFor(scope).compile(node, false); !errors.Is(err, query.ErrUnknownNode) {
			t.Errorf("%#v: got %v", node, err)
		}
	}
}
