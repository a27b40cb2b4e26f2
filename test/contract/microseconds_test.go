package contract

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "picket/test/pickettest"
)

// These tests are of times that were logged with more digits than a field of type date keeps.

const numberField = `"n":{"type":"long"}`

// atMicrosecond returns an event whose n is its microseconds after ten.
func atMicrosecond(n int) string {
	return fmt.Sprintf(`{"@timestamp":"2026-03-01T10:00:00.%06dZ","f":"bob","n":%[1]d}`, n)
}

// scrambled returns count events, some microseconds apart, out of order. count is no multiple of 7.
func scrambled(count, apart int) (documents, inOrder []string) {
	for i := range count {
		documents = append(documents, atMicrosecond((i*7+3)%count*apart+1))
		inOrder = append(inOrder, fmt.Sprint(i*apart+1))
	}
	return documents, inOrder
}

// requirePagedAs requires the values of n, in both directions.
func requirePagedAs(t *testing.T, c *Client, limit int, want []string) {
	t.Helper()

	want = slices.Clone(want)
	for _, order := range []string{"asc", "desc"} {
		pages := c.Pages(fmt.Sprintf(`{%s,"fields":["n"],"limit":%d,"order":%q}`, onDay, limit, order), nil)
		Equal(t, fmt.Sprint(order, " by ", limit), Column("n", pages...), want)
		for _, page := range pages {
			Equal(t, "incomplete", page.Why(), "")
		}
		slices.Reverse(want)
	}
}

func TestMicrosecondsArePagedInOrder(t *testing.T) {
	documents, inOrder := scrambled(30, 130)

	for _, other := range []string{"date", "date_nanos"} {
		x := NewIndexes(t)
		x.Create("a", 2, numberField, documents[:20]...)
		x.Create("b", 1, `"@timestamp":{"type":"`+other+`"},`+numberField, documents[20:]...)
		c := x.Client("n: {type: long}")

		for _, limit := range []int{1, 3, 8, 50} {
			requirePagedAs(t, c, limit, inOrder)
		}
	}
}

func TestATimeIsShownAndOrderedWithAllItsDigits(t *testing.T) {
	for format, logged := range map[string]string{
		"strict_date_optional_time":     `"2026-03-01T11:00:00.123%s+01:00"`,
		"dd.MM.yyyy HH:mm:ss,SSSSSSSSS": `"01.03.2026 10:00:00,123%s"`,
		"epoch_second":                  `1772359200.123%s`,
		"epoch_millis":                  `"1772359200123.%s"`,
	} {
		x := NewIndexes(t)
		x.Create("a", 1, fmt.Sprintf(`"@timestamp":{"type":"date","format":%q}`, format),
			fmt.Sprintf(`{"@timestamp":`+logged+`}`, "456789"), fmt.Sprintf(`{"@timestamp":`+logged+`}`, "456788"))
		c := x.Client()

		Equal(t, format, c.Ask("search_events", `{%s,"fields":["@timestamp"]}`, onDay).Table(),
			"2026-03-01T10:00:00.123456788Z; 2026-03-01T10:00:00.123456789Z")
		counts(t, c, map[string]int64{`"@timestamp":"2026-03-01T10:00:00.123456789Z"`: 1})
	}
}

func TestAMillisecondThatIsTooFullToOrderSaysSo(t *testing.T) {
	for _, count := range []int{600, 2100} {
		var documents []string
		for i := range count {
			documents = append(documents, fmt.Sprintf(`{"@timestamp":"2026-03-01T10:00:00.000%06dZ","n":%d}`, count-i, i))
		}
		x := NewIndexes(t)
		x.Create("a", 1, numberField, documents...)

		pages := x.Client("n: {type: long}").Pages(fmt.Sprintf(`{%s,"fields":["n"],"limit":50}`, onDay), nil)
		seen := Column("n", pages...)
		Equal(t, "events", len(seen), count)
		Equal(t, "different events", len(slices.Compact(slices.Sorted(slices.Values(seen)))), count)

		isMarked := func(page Answer) bool { return strings.Contains(page.Why(), "may be out of order") }
		Equal(t, "marked", slices.ContainsFunc(pages, isMarked), true)
	}
}

func TestMicrosecondsAreFoundBehindWholeMilliseconds(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, numberField, atMicrosecond(500), atMicrosecond(0), atMicrosecond(0))

	requirePagedAs(t, x.Client("n: {type: long}"), 1, []string{"0", "0", "500"})
}

