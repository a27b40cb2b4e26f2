package contract

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"picket/internal/core/config"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

// These tests ask a question, change an index, and at once ask the same again.
// One index of the day stays as it is, so that no answer is an error or a zero.

const (
	steady, changing = "2026.03.01-a", "2026.03.01-b"

	asUsual    = `"f":{"type":"keyword"},"g":{"type":"keyword"},"o":{"properties":{"k":{"type":"keyword"}}}`
	usualEvent = atTen + `,"f":"A b","o":{"k":"v"}}`
)

// A change is made to the index of that name, and turns one part of an answer into another.
type change struct {
	tool, arguments string
	make            func(*testing.T, Indexes)
	before, after   string
	// only is the one engine that allows it, if there is one.
	only config.SourceType
}

func replacing(settings, properties string, documents ...string) func(*testing.T, Indexes) {
	return func(t *testing.T, x Indexes) {
		Admin(t, http.MethodDelete, "/"+x.Prefix+changing, "")
		Admin(t, http.MethodPut, "/"+x.Prefix+changing,
			`{"settings":{`+settings+`},"mappings":{"dynamic":false,"properties":{`+timeField+`,`+properties+`}}}`)
		x.Add(changing, documents...)
	}
}

func remapping(mapping string, documents ...string) func(*testing.T, Indexes) {
	return func(t *testing.T, x Indexes) {
		Admin(t, http.MethodPut, "/"+x.Prefix+changing+"/_mapping", mapping)
		x.Add(changing, documents...)
	}
}

func totalIs(n int) string { return fmt.Sprintf(`"total":%d,`, n) }

var changes = map[string]change{
	"a keyword becomes text": {
		tool: "count_events", arguments: `"filters":{"f":"A b"}`, before: totalIs(2), after: totalIs(3),
		make: replacing("", textField, usualEvent, usualEvent),
	},
	"an object becomes nested": {
		tool: "count_events", arguments: `"filters":{"o.k":"v"}`, before: totalIs(2), after: totalIs(3),
		make: replacing("", `"o":{"type":"nested","properties":{"k":{"type":"keyword"}}}`, usualEvent, usualEvent),
	},
	"long values are left out": {
		tool: "top_values", arguments: `"field":"f"`, before: `["A b",2]`, after: `["A b",3]`,
		make: remapping(`{"properties":{"f":{"type":"keyword","ignore_above":2}}}`, usualEvent),
	},
	"a field that is shown is copied to": {
		tool: "search_events", arguments: `"fields":["f"]`, before: `[["A b"],["A b"]]`, after: `["copied"]`,
		make: remapping(`{"properties":{"g":{"type":"keyword","copy_to":"f"}}}`, atTen+`,"g":"copied"}`),
	},
	"a field that is read to decide a test is copied to": {
		tool: "count_events", arguments: `"filters":{"f":{"contains":"a B"}}`, before: totalIs(2), after: totalIs(3),
		make: remapping(`{"properties":{"g":{"type":"keyword","copy_to":"f"}}}`, atTen+`,"g":"A b"}`),
	},
	"a runtime field hides one": {
		tool: "count_events", arguments: `"filters":{"f":"A b"}`, before: totalIs(2), after: "runtime field hides",
		make: remapping(`{"runtime":{` + keywordField + `}}`), only: config.Elasticsearch,
	},
	"an older index gets a late event": {
		tool: "count_events", arguments: `"filters":{"f":"A b"}`, before: totalIs(2), after: totalIs(3),
		make: func(_ *testing.T, x Indexes) { x.Add("2026.02.01", usualEvent) },
	},
	"one comes and is closed": {
		tool: "count_events", arguments: `"filters":{"f":"A b"}`, before: totalIs(2), after: "indexes are closed",
		make: func(t *testing.T, x Indexes) {
			x.Create("2026.03.01-c", 1, asUsual, usualEvent)
			Admin(t, http.MethodPost, "/"+x.Prefix+"2026.03.01-c/_close", "")
		},
	},
}

