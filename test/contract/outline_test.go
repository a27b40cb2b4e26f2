package contract

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "picket/test/pickettest"
)

// Of many indexes, picket reads the mappings of only those that a window reaches.
// These tests change the indexes after it has learnt which those are.

const threeFields = keywordField + `,"g":{"type":"keyword"},"h":{"type":"keyword"}`

func eventOn(day string) string {
	return `{"@timestamp":"2026-` + day + `T10:00:00Z","f":"A b","g":"A b","h":"A b"}`
}

// outlined serves five old indexes and two of the day, which have an event each. Nothing has been asked about h.
func outlined(t *testing.T) (Indexes, *Server, *Client) {
	t.Helper()
	x := NewIndexes(t)
	for n := 1; n <= 5; n++ {
		x.Create(fmt.Sprint("old", n), 1, threeFields, eventOn(fmt.Sprint("02-0", n)))
	}
	x.Create("a", 1, threeFields, eventOn("03-01"))
	x.Create("b", 1, threeFields, eventOn("03-01"))
	Admin(t, http.MethodPut, "/"+x.Pattern()+"/_mapping", `{"dynamic":true}`)

	s := Serve(t, Setup{Catalog: x.Catalog("f: {type: keyword}", "g: {type: keyword}", "h: {type: keyword}")})
	c := s.As(t, L1)
	counts(t, c, map[string]int64{`"f":"A b"`: 2})
	counts(t, c, map[string]int64{`"g":"A b"`: 2})
	return x, s, c
}

func TestANewFieldIsSearchedOnlyInTheWindowsShards(t *testing.T) {
	_, s, c := outlined(t)
	counts(t, c, map[string]int64{`"h":"A b"`: 2})

	r := s.LastRecord(t)
	Equal(t, "shards", r.Shards, 2)
	if !OnElasticsearch(t) { // It is also asked for privileges and computed fields.
		Equal(t, "requests: the mappings, the search, its proof and the look for late values", r.Requests, 4)
	}
}

