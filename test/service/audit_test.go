package service

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"picket/internal/server/audit"
	"picket/internal/server/gate"
	. "picket/test/pickettest"
)

func TestALockedAuditLogRefusesCallsAndFailsReadiness(t *testing.T) {
	path := filepath.Join(t.TempDir(), "audit.jsonl")
	log, err := audit.Open(path, []byte("a key of some length"))
	Must(t, err)

	s := Serve(t, Setup{Audit: log, Extra: "limits: {call_timeout: 1s}"})
	url := s.Listen(t)
	c := Dial(t, url, Token(t, s.Config, "ana", L1))
	readiness := func() int {
		req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, strings.TrimSuffix(url, "/mcp")+"/readyz", nil)
		Must(t, err)
		resp, err := http.DefaultClient.Do(req)
		Must(t, err)
		Must(t, resp.Body.Close())
		return resp.StatusCode
	}

	other := flock.New(path + ".lock")
	Must(t, other.Lock())
	Equal(t, "readiness while locked", readiness(), http.StatusServiceUnavailable)
	Contains(t, c.Refusal("list_datasets", `{}`), "could not write its audit record")

	Must(t, other.Unlock())
	Equal(t, "readiness afterwards", readiness(), http.StatusOK)
	c.Ask("list_datasets", `{}`)
}

func TestWhateverWritesARecordCountsAgainstTheRate(t *testing.T) {
	s := Serve(t, Setup{Extra: "limits: {calls_per_minute: 4}"})
	c := Dial(t, s.Listen(t), Token(t, s.Config, "ana", L1))

	_, err := c.CallTool(t.Context(), &mcp.CallToolParams{Name: "no_such_tool"})
	Contains(t, err.Error(), "No tool")
	_, err = c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "catalog://nothing"})
	Contains(t, err.Error(), "No resource")
	c.Refusal("list_datasets", `[1]`)
	Contains(t, c.Refusal("list_datasets", `{"a":%q}`, strings.Repeat("a", 70_000)), "over the limit")

	Contains(t, c.Refusal("list_datasets", `{}`), "4 calls a minute")
}

func TestAFloodOfThrottledCallsIsCountedAndNotRecordedEach(t *testing.T) {
	s := Serve(t, Setup{Extra: "limits: {calls_per_minute: 1}"})
	session, err := s.Enter(gate.Caller{Name: "ana", Persona: L1, Remote: "192.0.2.1:4000"})
	Must(t, err)

	var calls int64
	call := func() {
		session.Call(t.Context(), gate.Request{Tool: "no_such_tool"})
		calls++
	}
	for range 2000 {
		call()
	}

	flooded := len(s.Records(t))
	if flooded > 100 {
		t.Errorf("%d calls left %d records", calls, flooded)
	}

	Eventually(t, "the next record", func() bool {
		call()
		return len(s.Records(t)) > flooded
	})
	var counted int64
	for _, r := range s.Records(t) {
		counted += 1 + r.Unrecorded
	}
	Equal(t, "calls that the records account for", counted, calls)
}
