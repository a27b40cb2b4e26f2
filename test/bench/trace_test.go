package bench

import (
	"encoding/json"
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"picket/internal/core/answer"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

var datasets = flag.Int("datasets", 300, "how many datasets BenchmarkTraceManyDatasets searches")

// BenchmarkTraceManyDatasets traces an address that one of many datasets holds.
func BenchmarkTraceManyDatasets(b *testing.B) {
	const arguments = `{"value":"203.0.113.7","start":"2026-03-01","end":"2026-03-02"}`

	allowShards(b, estatetest.Shared(b), *datasets)
	s := Serve(b, Setup{Catalog: addDatasets(b, *datasets)})
	c := s.As(b, L1)

	header("Datasets", "Call", "Time (ms)", "Requests for a dataset", "The engine's `took` (ms)", "Without a hit", "Not searched in full")
	for _, call := range []string{"first", "second", "third"} {
		began := time.Now()
		a := c.Answer("trace_indicator", arguments)
		took := timings{time.Since(began)}
		Equal(b, "events", a.Total, 1)

		var coverage answer.Coverage
		Must(b, json.Unmarshal([]byte(a.Text), &coverage))
		cost := s.LastRecord(b)
		row(*datasets, call, took.median(), float64(cost.Requests)/float64(*datasets), cost.TookMS, len(coverage.None), len(coverage.NotSearched))

		time.Sleep(*pause)
	}
}

// addDatasets gives each an index of its own, and returns their catalog.
func addDatasets(b *testing.B, count int) string {
	const (
		properties = `"source.ip":{"type":"ip"},"host.name":{"type":"keyword"},"user.name":{"type":"keyword"},"message":{"type":"text"}`
		event      = `{"@timestamp":"2026-03-01T10:00:00Z","source":{"ip":%q},"host":{"name":"web-%d"},"user":{"name":"alice"},"message":"a login"}`
	)
	fields := []string{
		"source.ip: {type: ip, entity: ip}", "host.name: {type: keyword, entity: host}", "user.name: {type: keyword, entity: user}", "message: {type: text}",
	}

	x := NewIndexes(b)
	catalog := "version: 1\ndatasets:\n"
	for n := range count {
		var events []string
		for i := range eventsADay {
			events = append(events, fmt.Sprintf(event, fmt.Sprint("10.0.0.", i), i))
		}
		if n == 0 {
			events = append(events, fmt.Sprintf(event, "203.0.113.7", 0))
		}

		name := fmt.Sprintf("d%04d", n)
		x.Create(name, 1, properties, events...)
		_, dataset, _ := strings.Cut(Catalog(x.Prefix+name+"*", fields...), "  ev:")
		catalog += "  " + name + ":" + dataset
	}
	return catalog
}
