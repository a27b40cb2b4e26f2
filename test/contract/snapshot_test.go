package contract

import (
	"fmt"
	"net/http"
	"testing"

	. "picket/test/pickettest"
)

// requireEachOnce requires complete pages whose first column has n distinct values, each once.
func requireEachOnce(t *testing.T, pages []Answer, n int) {
	t.Helper()
	values := Column(pages[0].Columns[0], pages...)
	Equal(t, "events, and distinct ones", [2]int{len(values), len(distinct(values))}, [2]int{n, n})
	for _, page := range pages {
		if page.Total != int64(n) || page.Incomplete != nil {
			t.Errorf("page %d: total %d, incomplete %q", page.Page, page.Total, page.Incomplete)
		}
	}
}

// tiedEvents fills two indexes of two shards with 100 events of one time, whose ids repeat across the indexes.
func tiedEvents(t *testing.T) Indexes {
	t.Helper()
	x := NewIndexes(t)
	for _, name := range []string{"a", "b"} {
		x.Create(name, 2, keywordField, events(50, `{"create":{"_id":"%d"}}`+"\n"+atTen+`,"f":"`+name+`%[1]d"}`)...)
	}
	return x
}

const tiedSearch = `{` + onDay + `,"fields":["f"],"limit":7}`

func TestTiesAreNotLostBetweenPages(t *testing.T) {
	x := tiedEvents(t)
	c := x.Client("f: {type: keyword}")
	for _, more := range []string{`"limit":7`, `"limit":7,"order":"desc"`, `"limit":1`, `"limit":50`} {
		requireEachOnce(t, c.Pages(`{`+onDay+`,"fields":["f"],`+more+`}`, nil), 100)
	}
	Equal(t, "open", OpenSnapshots(t, x.Pattern()), 0)
}

func TestPagingStaysExactWhileEventsArriveAndSegmentsMerge(t *testing.T) {
	x := tiedEvents(t)
	requireEachOnce(t, x.Client("f: {type: keyword}").Pages(tiedSearch, func(page Answer) {
		if page.Page > 1 {
			x.Add("a", holding(`"new"`)...)
		}
		Admin(t, http.MethodPost, "/"+x.Pattern()+"/_forcemerge?max_num_segments=1", "")
	}), 100)
}

func TestAnEventThatArrivesBeforePageTwoIsAnnounced(t *testing.T) {
	for _, limit := range []int{7, 50} { // Page two opens a point in time, or is the last.
		x := tiedEvents(t)
		pages := x.Client("f: {type: keyword}").Pages(fmt.Sprintf(`{%s,"fields":["f"],"limit":%d}`, onDay, limit), func(page Answer) {
			if page.Page == 1 {
				x.Add("a", `{"@timestamp":"2026-03-01T09:00:00Z","f":"late"}`)
			}
		})
		Equal(t, "events", len(distinct(Column("f", pages...))), 100)
		Contains(t, pages[1].Why(), "from 100 to 101")
		Contains(t, pages[len(pages)-1].Why(), "held 100 events")
	}
}

func TestNanosecondsArePagedInOrder(t *testing.T) {
	x := NewIndexes(t)
	x.Create("nanos", 2, `"@timestamp":{"type":"date_nanos"}`, events(60, `{"@timestamp":"2026-03-01T10:00:00.0000001%02dZ"}`)...)
	x.Create("millis", 1, "", atTen+"}", `{"@timestamp":"2026-03-01T10:00:00.001Z"}`, `{"@timestamp":"2026-03-01T11:00:00Z"}`)
	c := x.Client()
	for order, ends := range map[string]string{"asc": "10:00:00Z 11:00:00Z", "desc": "11:00:00Z 10:00:00Z"} {
		pages := c.Pages(`{`+onDay+`,"limit":8,"order":"`+order+`"}`, nil)
		requireEachOnce(t, pages, 63)
		times := Column("@timestamp", pages...)
		Equal(t, "first and last", times[0][11:]+" "+times[62][11:], ends)
	}
	Equal(t, "a window of nanoseconds", c.Ask("count_events", `{"dataset":"ev","start":"2026-03-01T10:00:00.000000110Z","end":"2026-03-01T10:00:00.000000113Z"}`).Total, 3)
}

