// Package telemetry turns audit records into Prometheus metrics and OpenTelemetry traces.
package telemetry

import (
	"net/http"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"picket/internal/server/audit"
)

// Metrics returns a function to call with each record, and the handler that shows the result.
func Metrics() (observe func(audit.Record), handler http.Handler) {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector())
	registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(registry)

	calls := factory.NewCounterVec(
		prometheus.CounterOpts{Name: "picket_calls_total", Help: "Calls and failed logins, by how they ended."},
		[]string{"tool", "persona", "outcome", "reason", "incomplete"})

	histogram := func(name, help string, first float64) *prometheus.HistogramVec {
		buckets := prometheus.ExponentialBuckets(first, 3, 10)
		options := prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets}
		return factory.NewHistogramVec(options, []string{"tool"})
	}
	seconds := histogram("picket_call_duration_seconds", "How long calls took.", 0.001)
	bytes := histogram("picket_answer_bytes", "The size of answers.", 32)
	shards := histogram("picket_call_shards", "The shards of each call's widest search.", 1)

	observe = func(r audit.Record) {
		tool := toolOf(r)
		incomplete := strconv.FormatBool(r.Incomplete)
		calls.WithLabelValues(tool, r.Persona, string(r.Outcome), r.Reason, incomplete).Add(float64(1 + r.Unrecorded))
		seconds.WithLabelValues(tool).Observe(r.MS / 1000)
		bytes.WithLabelValues(tool).Observe(float64(r.Bytes))
		shards.WithLabelValues(tool).Observe(float64(r.Shards))
	}
	return observe, promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

// toolOf keeps a name that the caller made up from becoming a series.
func toolOf(r audit.Record) string {
	if r.Toolset == "" && r.Tool != "login" {
		return "unknown"
	}
	return r.Tool
}
