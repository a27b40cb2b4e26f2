package contract

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	. "picket/test/pickettest"
)

func attackerSearch(t testing.TB) string {
	day, next := incidentDay(t)
	return fmt.Sprintf(`{"dataset":"auth","start":%q,"end":%q,"filters":{"source.ip":"203.0.113.77"},"fields":["_id","@timestamp"],"limit":50}`, day, next)
}

func TestPagingReturnsEachEventOnce(t *testing.T) {
	c := Demo(t).As(t, L1)
	before := OpenSnapshots(t, "logs-auth-*")
	for _, order := range []string{"asc", "desc"} {
		pages := c.Pages(`{"order":"`+order+`",`+attackerSearch(t)[1:], func(page Answer) {
			limit, open := 300, 1
			if page.Page == 1 {
				limit, open = 160, 0
			}
			if len(page.NextCursor) > limit {
				t.Errorf("the cursor of page %d has %d characters", page.Page, len(page.NextCursor))
			}
			Equal(t, "open points in time", OpenSnapshots(t, "logs-auth-*")-before, open)
		})
		ids, times := Column("_id", pages...), Column("@timestamp", pages...)
		Equal(t, "events, distinct ones, pages", [3]int{len(ids), len(distinct(ids)), len(pages)}, [3]int{1501, 1501, 31})
		if order == "desc" {
			slices.Reverse(times)
		}
		Equal(t, "in order", slices.IsSorted(times), true)
		for i, page := range pages {
			if page.Total != 1501 || page.Page != i+1 || page.Incomplete != nil || (page.Hint != "") != (i == 0) {
				t.Errorf("page %d: %.200s", i+1, page.Text)
			}
		}
		Equal(t, "points in time left open", OpenSnapshots(t, "logs-auth-*"), before)
	}
}

func TestACursorOpensOnlyForItsOwnCall(t *testing.T) {
	s, search := Demo(t), attackerSearch(t)
	c := s.As(t, L1)
	cursor := c.Ask("search_events", search).NextCursor
	const refused = "does not belong to this call"
	for i := range cursor {
		edited := []byte(cursor)
		edited[i] = map[bool]byte{true: 'B', false: 'A'}[cursor[i] == 'A']
		Contains(t, c.Refusal("search_events", WithCursor(search, string(edited))), refused)
	}
	for _, other := range [][2]string{{"203.0.113.77", "203.0.113.78"}, {`"auth"`, `"web"`}, {"50", "40"}, {`"_id"`, `"message"`}, {`{"d`, `{"order":"desc","d`}} {
		Contains(t, c.Refusal("search_events", WithCursor(strings.Replace(search, other[0], other[1], 1), cursor)), refused)
	}
	Contains(t, s.As(t, L3).Refusal("search_events", WithCursor(search, cursor)), refused)

	catalog, err := os.ReadFile(s.Config.Catalog)
	if err != nil {
		t.Fatal(err)
	}
	changed := Serve(t, Setup{OwnLogins: true, Catalog: strings.Replace(string(catalog), "SSH logins", "Logins", 1)})
	Contains(t, changed.As(t, L1).Refusal("search_events", WithCursor(search, cursor)), refused)
}

func TestAnotherReplicaServesTheNextPageOfTheSameWindow(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, "", events(3, `{"@timestamp":"2026-03-01T10:00:0%dZ"}`)...)
	now := time.Date(2026, 3, 1, 10, 30, 0, 0, time.UTC)
	const search = `{"dataset":"ev","start":"now-1h","limit":2}`
	first := Serve(t, Setup{Catalog: x.Catalog(), Now: now}).As(t, L1).Ask("search_events", search)
	second := Serve(t, Setup{Catalog: x.Catalog(), Now: now.Add(time.Hour)}).As(t, L1).Ask("search_events", WithCursor(search, first.NextCursor))
	Equal(t, "window", second.Window, first.Window)
	Equal(t, "rows", second.Table(), "2026-03-01T10:00:02Z")
}

// events formats n documents with their numbers.
func events(n int, format string) []string {
	documents := make([]string, n)
	for i := range documents {
		documents[i] = format
		if strings.Contains(format, "%") {
			documents[i] = fmt.Sprintf(format, i)
		}
	}
	return documents
}

// The scope of the day on which fixtures put their events, and the start of such an event.
const (
	onDay = `"dataset":"ev","start":"2026-03-01","end":"2026-03-02"`
	atTen = `{"@timestamp":"2026-03-01T10:00:00Z"`
)

func TestALargePageShrinksAndItsCursorCarriesOn(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 2, `"message":{"type":"text"}`, events(30, atTen+`,"message":"%d `+strings.Repeat("é", 9000)+`"}`)...)
	c := x.Client("message: {type: text, use: search}")
	Contains(t, c.Ask("search_events", `{%s,"limit":1}`, onDay).Table(), "é…[+870")

	pages := c.Pages(`{`+onDay+`,"max_chars":3000,"fields":["_id","message"]}`, nil)
	for _, page := range pages {
		atMost(t, "a page", len(page.Text), 24000)
	}
	ids := Column("_id", pages...)
	Equal(t, "events, distinct ones, pages", [3]int{len(ids), len(distinct(ids)), len(pages)}, [3]int{30, 30, 10})

	one := c.Ask("search_events", `{%s,"filters":{"_id":%q},"fields":["message"],"max_chars":8000}`, onDay, ids[7])
	Equal(t, "one event by its id", [2]int64{one.Total, int64(strings.Count(one.Text, "é") / 100)}, [2]int64{1, 79})
}