func TestAnEdgeInsideAMillisecondIsExact(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 2, "", atMicrosecond(900), atMicrosecond(100), atMicrosecond(500), atMicrosecond(1100), atMicrosecond(1700))
	c := x.Client()

	const within = `{"dataset":"ev","start":"2026-03-01T10:00:00.%06dZ","end":"2026-03-01T10:00:00.%06dZ"}`
	for edges, want := range map[[2]int]int64{{500, 2000}: 4, {0, 500}: 1, {101, 1101}: 3, {100, 101}: 1} {
		Equal(t, fmt.Sprint(edges), c.Ask("count_events", within, edges[0], edges[1]).Total, want)
	}
	Contains(t, c.Ask("count_events", within, 200, 300).Empty,
		"before it is at 2026-03-01T10:00:00.0001Z", "after it is at 2026-03-01T10:00:00.0005Z")

	counts(t, c, map[string]int64{
		`"@timestamp":{"gte":"2026-03-01T10:00:00.0005Z"}`: 4,
		`"@timestamp":{"gt":"2026-03-01T10:00:00.0005Z"}`:  3,
		`"@timestamp":{"lte":"2026-03-01T10:00:00.0011Z"}`: 4,
		`"@timestamp":{"lt":"2026-03-01T10:00:00.0011Z"}`:  3,
		`"@timestamp":{"not":"2026-03-01T10:00:00.0009Z"}`: 4,
		`"@timestamp":{"lte":"2026-03-01T10:00:00.001Z"}`:  3,
		`"@timestamp":{"gt":"2026-03-01T10:00:00.001Z"}`:   2,
		`"@timestamp":"2026-03-01T10:00:00.001Z"`:          0,
	})
}

func TestFirstAndLastSeenAreTheLoggedTimes(t *testing.T) {
	for _, count := range []int{20, 600} {
		documents, _ := scrambled(count, 3)
		x := NewIndexes(t)
		x.Create("a", 2, keywordField, documents...)
		c := x.Client("f: {type: keyword, entity: user}")

		first := "10:00:00.000001Z"
		last := fmt.Sprintf("10:00:00.%06dZ", count*3-2)
		Contains(t, c.Ask("trace_indicator", `{"value":"bob",%s}`, traceDay).Text, first, last)
	}
}

func TestATimelineIsInOrderWithinAMillisecond(t *testing.T) {
	const event = `{"@timestamp":"2026-03-01T10:00:00.%06dZ","f":%q}`

	// The events of a stream's first batch end inside the millisecond.
	x := NewIndexes(t)
	x.Create("a", 1, keywordField, slices.Concat(
		slices.Repeat([]string{fmt.Sprintf(event, 900, "carol")}, 600),
		[]string{fmt.Sprintf(event, 500, "bob"), fmt.Sprintf(event, 100, "alice")},
	)...)

	a := x.Client("f: {type: keyword, entity: user}").Ask("timeline", `{%s}`, traceDay)
	Equal(t, "times", Column("time", a),
		[]string{"2026-03-01T10:00:00.0001Z", "2026-03-01T10:00:00.0005Z", "2026-03-01T10:00:00.0009Z"})
}

func TestASequenceIsInOrderWithinAMillisecond(t *testing.T) {
	const attempt = `{"@timestamp":"2026-03-01T10:01:00.%06dZ","user":%q,"outcome":%q}`

	x := NewIndexes(t)
	x.Create("a", 2, loginMapping, slices.Concat(
		attempts(`"after"`, "fail", 0, 50), attempts(`"before"`, "fail", 0, 50), attempts(`"whole"`, "fail", 0, 50),
		[]string{
			fmt.Sprintf(attempt, 700, "after", "ok"), fmt.Sprintf(attempt, 300, "after", "fail"),
			fmt.Sprintf(attempt, 700, "before", "fail"), fmt.Sprintf(attempt, 300, "before", "ok"),
			fmt.Sprintf(attempt, 700, "whole", "fail"), fmt.Sprintf(attempt, 0, "whole", "ok"),
		},
	)...)

	for _, c := range readingOrNot(t, x, loginFields...) {
		a := c.Ask("find_sequences", `{%s,"by":"user","at_least":51,"within":"2m"}`, failsThenGets)
		Equal(t, "rows", sequencesIn(a), "after 51 10:00:00 10:01:00.0007")
	}
}

func TestMicrosecondsCostARequestOnlyWhereAPageEndsAmongThem(t *testing.T) {
	requests := func(limit int, documents ...string) int {
		x := NewIndexes(t)
		x.Create("a", 1, "", documents...)
		s := Serve(t, Setup{Catalog: x.Catalog()})
		s.As(t, L1).Ask("search_events", `{%s,"limit":%d}`, onDay, limit)
		return s.LastRecord(t).Requests
	}

	usual := requests(2, times(5, `"x"`)...)
	fine := []string{atMicrosecond(2), atMicrosecond(1), atMicrosecond(1002), atMicrosecond(1001), atMicrosecond(1003)}
	Equal(t, "between milliseconds", requests(2, fine...), usual)
	Equal(t, "inside one", requests(3, fine...), usual+1)
}