func TestAnEventWithSeveralTimesIsPagedOnce(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, "", events(9, `{"@timestamp":["2026-03-01T10:00:0%dZ","2026-03-01T11:00:00Z"]}`)...)
	for _, order := range []string{"asc", "desc"} {
		requireEachOnce(t, x.Client().Pages(`{`+onDay+`,"fields":["_id"],"limit":2,"order":"`+order+`"}`, nil), 9)
	}
}

func TestPagingKeepsAnAliasFilter(t *testing.T) {
	x, alias := tiedEvents(t), Name()
	Admin(t, http.MethodPut, "/"+x.Pattern()+"/_alias/"+alias, `{"filter":{"regexp":{"f":".1.?"}}}`)
	requireEachOnce(t, Serve(t, Setup{Catalog: Catalog(alias, "f: {type: keyword}")}).As(t, L1).Pages(tiedSearch, nil), 22)
}

func TestAPointInTimeHoldsOnlyTheWindowsIndexes(t *testing.T) {
	x := tiedEvents(t)
	x.Create("old", 3, keywordField, `{"@timestamp":"2026-01-01T00:00:00Z"}`)
	x.Client("f: {type: keyword}").Pages(tiedSearch, func(page Answer) {
		Equal(t, fmt.Sprint("shards held after page ", page.Page), OpenSnapshots(t, x.Pattern()), min(page.Page-1, 1)*4)
	})
}

func TestAnExpiredCursorCarriesOn(t *testing.T) {
	x := tiedEvents(t)
	requireEachOnce(t, x.Client("f: {type: keyword}").Pages(tiedSearch, func(page Answer) {
		if page.Page%3 == 0 {
			if OnElasticsearch(t) { // It cannot close all points in time, but drops those of an index that closes.
				Admin(t, http.MethodPost, "/"+x.Pattern()+"/_close", "")
				Admin(t, http.MethodPost, "/"+x.Pattern()+"/_open", "")
			} else {
				Admin(t, http.MethodDelete, "/_search/point_in_time/_all", "")
			}
			Equal(t, "open once expired", OpenSnapshots(t, x.Pattern()), 0)
			Admin(t, http.MethodPost, "/"+x.Pattern()+"/_forcemerge?max_num_segments=1", "")
		}
	}), 100)
	Equal(t, "open", OpenSnapshots(t, x.Pattern()), 0)
}

func TestAnIndexDeletedUnderACursorIsAnnounced(t *testing.T) {
	x := tiedEvents(t)
	pages := x.Client("f: {type: keyword}").Pages(tiedSearch, func(page Answer) {
		if page.Page == 3 {
			Admin(t, http.MethodDelete, "/"+x.Prefix+"b", "")
		}
	})
	Contains(t, pages[3].Why(), "from 100 to 50")
	Equal(t, "open", OpenSnapshots(t, x.Pattern()), 0)
}

func TestPagingIsWholeWhenThereIsRoomForOnlySomeShards(t *testing.T) {
	if OnElasticsearch(t) {
		t.Skip("Elasticsearch has no limit on points in time")
	}
	x := tiedEvents(t)
	const setting = `{"transient":{"search.max_open_pit_context":%s}}`
	Admin(t, http.MethodPut, "/_cluster/settings", fmt.Sprintf(setting, fmt.Sprint(OpenSnapshots(t, "*")+3)))
	t.Cleanup(func() { Admin(t, http.MethodPut, "/_cluster/settings", fmt.Sprintf(setting, "null")) })
	requireEachOnce(t, x.Client("f: {type: keyword}").Pages(tiedSearch, nil), 100)
	Equal(t, "open", OpenSnapshots(t, x.Pattern()), 0)
}

func TestPagingNeedsNoRightToAPointInTime(t *testing.T) {
	x := tiedEvents(t)
	serve := func(actions string) *Client {
		login := Login(t, `{"index_patterns":["`+x.Pattern()+`"],"allowed_actions":[`+actions+`]}`)
		return Serve(t, Setup{Catalog: x.Catalog("f: {type: keyword}"), Edit: login}).As(t, L1)
	}
	const search = `"indices:data/read/search*"`
	c := serve(search + `,"indices:data/read/field_caps*","indices:admin/mappings/fields/get*","indices:admin/resolve/index"`)
	requireEachOnce(t, c.Pages(tiedSearch, nil), 100)

	pages := serve(search).Pages(tiedSearch, nil)
	Equal(t, "events for a login that can only search", len(distinct(Column("f", pages...))), 100)
	Contains(t, pages[0].Why(), "may not read these indexes' mappings")
}
