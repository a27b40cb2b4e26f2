package contract

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "picket/test/pickettest"
)

const itemProperties = `"properties":{"k":{"type":"keyword"},"v":{"type":"keyword"},"n":{"type":"long"}}`

var itemFields = []string{"o.k: {type: keyword}", "o.v: {type: keyword}", "o.n: {type: long}", "f: {type: keyword}"}

// listMappings are the ways in which an index can hold the list o.
func listMappings(t *testing.T) map[string]string {
	t.Helper()
	flat := "flat_object"
	if OnElasticsearch(t) {
		flat = "flattened"
	}
	return map[string]string{
		"object": `"o":{` + itemProperties + `},` + keywordField,
		"nested": `"o":{"type":"nested",` + itemProperties + `},` + keywordField,
		"flat":   `"o":{"type":"` + flat + `"},` + keywordField,
	}
}

const twoItems = atTen + `,"f":"x","o":[{"k":"audit","v":"off","n":1},{"k":"forward","v":"on","n":10}]}`

func TestColumnsOfAListKeepEachItemTogether(t *testing.T) {
	for name, mapping := range listMappings(t) {
		x := NewIndexes(t)
		x.Create("a", 1, mapping, atTen+`,"f":"x","o":[{"k":"a"},{"v":"b"},{"k":"c","v":["d","e"]},{"k":"f","v":"g"}]}`)
		c := x.Client(itemFields...)

		for fields, want := range map[string]string{
			`"o.k","o.v","o.n","f"`: `[["a",null,"c",null,"f"],[null,"b","d","e","g"],null,"x"]`,
			`"*"`:                   `["a",null,"c",null,"f"],[null,"b","d","e","g"]`,
			`"o.k","f"`:             `[["a","c","f"],"x"]`,
		} {
			t.Run(name, func(t *testing.T) {
				Contains(t, c.Ask("search_events", `{%s,"fields":[%s]}`, onDay, fields).Text, want)
			})
		}
	}
}

func TestColumnsOfAListWithinAListKeepEachItemTogether(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"o.k":{"type":"keyword"},"o.in.a":{"type":"keyword"},"o.in.b":{"type":"keyword"}`,
		atTen+`,"o":[{"k":"1","in":[{"a":"p"},{"a":"q","b":"r"}]},{"k":"2","in":{"b":"s"}}]}`)
	c := x.Client("o.k: {type: keyword}", "o.in.a: {type: keyword}", "o.in.b: {type: keyword}")

	Contains(t, c.Ask("search_events", `{%s,"fields":["o.k","o.in.a","o.in.b"]}`, onDay).Text, `["1",null,"2"],["p","q",null],[null,"r","s"]`)
}

func TestLiningUpChangesNoValue(t *testing.T) {
	const mapping = keywordField + `,"o.k":{"type":"keyword"},"o.v":{"type":"keyword"},"o.args":{"type":"keyword"},` +
		`"o.m.x":{"type":"keyword"},` +
		`"o.at":{"type":"date","format":"epoch_second","null_value":"1"},"o.outer":{"type":"alias","path":"f"},"inner":{"type":"alias","path":"o.v"}`
	fields := []string{"o: {type: object}", "o.at: {type: date}", "o.m: {type: object}"}
	for _, name := range []string{"o.k", "o.v", "o.args", "o.outer", "inner"} {
		fields = append(fields, name+": {type: keyword}")
	}

	for name, tc := range map[string]struct{ event, asked, want string }{
		"arguments": {
			`"o":[{"k":"0","args":"mysql"},{"k":"1"},{"args":"--password"},{"k":"3","args":"hunter2secret"}]`, `"o.k","o.args"`,
			`[["0","1",null,"3"],["mysql",null,"--password","[redacted password]"]]`,
		},
		"a dotted key":  {`"o.v":"z","o":[{"k":"a"},{"k":"b","v":"q"}]`, `"o.k","o.v"`, `[["a","b"],[null,"q","z"]]`},
		"aliases":       {`"f":"once","o":[{"k":"a"},{"k":"b","v":"q"}]`, `"o.k","o.outer","inner"`, `[["a","b"],"once",[null,"q"]]`},
		"times":         {`"o":[{"k":"a"},{"at":1772359200}]`, `"o.k","o.at"`, `[["a",null],[null,"2026-03-01T10:00:00Z"]]`},
		"the list":      {`"o":[{"k":"a"},{"v":"b"},{"k":"c"}]`, `"o","o.k"`, `"{\"k\":\"c\"}"],["a",null,"c"]]`},
		"a single item": {`"o":[{"k":["a","b"],"v":"q"}]`, `"o.k","o.v"`, `[["a","b"],"q"]`},
		"a null time": {
			`"o":[{"k":"a"},{"k":"b","at":null},{"k":"c","at":1772359200}]`, `"o.k","o.at"`, `[["a","b","c"],[null,null,"2026-03-01T10:00:00Z"]]`,
		},
		"a dotted object":  {`"o":[{"k":"a"},{"k":"b","m.x":"q"}]`, `"o.k","o.m"`, `[["a","b"],[null,"{\"x\":\"q\"}"]]`},
		"a list in a list": {`"o":[[{"k":"a"}],{"k":"b","v":"q"}]`, `"o.k","o.v"`, `[["a","b"],[null,"q"]]`},
		"many with gaps":   {`"o":[{"k":"a","v":"p"}` + strings.Repeat(`,{"k":"a"}`, 23) + `,{"v":"q"}]`, `"o.k","o.v"`, `["p","…[item 25:]","q"]`},
	} {
		t.Run(name, func(t *testing.T) {
			x := NewIndexes(t)
			x.Create("a", 1, mapping, atTen+","+tc.event+"}")

			Contains(t, x.Client(fields...).Ask("search_events", `{%s,"fields":[%s]}`, onDay, tc.asked).Text, tc.want)
		})
	}
}

func TestAnItemOfWithheldFieldsTakesNoPlace(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"o":{`+itemProperties+`}`, atTen+`,"o":[{"k":["a","b"],"v":"q"},{"n":123456}]}`)
	c := x.Client("o.k: {type: keyword}", "o.v: {type: keyword}", "o.n: {type: long, allowed: []}")

	Contains(t, c.Ask("search_events", `{%s,"fields":["o.k","o.v"]}`, onDay).Text, `[["a","b"],"q"]`)
}

