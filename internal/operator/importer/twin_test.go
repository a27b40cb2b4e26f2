package importer_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "picket/test/pickettest"
)

func TestATwinGetsALimitOnlyOnceAValueNeedsIt(t *testing.T) {
	x := newTarget(t)
	load := func(message string) (mapping string) {
		f := x.load(fmt.Sprintf(`{"ts":"2026-03-01T10:00:00Z","message":%q}`, message))
		Equal(t, "loaded", f.Loaded, 1)
		return string(Admin(t, http.MethodGet, "/"+x.index()+"/_mapping/field/message.keyword", ""))
	}

	short := load("the first needle")
	Contains(t, short, `"type":"keyword"`)
	Lacks(t, short, "ignore_above")

	Contains(t, load(strings.Repeat("hay ", 10_000)+"needle"), "ignore_above")
	Contains(t, load("the last needle"), "ignore_above")

	const search = `{"dataset":%q,"start":"earliest","filters":{"message.keyword":{"contains":"needle"}}}`
	Equal(t, "found", x.client(x.index()).Ask("count_events", search, x.index()).Total, 3)
}
