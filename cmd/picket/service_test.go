package main

import (
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"picket/internal/client/mcpclient"
	"picket/internal/core/config"
	"picket/internal/estate"
	"picket/internal/server/audit"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

func TestKilledReplicasLeaveAWholeAuditLog(t *testing.T) {
	cfg := Config(t, Setup{Extra: "audit: {file: audit.jsonl}\nlimits: {calls_per_minute: 1000000}"})
	token := Token(t, cfg, "ana", L1)
	var answered atomic.Int64
	for range 2 {
		var callers sync.WaitGroup
		replicas := []Process{Start(t, "picket", cfg), Start(t, "picket", cfg)}
		for _, p := range replicas {
			c := Dial(t, "http://"+p.Address+"/mcp", token)
			callers.Go(func() {
				for _, err := c.Call(t.Context(), "list_datasets", nil); err == nil; _, err = c.Call(t.Context(), "list_datasets", nil) {
					answered.Add(1)
				}
			})
		}
		goal := answered.Load() + 200
		Eventually(t, "some answers", func() bool { return answered.Load() > goal })
		Must(t, errors.Join(replicas[0].Process.Kill(), replicas[1].Process.Kill()))
		callers.Wait()
	}
	output, err := exec.CommandContext(t.Context(), "picket", "audit", "verify", "--json", "--config", cfg.Path).Output()
	var v audit.Verdict
	if err != nil || json.Unmarshal(output, &v) != nil || int64(v.Records) < answered.Load() {
		t.Errorf("%d answers, and %v: %s", answered.Load(), err, output)
	}
}

func TestAStopFinishesItsCallsAndExportsTheirSpans(t *testing.T) {
	spans := make(chan string, 9)
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		spans <- string(body)
	}))
	defer collector.Close()
	cfg := Config(t, Setup{
		Extra:   "audit: {file: audit.jsonl}\ntelemetry: {traces_url: " + collector.URL + "/v1/traces}",
		Catalog: `{version: 1, datasets: {slow: {source: cmdb, select: "SELECT pg_sleep(0.5)::text AS s", allowed: [l1_analyst], fields: {s: {type: text}}}}}`,
	})
	p, name, db := Start(t, "picket", cfg), Name(), estatetest.Shared(t).Postgres(t, estate.Admin)
	c := Dial(t, "http://"+p.Address+"/mcp", Token(t, cfg, name, L1))
	answers := make(chan mcpclient.Answer, 1)
	go func() {
		answer, _ := c.Call(t.Context(), "query_table", json.RawMessage(`{"dataset":"slow"}`))
		answers <- answer
	}()
	Eventually(t, "the query to start", func() (started bool) {
		Must(t, db.QueryRow(t.Context(), "SELECT count(*) > 0 FROM pg_stat_activity WHERE strpos(application_name, $1) > 0", name).Scan(&started))
		return started || len(answers) > 0
	})
	Must(t, errors.Join(p.Process.Signal(syscall.SIGTERM), p.Wait()))
	Contains(t, (<-answers).Text, `"total":1`)
	Contains(t, <-spans, "query_table", "picket.receipt")
}

func TestTLSAndProbes(t *testing.T) {
	cfg, home := Config(t, Setup{Extra: "audit: {file: audit.jsonl}"}), estatetest.Shared(t).Home()
	p := Start(t, "picket", cfg, "--tls-cert", filepath.Join(home, "secrets", "node.pem"), "--tls-key", filepath.Join(home, "secrets", "node-key.pem"))
	roots, err := config.Authorities(filepath.Join(home, "ca.pem"))
	Must(t, err)
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
	status := func(path string) int {
		req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "https://"+p.Address+path, nil)
		Must(t, err)
		resp, err := client.Do(req)
		Must(t, err)
		defer resp.Body.Close()
		return resp.StatusCode
	}
	Equal(t, "statuses", []int{status("/healthz"), status("/readyz"), status("/mcp"), status("/metrics"), status("/.well-known/oauth-protected-resource")}, []int{200, 200, 401, 404, 200})
	Must(t, errors.Join(os.Remove(cfg.Audit.File), os.Mkdir(cfg.Audit.File, 0o700)))
	Equal(t, "without its audit log", status("/readyz"), 503)
}
