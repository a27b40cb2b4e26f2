package oracle

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "picket/test/pickettest"
)

var lateWords = []string{"admin", "Admin", "bob", "a b", "administrator", "Émile"}

// remappedFields each have a mapping for an index's first events, which may be none, and one for the rest.
var remappedFields = []field{
	{"added", "keyword", []string{"", keyword}, lateWords, 2},
	{"worded", "keyword", []string{"", `{"type":"text","fields":{"keyword":{"type":"keyword","ignore_above":5}}}`}, lateWords, 1},
	{"twinned", "keyword", []string{`{"type":"text"}`, `{"type":"text","fields":{"keyword":{"type":"keyword"}}}`}, lateWords, 2},
	{"split", "keyword", []string{keyword, `{"type":"keyword","fields":{"text":{"type":"text"}}}`}, lateWords, 2},
	{"raised", "keyword", []string{`{"type":"keyword","ignore_above":3}`, `{"type":"keyword","ignore_above":6}`}, lateWords, 1},
	{"unlimited", "keyword", []string{`{"type":"keyword","ignore_above":3}`, keyword}, lateWords, 1},
	{"number", "long", []string{"", `{"type":"long"}`}, []string{"-7", "0", "1", "7", "100"}, 1},
	{"address", "ip", []string{"", `{"type":"ip"}`}, []string{"10.0.0.1", "10.0.1.7", "2001:db8::1"}, 2},
}

func TestRemappedIndexesAgreeWithTheOracle(t *testing.T) {
	questionsPerWorld := configure(t)

	rapid.Check(t, func(rt *rapid.T) {
		tb := property{t, rt}
		events, catalog := newRemapped(rt, tb)
		client := Serve(tb, Setup{Catalog: catalog, Now: clockChange.AddDate(0, 0, 1)}).As(tb, L1)

		for range questionsPerWorld {
			rankSome(rt, tb, client, remappedFields, events)
		}
	})
}

func newRemapped(t *rapid.T, tb testing.TB) (events []event, catalog string) {
	var properties [2][]string
	var lines []string
	for _, f := range remappedFields {
		lines = append(lines, fmt.Sprintf("%s: {type: %s}", f.name, f.catalogType))
		for i, mapping := range f.mappings {
			if mapping != "" {
				properties[i] = append(properties[i], fmt.Sprintf("%q:%s", f.name, mapping))
			}
		}
	}

	before := someEvents(t, remappedFields)
	after := someEvents(t, remappedFields)
	dynamic := rapid.Bool().Draw(t, "dynamic")

	x := NewIndexes(tb)
	x.Create("a", rapid.IntRange(1, 2).Draw(t, "shards"), strings.Join(properties[0], ","), before.documents...)
	Admin(tb, http.MethodPut, "/"+x.Prefix+"a/_mapping", fmt.Sprintf(`{"dynamic":%t,"properties":{%s}}`, dynamic, strings.Join(properties[1], ",")))
	x.Add("a", after.documents...)
	return slices.Concat(before.events, after.events), x.Catalog(lines...)
}
