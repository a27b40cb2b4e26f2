package contract

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"picket/internal/core/config"
	"picket/internal/core/window"
	. "picket/test/pickettest"
)

// scanning serves a family with a limit on the events that picket reads to decide a test.
func scanning(t *testing.T, x Indexes, scanEvents int, fields ...string) *Client {
	t.Helper()
	limit := func(c *config.Config) { c.Limits.ScanEvents = scanEvents }
	return Serve(t, Setup{Catalog: x.Catalog(fields...), Edit: limit}).As(t, L1)
}

func TestAnAddressIsFoundWithItsPortOrZone(t *testing.T) {
	for _, mapping := range []string{keywordField, textField, `"f":{"type":"ip","ignore_malformed":true}`} {
		x := NewIndexes(t)
		x.Create("a", 1, mapping, holding(`"203.0.113.7"`, `"203.0.113.7:443"`, `"::ffff:203.0.113.7"`, `"203.0.113.77:443"`,
			`"[2001:db8::1]:443"`, `"2001:db8::1:443"`, `"fe80::1%12"`)...)

		counts(t, x.Client("f: {type: keyword, entity: ip}"), map[string]int64{
			`"f":"203.0.113.7"`: 3, `"f":"203.0.113.0/24"`: 4, `"f":"2001:db8::1"`: 1, `"f":"fe80::1"`: 1, `"f":{"not":"203.0.113.7"}`: 4,
		})
	}
}

func TestManyMatchesNeedNoReading(t *testing.T) {
	for name, mapping := range map[string]string{"keyword": keywordField, "text and its twin": textWithTwin} {
		t.Run(name, func(t *testing.T) {
			x := NewIndexes(t)
			x.Create("a", 2, mapping, slices.Concat(
				events(300, atTen+`,"f":"C:\\Windows\\lsass.exe %d"}`), events(50, atTen+`,"f":"other %d"}`), holding(`"«lsass»"`, `"élsass"`))...)
			c := scanning(t, x, 10, "f: {type: keyword}")

			counts(t, c, map[string]int64{`"f":{"contains":"\\LSASS."}`: 300, `"$not":{"f":{"contains":"lsass"}}`: 50})
			Contains(t, c.Ask("count_events", `{%s,"text":"lsass"}`, onDay).Text, `"total":301,"matched_in":["f"]`)
		})
	}
}

func TestMatchedInNamesAFieldThatOnlyRepeatsAMatch(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField+`,"long":{"type":"keyword","ignore_above":10}`, slices.Concat(
		events(30, atTen+`,"f":"needle"}`),
		[]string{atTen + `,"f":"needle","long":"a needle in a long value"}`},
	)...)
	c := scanning(t, x, 10, "f: {type: keyword}", "long: {type: keyword}")

	Contains(t, c.Ask("count_events", `{%s,"text":"needle"}`, onDay).Text, `"total":31,"matched_in":["f","long"]`)
}

func TestPastTheScanLimitAFilterIsRefusedAndTextSaysSo(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, textField, slices.Concat(events(30, atTen+`,"f":"failed: bad password %d"}`), holding(`"bad, failed"`))...)
	c := scanning(t, x, 10, "f: {type: text}")

	Contains(t, c.Refusal("count_events", `{%s,"filters":{"f":{"contains":"d: bad"}}}`, onDay), "limit of 10", "Narrow the window")

	a := c.Answer("count_events", `{%s,"text":"\"bad failed\""}`, onDay)
	Equal(t, "total", a.Total, 1)
	Contains(t, a.Why(), "own whole words", "Narrow")
}

func TestPatternsThatWouldNotFinishAreNotSent(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 20, keywordField, events(200, atTen+`,"f":"a value %d"}`)...)
	s := Serve(t, Setup{Catalog: x.Catalog("f: {type: keyword}"), Edit: func(c *config.Config) {
		c.Limits.ScanEvents = 10
		c.Limits.CallTimeout = window.Span(2 * time.Second)
	}})

	refusalOf := func(values int) string {
		parts := events(values, `"%d`+strings.Repeat("-", 100)+`"`)
		return s.As(t, L1).Refusal("count_events", `{%s,"filters":{"f":{"contains":[%s]}}}`, onDay, strings.Join(parts, ","))
	}
	Contains(t, refusalOf(40), "longer than a call may", "at most 10 events")
	Contains(t, refusalOf(500), "more text than the log store can safely look for", "fewer values")
}

