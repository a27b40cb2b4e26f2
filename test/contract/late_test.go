package contract

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	. "picket/test/pickettest"
)

func TestEventsFromBeforeAFieldWasMappedAreCounted(t *testing.T) {
	const twin = `"f":{"type":"text","fields":{"keyword":{"type":"keyword","ignore_above":256}}}`

	for name, c := range map[string]struct{ before, after, typeName, old, fresh string }{
		"a keyword":  {`"dynamic":false,"properties":{` + timeField + `}`, keywordField, "keyword", "alice", "bob"},
		"an address": {`"dynamic":false,"properties":{` + timeField + `}`, `"f":{"type":"ip"}`, "ip", "203.0.113.7", "10.0.0.1"},
		"a number":   {`"dynamic":false,"properties":{` + timeField + `}`, `"f":{"type":"long"}`, "long", "5", "7"},
		"a twin":     {`"properties":{` + timeField + "," + textField + `}`, twin, "keyword", "alice", "bob"},
	} {
		t.Run(name, func(t *testing.T) {
			old := `"` + c.old + `"`
			x := mappedAs(t, "", c.before, append(times(3, old), atTen+"}")...)
			Admin(t, http.MethodPut, "/"+x.Prefix+"a/_mapping", `{"properties":{`+c.after+`}}`)
			x.Add("a", append(times(2500, `"`+c.fresh+`"`), holding(old)...)...)
			client := x.Client("f: {type: " + c.typeName + "}")

			counts(t, client, map[string]int64{`"f":` + old: 4, `"f":{"not":` + old + `}`: 2501, `"f":{"exists":false}`: 1})
			Equal(t, "ranking", ranking(client), c.fresh+" 2500; "+c.old+" 4")
			if c.typeName == "keyword" {
				counts(t, client, map[string]int64{`"f":{"contains":"lic"}`: 4})
			}
		})
	}
}

func TestMessagesFromBeforeTheirFieldWasMappedAreFolded(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, "", times(3, `"disk failed"`)...)
	Admin(t, http.MethodPut, "/"+x.Prefix+"a/_mapping", `{"properties":{`+textField+`}}`)
	x.Add("a", times(2500, `"all is well"`)...)
	c := x.Client("f: {type: text, use: search}")

	Contains(t, c.Ask("log_patterns", `{%s,"field":"f"}`, onDay).Table(), "disk failed 3")
	counts(t, c, map[string]int64{`"f":{"contains":"isk"}`: 3})
}

// remapped returns an index that took some events under one mapping, and further ones under another.
func remapped(t *testing.T, before, after string, old, fresh []string) Indexes {
	t.Helper()
	x := mappedAs(t, "", before, old...)
	Admin(t, http.MethodPut, "/"+x.Prefix+"a/_mapping", "{"+after+"}")
	x.Add("a", fresh...)
	return x
}

func properties(fields string) string { return `"properties":{` + timeField + "," + fields + `}` }

func without(n int) []string { return slices.Repeat([]string{atTen + "}"}, n) }

func wordCount(c *Client, text string) int64 {
	return c.Ask("count_events", `{%s,"text":%q}`, onDay, text).Total
}

func TestWhatAnEarlierMappingLeftOutIsFound(t *testing.T) {
	const unmapped = `"dynamic":false,"properties":{` + timeField + `}`
	limited := properties(`"f":{"type":"keyword","ignore_above":5}`)

	for name, c := range map[string]struct{ before, after string }{
		"ignore_above raised":  {limited, properties(`"f":{"type":"keyword","ignore_above":1024}`)},
		"ignore_above dropped": {limited, properties(keywordField)},
		"dynamic turned on":    {unmapped, `"dynamic":true`},
		"a field added":        {unmapped, properties(keywordField)},
		"words added":          {properties(keywordField), properties(`"f":{"type":"keyword","fields":{"text":{"type":"text"}}}`)},
	} {
		t.Run(name, func(t *testing.T) {
			old := slices.Concat(without(700), times(3, `"mallory"`))
			x := remapped(t, c.before, c.after, old, append(times(2500, `"bob"`), holding(`"mallory"`)...))
			client := x.Client("f: {type: keyword, entity: user}")

			for range 2 { // The second time, what was found is remembered.
				counts(t, client, map[string]int64{
					`"f":"mallory"`: 4, `"f":{"not":"mallory"}`: 3200, `"f":{"exists":false}`: 700, `"f":{"contains":"llo"}`: 4,
				})
				Equal(t, "ranking", ranking(client), "bob 2500; mallory 4")
				Equal(t, "text", wordCount(client, "mallory"), 4)
				Equal(t, "trace", client.Ask("trace_indicator", `{%s,"value":"mallory"}`, traceDay).Total, 4)
			}
		})
	}
}