func TestAChangeAmongManyIndexesIsNoticedByTheNextCall(t *testing.T) {
	const asText = keywordField + `,"g":{"type":"keyword"},"h":{"type":"text"}`
	remove := func(t *testing.T, x Indexes, name string) { Admin(t, http.MethodDelete, "/"+x.Prefix+name, "") }

	for name, tc := range map[string]struct {
		change     func(*testing.T, Indexes)
		total      int64
		incomplete string
	}{
		"one of the window is replaced": {total: 2, change: func(t *testing.T, x Indexes) {
			remove(t, x, "b")
			x.Create("b", 1, asText, eventOn("03-01"))
		}},
		"an old one is replaced by one of the window": {total: 3, change: func(t *testing.T, x Indexes) {
			remove(t, x, "old1")
			x.Create("old1", 1, asText, eventOn("03-01"))
		}},
		"one comes as another goes": {total: 3, change: func(t *testing.T, x Indexes) {
			remove(t, x, "old1")
			x.Create("c", 1, asText, eventOn("03-01"))
		}},
		"one without the time field comes as another goes": {total: 2, incomplete: "do not map the time field", change: func(t *testing.T, x Indexes) {
			remove(t, x, "old1")
			Admin(t, http.MethodPut, "/"+x.Prefix+"c", `{"settings":{"number_of_replicas":0}}`)
			x.Add("c", `{"h":"A b"}`)
		}},
		"an old one is replaced by one without the time field": {total: 2, incomplete: "do not map the time field", change: func(t *testing.T, x Indexes) {
			remove(t, x, "old1")
			Admin(t, http.MethodPut, "/"+x.Prefix+"old1", `{"settings":{"number_of_replicas":0}}`)
			x.Add("old1", `{"h":"A b"}`)
		}},
		"an old one is replaced by one whose times are words": {total: -1, change: func(t *testing.T, x Indexes) {
			remove(t, x, "old1")
			Admin(t, http.MethodPut, "/"+x.Prefix+"old1", `{"mappings":{"properties":{"@timestamp":{"type":"keyword"}}}}`)
			x.Add("old1", `{"@timestamp":"1 March","h":"A b"}`)
		}},
		"one is hidden as another comes": {total: 2, incomplete: "1 of 8 indexes are hidden", change: func(t *testing.T, x Indexes) {
			Admin(t, http.MethodPut, "/"+x.Prefix+"old1/_settings", `{"index.hidden":true}`)
			x.Create("c", 1, threeFields)
		}},
		"an old one gets a late event": {total: 3, change: func(_ *testing.T, x Indexes) {
			x.Add("old1", eventOn("03-01"))
		}},
		"one is remapped": {total: 3, change: func(t *testing.T, x Indexes) {
			Admin(t, http.MethodPut, "/"+x.Prefix+"b/_mapping", `{"properties":{"h":{"type":"keyword","ignore_above":2}}}`)
			x.Add("b", eventOn("03-01"))
		}},
		"an old one starts to take malformed times": {total: 2, incomplete: "1 events have a malformed", change: func(t *testing.T, x Indexes) {
			Admin(t, http.MethodPut, "/"+x.Prefix+"old1/_mapping", `{"properties":{"@timestamp":{"type":"date","ignore_malformed":true}}}`)
			x.Add("old1", `{"@timestamp":"1 March","h":"A b"}`)
		}},
		"one is closed": {total: 2, incomplete: "1 of 7 indexes are closed", change: func(t *testing.T, x Indexes) {
			Admin(t, http.MethodPost, "/"+x.Prefix+"old1/_close", "")
		}},
		"one is closed as another comes": {total: 2, incomplete: "1 of 8 indexes are closed", change: func(t *testing.T, x Indexes) {
			Admin(t, http.MethodPost, "/"+x.Prefix+"old1/_close", "")
			x.Create("c", 1, threeFields)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			x, _, c := outlined(t)
			tc.change(t, x)

			if tc.total < 0 {
				Contains(t, c.Refusal("count_events", `{%s,"filters":{"h":"A b"}}`, onDay), "type conflict")
				return
			}
			for range 2 {
				a := c.Answer("count_events", `{%s,"filters":{"h":"A b"}}`, onDay)
				Equal(t, "total", a.Total, tc.total)
				Equal(t, "complete", a.Incomplete == nil, tc.incomplete == "")
				Contains(t, a.Why(), tc.incomplete)
			}
		})
	}
}

func TestDailyIndexesAreFoundByTheirNamesAndByTheirEvents(t *testing.T) {
	x := NewIndexes(t)
	for day := 1; day <= 6; day++ {
		x.Create(fmt.Sprint("2026.03.0", day), 1, threeFields, eventOn(fmt.Sprint("03-0", day)))
	}
	x.Add("2026.03.06", eventOn("03-03"))

	s := Serve(t, Setup{Catalog: x.Catalog("f: {type: keyword}", "g: {type: keyword}", "h: {type: keyword}")})
	c := s.As(t, L1)
	for day, want := range []int64{1, 1, 2} {
		const arguments = `{"dataset":"ev","start":"2026-03-0%d","end":"2026-03-0%d","filters":{"%c":"A b"}}`
		a := c.Ask("count_events", arguments, day+1, day+2, 'f'+day)
		Equal(t, "total", a.Total, want)
		if day == 1 && !OnElasticsearch(t) {
			Equal(t, "requests: the mappings, two for the traits, a look for late mapping, the search and its proof", s.LastRecord(t).Requests, 6)
		}
	}
}

func TestTheEarliestEventIsFoundInAnyOfManyIndexes(t *testing.T) {
	x, _, c := outlined(t)
	start := func() string {
		return c.Ask("count_events", `{"dataset":"ev","start":"earliest","end":"2026-02-10"}`).Text
	}
	Contains(t, start(), `"2026-02-01T10:00:00Z"`, `"total":5`)

	x.Add("old3", eventOn("01-20"))
	Contains(t, start(), `"2026-01-20T10:00:00Z"`, `"total":6`)

	Admin(t, http.MethodPost, "/"+x.Prefix+"old3/_close", "")
	Contains(t, c.Answer("count_events", `{"dataset":"ev","start":"earliest"}`).Why(), "closed")
}