func TestAYearIsNoFractionOfASecond(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"@timestamp":{"type":"date","format":"dd.MM.yyyy HH:mm:ss.SSS"}`, `{"@timestamp":"01.03.2026 10:00:00.202"}`)
	c := x.Client()

	Equal(t, "shown", c.Ask("search_events", `{%s,"fields":["@timestamp"]}`, onDay).Table(), "2026-03-01T10:00:00.202Z")
	counts(t, c, map[string]int64{`"@timestamp":"2026-03-01T10:00:00.202Z"`: 1})
}

func TestTimesAreCountedWithAllTheirDigits(t *testing.T) {
	const event = `{"@timestamp":"2026-03-01T10:00:00.%06dZ","f":"bob","at":"2026-03-01T10:00:00.%06[1]dZ"}`
	const both = "2026-03-01T10:00:00.0001Z 2; 2026-03-01T10:00:00.0002Z 1"
	fields := []string{"f: {type: keyword}", "at: {type: date}"}

	x := NewIndexes(t)
	x.Create("a", 2, keywordField+`,"at":{"type":"date"}`, fmt.Sprintf(event, 100), fmt.Sprintf(event, 200), fmt.Sprintf(event, 100))
	c := x.Client(fields...)
	limited := scanning(t, x, 2, fields...)

	for _, name := range []string{"@timestamp", "at"} {
		for arguments, want := range map[string]string{
			`"field":%q`:                both,
			`"field":"f","by":%q`:       "bob 2026-03-01T10:00:00.0001Z 2; bob 2026-03-01T10:00:00.0002Z 1",
			`"field":"f","distinct":%q`: "bob 3 2",
		} {
			arguments = fmt.Sprintf(arguments, name)
			Equal(t, arguments, c.Ask("top_values", `{%s,%s}`, onDay, arguments).Table(), want)
			Contains(t, limited.Answer("top_values", `{%s,%s}`, onDay, arguments).Why(), "finer than a millisecond")
		}
	}

	// A period needs no finer times.
	Equal(t, "incomplete", limited.Answer("top_values", `{%s,"field":"f","order":"regular"}`, onDay).Why(), "")
}

// This bites where the machine's zone is not UTC.
func TestATimeThatWasReadIsNotNewIfTheBaselineHasIt(t *testing.T) {
	const event = `{"@timestamp":"%sT10:00:00Z","at":"2026-01-01T10:00:00.%sZ"}`

	x := NewIndexes(t)
	x.Create("a", 1, `"at":{"type":"date"}`,
		fmt.Sprintf(event, "2026-02-28", "001"), fmt.Sprintf(event, "2026-03-01", "001"), fmt.Sprintf(event, "2026-03-01", "0015"))

	a := x.Client("at: {type: date}").Ask("top_values", `{%s,"field":"at","order":"new","baseline":"14h"}`, onDay)
	Equal(t, "new", Column("at", a), []string{"2026-01-01T10:00:00.0015Z"})
}

func TestTheNewestIsFoundBehindManyWholeMilliseconds(t *testing.T) {
	const newest = `{%s,"fields":["n"],"limit":1,"order":"desc"}`

	tie := func(whole int) Indexes {
		x := NewIndexes(t)
		x.Create("a", 1, numberField, append([]string{atMicrosecond(500)}, slices.Repeat([]string{atMicrosecond(0)}, whole)...)...)
		return x
	}

	for _, whole := range []int{300, 1500} {
		a := tie(whole).Client("n: {type: long}").Ask("search_events", newest, onDay)
		Equal(t, fmt.Sprint("behind ", whole), Column("n", a), []string{"500"})
	}

	Contains(t, tie(2100).Client("n: {type: long}").Answer("search_events", newest, onDay).Why(), "may be out of order")

	// A sample may meet the one finer time.
	Contains(t, scanning(t, tie(10_100), 40, "n: {type: long}").Answer("search_events", newest, onDay).Text, "millisecond")
}

func TestATimeThatOnlyTheIndexKeepsIsAssumedToBeWhole(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"f":{"type":"date","copy_to":"at"},"at":{"type":"date"}`, atTen+`,"f":"2026-03-01T10:00:00.0001Z"}`)

	a := x.Client("at: {type: date}").Answer("top_values", `{%s,"field":"at"}`, onDay)
	Contains(t, a.Text, "assumed", "none was finer than a millisecond")
}
