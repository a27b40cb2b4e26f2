package bench

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"picket/internal/estate"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

// BenchmarkInsideValues times what makes the engine walk through a field, on one shard where every command line differs.
func BenchmarkInsideValues(b *testing.B) {
	e, binary := estatetest.Own(b, "bench"), buildPicket(b)

	const day = `"start":"2026-03-01","end":"2026-03-02"`
	const minute = `"start":"2026-03-01T12:00:00Z","end":"2026-03-01T12:01:00Z"`
	const quietMinute = `"start":"2026-03-01T10:00:00Z","end":"2026-03-01T10:01:00Z"`
	const one = `"filters":{"command":{"contains":"sekurlsa"}}`

	tests := []string{`{"command":{"contains":"sekurlsa"}}`}
	for i := range 19 {
		tests = append(tests, fmt.Sprintf(`{"command":{"contains":"rare%d"}}`, i))
	}
	twenty := `"filters":{"$or":[` + strings.Join(tests, ",") + `]}`

	questions := []struct{ name, tool, arguments string }{
		{"`contains`, a day", "count_events", `"dataset":"ev",` + day + "," + one},
		{"`contains`, a minute", "count_events", `"dataset":"ev",` + minute + "," + one},
		{"The same without a match, and why", "count_events", `"dataset":"ev",` + quietMinute + "," + one},
		{"`contains`, a third of the events match", "count_events", `"dataset":"ev",` + day + `,"filters":{"command":{"contains":"svchost"}}`},
		{"20 of them under `$or`, a day", "count_events", `"dataset":"ev",` + day + "," + twenty},
		{"20 of them, a minute", "count_events", `"dataset":"ev",` + minute + "," + twenty},
		{"`text`, a day", "count_events", `"dataset":"ev",` + day + `,"text":"sekurlsa"`},
		{"A trace, a day", "trace_indicator", day + `,"value":"203.0.113.7"`},
	}

	header("Events", "Question", "Time (ms)", "Outcome")
	for _, events := range []int{1_000_000, 10_000_000} {
		index := commandLines(b, e, events)
		setup := Setup{
			Estate:  e,
			Catalog: Catalog(index, "host: {type: keyword, entity: host}", "command: {type: keyword}"),
		}
		p := servePicket(binary, Config(b, setup)).start(b)

		row(events, "The engine's own `wildcard`", bareWildcard(b, e, index).median(), "")
		for _, q := range questions {
			var times timings
			var text string
			for range 3 {
				admin(b, e, http.MethodPost, "/"+index+"/_cache/clear", "")
				var took time.Duration
				text, took = p.call(q.tool, "{"+q.arguments+"}")
				times = append(times, took)
			}
			row(events, q.name, times.median(), outcomeOf(text))
		}
		p.stop()
	}
}

func outcomeOf(text string) string {
	var a Answer
	switch {
	case json.Unmarshal([]byte(text), &a) != nil:
		return fmt.Sprintf("refused: %.60s", text)
	case a.Incomplete != nil:
		return fmt.Sprint(a.Total, ", incomplete")
	}
	return fmt.Sprint(a.Total)
}

func bareWildcard(b *testing.B, e *estatetest.Estate, index string) (times timings) {
	for range 3 {
		admin(b, e, http.MethodPost, "/"+index+"/_cache/clear", "")
		start := time.Now()
		admin(b, e, http.MethodPost, "/"+index+"/_count", `{"query":{"wildcard":{"command":{"value":"*sekurlsa*","case_insensitive":true}}}}`)
		times = append(times, time.Since(start))
	}
	return times
}

// commandLines returns an index of one day's events, of which one in 100,000 is an attack. It is kept for the next run.
func commandLines(b *testing.B, e *estatetest.Estate, events int) string {
	index := fmt.Sprint("commands-", events)
	if _, reply := e.OpenSearch(b, estate.Admin, http.MethodGet, "/"+index+"/_count", ""); strings.Contains(string(reply), fmt.Sprintf(`"count":%d,`, events)) {
		return index
	}

	admin(b, e, http.MethodDelete, "/"+index+"?ignore_unavailable=true", "")
	admin(b, e, http.MethodPut, "/"+index, `{"settings":{"number_of_replicas":0,"refresh_interval":"-1","translog.durability":"async"},`+
		`"mappings":{"properties":{"@timestamp":{"type":"date"},"host":{"type":"keyword"},"command":{"type":"keyword"}}}}`)

	programs := []string{`svchost.exe -k netsvcs -s`, `powershell.exe -File job`, `conhost.exe 0xffffffff`}
	random := rand.New(rand.NewPCG(1, 1))
	start := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)

	var bulk strings.Builder
	for i := range events {
		command := fmt.Sprintf(`C:\Windows\System32\%s %x`, programs[i%len(programs)], random.Uint64())
		if i%100_000 == 0 {
			command += " sekurLSA::logonpasswords 203.0.113.7"
		}

		at := start.Add(24 * time.Hour / time.Duration(events) * time.Duration(i))
		fmt.Fprintf(&bulk, `{"index":{}}`+"\n"+`{"@timestamp":%d,"host":"ws%d","command":%q}`+"\n", at.UnixMilli(), random.IntN(500), command)
		if bulk.Len() > 5<<20 || i == events-1 {
			admin(b, e, http.MethodPost, "/"+index+"/_bulk?filter_path=items.*.error", bulk.String())
			bulk.Reset()
		}
	}

	admin(b, e, http.MethodPost, "/"+index+"/_refresh", "")
	return index
}
