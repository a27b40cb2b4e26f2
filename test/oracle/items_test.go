package oracle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "picket/test/pickettest"
)

// An item is one object of the list o.
type item map[string]string

// A listEvent has a value of its own, and some items.
type listEvent struct {
	own   string
	items []item
}

var (
	itemKeys   = []string{"k", "v", "n"}
	itemValues = rapid.SampledFrom([]string{"1", "2", "3"})
)

func TestListsOfObjectsAgreeWithTheOracle(t *testing.T) {
	questionsPerWorld := configure(t)

	const properties = `"properties":{"k":` + keyword + `,"v":` + twinned + `,"n":{"type":"long"}}`
	mappings := []string{`{` + properties + `}`, `{"type":"nested",` + properties + `}`, `{"type":"flat_object"}`}
	if OnElasticsearch(t) {
		mappings[2] = `{"type":"flattened"}`
	}

	rapid.Check(t, func(rt *rapid.T) {
		tb := property{t, rt}
		x := NewIndexes(tb)

		var events []listEvent
		for index := range rapid.IntRange(1, 2).Draw(rt, "indexes") {
			var documents []string
			for range rapid.IntRange(5, 30).Draw(rt, "events") {
				e := newListEvent(rt)
				events = append(events, e)
				documents = append(documents, e.document())
			}
			x.Create(fmt.Sprint(index), 1, `"f":`+keyword+`,"o":`+rapid.SampledFrom(mappings).Draw(rt, "mapping"), documents...)
		}

		c := x.Client("f: {type: keyword}", "o.k: {type: keyword}", "o.v: {type: keyword}", "o.n: {type: long}")
		for range questionsPerWorld {
			checkListQuestion(rt, tb, c, events)
		}
	})
}

func newListEvent(t *rapid.T) listEvent {
	someItem := rapid.MapOfN(rapid.SampledFrom(itemKeys), itemValues, 1, len(itemKeys))

	e := listEvent{own: itemValues.Draw(t, "f")}
	for range rapid.IntRange(0, 3).Draw(t, "items") {
		e.items = append(e.items, someItem.Draw(t, "item"))
	}
	return e
}

func (e listEvent) document() string {
	doc := map[string]any{"@timestamp": "2026-03-01T10:00:00Z", "f": e.own}
	if e.items != nil {
		doc["o"] = e.items
	}
	return encode(doc)
}

// An itemTest is a filter, and what it means for one item of an event.
type itemTest struct {
	json    string
	negated bool
	passes  func(listEvent, item) bool
}

func newItemTest(t *rapid.T) itemTest {
	key := rapid.SampledFrom(itemKeys).Draw(t, "key")
	value := itemValues.Draw(t, "value")

	switch rapid.IntRange(0, 4).Draw(t, "form") {
	case 3:
		return itemTest{fmt.Sprintf(`{"o.%s":{"not":%q}}`, key, value), true, func(_ listEvent, i item) bool { return i[key] != value }}
	case 4:
		either := func(e listEvent, i item) bool { return i[key] == value || e.own == value }
		return itemTest{fmt.Sprintf(`{"$or":[{"o.%s":%q},{"f":%[2]q}]}`, key, value), false, either}
	}
	return itemTest{fmt.Sprintf(`{"o.%s":%q}`, key, value), false, func(_ listEvent, i item) bool { return i[key] == value }}
}

// meets reports whether one item passes all tests, or, if they only deny, whether every item does.
func (e listEvent) meets(tests []itemTest, keys []string) bool {
	fails := func(i item) bool {
		return slices.ContainsFunc(tests, func(test itemTest) bool { return !test.passes(e, i) })
	}
	if !slices.ContainsFunc(tests, func(test itemTest) bool { return !test.negated }) {
		return !slices.ContainsFunc(e.items, fails)
	}

	items := slices.DeleteFunc(slices.Clone(e.items), func(i item) bool {
		return !slices.ContainsFunc(keys, func(key string) bool { return i[key] != "" })
	})
	if len(items) == 0 {
		items = []item{{}}
	}
	return slices.ContainsFunc(items, func(i item) bool { return !fails(i) })
}

func checkListQuestion(rt *rapid.T, t testing.TB, c *Client, events []listEvent) {
	t.Helper()

	tests := rapid.SliceOfN(rapid.Custom(newItemTest), 1, 3).Draw(rt, "tests")
	var members []string
	for _, test := range tests {
		members = append(members, test.json)
	}
	filters := `{"$and":[` + strings.Join(members, ",") + `]}`
	keys := slices.DeleteFunc(slices.Clone(itemKeys), func(key string) bool { return !strings.Contains(filters, "o."+key) })

	negated := rapid.Bool().Draw(rt, "negated")
	if negated {
		filters = `{"$not":` + filters + `}`
	}
	events = slices.DeleteFunc(slices.Clone(events), func(e listEvent) bool { return e.meets(tests, keys) == negated })

	a := c.Ask("top_values", `{"dataset":"ev","start":"2026-03-01","end":"2026-03-02","filters":%s,"field":"o.k","by":"o.v","sum":"o.n","limit":20}`, filters)
	Equal(t, filters, a.Total, int64(len(events)))

	got := map[string][2]int64{}
	for _, row := range a.Rows {
		got[fmt.Sprint(row[0], "/", row[1])] = [2]int64{number(fmt.Sprint(row[2])), number(fmt.Sprint(row[3]))}
	}
	Equal(t, "the pairs of "+filters, got, pairsOf(events))
}

// pairsOf gives, for each pair of k and v, its events and the sum of n in its items.
func pairsOf(events []listEvent) map[string][2]int64 {
	pairs := map[string][2]int64{}
	for _, e := range events {
		sums := map[string]int64{}
		for _, i := range e.items {
			if i["k"] != "" && i["v"] != "" {
				sums[i["k"]+"/"+i["v"]] += number(cmp.Or(i["n"], "0"))
			}
		}
		for pair, sum := range sums {
			pairs[pair] = [2]int64{pairs[pair][0] + 1, pairs[pair][1] + sum}
		}
	}
	return pairs
}
