package bench

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"picket/internal/core/config"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

// An errand is one question to a tool, and the workbench's page that shows its answer, if one does.
type errand struct {
	tool, arguments, page string
	// fact is known of the demo, and is in the answer and on the page, but not in the question.
	fact string
}

// errands ask each tool about the day of INC-0042.
func errands(e *estatetest.Estate) []errand {
	start := incidentDay(e).Format(time.RFC3339)
	end := incidentDay(e).AddDate(0, 0, 1).Format(time.RFC3339)

	onDay := func(members string) string { return fmt.Sprintf(`{"start":%q,"end":%q,%s}`, start, end, members) }
	page := func(path string, pairs ...string) string {
		values := url.Values{"start": {start}, "end": {end}}
		for pair := range slices.Chunk(pairs, 2) {
			values.Set(pair[0], pair[1])
		}
		return path + "?" + values.Encode()
	}

	const (
		attacker = "203.0.113.77"
		filters  = `{"source.ip":"` + attacker + `"}`
		logins   = `"dataset":"auth","filters":` + filters
		failure  = `{"event.outcome":"failure"}`
		success  = `{"event.outcome":"success"}`
	)
	search := []string{"dataset", "auth", "filters", filters, "field", "user.name"}
	searchPage := func(more ...string) string { return page("/", slices.Concat(search, more)...) }

	return []errand{
		{"list_datasets", `{}`, "/catalog", "cmdb.assets"},
		{"describe_dataset", `{"name":"auth"}`, "/catalog?dataset=auth", "source.ip"},
		{"get_asset", `{"hostname":"jump-prod-02"}`, "", "SSH bastion"},
		{"find_assets", `{"service":"payments-api"}`, "", "pay-prod-01"},
		{"query_table", `{"dataset":"cmdb.assets","filters":{"service.tier":1},"group_by":"environment"}`, "", "147"},
		{"service_impact", `{"name":"db-prod-01"}`, searchPage("impact", "db-prod-01"), "support-desk"},
		{"list_incidents", `{"status":"active"}`, searchPage(), "INC-0042"},
		{"get_incident", `{"id":"INC-0042"}`, searchPage("incident", "INC-0042"), "far above the usual rate"},
		{"count_events", onDay(logins), "", "1501"},
		{"event_histogram", onDay(logins), searchPage(), "1501"},
		{"top_values", onDay(logins + `,"field":"user.name"`), searchPage(), "212"},
		{"search_events", onDay(logins), searchPage(), "jump-prod-02"},
		{"log_patterns", onDay(logins), searchPage("view", "patterns"), "Accepted password for svc_backup"},
		{"trace_indicator", onDay(`"value":"` + attacker + `"`), searchPage("trace", attacker), "10.20.167.107"},
		{"timeline", onDay(`"value":"` + attacker + `"`), page("/timeline", "value", attacker), "svc_backup"},
		{
			"find_sequences",
			onDay(`"dataset":"auth","by":["source.ip"],"at_least":100,"within":"1h",` +
				`"first":` + failure + `,"then":` + success),
			page("/sequences", "dataset", "auth", "by", "source.ip", "at_least", "100", "within", "1h",
				"first", failure, "then", success),
			attacker,
		},
		{
			"process_tree",
			onDay(`"dataset":"edr","text":"ns-relay.example"`),
			page("/processes", "dataset", "edr", "text", "ns-relay.example"),
			"sync.sh",
		},
		{"hunt", onDay(`"level":"high"`), page("/hunt", "level", "high"), "Download into a temporary folder"},
	}
}

// BenchmarkInterfaces asks each tool over stdio, over HTTP, on the command line and in the workbench.
func BenchmarkInterfaces(b *testing.B) {
	setup := DemoSetup(b)
	reference := Serve(b, setup)

	setup.Extra += fmt.Sprintf("audit: {file: %q}\n", filepath.Join(b.TempDir(), "audit.jsonl"))
	all := openInterfaces(b, buildPicket(b), Config(b, setup))

	header("Median, in ms", "Requests", "Back ends", "stdio", "HTTP", "Command line", "Workbench page")
	for _, e := range errands(estatetest.Shared(b)) {
		all.measure(reference, e)
	}
}