func TestAChangeIsNoticedByTheNextCallOfTheSameQuestion(t *testing.T) {
	for name, c := range changes {
		t.Run(name, func(t *testing.T) {
			if c.only == config.Elasticsearch {
				needsElasticsearch(t)
			}

			x := NewIndexes(t)
			for day := 1; day <= 4; day++ {
				x.Create(fmt.Sprint("2026.02.0", day), 1, asUsual)
			}
			x.Add("2026.02.01", `{"@timestamp":"2026-02-01T10:00:00Z"}`)
			x.Create(steady, 1, asUsual, usualEvent)
			x.Create(changing, 1, asUsual, usualEvent)

			clients := clientsOfEachSort(t, x)
			for sort, client := range clients {
				for range 3 { // The first reads every index, the second the window's, and the third guesses.
					Contains(t, sort+client.Ask(c.tool, `{%s,%s}`, onDay, c.arguments).Text, c.before)
				}
			}

			c.make(t, x)
			for sort, client := range clients {
				Contains(t, sort+client.Answer(c.tool, `{%s,%s}`, onDay, c.arguments).Text, c.after)
			}
		})
	}
}

// clientsOfEachSort serves some indexes in each way that picket reads differently.
func clientsOfEachSort(t *testing.T, x Indexes) map[string]*Client {
	t.Helper()
	fields := []string{"f: {type: keyword}", "o.k: {type: keyword}"}
	few := x.Prefix + "2026.03.*," + x.Prefix + "2026.02.01"

	clients := map[string]*Client{
		"many":  x.Client(fields...),
		"few":   Serve(t, Setup{Catalog: Catalog(few, fields...)}).As(t, L1),
		"daily": x.Client(append(fields, "    daily: YYYY.MM.DD")...),
	}
	if !OnElasticsearch(t) && estatetest.Shared(t).Status.Security {
		clients["with read alone"] = reading(t, x.Pattern(), `"read"`, 10_000, fields...)
	}
	return clients
}

func TestAnIndexThatStopsMappingNewFieldsIsNoticedByTheNextCall(t *testing.T) {
	x := mappedAs(t, "", `"properties":{`+timeField+`}`, atTen+`}`)
	x.Create("b", 1, keywordField, holding(`"v"`)...)
	c := x.Client("f: {type: keyword}")
	Equal(t, "before", c.Answer("count_events", `{%s,"filters":{"f":"v"}}`, onDay).Total, 1)

	Admin(t, http.MethodPut, "/"+x.Prefix+"a/_mapping", `{"dynamic":false}`)
	x.Add("a", holding(`"v"`)...)
	counts(t, c, map[string]int64{`"f":"v"`: 2})
}

// Few events would simply be read, so these have many. The replacement has as many, and numbers them alike.
func TestWhatWasLearntOfAnIndexIsNotTakenForItsReplacement(t *testing.T) {
	for name, tc := range map[string]struct {
		kind, settings, sought, filler, last, filters string
		before, after                                 int64
	}{
		"no fraction was cut": {kind: "long", sought: "7", filler: "7", last: "7.5", filters: `"filters":{"f":7}`, before: 6001, after: 6000},
		"the analyzer is standard": {
			kind: "text", settings: `"analysis.analyzer.default":{"type":"standard","max_token_length":6}`,
			sought: `"backup2"`, filler: `"accepted"`, last: `"failed for backup2"`, filters: `"text":"backup2"`, before: 1, after: 2,
		},
	} {
		t.Run(name, func(t *testing.T) {
			mapping, field := `"f":{"type":"`+tc.kind+`"}`, "f: {type: "+tc.kind+"}"
			x := NewIndexes(t)
			x.Create(steady, 1, mapping, holding(tc.sought)...)
			x.Create(changing, 1, mapping, times(6000, tc.filler)...)

			clients := []*Client{x.Client(field)}
			if !OnElasticsearch(t) && estatetest.Shared(t).Status.Security {
				clients = append(clients, reading(t, x.Pattern(), `"read"`, 10_000, field))
			}
			for _, c := range clients {
				Equal(t, "before", c.Ask("count_events", `{%s,%s}`, onDay, tc.filters).Total, tc.before)
			}

			replacing(tc.settings, mapping, append(times(5999, tc.filler), holding(tc.last)...)...)(t, x)
			for _, c := range clients {
				Equal(t, "after", c.Ask("count_events", `{%s,%s}`, onDay, tc.filters).Total, tc.after)
			}
		})
	}
}