func TestAValueThatWasMalformedUnderAnEarlierMappingIsKnown(t *testing.T) {
	lenient := properties(`"f":{"type":"ip","ignore_malformed":true}`)
	old := slices.Concat(without(11_000), holding(`"203.0.113.7:443"`, `["10.0.0.1","203.0.113.7:80"]`))
	x := remapped(t, lenient, properties(`"f":{"type":"ip","ignore_malformed":false}`), old, holding(`"203.0.113.7"`))

	counts(t, x.Client("f: {type: ip, entity: ip}"), map[string]int64{`"f":"203.0.113.7"`: 3, `"f":{"exists":true}`: 3})
}

func TestALateFieldIsFoundWhereverItIsHeld(t *testing.T) {
	const unmapped = `"dynamic":false,"properties":{` + timeField + `,"g":{"type":"keyword"}}`
	old := slices.Repeat([]string{atTen + `,"p":[{"f":"mallory"}]}`}, 3)
	fresh := slices.Repeat([]string{atTen + `,"g":"x","p":[{"f":"bob"}]}`}, 2500)

	t.Run("in a nested object", func(t *testing.T) {
		x := remapped(t, unmapped, properties(`"p":{"type":"nested","properties":{`+keywordField+`}}`), old, fresh)
		c := x.Client("p.f: {type: keyword}")

		counts(t, c, map[string]int64{`"p.f":"mallory"`: 3, `"p.f":{"not":"mallory"}`: 2500})
		Equal(t, "ranking", c.Ask("top_values", `{%s,"field":"p.f"}`, onDay).Table(), "bob 2500; mallory 3")
	})

	t.Run("in no later event", func(t *testing.T) {
		x := remapped(t, unmapped, properties(`"p":{"properties":{`+keywordField+`}}`), old, without(2500))
		counts(t, x.Client("p.f: {type: keyword}"), map[string]int64{`"p.f":{"not":"mallory"}`: 2500, `"p.f":"bob"`: 0})
	})

	t.Run("still unmapped", func(t *testing.T) {
		x := remapped(t, unmapped, `"dynamic":true`, old, slices.Repeat([]string{atTen + `,"g":"x"}`}, 2500))
		Equal(t, "text", wordCount(x.Client("g: {type: keyword}", "p.f: {type: keyword}"), "mallory"), 3)
	})

	t.Run("for a login that may only read", func(t *testing.T) {
		x := remapped(t, unmapped, properties(`"p":{"properties":{`+keywordField+`}}`), old, fresh)
		login := Login(t, `{"index_patterns":["`+x.Pattern()+`"],"allowed_actions":["read"]}`)
		c := Serve(t, Setup{Catalog: x.Catalog("p.f: {type: keyword}"), Edit: login}).As(t, L1)

		counts(t, c, map[string]int64{`"p.f":"mallory"`: 3})
	})
}

func TestALateHiddenValueCannotBeGuessedWhereItIsRepeated(t *testing.T) {
	const unmapped = `"dynamic":false,"properties":{` + timeField + `,` + keywordField + `}`
	old := []string{atTen + `,"f":"badge Zq7xKw at door","h":"Zq7xKw"}`, atTen + `,"f":"Yk3pLm","h":"Yk3pLm"}`}
	fresh := slices.Repeat([]string{atTen + `,"f":"door opened"}`}, 2500)

	for name, after := range map[string]string{"mapped late": properties(`"h":{"type":"keyword"}`), "never mapped": `"dynamic":false`} {
		t.Run(name, func(t *testing.T) {
			c := remapped(t, unmapped, after, old, fresh).Client("f: {type: keyword}", "h: {type: keyword, allowed: []}")

			counts(t, c, map[string]int64{`"f":{"prefix":"badge Zq"}`: 0, `"f":"Yk3pLm"`: 0, `"f":{"prefix":"badge"}`: 1})
			Equal(t, "text", wordCount(c, "Zq7xKw"), 0)
			Lacks(t, ranking(c), "Zq7xKw", "Yk3pLm")
		})
	}
}

func TestAnIndexThatTakesAnothersNameIsInspectedAnew(t *testing.T) {
	x := mappedAs(t, "", properties(keywordField), holding(`"mallory"`)...)
	c := x.Client("f: {type: keyword}")
	counts(t, c, map[string]int64{`"f":"mallory"`: 1})

	Admin(t, http.MethodDelete, "/"+x.Prefix+"a", "")
	Admin(t, http.MethodPut, "/"+x.Prefix+"a", `{"mappings":{`+properties(`"f":{"type":"keyword","ignore_above":5}`)+`}}`)
	x.Add("a", times(2, `"mallory"`)...)
	Admin(t, http.MethodPut, "/"+x.Prefix+"a/_mapping", `{`+properties(keywordField)+`}`)

	counts(t, c, map[string]int64{`"f":"mallory"`: 2})
}

