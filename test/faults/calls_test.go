package faults

import (
	"context"
	"fmt"
	"testing"

	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/estate"
	"picket/internal/tools/toolkit"
	"picket/test/estatetest"
	. "picket/test/pickettest"
)

func TestAPanicInAToolEndsOnlyItsCall(t *testing.T) {
	r := newRig(t, Setup{Tools: []toolkit.Tool{{
		Name: "explode", Offered: func(*catalog.View) bool { return true },
		Handler: toolkit.Handle(func(context.Context, *toolkit.Call, struct{}) (answer.Answer, error) { panic("zz-internal") }),
	}}})
	text := r.Refusal("explode", `{}`)
	Contains(t, text, "not an empty result", r.LastRecord(t).Receipt)
	Lacks(t, text, "zz-internal")
	Contains(t, r.LastRecord(t).Cause, "zz-internal")
	r.works(logs)
}

func TestASlowQueryIsCancelledInTheDatabase(t *testing.T) {
	marker := Name()
	slow := fmt.Sprintf(`version: 1
datasets:
  slow: {source: cmdb, select: "SELECT pg_sleep(600)::text AS name, 1 AS %s", allowed: [l1_analyst], fields: {name: {type: text}}}
roles:
  assets: {dataset: slow, name: name}
`, marker)
	admin := estatetest.Shared(t).Postgres(t, estate.Admin)
	sleeping := func(want int) func() bool {
		return func() bool {
			var n int
			if err := admin.QueryRow(t.Context(), "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND strpos(query, $1) > 0", marker).Scan(&n); err != nil {
				t.Fatal(err)
			}
			return n == want
		}
	}
	// The administrator's login has no statement_timeout, so only picket can end the query.
	s := Serve(t, Setup{Catalog: slow, Extra: "limits: {call_timeout: 1s}"})
	rig{s, s.As(t, L1), t}.fails(cmdb, "timed out")
	Eventually(t, "the end of a query that timed out", sleeping(0))

	client := Serve(t, Setup{Catalog: slow, Extra: "limits: {call_timeout: 10m}"}).As(t, L1)
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		_, err := client.Call(ctx, cmdb.tool, cmdb.arguments)
		ended <- err
	}()
	Eventually(t, "the start of the query", sleeping(1))
	cancel()
	if err := <-ended; err == nil {
		t.Error("a cancelled call was answered")
	}
	Eventually(t, "the end of a query that was cancelled", sleeping(0))
}
