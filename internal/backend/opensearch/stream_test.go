package opensearch_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/query/querytest"
	"picket/internal/core/refusal"
	. "picket/test/pickettest"
)

func TestAStreamGivesEachEventOnceAndInOrder(t *testing.T) {
	// Few times and several shards, so that batches end among events that tie.
	const events = 1300
	var documents []string
	for i := range events {
		documents = append(documents, fmt.Sprintf(`{"@timestamp":"2026-03-01T00:00:0%dZ","n":%d}`, i%3, i))
	}
	x := NewIndexes(t)
	x.Create("a", 3, `"n":{"type":"long"}`, documents...)

	cfg := Config(t, Setup{Catalog: x.Catalog("n: {type: long}")})
	c, err := catalog.Load(cfg)
	Must(t, err)
	http, err := conn.NewHTTP(cfg.Sources["siem"], cfg.Personas[L1]["siem"])
	Must(t, err)
	defer http.Close()
	client := opensearch.New(http, cfg.Limits)

	scope, err := querytest.Builder().Scope(c.View(L1).Datasets[0])
	Must(t, err)
	scan, err := scope.Scan(events, "n")
	Must(t, err)
	stream, err := client.Stream(t.Context(), scan)
	Must(t, err)

	var times []time.Time
	seen := map[string]bool{}
	for e, err := range stream.Events {
		Must(t, err)
		times = append(times, e.Time)
		seen[query.Spell(e.Values[0])] = true
	}
	Equal(t, "total, delivered, different", [3]int{int(stream.Total), len(times), len(seen)}, [3]int{events, events, events})
	Equal(t, "oldest first", slices.IsSortedFunc(times, time.Time.Compare), true)

	scan.Most--
	if _, err := client.Stream(t.Context(), scan); !refusal.Is(err, refusal.OverLimit) {
		t.Errorf("one event over the bound: got %v", err)
	}
}