func TestASampleThatStandsForLateValuesIsNamed(t *testing.T) {
	long := strings.Repeat("x", 300)
	events := append(without(10_500), `{"@timestamp":"2026-03-01T09:00:00Z","f":"bob"}`)
	assumed := func(x Indexes, scope string) string {
		return strings.Join(x.Client("f: {type: keyword}").Ask("count_events", `{%s,%s}`, onDay, scope).Assumed, " ")
	}

	lenient := mappedAs(t, "", `"dynamic":false,`+properties(keywordField), events...)
	Contains(t, assumed(lenient, `"filters":{"f":"bob"}`), "No value of f is older than the field's mapping")
	Contains(t, assumed(lenient, `"text":"bob"`), "No value of a searched field is older than the field's mapping")

	limited := mappedAs(t, "", properties(`"f":{"type":"keyword","ignore_above":1024}`), events...)
	for _, scope := range []string{`"filters":{"f":"bob"}`, `"text":"bob"`} {
		Contains(t, assumed(limited, scope), "No value is older than its field's mapping")
	}
	if !OnElasticsearch(t) { // It marks what it leaves out.
		Contains(t, assumed(limited, `"filters":{"f":"`+long+`"}`), "older than the field's mapping")
	}
}

func TestNothingIsAssumedOfAFieldThatFewEventsLack(t *testing.T) {
	x := mappedAs(t, "", properties(keywordField), append(without(9000), times(3000, `"bob"`)...)...)

	Equal(t, "assumed", assumed(x.Client("f: {type: keyword}"), "count_events", `"filters":{"f":"bob"}`), "")
}

func TestALongItemFromBeforeTheLimitWasRaisedIsFound(t *testing.T) {
	long := `"` + strings.Repeat("x", 300) + `"`
	before := properties(`"f":{"type":"keyword","ignore_above":256}`)
	after := properties(`"f":{"type":"keyword","ignore_above":1024}`)
	x := remapped(t, before, after, append(times(2500, `"-c"`), holding(`["-c",`+long+`]`)...), holding(long))

	c := x.Client("f: {type: keyword}")
	counts(t, c, map[string]int64{`"f":` + long: 2, `"f":{"contains":"xxx"}`: 2})
	Equal(t, "ranking", Column("count", c.Ask("top_values", `{%s,"field":"f"}`, onDay)), []string{"2501", "2"})
}

func TestAHiddenValueThatIsStoredUnmappedIsHiddenInAnyEvent(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField, times(10_500, `"door"`)...)
	c := x.Client("f: {type: keyword}", "h: {type: keyword, allowed: []}")
	counts(t, c, map[string]int64{`"f":"Yk3pLm"`: 0})

	x.Add("a", `{"@timestamp":"2026-03-01T11:00:00Z","f":"Yk3pLm","h":"Yk3pLm"}`)
	counts(t, c, map[string]int64{`"f":"Yk3pLm"`: 0, `"f":{"prefix":"Yk3"}`: 0, `"f":"door"`: 10_500})
	Equal(t, "ranking", ranking(c), "door 10500; [withheld] 1")
}

func TestALongValueFromBeforeTheLimitWasRaisedIsRankedAmongManyEventsWithoutOne(t *testing.T) {
	long := `"` + strings.Repeat("x", 300) + `"`
	before := properties(`"f":{"type":"keyword","ignore_above":256}`)
	after := properties(`"f":{"type":"keyword","ignore_above":1024}`)
	x := remapped(t, before, after, append(without(10_500), holding(long)...), holding(long))

	a := x.Client("f: {type: keyword}").Ask("top_values", `{%s,"field":"f"}`, onDay)
	Equal(t, "counts", Column("count", a), []string{"2"})
}

func TestARareFieldThatWasMappedLateIsFoundOrSaidToBeAssumed(t *testing.T) {
	const unmapped = `"dynamic":false,"properties":{` + timeField + `}`
	old := `{"@timestamp":"2026-03-01T10:30:00Z","f":"mallory"}`
	fresh := append(slices.Repeat([]string{`{"@timestamp":"2026-03-01T12:00:00Z"}`}, 10_500), `{"@timestamp":"2026-03-01T11:00:00Z","f":"mallory"}`)

	few := remapped(t, unmapped, `"dynamic":true`, append(without(3000), old), fresh)
	counts(t, few.Client("f: {type: keyword}"), map[string]int64{`"f":"mallory"`: 2})

	many := remapped(t, unmapped, `"dynamic":true`, append(without(10_500), old), fresh)
	a := many.Client("f: {type: keyword}").Ask("count_events", `{%s,"filters":{"f":"mallory"}}`, onDay)
	Contains(t, strings.Join(a.Assumed, " "), "No value of f is older than the field's mapping")
}
