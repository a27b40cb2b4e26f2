package bench

import (
	"flag"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"picket/internal/estate"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

var (
	pause       = flag.Duration("pause", 8*time.Second, "how long BenchmarkPaced waits between calls")
	pacedRounds = flag.Int("rounds", 5, "how often BenchmarkPaced calls each tool")
	isDynamic   = flag.Bool("dynamic", false, "whether the indexes of BenchmarkPaced map new fields by themselves")
	indexCounts = flag.String("indexes", "200,1000", "the numbers of indexes for BenchmarkPaced")
)

const (
	pacedFields = 300
	eventsADay  = 40
)

var lastDay = time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)

// BenchmarkPaced calls as a model does: after a pause, and about other fields each time.
func BenchmarkPaced(b *testing.B) {
	e, binary := estatetest.Shared(b), buildPicket(b)

	for count := range strings.SplitSeq(*indexCounts, ",") {
		b.Run(count, func(b *testing.B) {
			days, err := strconv.Atoi(count)
			Must(b, err)
			measurePaced(b, e, binary, days)
		})
	}
}

func measurePaced(b *testing.B, e *estatetest.Estate, binary string, days int) {
	setup := Setup{Catalog: addDailyIndexes(b, e, days)}
	p := servePicket(binary, Config(b, setup)).start(b)
	defer p.stop()

	// The first round is not timed: it holds the one call that reads every index.
	rounds := make([][]question, 1+*pacedRounds)
	for i := range rounds {
		rounds[i] = pacedQuestions(b, setup, i)
	}
	bare := floorAs(b, e, estate.Admin)
	first := race(b, 1, rounds[0][:1], picket(p))[0][0]
	race(b, 20, rounds[0], bare, picket(p))

	floors := make([]timings, len(rounds[0]))
	calls := make([]timings, len(rounds[0]))
	for _, questions := range rounds[1:] {
		for i, q := range questions {
			floors[i] = append(floors[i], afterPause(b, bare, q))
			calls[i] = append(calls[i], afterPause(b, picket(p), q))
		}
	}

	header("Indexes", "Question", "Bare search (ms)", "picket (ms)", "Ratio")
	for i, q := range rounds[0] {
		row(days, q.name, floors[i].median(), calls[i].median(), calls[i].median()/floors[i].median())
	}
	row(days, "the first call", floors[0].median(), first.median(), first.median()/floors[0].median())
}

// afterPause waits for half the pause, so that two contenders in turn each find the engine idle.
func afterPause(b *testing.B, c contender, q question) time.Duration {
	time.Sleep(*pause / 2)
	return race(b, 1, []question{q}, c)[0][0][0]
}

// pacedQuestions asks about fields that no other round does. The bare search of each is what a new server sends.
func pacedQuestions(b *testing.B, setup Setup, round int) []question {
	questions := []question{
		{name: "count", tool: "count_events"},
		{name: "histogram", tool: "event_histogram"},
		{name: "top list", tool: "top_values", arguments: `,"field":"OTHER"`},
		{name: "first page", tool: "search_events", arguments: `,"fields":["OTHER"]`},
	}

	for i := range questions {
		q := &questions[i]
		field := 2 * (round*len(questions) + i)
		more := strings.ReplaceAll(q.arguments, "OTHER", pacedField(field+1))
		q.arguments = fmt.Sprintf(`{"dataset":"ev","start":"2026-03-01","end":"2026-03-02","filters":{%q:"v0"}%s}`, pacedField(field), more)

		setup.Edit = tapped(b, func(s search) {
			if strings.Contains(s.body, `"v0"`) {
				q.search = s
			}
		})
		q.total = Serve(b, setup).As(b, L1).Ask(q.tool, q.arguments).Total
		Equal(b, q.name, q.total, eventsADay/2)
	}
	return questions
}

func pacedField(n int) string { return fmt.Sprintf("o%d.f%d", n%pacedFields/10, n%pacedFields) }

// addDailyIndexes returns their catalog. The engine's request cache is off, so that each search does its work.
func addDailyIndexes(b *testing.B, e *estatetest.Estate, days int) string {
	var properties, catalogued []string
	var values [2]string
	for n := range pacedFields {
		properties = append(properties, fmt.Sprintf(`%q:{"type":"keyword"}`, pacedField(n)))
		catalogued = append(catalogued, pacedField(n)+": {type: keyword}")
		for v := range values {
			values[v] += fmt.Sprintf(`,%q:"v%d"`, pacedField(n), v)
		}
	}

	allowShards(b, e, days)
	x := NewIndexes(b)
	for back := range days {
		day := lastDay.AddDate(0, 0, -back)

		var events []string
		for i := range eventsADay {
			events = append(events, fmt.Sprintf(`{"@timestamp":%d%s}`, day.Add(time.Duration(i)*time.Minute).UnixMilli(), values[i%2]))
		}
		x.Create(day.Format("2006.01.02"), 1, strings.Join(properties, ","), events...)
	}
	if *isDynamic {
		Admin(b, http.MethodPut, "/"+x.Pattern()+"/_mapping", `{"dynamic":true}`)
	}

	admin(b, e, http.MethodPut, "/"+x.Pattern()+"/_settings", `{"index.requests.cache.enable":false}`)
	return x.Catalog(catalogued...)
}

// allowShards makes room for some more, until the benchmark ends.
func allowShards(b *testing.B, e *estatetest.Estate, more int) {
	const setting, usual = `{"transient":{"cluster.max_shards_per_node":%v}}`, 1000

	admin(b, e, http.MethodPut, "/_cluster/settings", fmt.Sprintf(setting, usual+more))
	b.Cleanup(func() { Admin(b, http.MethodPut, "/_cluster/settings", fmt.Sprintf(setting, "null")) })
}
