package oracle

import (
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "picket/test/pickettest"
)

// A family is some values, and mappings under which an index holds them otherwise than they were logged.
type family struct {
	catalogType string
	pool        []string
	mappings    []string
	// modular are the mappings that the bare Elasticsearch lacks.
	modular []string
}

var families = []family{
	{
		catalogType: "keyword",
		pool:        []string{"admin", "Admin", "ADMIN", "none", "Émile", "a b", "a*", `C:\Windows\a`, "administrator"},
		mappings: []string{
			keyword, `{"type":"keyword","normalizer":"lowercase"}`, `{"type":"keyword","null_value":"none"}`,
			`{"type":"keyword","normalizer":"lowercase","null_value":"ADMIN","ignore_above":5}`, `{"type":"keyword","ignore_above":5}`,
			`{"type":"keyword","doc_values":false}`, `{"type":"keyword","index":false}`,
			`{"type":"keyword","split_queries_on_whitespace":true,"store":true}`,
		},
		modular: []string{`{"type":"wildcard"}`, `{"type":"wildcard","normalizer":"lowercase"}`},
	},
	{
		catalogType: "long",
		pool:        []string{"-7.5", "-7", "-0.5", "0", "0.9", "1", "7", "7.5", "100"},
		mappings: []string{
			`{"type":"long"}`, `{"type":"integer","null_value":7}`, `{"type":"short","index":false}`, `{"type":"byte"}`,
			`{"type":"long","coerce":false,"ignore_malformed":true}`,
		},
	},
	{
		catalogType: "double",
		pool:        []string{"-0.1", "0", "0.1", "0.10000000001", "0.25", "0.3", "0.31", "2048", "2049", "4097.0001"},
		mappings:    []string{`{"type":"double"}`, `{"type":"float"}`, `{"type":"half_float"}`, `{"type":"float","null_value":0.25}`},
		modular:     []string{`{"type":"scaled_float","scaling_factor":10}`},
	},
	{
		catalogType: "boolean",
		pool:        []string{"true", "false"},
		mappings:    []string{`{"type":"boolean"}`, `{"type":"boolean","null_value":false}`},
	},
	{
		catalogType: "ip",
		pool:        []string{"10.0.0.1", "10.0.1.7", "192.168.1.1", "2001:db8::1"},
		mappings:    []string{`{"type":"ip","null_value":"10.0.0.1"}`, `{"type":"ip","doc_values":false}`},
	},
}

// mappedFields returns a field for every mapping, so that one index serves for all.
func mappedFields(tb testing.TB) []field {
	var all []field
	for _, f := range families {
		mostHeld := 1
		if f.catalogType == "keyword" {
			mostHeld = 2
		}

		mappings := f.mappings
		if !OnElasticsearch(tb) {
			mappings = slices.Concat(mappings, f.modular)
		}
		for _, mapping := range mappings {
			all = append(all, field{fmt.Sprint("f", len(all)), f.catalogType, []string{mapping}, f.pool, mostHeld})
		}
	}
	return all
}

func TestMappingsAgreeWithTheOracle(t *testing.T) {
	questionsPerWorld := configure(t)
	mapped := mappedFields(t)

	rapid.Check(t, func(rt *rapid.T) {
		tb := property{t, rt}
		events, catalog := newMapped(rt, tb, mapped)
		client := Serve(tb, Setup{Catalog: catalog, Now: clockChange.AddDate(0, 0, 1)}).As(tb, L1)

		for range questionsPerWorld {
			rankSome(rt, tb, client, mapped, events)
		}
	})
}

// rankSome ranks one of some fields under a test of another.
func rankSome(rt *rapid.T, tb testing.TB, client *Client, mapped []field, events []event) {
	tested := rapid.SampledFrom(mapped).Draw(rt, "tested")
	counted := rapid.SampledFrom(mapped).Draw(rt, "counted")
	condition, passes := someMappedCondition(rt, tested)

	negated := rapid.Bool().Draw(rt, "not")
	if negated {
		condition = map[string]any{"not": condition}
	}
	matching := slices.DeleteFunc(slices.Clone(events), func(e event) bool {
		return slices.ContainsFunc(e.values[tested.name], passes) == negated
	})

	rt.Logf("%s on %s, counting %s", encode(condition), tested.mappings, counted.mappings)
	a := client.Ask("top_values", `{"dataset":"ev",%s,"filters":{%q:%s},"field":%q,"limit":20}`,
		allDay, tested.name, encode(condition), counted.name)

	got := map[string]int64{}
	for _, row := range a.Rows {
		got[fmt.Sprint(row[0])] = number(fmt.Sprint(row[1]))
	}
	want, missing := countValues(matching, counted.name)
	Equal(tb, "total and missing", [2]int64{a.Total, a.Missing}, [2]int64{int64(len(matching)), missing})
	Equal(tb, "counts", got, want)
}

func newMapped(t *rapid.T, tb testing.TB, mapped []field) (events []event, catalog string) {
	var properties, lines []string
	for _, f := range mapped {
		properties = append(properties, fmt.Sprintf("%q:%s", f.name, f.mappings[0]))
		lines = append(lines, fmt.Sprintf("%s: {type: %s}", f.name, f.catalogType))
	}

	logged := someEvents(t, mapped)

	x := NewIndexes(tb)
	x.Create("a", rapid.IntRange(1, 2).Draw(t, "shards"), strings.Join(properties, ","), logged.documents...)
	return logged.events, x.Catalog(lines...)
}

// A batch is some events, and the documents that log them.
type batch struct {
	events    []event
	documents []string
}

func someEvents(t *rapid.T, mapped []field) (b batch) {
	for range rapid.IntRange(15, 40).Draw(t, "events") {
		e := event{values: map[string][]string{}}
		doc := map[string]any{"@timestamp": clockChange}
		quoted := rapid.Bool().Draw(t, "quoted")

		for _, f := range mapped {
			values := f.someValues(t)
			e.values[f.name] = values
			doc[f.name] = values // null, if there are none.
			if len(values) == 1 && !quoted && f.catalogType != "keyword" && f.catalogType != "ip" {
				doc[f.name] = json.RawMessage(values[0])
			}
		}
		b.events = append(b.events, e)
		b.documents = append(b.documents, encode(doc))
	}
	return b
}

// someMappedCondition is someCondition, with fractions.
func someMappedCondition(t *rapid.T, f field) (any, func(string) bool) {
	if f.catalogType != "long" && f.catalogType != "double" {
		return someCondition(t, f)
	}

	operand := rapid.SampledFrom(f.pool).Draw(t, "operand")
	if f.catalogType == "long" {
		operand = rapid.SampledFrom([]string{"-8", "-7", "-1", "0", "1", "7", "8", "300"}).Draw(t, "whole operand")
	}
	order := func(v string) int {
		a, _ := new(big.Rat).SetString(v)
		b, _ := new(big.Rat).SetString(operand)
		return a.Cmp(b)
	}

	orders := map[string][]int{"is": {0}, "gt": {1}, "gte": {0, 1}, "lt": {-1}, "lte": {-1, 0}}
	operator := rapid.SampledFrom([]string{"is", "gt", "gte", "lt", "lte"}).Draw(t, "operator")
	passes := func(v string) bool { return slices.Contains(orders[operator], order(v)) }
	if operator == "is" {
		return operand, passes
	}
	return map[string]string{operator: operand}, passes
}
