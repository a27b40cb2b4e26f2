package service

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"picket/internal/core/config"
	. "picket/test/pickettest"
)

// relayed serves the estate through a relay, which shows each request to see before it answers.
func relayed(t *testing.T, extra string, see func(*http.Request)) *Server {
	relay := httptest.NewServer(Relay(t, func(w http.ResponseWriter, r *http.Request, status int, reply []byte) {
		see(r)
		w.WriteHeader(status)
		_, _ = w.Write(reply)
	}))
	t.Cleanup(relay.Close)
	return Serve(t, Setup{Extra: extra, Edit: func(cfg *config.Config) {
		cfg.Sources["siem"] = config.Source{Type: cfg.Sources["siem"].Type, URL: relay.URL}
	}})
}

func TestARateLimitHoldsForOneCallerOnly(t *testing.T) {
	s := Serve(t, Setup{Extra: "limits: {calls_per_minute: 2}"})
	url := s.Listen(t)
	ana, bo := Dial(t, url, Token(t, s.Config, "ana", L1)), Dial(t, url, Token(t, s.Config, "bo", L1))
	ana.Ask("list_datasets", `{}`)
	ana.Ask("list_datasets", `{}`)
	Contains(t, ana.Refusal("list_datasets", `{}`), "2 calls a minute. Retry in ")
	Equal(t, "reason", s.LastRecord(t).Reason, "throttled")
	bo.Ask("list_datasets", `{}`)
}

func TestCallersAndSourcesHaveSoManySlots(t *testing.T) {
	var held atomic.Bool
	arrived, release := make(chan bool, 1), make(chan bool)
	s := relayed(t, "limits: {caller_concurrency: 1, source_concurrency: 1, queue_wait: 2s}", func(*http.Request) {
		if held.CompareAndSwap(false, true) {
			arrived <- true
			<-release
		}
	})
	url := s.Listen(t)
	ana, bo := Dial(t, url, Token(t, s.Config, "ana", L1)), Dial(t, url, Token(t, s.Config, "bo", L3))
	var first sync.WaitGroup
	first.Go(func() { _, _ = ana.Call(t.Context(), "count_events", json.RawMessage(lastDay)) })
	<-arrived
	Contains(t, ana.Refusal("list_datasets", `{}`), "1 calls under way", "Retry")
	Contains(t, bo.Refusal("count_events", lastDay), "busy", "Retry in 5 s")
	bo.Ask("find_assets", `{}`)
	close(release)
	first.Wait()
	bo.Ask("count_events", lastDay)
}

func TestAQueryMayReachSoManyShards(t *testing.T) {
	x := NewIndexes(t)
	for day := 1; day <= 3; day++ {
		x.Create(fmt.Sprint(day), 1, "", fmt.Sprintf(`{"@timestamp":"2026-03-0%dT10:00:00Z"}`, day))
	}
	c := Serve(t, Setup{Catalog: x.Catalog(), Extra: "limits: {shards: 2}"}).As(t, L1)
	for range 2 {
		Equal(t, "two days", c.Ask("count_events", `{"dataset":"ev","start":"2026-03-01","end":"2026-03-03"}`).Total, 2)
		Contains(t, c.Refusal("count_events", `{"dataset":"ev","start":"2026-03-01","end":"2026-03-04"}`), "3 shards, over the limit of 2")
	}
}

func TestACallerHoldsSoManyPointsInTime(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, "", slices.Repeat([]string{`{"@timestamp":"2026-03-01T10:00:00Z"}`}, 9)...)
	c := Serve(t, Setup{Catalog: x.Catalog(), Extra: "limits: {open_cursors: 2}"}).As(t, L1)
	const search = `{"dataset":"ev","start":"2026-03-01","end":"2026-03-02","limit":2,"fields":["_id"]}`
	for range 4 {
		c.Ask("search_events", WithCursor(search, c.Ask("search_events", search).NextCursor))
	}
	Equal(t, "open", OpenSnapshots(t, x.Pattern()), 2)
	Equal(t, "paging goes on without one", len(slices.Compact(slices.Sorted(slices.Values(Column("_id", c.Pages(search, nil)...))))), 9)
}