func TestTextSearchesMoreFieldsThanAQueryMayName(t *testing.T) {
	var properties, fields []string
	for i := range 1200 {
		properties = append(properties, fmt.Sprintf(`"f%d":{"type":"keyword"}`, i))
		fields = append(fields, fmt.Sprintf("f%d: {type: keyword}", i))
	}

	x := NewIndexes(t)
	Admin(t, http.MethodPut, "/"+x.Prefix+"a", `{"settings":{"number_of_replicas":0,"mapping.total_fields.limit":2000},`+
		`"mappings":{"properties":{"@timestamp":{"type":"date"},`+strings.Join(properties, ",")+`}}}`)
	x.Add("a", append(events(30, atTen+`,"f%d":"hay"}`), atTen+`,"f1199":"a/needle","f7":"NEEDLE"}`)...)

	for _, scanEvents := range []int{10, 1000} {
		limits := func(c *config.Config) {
			c.Limits.ScanEvents = scanEvents
			c.Limits.CallTimeout = window.Span(time.Minute)
		}
		c := Serve(t, Setup{Catalog: x.Catalog(fields...), Edit: limits}).As(t, L1)
		Contains(t, c.Ask("count_events", `{%s,"text":"needle"}`, onDay).Text, `"total":1,"matched_in":["f7","f1199"]`)
	}
}

func TestTextReadsWhatAnIndexStoresUnmapped(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, "", holding(`"a needle"`)...)
	Admin(t, http.MethodPut, "/"+x.Prefix+"dynamic", `{"settings":{"number_of_replicas":0},"mappings":{"properties":{"@timestamp":{"type":"date"}}}}`)
	x.Add("dynamic", events(30, atTen+`,"other":%d}`)...)

	// Only the first index must be read: the second would have mapped the field.
	c := scanning(t, x, 10, "f: {type: keyword}")
	Equal(t, "total", c.Ask("count_events", `{%s,"text":"needle"}`, onDay).Total, 1)
}

func TestADecidedScopeIsPagedOnce(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 2, textField, slices.Concat(events(30, atTen+`,"f":"a::b %d"}`), events(30, atTen+`,"f":"b::a %d"}`))...)

	pages := x.Client("f: {type: text}").Pages(`{`+onDay+`,"fields":["f"],"limit":7,"filters":{"f":{"contains":"a::b"}}}`, nil)
	requireEachOnce(t, pages, 30)
}

func TestADecidedFilterKeepsToTheIndexesItWasFittedTo(t *testing.T) {
	x := NewIndexes(t)
	x.Create("around", 1, `"ip":{"type":"ip"},`+textField,
		`{"@timestamp":"2026-01-01T00:00:00Z","ip":"10.0.0.1","f":"a"}`, `{"@timestamp":"2026-05-01T00:00:00Z","ip":"10.0.0.1","f":"a"}`)
	x.Create("within", 1, `"ip":{"type":"keyword"},`+textField, atTen+`,"ip":"11.0.0.1","f":"b"}`)

	a := x.Client("ip: {type: ip}", "f: {type: text}").Ask("log_patterns", `{%s,"field":"f","filters":{"ip":{"not":"10.0.0.0/12"}}}`, onDay)
	Equal(t, "patterns", Column("pattern", a), []string{"b"})
}

func TestNoMatchIsCountedOnlyWhereTheWindowIs(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"tags.v":{"type":"keyword"},`+textField, `{"@timestamp":"2026-01-01T00:00:00Z","tags":{"v":"x"},"f":"hay"}`)
	x.Create("b", 1, `"tags":{"type":"nested","properties":{"v":{"type":"keyword"}}},`+textField, atTen+`,"tags":{"v":"y"},"f":"hay"}`)
	c := x.Client("tags.v: {type: keyword}", "f: {type: text}")

	for _, order := range []string{"top", "rare", "new"} {
		a := c.Answer("top_values", `{%s,"field":"tags.v","order":%q,"filters":{"f":{"contains":"needle"}}}`, onDay, order)
		Equal(t, order, a.Total, 0)
	}
}

func TestAZeroPointsToAnotherLetterCaseOfAnEarlierFilter(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, keywordField+`,"n":{"type":"long"}`, atTen+`,"f":"Security","n":1}`, atTen+`,"f":"security","n":2}`)
	c := x.Client("f: {type: keyword}", "n: {type: long}")

	const ask = `{%s,"filters":{"f":"Security","n":%d}}`
	Contains(t, c.Ask("count_events", ask, onDay, 2).Empty, `With "ignore_case": true on f, the total is 1.`)
	Lacks(t, c.Ask("count_events", ask, onDay, 3).Empty, "ignore_case")
}