func TestANewRuntimeTimeFieldIsNotTakenForTheEarliestEvent(t *testing.T) {
	needsElasticsearch(t)
	const sinceEarliest = `{"dataset":"ev","start":"earliest"}`

	x, _, c := outlined(t)
	Equal(t, "before", c.Ask("count_events", sinceEarliest).Total, 7)

	Admin(t, http.MethodPut, "/"+x.Prefix+"old1/_mapping", `{"runtime":{"@timestamp":{"type":"date"}}}`)
	Contains(t, c.Refusal("count_events", sinceEarliest), "runtime field")
}

func TestAnIndexThatIsHiddenLaterIsNotLeftOutInSilence(t *testing.T) {
	hide := func(x Indexes, name string) {
		Admin(t, http.MethodPut, "/"+x.Prefix+name+"/_settings", `{"index.hidden":true}`)
	}

	x, _, c := outlined(t)
	hide(x, "old1")
	Contains(t, c.Answer("count_events", `{"dataset":"ev","start":"earliest","end":"2026-02-10"}`).Why(), "hidden")

	x, _, _ = outlined(t)
	Admin(t, http.MethodPut, "/"+x.Prefix+"b/_alias/"+x.Prefix+"write", `{}`)
	c = x.Client("f: {type: keyword}", "h: {type: keyword}")
	counts(t, c, map[string]int64{`"f":"A b"`: 2})

	hide(x, "a")
	Contains(t, c.Answer("count_events", `{%s,"filters":{"h":"A b"}}`, onDay).Why(), "hidden")
}

func TestLaterPagesOfManyIndexesHoldOnlyTheWindowsShards(t *testing.T) {
	x, _, c := outlined(t)
	x.Add("a", events(6, eventOn("03-01"))...)

	pages := c.Pages(fmt.Sprintf(`{%s,"fields":["_id"],"limit":2}`, onDay), func(a Answer) {
		if a.Page == 2 {
			x.Add("old1", eventOn("03-01")) // The point in time was taken before.
		}
	})
	Equal(t, "events", len(Column("_id", pages...)), 8)
}

func TestALaterSearchOfACallKeepsAnAliasFilter(t *testing.T) {
	x, _, _ := outlined(t)
	x.Add("a", `{"@timestamp":"2026-03-01T10:00:00Z","f":"A c","g":"other"}`)
	alias := Name()
	Admin(t, http.MethodPut, "/"+x.Pattern()+"/_alias/"+alias, `{"filter":{"term":{"g":"A b"}}}`)

	c := Serve(t, Setup{Catalog: Catalog(alias, "f: {type: keyword}", "h: {type: keyword}")}).As(t, L1)
	counts(t, c, map[string]int64{`"h":"A b"`: 2})
	counts(t, c, map[string]int64{`"f":{"contains":"A "}`: 2})
}

func TestAWideDatasetsMappingsTakeFewRequests(t *testing.T) {
	var properties, fields []string
	for n := range 300 {
		name := fmt.Sprint("request.parameters.of.some.length.field", n)
		properties = append(properties, fmt.Sprintf(`%q:{"type":"keyword"}`, name))
		fields = append(fields, name+": {type: keyword}")
	}
	const last = `"z":{"type":"nested","properties":{"name":{"type":"keyword"}}}`

	x := NewIndexes(t)
	x.Create("a", 1, strings.Join(append(properties, last), ","), atTen+`,"z":[{"name":"needle"}]}`, atTen+`}`)
	s := Serve(t, Setup{Catalog: x.Catalog(append(fields, "z.name: {type: keyword}")...)})

	Equal(t, "total", s.As(t, L1).Ask("count_events", `{%s,"text":"needle"}`, onDay).Total, 1)
	if n := s.LastRecord(t).Requests; n > 25 {
		t.Errorf("%d requests", n)
	}
}
