package telemetry_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"picket/internal/core/meter"
	"picket/internal/server/audit"
	"picket/internal/server/telemetry"
	. "picket/test/pickettest"
)

func TestMetricsHaveNoSeriesThatACallerMadeUp(t *testing.T) {
	observe, handler := telemetry.Metrics()
	observe(audit.Record{Toolset: "siem", Tool: "count_events", Persona: "l1", Outcome: audit.OK, Bytes: 120, MS: 500, Cost: meter.Cost{Shards: 3}})
	observe(audit.Record{Tool: "made-up", Outcome: audit.Refused})
	page := httptest.NewRecorder()
	handler.ServeHTTP(page, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/metrics", nil))
	Contains(t, page.Body.String(), `picket_calls_total{incomplete="false",outcome="ok",persona="l1",reason="",tool="count_events"} 1`,
		`picket_answer_bytes_sum{tool="count_events"} 120`, `picket_call_shards_sum{tool="count_events"} 3`, `picket_call_duration_seconds_sum{tool="count_events"} 0.5`)
	Lacks(t, page.Body.String(), "made-up")
}
