package contract

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"picket/internal/core/answer"
	"picket/internal/core/config"
	. "picket/test/pickettest"
)

// A trace through many datasets reads their mappings together, and decides a small one from its first events.

const (
	sweptProperties = keywordField + `,"g":{"type":"keyword"},"message":{"type":"text"}`
	sweptFields     = "f: {type: keyword, entity: host}, g: {type: keyword}, message: {type: text}"
	otherHost       = atTen + `,"f":"db01","g":"a","message":"a login"}`
)

// uneventful makes some datasets in which web01 does not occur, and returns their entries.
func uneventful(x Indexes, count int) (datasets []string) {
	for n := range count {
		name := fmt.Sprintf("plain%02d", n)
		x.Create(name, 1, sweptProperties, events(3, otherHost)...)
		datasets = append(datasets, logsNamed(name, x.Prefix+name+"*", sweptFields, ""))
	}
	return datasets
}

func TestADatasetWithoutAHitCostsTwoSearches(t *testing.T) {
	const count, shared = 12, 6

	s := Serve(t, Setup{Catalog: catalogOf(uneventful(NewIndexes(t), count)...)})
	Equal(t, "none", len(traceOf(t, s.As(t, L1), "web01").None), count)
	atMost(t, "requests", s.LastRecord(t).Requests, 2*count+shared+1) // Elasticsearch is asked for privileges.
}

func TestManyDatasetsAreTracedAsEachIsAlone(t *testing.T) {
	const hit = atTen + `,"f":"web01","g":"b"}`

	x := NewIndexes(t)
	others := uneventful(x, 7)
	x.Create("few", 1, sweptProperties, otherHost, hit, atTen+`,"g":"a","message":"ping web01"}`)
	x.Create("late", 2, sweptProperties, append(events(150, `{"@timestamp":"2026-03-01T09:00:00Z","g":"a"}`), hit)...)
	x.Create("texts", 1, `"f":{"type":"text"},"g":{"type":"keyword"},"message":{"type":"keyword","ignore_above":4}`,
		hit, atTen+`,"message":"ping web01"}`)
	x.Create("nested", 1, `"o":{"type":"nested","properties":{"f":{"type":"keyword"}}}`, atTen+`,"o":[{"f":"a"},{"f":"web01"}]}`)
	x.Create("object", 1, `"o":{"properties":{"f":{"type":"keyword"}}}`, atTen+`,"o":{"f":"web01"}}`)
	x.Create("quiet", 1, sweptProperties, `{"@timestamp":"2026-02-01T10:00:00Z","f":"web01"}`)
	x.Create("shut1", 1, sweptProperties, hit)
	x.Create("shut2", 1, sweptProperties, hit)
	Admin(t, http.MethodPost, "/"+x.Prefix+"shut2/_close", "")
	Admin(t, http.MethodPut, "/"+x.Prefix+"few/_alias/"+x.Prefix+"view", `{"filter":{"term":{"g":"a"}}}`)

	setup := Setup{}
	odd := map[string]string{
		"few":     logsNamed("few", x.Prefix+"few", sweptFields, ""),
		"where":   logsNamed("where", x.Prefix+"few", sweptFields, ", where: {g: b}"),
		"view":    logsNamed("view", x.Prefix+"view", sweptFields, ""),
		"late":    logsNamed("late", x.Prefix+"late", sweptFields, ""),
		"texts":   logsNamed("texts", x.Prefix+"texts", sweptFields, ""),
		"nested":  logsNamed("nested", x.Prefix+"nested", "o.f: {type: keyword}", ""),
		"object":  logsNamed("object", x.Prefix+"object", "o.f: {type: keyword}", ""),
		"quiet":   logsNamed("quiet", x.Prefix+"quiet", sweptFields, ""),
		"shut":    logsNamed("shut", x.Prefix+"shut*", sweptFields, ""),
		"missing": logsNamed("missing", x.Prefix+"missing*", sweptFields, ""),
	}
	all := others
	for _, entry := range odd {
		all = append(all, entry)
	}

	setup.Catalog = catalogOf(all...)
	together := traceOf(t, Serve(t, setup).As(t, L1), "web01")
	Equal(t, "total", together.Total, 10)
	Contains(t, marshal(t, together.Incomplete), "shut: 1 of 2 indexes are closed")

	for name, entry := range odd {
		setup.Catalog = catalogOf(entry, others[0])
		alone := traceOf(t, Serve(t, setup).As(t, L1), "web01")
		Equal(t, name, marshal(t, sightingOf(together, name)), marshal(t, sightingOf(alone, name)))
		Equal(t, name, together.NotSearched.Get(name), alone.NotSearched.Get(name))
	}

	t.Run("a field that the log store masks", func(t *testing.T) {
		setup.Edit = Login(t, `{"index_patterns":["`+x.Pattern()+`"],"allowed_actions":["read"],"masked_fields":["f"]}`)
		setup.Catalog = catalogOf(append(others, odd["late"], odd["quiet"])...)

		masked := traceOf(t, Serve(t, setup).As(t, L1), "web01")
		Equal(t, "none", masked.None, []string{"quiet"})
		Contains(t, masked.NotSearched.Get("plain00"), "masks f")
	})
}