func TestAnOffsetDoesNotDependOnTheOtherColumns(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"o":{`+itemProperties+`}`, atTen+`,"o":[{"k":"a"},{"k":"b"},{"v":"`+strings.Repeat("x", 300)+`the rest"}]}`)
	c := x.Client(itemFields[:2]...)

	Contains(t, c.Ask("search_events", `{%s,"fields":["o.k","o.v"]}`, onDay).Text, `[null,null,"xxx`, "char_offset=300]")
	Contains(t, c.Ask("search_events", `{%s,"fields":["o.v"],"char_offset":300}`, onDay).Text, `[["the rest"]]`)
}

func TestOneItemMeetsTheTestsBelowAList(t *testing.T) {
	for name, mapping := range listMappings(t) {
		t.Run(name, func(t *testing.T) {
			x := NewIndexes(t)
			x.Create("a", 2, mapping, twoItems,
				atTen+`,"f":"y","o":[{"k":"lone"},{"v":"on"}]}`,
				atTen+`,"f":"y","o":{"k":"plain","v":["on","off"],"n":100}}`,
				atTen+`,"f":"y"}`)
			c := x.Client(itemFields...)

			counts(t, c, map[string]int64{
				`"o.k":"audit","o.v":"off"`: 1, `"o.k":"audit","o.v":"on"`: 0, `"o.k":"lone","o.v":"on"`: 0, `"o.k":"plain","o.v":"on"`: 1,
				`"o.k":{"contains":"udi"},"o.n":{"gt":5}`:                            0,
				`"$and":[{"o.k":"audit"},{"o.k":"forward"}]`:                         0,
				`"$or":[{"o.k":"audit","o.v":"on"},{"o.k":"lone"}]`:                  1,
				`"o.k":"audit","$or":[{"o.v":"on"},{"f":"y"}]`:                       0,
				`"o.k":"audit","$or":[{"o.v":"on"},{"f":"x"}]`:                       1,
				`"o.k":"audit","o.v":{"not":"on"}`:                                   1,
				`"o.k":"lone","o.v":{"exists":false}`:                                1,
				`"o.v":{"not":"on"}`:                                                 1,
				`"$not":{"o.k":"audit","o.v":"on"}`:                                  4,
				`"$not":{"o.k":"audit","o.v":"off"}`:                                 3,
				`"$not":{"$or":[{"o.k":{"not":"audit"}},{"o.k":{"not":"forward"}}]}`: 1,
			})

			pairs := c.Ask("top_values", `{%s,"field":"o.k","by":"o.v"}`, onDay)
			Equal(t, "pairs", pairs.Table(), "audit off 1; forward on 1; plain off 1; plain on 1")
			Equal(t, "events without a pair", pairs.Missing, 2)
			Equal(t, "sums", c.Ask("top_values", `{%s,"field":"o.k","sum":"o.n"}`, onDay).Table(), "plain 1 100; forward 1 10; audit 1 1; lone 1 0")
			Equal(t, "beside the list", c.Ask("top_values", `{%s,"field":"o.v","by":"f"}`, onDay).Table(), "on y 2; off x 1; off y 1; on x 1")
			if name != "flat" || OnElasticsearch(t) { // A flat_object's keys cannot be counted alone.
				Equal(t, "distinct", c.Ask("top_values", `{%s,"field":"o.k","distinct":"o.v"}`, onDay).Table(), "plain 1 2; audit 1 1; forward 1 1; lone 1 0")
			}
		})
	}
}

