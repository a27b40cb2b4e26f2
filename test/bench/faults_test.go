package bench

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"testing"
	"time"

	"picket/internal/estate"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

const (
	onDay = `"dataset":"ev","start":"2026-03-01","end":"2026-03-02"`
	atTen = `{"@timestamp":"2026-03-01T10:00:00Z",`
)

// BenchmarkSilentFaults prints what each server returns where a plain search misleads without an error.
func BenchmarkSilentFaults(b *testing.B) {
	e := estatetest.Shared(b)
	show := func(title, picket, login string, s search) {
		python := servePython(b, e, login).start(b)
		asJSON, _ := searchPython(python, s, "json")
		asCSV, _ := searchPython(python, s, "csv")
		toolbox, _ := serveToolbox(b, e, login, s).start(b).call("q0", "{}")
		fmt.Printf("\n%s\n  picket: %.900q\n  %s: %.900q\n  %s, JSON: %.900q\n  %[5]s, CSV: %.900[7]q\n", title, picket, toolboxName, toolbox, pythonName, asJSON, asCSV)
	}
	on := func(x Indexes, body string) search { return search{"/" + x.Pattern() + "/_search", body} }
	const topOfF = `{"size":0,"aggs":{"top":{"terms":{"field":"f"}}}}`

	x := NewIndexes(b)
	x.Create("a", 1, `"f":{"type":"keyword"}`, atTen+`"f":"a"}`)
	Admin(b, http.MethodPut, "/"+x.Prefix+"b?wait_for_active_shards=0", `{"settings":{"routing.allocation.require._name":"nowhere"}}`)
	show("A shard is unassigned", x.Client("f: {type: keyword}").Try("top_values", `{%s,"field":"f"}`, onDay).Text, estate.Admin, on(x, topOfF))

	show("The login may not see user.email, which many events have",
		Demo(b).As(b, L1).Try("count_events", `{"dataset":"web","start":"now-7d","filters":{"user.email":{"exists":true}}}`).Text,
		L1, search{"/logs-web-*/_search", `{"size":0,"query":{"exists":{"field":"user.email"}}}`})

	x = NewIndexes(b)
	x.Create("a", 1, `"f":{"type":"long"}`, atTen+`"f":9007199254740993}`)
	show("The value is 9007199254740993", x.Client("f: {type: long}").Try("search_events", `{%s}`, onDay).Text, estate.Admin, on(x, `{"size":1}`))

	x = NewIndexes(b)
	x.Create("a", 1, `"f":{"type":"keyword"}`, atTen+`"f":"10.0.0.1"}`)
	x.Create("b", 1, `"f":{"type":"ip"}`, atTen+`"f":"10.0.0.2"}`)
	show("Two events are in 10.0.0.0/8, one stored as a keyword", x.Client("f: {type: ip}").Try("count_events", `{%s,"filters":{"f":"10.0.0.0/8"}}`, onDay).Text,
		estate.Admin, on(x, `{"size":0,"query":{"term":{"f":"10.0.0.0/8"}}}`))

	equalTimes(b, e)
}

// equalTimes pages through 30 events of one time: by time alone, and with the second key that an expert adds.
func equalTimes(b *testing.B, e *estatetest.Estate) {
	x := NewIndexes(b)
	x.Create("a", 2, `"f":{"type":"keyword"}`, slices.Repeat([]string{atTen + `"f":"a"}`}, 30)...)
	fmt.Printf("\n30 events share a time; read 10 at once\n  picket: %d\n", len(Column("f", x.Client("f: {type: keyword}").Pages(`{`+onDay+`,"limit":10}`, nil)...)))
	python, sortValues := servePython(b, e, estate.Admin).start(b), regexp.MustCompile(`"sort":(\[.*?\])`)
	for _, peer := range []contender{
		{toolboxName, func(q question) (string, time.Duration) {
			return serveToolbox(b, e, estate.Admin, q.search).start(b).call("q0", "{}")
		}},
		{pythonName, func(q question) (string, time.Duration) { return searchPython(python, q.search, "json") }},
	} {
		for _, sort := range []string{`["@timestamp"]`, `["@timestamp","_id"]`} {
			read := 0
			for after := ""; ; {
				text, _ := peer.ask(question{search: search{"/" + x.Pattern() + "/_search", `{"size":10,` + after + `"sort":` + sort + `}`}})
				hits := sortValues.FindAllStringSubmatch(text, -1)
				if hits == nil {
					break
				}
				read, after = read+len(hits), `"search_after":`+hits[len(hits)-1][1]+","
			}
			fmt.Printf("  %s, sorted by %s: %d\n", peer.name, sort, read)
		}
	}
}
