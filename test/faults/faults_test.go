package faults

import (
	"strings"
	"testing"

	"go.uber.org/goleak"

	"picket/internal/server/audit"
	. "picket/test/pickettest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A probe is a call that needs one back end, and a part of its right answer.
type probe struct{ tool, arguments, answer string }

var (
	logs = probe{"get_incident", `{"id":"INC-0042"}`, "203.0.113.77"}
	cmdb = probe{"get_asset", `{"hostname":"jump-prod-02"}`, "remote-access"}

	// logProbes has each tool that reads the log store.
	logProbes = []probe{
		logs,
		{"list_incidents", `{}`, "INC-"},
		{"count_events", `{"dataset":"auth","start":"now-3d"}`, "total"},
		{"event_histogram", `{"dataset":"auth","start":"now-3d"}`, "peak"},
		{"top_values", `{"dataset":"auth","start":"now-3d","field":"source.ip"}`, "203.0.113.77"},
		{"search_events", `{"dataset":"auth","start":"now-24h"}`, "next_cursor"},
	}
)

// A rig is a server, and a client of it.
type rig struct {
	*Server
	*Client
	t *testing.T
}

func newRig(t *testing.T, setup Setup) rig {
	setup.OwnLogins = true
	s := Serve(t, setup)
	return rig{s, s.As(t, L1), t}
}

func (r rig) works(p probe) {
	r.t.Helper()
	Contains(r.t, r.Ask(p.tool, p.arguments).Text, p.answer)
}

// fails requires a refusal that says so, denies being empty, names no address, and is recorded once.
func (r rig) fails(p probe, says string) {
	r.t.Helper()
	before := len(r.Records(r.t))
	text := r.Refusal(p.tool, p.arguments)
	Contains(r.t, text, says, "not an empty result")
	Lacks(r.t, text, "127.0.0.1", "zz-engine-prose", "password=")
	records := r.Records(r.t)[before:]
	if len(records) != 1 || records[0].Outcome != audit.Failed || !strings.HasPrefix(records[0].Reason, "backend_") {
		r.t.Errorf("%s left the records %+v", p.tool, records)
	}
}
