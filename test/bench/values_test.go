package bench

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	. "picket/test/pickettest"
)

const (
	manyValues = 500_000
	onTheDay   = `"dataset":"ev","start":"2026-03-01","end":"2026-03-02"`
)

var manyValuesFields = []string{
	"name: {type: keyword, entity: host}", "ip: {type: ip}", "sensor: {type: keyword}", "bytes: {type: long}",
}

// A checkedCall is a call, and some texts that its answer must have.
type checkedCall struct {
	title, tool, arguments string
	want                   []string
}

// BenchmarkManyValues times top_values on a day of 500,000 names, nearly all of which the day before has too.
func BenchmarkManyValues(b *testing.B) {
	x := NewIndexes(b)
	addNames(x, "2026-02-28", func(n int) bool { return n%100_000 != 77 })
	addNames(x, "2026-03-01", func(int) bool { return true })
	addBeacon(x, "2026-03-01")

	top := func(title, arguments string, want ...string) checkedCall {
		return checkedCall{title, "top_values", "{" + arguments + "}", want}
	}
	const names = onTheDay + `,"field":"name",`
	const fiveMinutes = `"dataset":"ev","start":"2026-03-01T00:00:00Z","end":"2026-03-01T00:05:00Z","field":"name",`

	timeCalls(b, Setup{Catalog: x.Catalog(manyValuesFields...)},
		top("`rare`", names+`"order":"rare"`, `[["n0.example",1],["n1.example",1],["n10.example",1]`, `"distinct":500001`),
		top("`by`", names+`"by":"sensor"`, `[["beacon","b0",10]`, `"distinct":500010`),
		top("`sum`", names+`"sum":"bytes"`, `[["beacon",100,500000],["n100999.example",1,999]`),
		top("`distinct`", names+`"distinct":"sensor"`, `[["beacon",100,10],["n0.example",1,1]`),
		top("`distinct`, of 50 values", onTheDay+`,"field":"sensor","distinct":"name"`, `[["s0",10000,10000]`),
		top("`new`", names+`"order":"new","baseline":"1d"`, `[["beacon",100],["n100077.example",1]`, "6 of the 500001"),
		top("`new`, in five minutes", fiveMinutes+`"order":"new","baseline":"1d"`, `[["beacon",5]`, `"total":499995`),
		top("`regular`", names+`"order":"regular"`, `[["beacon",100,60,0]]`, "1 of the 500001"),
		top("`regular`, of 50 values", onTheDay+`,"field":"sensor","order":"regular"`, `[["s7",10000,8.5,0]`),
	)
}

// timeCalls makes each call in a process of its own, so that the memory is that call's.
func timeCalls(b *testing.B, setup Setup, calls ...checkedCall) {
	setup.Extra = "limits: {call_timeout: 2m}\n" // A miss of the usual 15 s then has a figure.
	server := servePicket(buildPicket(b), Config(b, setup))

	header("Question", "Time (ms)", "picket's CPU (ms)", "Peak resident (MB)")
	for _, c := range calls {
		p := server.start(b)
		text, took := p.call(c.tool, c.arguments)
		peak := peakMB(b, p)
		p.stop()

		Contains(b, text, c.want...)
		Lacks(b, text, "incomplete")
		used := p.cmd.ProcessState.UserTime() + p.cmd.ProcessState.SystemTime()
		row(c.title, timings{took}.median(), timings{used}.median(), peak)
	}
}

// peakMB returns the most memory that a process has had resident. Only Linux tells that.
func peakMB(b *testing.B, p *process) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	Must(b, err)

	var kB float64
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(line, &kB)
	Must(b, err)
	return kB / 1024
}

// addNames gives each name that is kept one event, in no order. Fifty sensors take turns, and only s7 is punctual.
func addNames(x Indexes, day string, keep func(n int) bool) {
	// If the index could cut fractions off, a sum of so many events would say that it may have.
	const bytes = `"bytes":{"type":"long","coerce":false}`
	x.Create(day, 1, `"name":{"type":"keyword"},"ip":{"type":"ip"},"sensor":{"type":"keyword"},`+bytes)
	start, _ := time.Parse(time.DateOnly, day)

	var events []string
	for i := range manyValues {
		at := start.UnixMilli() + int64(i)*170
		if i%50 != 7 {
			at += int64(i * i % 167)
		}

		if n := i * 7919 % manyValues; keep(n) {
			events = append(events, fmt.Sprintf(`{"@timestamp":%d,"name":"n%d.example","ip":"10.%d.%d.%d","sensor":"s%d","bytes":%d}`,
				at, n, n>>16, n>>8&255, n&255, i%50, n%1000))
		}
	}

	for batch := range slices.Chunk(events, 25_000) {
		x.Add(day, batch...)
	}
}

// addBeacon adds a name that comes once a minute, through ten sensors of its own.
func addBeacon(x Indexes, day string) {
	var events []string
	for i := range 100 {
		events = append(events, fmt.Sprintf(`{"@timestamp":"%sT%02d:%02d:00Z","name":"beacon","sensor":"b%d","bytes":5000}`,
			day, i/60, i%60, i%10))
	}
	x.Add(day, events...)
}
