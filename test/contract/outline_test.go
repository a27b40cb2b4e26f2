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

	s := Serve(t, Setup{Catalog: x.Catalog("f: {type: keyword}", "g: {type: keyword}", "h: {type: keyword}")})
	c := s.As(t, L1)
	counts(t, c, map[string]int64{`"f":"A b"`: 2})
	counts(t, c, map[string]int64{`"g":"A b"`: 2})
	return x, s, c
}

func TestANewFieldCostsOneSearchOfTheWindowsShards(t *testing.T) {
	_, s, c := outlined(t)
	counts(t, c, map[string]int64{`"h":"A b"`: 2})

	r := s.LastRecord(t)
	Equal(t, "shards", r.Shards, 2)
	if !OnElasticsearch(t) { // It is also asked for privileges and computed fields.
		Equal(t, "requests: the names, the time field, the mappings and the search", r.Requests, 4)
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
		"an old one gets a late event": {total: 3, change: func(_ *testing.T, x Indexes) {
			x.Add("old1", eventOn("03-01"))
		}},
		"one is remapped": {total: 3, change: func(t *testing.T, x Indexes) {
			Admin(t, http.MethodPut, "/"+x.Prefix+"b/_mapping", `{"properties":{"h":{"type":"keyword","ignore_above":2}}}`)
			x.Add("b", eventOn("03-01"))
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

			for range 2 {
				a := c.Answer("count_events", `{%s,"filters":{"h":"A b"}}`, onDay)
				Equal(t, "total", a.Total, tc.total)
				Equal(t, "complete", a.Incomplete == nil, tc.incomplete == "")
				Contains(t, a.Why(), tc.incomplete)
			}
		})
	}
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
