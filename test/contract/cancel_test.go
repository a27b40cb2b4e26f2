package contract

import (
	"context"
	"maps"
	"slices"
	"testing"

	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/server/audit"
	"picket/internal/tools/toolkit"
	. "picket/test/pickettest"
)

func TestACancelledCallOverStdioGetsNoReply(t *testing.T) {
	waiting := toolkit.Tool{
		Name:    "wait",
		Offered: func(*catalog.View) bool { return true },
		Handler: toolkit.Handle(func(ctx context.Context, _ *toolkit.Call, _ struct{}) (answer.Answer, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		}),
	}
	cancel := func(id string) string {
		return `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":` + id + `}}`
	}

	s := Serve(t, Setup{Tools: []toolkit.Tool{waiting}})
	replies := converse(t, s,
		modern(1, "tools/call", `"name":"wait",`), cancel("1"),
		cancel("2"), cancel("{}"), modern(2, "tools/list", ""))

	Equal(t, "the calls that were answered", slices.Collect(maps.Keys(replies)), []string{"2"})
	for _, r := range s.Records(t) { // It has none if it was cancelled before it began.
		Equal(t, "outcome", r.Outcome, audit.Cancelled)
	}
}