func TestAnIndexThatClosesAfterTheSharedReadingIsNotLeftOutInSilence(t *testing.T) {
	for _, target := range []string{"day*", "alias"} {
		x := NewIndexes(t)
		datasets := append(uneventful(x, 7), logsNamed("closing", x.Prefix+target, sweptFields, ""))
		x.Create("day1", 1, sweptProperties, otherHost)
		x.Create("day2", 1, sweptProperties, atTen+`,"f":"web01"}`)
		Admin(t, http.MethodPut, "/"+x.Prefix+"day*/_alias/"+x.Prefix+"alias", "")

		var once sync.Once
		edit := relayedAfter(t, func(r *http.Request) {
			if r.URL.Path == "/"+x.Prefix+target+"/_search" {
				once.Do(func() { Admin(t, http.MethodPost, "/"+x.Prefix+"day2/_close", "") })
			}
		})

		found := traceOf(t, Serve(t, Setup{Catalog: catalogOf(datasets...), Edit: edit}).As(t, L1), "web01")
		Contains(t, found.NotSearched.Get("closing"), "1 of 2 indexes are closed")
	}
}

// relayedAfter lets a test act before each request reaches the log store.
func relayedAfter(t *testing.T, act func(*http.Request)) func(*config.Config) {
	relay := Relay(t, func(w http.ResponseWriter, _ *http.Request, status int, reply []byte) {
		w.WriteHeader(status)
		_, _ = w.Write(reply)
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		act(r)
		relay.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)

	return func(cfg *config.Config) {
		cfg.Sources["siem"] = config.Source{Type: cfg.Sources["siem"].Type, URL: server.URL}
	}
}

func TestEachOfManyDatasetsIsWarnedOfItsOwnMalformedTimes(t *testing.T) {
	const lenient = `"@timestamp":{"type":"date","ignore_malformed":true},` + sweptProperties

	x := NewIndexes(t)
	datasets := uneventful(x, 5)
	for name, malformed := range map[string]int{"clean": 0, "once": 1, "twice": 2} {
		x.Create(name, 1, lenient, append(events(malformed, `{"@timestamp":"teatime"}`), otherHost)...)
		datasets = append(datasets, logsNamed(name, x.Prefix+name, sweptFields, ""))
	}

	gaps := traceOf(t, Serve(t, Setup{Catalog: catalogOf(datasets...)}).As(t, L1), "web01").NotSearched
	Contains(t, gaps.Get("once"), "1 events have a malformed")
	Contains(t, gaps.Get("twice"), "2 events have a malformed")
	Equal(t, "clean", gaps.Get("clean"), "")
}

func TestDatasetsOfTheSameDaysEachHaveTheirOwnStrays(t *testing.T) {
	const (
		properties = keywordField + `,"seen":{"type":"date"}`
		entry      = `  %s: {source: siem, index: "%s", daily: YYYY.MM.DD, time_field: "%s", allowed: [l1_analyst], ` +
			`fields: {"@timestamp": {type: date}, seen: {type: date}, f: {type: keyword}}}` + "\n"
	)

	x := NewIndexes(t)
	for _, day := range []string{"02-27", "03-01"} {
		event := `{"@timestamp":"2026-` + day + `T10:00:00Z","seen":"2026-03-01T10:00:00Z","f":"a"}`
		x.Create("2026."+strings.ReplaceAll(day, "-", "."), 1, properties, event)
	}

	catalog := catalogOf(fmt.Sprintf(entry, "logged", x.Pattern(), "@timestamp"), fmt.Sprintf(entry, "seen", x.Pattern(), "seen"))
	c := Serve(t, Setup{Catalog: catalog}).As(t, L1)
	Equal(t, "logged", c.Ask("search_events", `{"dataset":"logged",%s,"fields":["*"]}`, traceDay).Total, 1)
	Equal(t, "seen", c.Ask("count_events", `{"dataset":"seen",%s}`, traceDay).Total, 2)
}

func sightingOf(a answer.Trace, dataset string) *answer.Sighting {
	for _, s := range a.Datasets {
		if s.Dataset == dataset {
			return &s
		}
	}
	return nil
}
