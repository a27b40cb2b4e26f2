package oracle

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	. "picket/test/pickettest"
)

// A loggedName is a logged value, and the name and the domain that it stands for.
type loggedName struct{ value, name, domain string }

var loggedNames = []loggedName{
	{"a.shop.example", "a.shop.example", "shop.example"},
	{"A.Shop.Example.", "a.shop.example", "shop.example"},
	{"https://b.shop.example:8443/x", "b.shop.example", "shop.example"},
	{"shop.example", "shop.example", "shop.example"},
	{"x.y.bank.co.uk", "x.y.bank.co.uk", "bank.co.uk"},
	{"other.co.uk", "other.co.uk", "other.co.uk"},
	{"WPAD", "wpad", "wpad"},
	{"203.0.113.7", "203.0.113.7", "203.0.113.7"},
}

func TestDomainsAgreeWithTheOracle(t *testing.T) {
	configure(t)

	rapid.Check(t, func(rt *rapid.T) {
		tb := property{t, rt}
		held := rapid.SliceOfN(rapid.SampledFrom(loggedNames), 0, rapid.IntRange(1, 3).Draw(rt, "most held"))

		var documents []string
		ids, names := map[string][]string{}, map[string][]string{}
		for i, event := range rapid.SliceOfN(held, 1, 40).Draw(rt, "events") {
			var values []string
			for _, s := range event {
				values = append(values, s.value)
				ids[s.domain] = append(ids[s.domain], fmt.Sprint(i))
				names[s.domain] = append(names[s.domain], s.name)
			}
			documents = append(documents, `{"@timestamp":"2026-03-01T10:00:00Z","name":`+encode(values)+`}`)
		}

		x := NewIndexes(tb)
		x.Create("a", 2, `"name":`+rapid.SampledFrom([]string{keyword, twinned}).Draw(rt, "mapping"), documents...)
		a := Serve(tb, Setup{Catalog: x.Catalog("name: {type: keyword}")}).As(tb, L1).Ask("top_values",
			`{"dataset":"ev","start":"2026-03-01","end":"2026-03-02","field":"name","part":"domain","distinct":"name"}`)

		distinct := func(all []string) int { return len(slices.Compact(slices.Sorted(slices.Values(all)))) }
		Equal(tb, "domains", len(a.Rows), len(ids))
		for _, row := range a.Rows {
			domain := fmt.Sprint(row[0])
			Equal(tb, domain, fmt.Sprint(row[1:]), fmt.Sprint([]int{distinct(ids[domain]), distinct(names[domain])}))
		}
	})
}
