package bench

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"picket/internal/core/config"
	"picket/internal/estate"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

// A question is one call of picket, and the request that it sends for it.
type question struct {
	name, tool, arguments string
	search
	// requests is how many a warm call sends.
	requests int
	total    int64
}

// A search is a request to the log store.
type search struct{ path, body string }

func (s search) index() string { return strings.Split(s.path, "/")[1] }

func incidentDay(e *estatetest.Estate) time.Time { return e.Anchor.AddDate(0, 0, -2) }

// failedLogins asks the four common questions of a window, and records what picket sends.
func failedLogins(b *testing.B, setup Setup, from, to time.Time) []question {
	scope := fmt.Sprintf(`"dataset":"auth","start":%q,"end":%q,"filters":{"event.outcome":"failure"}`, from.Format(time.RFC3339), to.Format(time.RFC3339))
	questions := []question{
		{name: "count", tool: "count_events", arguments: "{" + scope + "}"},
		{name: "histogram", tool: "event_histogram", arguments: "{" + scope + "}"},
		{name: "top list", tool: "top_values", arguments: "{" + scope + `,"field":"source.ip"}`},
	}
	if to.Sub(from) <= 24*time.Hour {
		questions = append(questions, question{name: "first page", tool: "search_events", arguments: "{" + scope + "}"})
	}
	var sent []search
	setup.Edit = tapped(b, func(s search) { sent = append(sent, s) })
	c := Serve(b, setup).As(b, L1)
	for i := range questions {
		q := &questions[i]
		for range 3 { // The first calls are cold.
			sent = nil
			q.total = c.Ask(q.tool, q.arguments).Total
		}
		q.requests = len(sent)
		q.search = sent[slices.IndexFunc(sent, func(s search) bool { return strings.Contains(s.body, `"failure"`) })]
	}
	return questions
}

// tapped sends a server's requests through a tap, which shows one at a time.
func tapped(b *testing.B, see func(search)) func(*config.Config) {
	var mu sync.Mutex
	return func(cfg *config.Config) {
		source := cfg.Sources[estate.LogSource]
		source.URL = tap(b, source, func(s search) {
			mu.Lock()
			defer mu.Unlock()
			see(s)
		})
		cfg.Sources[estate.LogSource] = source
	}
}

// tap returns the URL of a proxy to a source, which shows each request.
func tap(b *testing.B, source config.Source, see func(search)) string {
	target, err := url.Parse(source.URL)
	Must(b, err)
	proxy, transport := httputil.NewSingleHostReverseProxy(target), http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig.RootCAs, err = config.Authorities(source.CAFile)
	Must(b, err)
	proxy.Transport = transport
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // A cut body fails in the engine.
		see(search{r.URL.RequestURI(), string(body)})
		r.Body = io.NopCloser(bytes.NewReader(body))
		proxy.ServeHTTP(w, r)
	}))
	b.Cleanup(server.Close)
	return server.URL
}

// A contender answers a question in its own way.
type contender struct {
	name string
	ask  func(question) (text string, took time.Duration)
}

// floor sends picket's own request straight to the log store.
func floor(b *testing.B, e *estatetest.Estate) contender { return floorAs(b, e, L1) }

func floorAs(b *testing.B, e *estatetest.Estate, user string) contender {
	client, err := e.ConnectOpenSearch(user)
	Must(b, err)
	b.Cleanup(client.Close)
	return contender{"floor", func(q question) (string, time.Duration) {
		began := time.Now()
		_, reply, err := client.Do(b.Context(), http.MethodPost, q.path, []byte(q.body))
		took := time.Since(began)
		Must(b, err)
		return string(reply), took
	}}
}

func picket(p *process) contender {
	return contender{"picket", func(q question) (string, time.Duration) { return p.call(q.tool, q.arguments) }}
}

func servePicket(binary string, cfg *config.Config) command {
	return command{args: []string{binary, "serve", "--config", cfg.Path, "--as", L1}}
}

// race puts each question to each contender, in a new order every round, and checks every total.
// It returns their times by question, then by contender.
func race(b *testing.B, rounds int, questions []question, contenders ...contender) [][]timings {
	times, order := make([][]timings, len(questions)), rand.New(rand.NewPCG(1, 1))
	for i := range times {
		times[i] = make([]timings, len(contenders))
	}
	for range rounds {
		for i, q := range questions {
			for _, j := range order.Perm(len(contenders)) {
				text, took := contenders[j].ask(q)
				if m := totalForm.FindStringSubmatch(text); m == nil || m[1] != fmt.Sprint(q.total) {
					b.Fatalf("%s, %s: the total is not %d: %.600s", contenders[j].name, q.name, q.total, text)
				}
				times[i][j] = append(times[i][j], took)
			}
		}
	}
	return times
}

// totalForm finds the total in picket's answers, and in the engine's.
var totalForm = regexp.MustCompile(`(?:"},"total":|"total":\{[^}]*"value":)(\d+)`)