func TestARankingSaysThatAFilterPicksNoItem(t *testing.T) {
	for _, name := range []string{"object", "nested"} {
		x := NewIndexes(t)
		x.Create("a", 1, listMappings(t)[name], twoItems, atTen+`,"f":"y","o":{"k":"plain","v":["on","off"],"n":100}}`)
		c := x.Client(itemFields...)

		for asked, isNoted := range map[string]bool{
			`"field":"o.v","filters":{"o.k":"audit"}`:                true,
			`"field":"f","sum":"o.n","filters":{"o.k":"audit"}`:      true,
			`"field":"f","distinct":"o.v","filters":{"o.k":"audit"}`: true,
			`"field":"o.v","by":"o.k","filters":{"o.k":"audit"}`:     false,
			`"field":"o.v","filters":{"o.k":"plain"}`:                false,
			`"field":"o.v","filters":{"o.k":{"not":"plain"}}`:        false,
			`"field":"o.v","filters":{"f":"x"}`:                      false,
		} {
			note := c.Ask("top_values", `{%s,%s}`, onDay, asked).Note
			Equal(t, name+" "+asked, strings.Contains(note, "send o.k as by"), isNoted)
		}
	}
}

func TestListsWithinListsKeepTheirItems(t *testing.T) {
	for _, kind := range []string{"object", "nested"} {
		x := NewIndexes(t)
		x.Create("a", 1, fmt.Sprintf(`"a":{"type":%q,"properties":{"n":{"type":"long"},"at":{"type":"date"},"o":{"type":%[1]q,%s}}}`, kind, itemProperties),
			atTen+`,"a":[{"n":1,"at":"2026-01-01T00:00:00Z","o":[{"k":"p","v":"q"},{"k":"p","v":"r"},{"k":"s","v":"t"}]},{"n":20,"at":"2026-02-01T00:00:00Z","o":{"k":"u","v":"q"}}]}`)
		c := x.Client("a.n: {type: long}", "a.at: {type: date}", "a.o.k: {type: keyword}", "a.o.v: {type: keyword}")

		counts(t, c, map[string]int64{
			`"a.n":1,"a.o.k":"s","a.o.v":"t"`: 1, `"a.n":1,"a.o.k":"s","a.o.v":"q"`: 0, `"a.n":20,"a.o.k":"p"`: 0,
			`"a.n":20,"a.at":"2026-02-01"`: 1, `"a.n":20,"a.at":"2026-01-01"`: 0,
		})
		Equal(t, kind, c.Ask("top_values", `{%s,"field":"a.o.k","sum":"a.n"}`, onDay).Table(), "u 1 20; p 1 1; s 1 1")
	}
}

func TestPlainObjectsNeedNoReading(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 2, listMappings(t)["object"], slices.Concat(
		events(1001, atTen+`,"o.k":"audit","o.v":["on","off"]}`), events(3000, atTen+`,"o":{"k":"audit","v":"on"}}`))...)
	c := scanning(t, x, 10, itemFields...)

	counts(t, c, map[string]int64{`"o.k":"audit","o.v":"on"`: 4001, `"o.k":"audit","o.v":{"not":"off"}`: 3000})
	Equal(t, "pairs", c.Ask("top_values", `{%s,"field":"o.k","by":"o.v"}`, onDay).Table(), "audit on 4001; audit off 1001")
}