// interfaces are the ways into one binary, under one configuration.
type interfaces struct {
	b     *testing.B
	stdio *process
	http  *Client
	// program and its flags make a command line.
	program string
	flags   []string

	browser   *http.Client
	workbench string
}

func openInterfaces(b *testing.B, program string, cfg *config.Config) *interfaces {
	all := &interfaces{b: b, program: program, flags: []string{"--config", cfg.Path, "--as", L3}}
	all.stdio = command{args: append([]string{program, "serve"}, all.flags...)}.start(b)

	token := Token(b, cfg, "bench", L3)
	all.http = Dial(b, "http://"+Start(b, program, cfg).Address+"/mcp", token)

	all.openWorkbench()
	return all
}

// openWorkbench starts `picket ui`, and follows the link that it prints.
func (all *interfaces) openWorkbench() {
	b := all.b
	ui := exec.CommandContext(b.Context(), all.program, append([]string{"ui"}, all.flags...)...)
	ui.Env = append(ui.Environ(), "XDG_STATE_HOME="+b.TempDir())
	out, err := ui.StdoutPipe()
	Must(b, err)
	Must(b, ui.Start())
	b.Cleanup(func() { _ = ui.Wait() }) // It is killed.

	link, err := bufio.NewReader(out).ReadString('\n')
	Must(b, err)
	cookies, err := cookiejar.New(nil)
	Must(b, err)

	address, entry, _ := strings.Cut(strings.TrimSpace(link), "/?")
	all.browser = &http.Client{Jar: cookies}
	all.workbench = address
	all.visit("/?" + entry)
}

// measure prints one row. Each interface must give the answer of a server in this process,
// whose audit record says what the back ends did.
func (all *interfaces) measure(reference *Server, e errand) {
	const warmUps, rounds = 2, 5

	client := reference.As(all.b, L3)
	callers := []func(errand) string{all.overStdio, all.overHTTP, all.onCommandLine}

	var requests int
	var backEnds, pages timings
	calls := make([]timings, len(callers))
	for range warmUps + rounds {
		want := client.Ask(e.tool, e.arguments).Text
		Contains(all.b, want, e.fact)

		cost := reference.LastRecord(all.b).Cost
		requests = cost.Requests
		backEnds = append(backEnds, time.Duration(cost.TookMS)*time.Millisecond)

		for i, call := range callers {
			began := time.Now()
			got := call(e)
			calls[i] = append(calls[i], time.Since(began))
			Equal(all.b, e.tool, changing.ReplaceAllString(got, ""), changing.ReplaceAllString(want, ""))
		}

		if e.page != "" {
			began := time.Now()
			page := all.visit(e.page)
			pages = append(pages, time.Since(began))
			Contains(all.b, strings.ReplaceAll(page, ",", ""), e.fact) // A page groups digits.
		}
	}

	cells := []any{"`" + e.tool + "`", requests, int(backEnds[warmUps:].median())}
	for _, times := range append(calls, pages) {
		if times == nil {
			cells = append(cells, "")
		} else {
			cells = append(cells, times[warmUps:].median())
		}
	}
	row(cells...)
}

func (all *interfaces) overStdio(e errand) string {
	text, _ := all.stdio.call(e.tool, e.arguments)
	return text
}

func (all *interfaces) overHTTP(e errand) string { return all.http.Try(e.tool, e.arguments).Text }

func (all *interfaces) onCommandLine(e errand) string {
	args := append([]string{"call", e.tool, e.arguments, "--json"}, all.flags...)
	output, err := exec.CommandContext(all.b.Context(), all.program, args...).Output()
	Must(all.b, err)
	return strings.TrimSpace(string(output))
}

// visit returns a page of the workbench, on which nothing may be refused.
func (all *interfaces) visit(path string) string {
	b := all.b
	request, err := http.NewRequestWithContext(b.Context(), http.MethodGet, all.workbench+path, nil)
	Must(b, err)
	response, err := all.browser.Do(request)
	Must(b, err)
	defer response.Body.Close()

	page, err := io.ReadAll(response.Body)
	Must(b, err)
	Equal(b, path, response.StatusCode, http.StatusOK)
	Equal(b, "a refusal on "+path, strings.Contains(string(page), "notice refused"), false)
	return string(page)
}
