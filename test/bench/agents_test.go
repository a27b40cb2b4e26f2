package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"picket/internal/estate"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

// A task is a call, and its right answer without the parts that differ each time.
type task struct{ tool, arguments, want string }

var changing = regexp.MustCompile(`"(receipt|next_cursor)":"[^"]*"`)

// tasksFor takes each answer from an idle server, and requires the total that the engine itself gives the persona.
func tasksFor(b *testing.B, e *estatetest.Estate, persona string, c *Client) (tasks []task) {
	add := func(total int64, tool, arguments string) {
		answer := c.Ask(tool, arguments)
		Equal(b, arguments, answer.Total, total)
		tasks = append(tasks, task{tool, arguments, changing.ReplaceAllString(answer.Text, "")})
	}
	for from := incidentDay(e); len(tasks) < 60; from = from.Add(2 * time.Hour) {
		start, end, tier := from.Format(time.RFC3339), from.Add(6*time.Hour).Format(time.RFC3339), from.Hour()/2%3+1
		var events, hosts struct{ Count int64 }
		_, reply := e.OpenSearch(b, persona, http.MethodPost, "/logs-auth-*/_count", fmt.Sprintf(`{"query":{"range":{"@timestamp":{"gte":%q,"lt":%q}}}}`, start, end))
		Must(b, json.Unmarshal(reply, &events))
		Must(b, e.Postgres(b, persona).QueryRow(b.Context(), "SELECT count(*) FROM cmdb.assets a JOIN cmdb.services s ON s.id = a.service_id WHERE tier = $1", tier).Scan(&hosts.Count))
		scope := fmt.Sprintf(`"dataset":"auth","start":%q,"end":%q`, start, end)
		add(events.Count, "count_events", "{"+scope+"}")
		add(events.Count, "event_histogram", "{"+scope+"}")
		add(events.Count, "top_values", "{"+scope+`,"field":"user.name"}`)
		add(events.Count, "search_events", "{"+scope+"}")
		add(hosts.Count, "query_table", fmt.Sprintf(`{"dataset":"cmdb.assets","filters":{"service.tier":%d}}`, tier))
	}
	return tasks
}

// outcomes counts how calls ended. It is safe for concurrent use.
type outcomes struct {
	mu                                    sync.Mutex
	right                                 timings
	incomplete, refused, throttled, wrong int
	// lastFault is when a call last failed for a back end's sake.
	lastFault time.Time
}

func (o *outcomes) work(ctx context.Context, b *testing.B, c *Client, tasks []task) {
	for ctx.Err() == nil {
		t, began := tasks[rand.IntN(len(tasks))], time.Now()
		answer, err := c.Call(b.Context(), t.tool, json.RawMessage(t.arguments))
		pause := 250 * time.Millisecond // An agent does not retry at once.
		o.mu.Lock()
		switch {
		case err == nil && changing.ReplaceAllString(answer.Text, "") == t.want:
			o.right, pause = append(o.right, time.Since(began)), 0
		case answer.Refused && strings.Contains(answer.Text, "calls a minute"):
			o.throttled++
		case answer.Refused && strings.Contains(answer.Text, "not an empty result"):
			o.refused, o.lastFault = o.refused+1, time.Now()
		case strings.Contains(answer.Text, `"incomplete":`):
			o.incomplete, o.lastFault = o.incomplete+1, time.Now()
		default:
			if o.wrong++; o.wrong <= 5 {
				b.Errorf("%s %s: %v %.600s", t.tool, t.arguments, err, answer.Text)
			}
		}
		o.mu.Unlock()
		time.Sleep(pause)
	}
}

// BenchmarkAgents lets 50 agents of two personas call one HTTP server without a pause, under the default limits.
func BenchmarkAgents(b *testing.B) {
	const agents, stage = 50, 15 * time.Second
	e := estatetest.Own(b, "bench")
	cfg := Config(b, Setup{Estate: e, OwnLogins: true, Extra: fmt.Sprintf("audit: {file: %q}", filepath.Join(b.TempDir(), "audit.jsonl"))})
	server, personas := Start(b, buildPicket(b), cfg), []string{L1, L3}
	var clients []*Client
	for i := range agents {
		clients = append(clients, Dial(b, "http://"+server.Address+"/mcp", Token(b, cfg, fmt.Sprint("agent", i), personas[i%2])))
	}
	tasks := [][]task{tasksFor(b, e, L1, clients[0]), tasksFor(b, e, L3, clients[1])}

	header("Run", "Seconds", "Right", "Incomplete", "Refused", "Throttled", "Wrong", "Median (ms)", "99th percentile (ms)", "Resident, at each quarter (MB)")
	for _, engine := range []string{"", estate.OpenSearch, estate.Postgres} {
		var o outcomes
		var working sync.WaitGroup
		ctx, stop := context.WithCancel(b.Context())
		began, name, resident := time.Now(), "Steady", []string{}
		for i, c := range clients {
			working.Go(func() { o.work(ctx, b, c, tasks[i%2]) })
		}
		var lastStage time.Time
		for _, then := range []func(context.Context, string) error{e.StopEngine, e.StartEngine, nil, nil} {
			lastStage = time.Now()
			time.Sleep(stage)
			resident = append(resident, fmt.Sprintf("%.0f", residentMB(b, server.Cmd)))
			if then != nil && engine != "" {
				name = "Restarting " + engine
				Must(b, then(b.Context(), engine))
			}
		}
		stop()
		working.Wait()
		if o.lastFault.After(lastStage) || (engine == "") != o.lastFault.IsZero() {
			b.Errorf("%s: the last fault came at %s, and the last stage began at %s", name, o.lastFault, lastStage)
		}
		row(name, time.Since(began).Seconds(), len(o.right), o.incomplete, o.refused, o.throttled, o.wrong, o.right.median(), o.right.percentile(99), strings.Join(resident, ", "))
	}
}