func TestAMalformedTimeIsNoticedByTheNextCall(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"@timestamp":{"type":"date","ignore_malformed":true},`+keywordField, holding(`"v"`)...)
	c := x.Client("f: {type: keyword}")
	everyLogTool(c, onDay)

	x.Add("a", `{"@timestamp":"teatime","f":"v"}`)
	for _, a := range everyLogTool(c, onDay) {
		Contains(t, a.Text, "1 events have a malformed @timestamp")
	}
}

func TestANestedFieldThatIsCopiedToIsNoticedByTheNextCall(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, `"o":{"type":"nested","properties":{"k":{"type":"keyword"}}}`, atTen+`,"o":{"k":"v"}}`)
	c := x.Client("o.k: {type: keyword}")
	counts(t, c, map[string]int64{`"o.k":"v"`: 1})

	const copying = `{"properties":{"o":{"type":"nested","properties":{"j":{"type":"keyword","copy_to":"o.k"}}}}}`
	Admin(t, http.MethodPut, "/"+x.Prefix+"a/_mapping", copying)
	Contains(t, c.Answer("count_events", `{%s,"filters":{"o.k":"v"}}`, onDay).Why(), "copy_to")
}

func TestAHiddenValueStaysHiddenOnceItsAnalyzerIsAnother(t *testing.T) {
	const mapping = keywordField + `,"badge":{"type":"text"}`
	filler := events(2500, atTen+`,"f":"queued","badge":"b%d"}`)
	x := NewIndexes(t)
	x.Create(changing, 1, mapping, filler...)

	c := x.Client("f: {type: keyword}", "badge: {type: text, allowed: ["+L3+"]}")
	Equal(t, "before", ranking(c), "queued 2500")

	const cutting = `"analysis.analyzer.default":{"type":"standard","max_token_length":3}`
	replacing(cutting, mapping, append(filler, atTen+`,"f":"zx4711 holder kq0815","badge":"zx4711 holder kq0815"}`)...)(t, x)
	Equal(t, "after", ranking(c), "queued 2500; [withheld] 1")
}

func TestAnIndexThatClosesWhileItsEventsAreReadIsNotLeftOutInSilence(t *testing.T) {
	for tool, arguments := range map[string]string{
		"timeline":     `"start":"2026-03-01","end":"2026-03-02"`,
		"count_events": onDay + `,"filters":{"f":{"contains":"e l"}}`,
	} {
		x := NewIndexes(t)
		x.Create("a", 1, textField, events(600, atTen+`,"f":"one line"}`)...)
		x.Create("b", 1, textField, `{"@timestamp":"2026-03-01T11:00:00Z","f":"the last"}`)

		var once sync.Once
		c := relayed(t, x.Catalog("f: {type: text}"), func(_ *http.Request, reply []byte) []byte {
			if bytes.Count(reply, []byte(`"one line"`)) > 400 { // The first batch.
				once.Do(func() { Admin(t, http.MethodPost, "/"+x.Prefix+"b/_close", "") })
			}
			return reply
		})

		text := c.Try(tool, "{%s}", arguments).Text
		if !strings.Contains(text, "changed during the call") && !strings.Contains(text, "indexes are closed") {
			t.Errorf("%s: %s", tool, text)
		}
	}
}

// relayed serves a catalog through a relay that sees each of the log store's replies, and may change it.
func relayed(t *testing.T, catalog string, see func(r *http.Request, reply []byte) []byte) *Client {
	relay := httptest.NewServer(Relay(t, func(w http.ResponseWriter, r *http.Request, status int, reply []byte) {
		reply = see(r, reply)
		w.WriteHeader(status)
		_, _ = w.Write(reply)
	}))
	t.Cleanup(relay.Close)

	return Serve(t, Setup{Catalog: catalog, Edit: func(cfg *config.Config) {
		cfg.Sources["siem"] = config.Source{Type: cfg.Sources["siem"].Type, URL: relay.URL}
	}}).As(t, L1)
}
