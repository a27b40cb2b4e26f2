package faults

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"picket/internal/estate"
	"picket/internal/operator/check"
	"picket/internal/server/gate"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

// The setting holds for a whole cluster, so this test has one of its own.
func TestForbiddingExpensiveQueriesChangesNoAnswer(t *testing.T) {
	e := estatetest.Own(t, "faults")
	allow := func(value string) {
		status, reply := e.OpenSearch(t, estate.Admin, http.MethodPut, "/_cluster/settings",
			`{"transient":{"search.allow_expensive_queries":`+value+`}}`)
		Equal(t, string(reply), status, http.StatusOK)
	}

	setup := Setup{Estate: e, OwnLogins: true, Now: time.Now()}
	answers := func() (all []string) {
		c := Serve(t, setup).As(t, L3)
		for _, call := range [][2]string{
			{"count_events", `"dataset":"auth","filters":{"user.name":{"prefix":"SVC_"}}`},
			{"count_events", `"dataset":"auth","filters":{"user.name":{"not":{"ignore_case":"ROOT"}}}`},
			{"count_events", `"dataset":"auth","filters":{"source.ip":"203.0.113.0/24"}`},
			{"count_events", `"dataset":"web","text":"login"`},
			{"event_histogram", `"dataset":"auth","text":"svc_backup"`},
			{"top_values", `"dataset":"auth","field":"user.name","filters":{"host.name":{"contains":"prod"}}`},
			{"top_values", `"dataset":"auth","field":"user.name","by":"host.name"`},
			{"search_events", `"dataset":"edr","text":"sync.sh"`},
			{"log_patterns", `"dataset":"syslog"`},
			{"trace_indicator", `"value":"203.0.113.77"`},
		} {
			a := c.Answer(call[0], `{"start":"now-3d",%s}`, call[1])
			all = append(all, strings.Replace(strings.Replace(a.Text, a.Receipt, "", 1), a.NextCursor, "", 1))
		}
		return all
	}

	want := answers()
	allow("false")
	defer allow("null")
	Equal(t, "answers", answers(), want)

	cfg := Config(t, setup)
	c, err := gate.LoadCatalog(cfg)
	Must(t, err)
	all := check.Doctor(t.Context(), cfg, c, []string{L3})
	found := all[slices.IndexFunc(all, func(d check.Diagnosis) bool { return d.Source == "siem" })]
	Equal(t, "problems", found.Problems, []string{})
	Contains(t, strings.Join(found.Warnings, " "), "search.allow_expensive_queries is false")
}