func TestOneListAmongManyPlainObjectsIsNoticed(t *testing.T) {
	const across, byItem = `"o.k":"audit","o.v":"on"`, `{%s,"field":"o.k","by":"o.v"}`

	for _, name := range []string{"object", "nested"} {
		x := NewIndexes(t)
		x.Create("a", 2, listMappings(t)[name], append(events(3000, `{"@timestamp":"2026-03-01T09:00:00Z","o":{"k":"audit","v":"on"}}`), twoItems)...)

		c := x.Client(itemFields...)
		counts(t, c, map[string]int64{across: 3000})
		Equal(t, "pairs", c.Ask("top_values", byItem, onDay).Table(), "audit on 3000; audit off 1; forward on 1")

		limited := scanning(t, x, 10, itemFields...)
		if name == "nested" {
			counts(t, limited, map[string]int64{across: 3000})
			Contains(t, limited.Refusal("top_values", byItem, onDay), "nested", "Narrow")
			continue
		}
		Contains(t, limited.Answer("count_events", `{%s,"filters":{%s}}`, onDay, across).Why(), "not held to one item")
		Contains(t, limited.Answer("top_values", byItem, onDay).Why(), "different items")
	}
}

// Filters select whole events, so what picket adds to find some of those must not be held to the item that met them.
func TestPicketsOwnTestsAreOfTheWholeEvent(t *testing.T) {
	const filters = `"filters":{"o.k":"audit"}`
	event := func(day, value string) string {
		return `{"@timestamp":"2026-` + day + `T10:00:00Z","f":"x","o":[{"k":"audit"},{"k":"other","v":` + value + `}]}`
	}

	// A baseline of more values than one request lists is asked only for the window's.
	var many []string
	for n := range 10_500 {
		many = append(many, fmt.Sprintf(`"v%d"`, n))
	}

	x := NewIndexes(t)
	x.Create("a", 1, listMappings(t)["object"], append(events(9, event("03-01", `"v1"`)), event("02-28", "["+strings.Join(many, ",")+"]"))...)

	c := x.Client(itemFields...)
	Equal(t, "new", c.Answer("top_values", `{%s,%s,"field":"o.v","order":"new"}`, onDay, filters).Table(), "")

	const sequence = `{%s,%s,"by":"o.v","first":{"f":"x"},"then":{"f":"x"},"at_least":%d,"within":"1m"}`
	for _, c := range readingOrNot(t, x, itemFields...) {
		Equal(t, "eight come before each", c.Ask("find_sequences", sequence, onDay, filters, 8).Total, 1)
		Equal(t, "none follows itself", c.Ask("find_sequences", sequence, onDay, filters, 9).Total, 0)
	}
}

func TestAnIncidentShowsTheValuesOfALongList(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"o":{`+itemProperties+`},"status":{"type":"keyword"},`+keywordField,
		atTen+`,"f":"I-1","status":"open","o":[`+strings.Repeat(`{"k":"host"},`, 22)+`{"k":"user","v":"eve"}]}`)
	datasets := x.Catalog(slices.Concat(itemFields, []string{"status: {type: keyword}"})...)
	c := Serve(t, Setup{Catalog: datasets + "\nroles:\n  incidents: {dataset: ev, id: f, status: status, active: [open]}"}).As(t, L1)

	Contains(t, c.Ask("get_incident", `{"id":"I-1"}`).Text, `"o.v":"eve"`)
}

func TestAKeyThatStartsWithADotMovesNoItem(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"o":{"type":"object","enabled":false}`, atTen+`,"o":[{"k":"a",".x":1},{"k":"b"},{"k":"c"}]}`)
	c := x.Client("o: {type: object}", "o.k: {type: keyword}")

	Contains(t, c.Answer("search_events", `{%s,"fields":["o","o.k"]}`, onDay).Text, `,["a","b","c"]]`)
}

func TestANullsStandInDoesNotReplaceATimeBesideAMalformedOne(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"f":{"type":"date","null_value":"2000-01-01","ignore_malformed":true}`, holding(`["junk",null,"2026-03-01T09:00:00Z"]`)...)

	text := x.Client("f: {type: date}").Answer("search_events", `{%s,"fields":["f"]}`, onDay).Text
	Contains(t, text, `["junk","2026-03-01T09:00:00Z"]`)
}
