package service

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	. "picket/test/pickettest"
)

const paged = `{"dataset":"auth","start":"now-3d","end":"now-2d","limit":3,"fields":["_id"]}`

func TestReplicasServeEachOthersCursors(t *testing.T) {
	replica := func(name string) *Client {
		s := Demo(t)
		return Dial(t, s.Listen(t), Token(t, s.Config, name, L1))
	}
	a := replica("ana")
	first := a.Ask("search_events", paged)
	second := replica("ana").Ask("search_events", WithCursor(paged, first.NextCursor))
	third := replica("ana").Ask("search_events", WithCursor(paged, second.NextCursor))
	Equal(t, "events", Column("_id", first, second, third), Column("_id", a.Ask("search_events",
		`{"dataset":"auth","start":%q,"end":%q,"limit":9,"fields":["_id"]}`, first.Window.Start, first.Window.End)))
	Contains(t, replica("bo").Refusal("search_events", WithCursor(paged, first.NextCursor)), "does not belong")
}

func TestAChangedCatalogHoldsFromTheNextCall(t *testing.T) {
	text, err := os.ReadFile(Demo(t).Config.Catalog)
	Must(t, err)
	s := Serve(t, Setup{Catalog: string(text)})
	rewrite := func(text string) { Must(t, os.WriteFile(s.Config.Catalog, []byte(text), 0o600)) }
	for name, c := range map[string]*Client{"http": Dial(t, s.Listen(t), Token(t, s.Config, "ana", L1)), "one session": s.As(t, L1)} {
		rewrite(string(text))
		next := WithCursor(paged, c.Ask("search_events", paged).NextCursor)
		rewrite("version: 1\ndatasets: [")
		Equal(t, name+" under a broken catalog", c.Ask("search_events", next).Page, 2)
		rewrite(strings.Replace(string(text), "allowed: [l1_analyst, l3_responder]", "allowed: [l3_responder]", 1))
		Contains(t, c.Refusal("search_events", next), `No dataset "auth"`)
		rewrite(strings.ReplaceAll(string(text), "l1_analyst, l3_responder, auditor", "auditor"))
		Contains(t, c.Refusal("get_asset", `{"hostname":"x"}`), "No tool")
		listed, err := c.ListTools(t.Context(), nil)
		Must(t, err)
		Equal(t, name+" lists get_asset", slices.ContainsFunc(listed.Tools, func(tool *mcp.Tool) bool { return tool.Name == "get_asset" }), false)
	}
}

// CI runs this under the race detector.
func TestInterleavedPersonasKeepToTheirViews(t *testing.T) {
	s := Demo(t)
	url := s.Listen(t)
	cursor := Dial(t, url, Token(t, s.Config, "shared", L3)).Ask("search_events", paged).NextCursor
	for _, view := range []struct {
		persona  string
		datasets int
		critical int64
	}{{L1, 11, 73}, {L3, 12, 84}, {Auditor, 8, 84}} {
		token := Token(t, s.Config, "shared", view.persona)
		t.Run(view.persona, func(t *testing.T) {
			t.Parallel()
			for range 10 {
				c := Dial(t, url, token)
				whole, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "catalog://datasets"})
				Must(t, err)
				Equal(t, "edr", strings.Contains(whole.Contents[0].Text, `"edr"`) || strings.Contains(c.InitializeResult().Instructions, "edr"), view.persona == L3)
				Contains(t, c.InitializeResult().Instructions, "persona "+view.persona)
				Equal(t, "datasets", len(c.Ask("list_datasets", `{}`).Rows), view.datasets)
				Equal(t, "hosts", c.Ask("query_table", `{"dataset":"cmdb.assets","filters":{"environment":"prod","service.tier":1},"limit":1}`).Total, view.critical)
				Equal(t, "another's cursor is refused", c.Try("search_events", WithCursor(paged, cursor)).Refused, view.persona != L3)
				traced := c.Ask("trace_indicator", `{"value":"nobody","start":"now-1h"}`)
				Lacks(t, strings.ReplaceAll(traced.Text, traced.Receipt, ""), map[string][]string{L1: {"edr"}, Auditor: {"edr", "auth"}}[view.persona]...)
			}
		})
	}
}

func TestReplaySaysWhetherTheAnswerIsTheSame(t *testing.T) {
	x, recent := NewIndexes(t), fmt.Sprintf(`{"@timestamp":%d}`, time.Now().Add(-time.Hour).UnixMilli())
	x.Create("a", 1, "", recent, recent, recent)
	s := Serve(t, Setup{Catalog: x.Catalog(), Extra: "audit: {arguments: true}"})
	s.Now = func() time.Time { return time.Now().Add(-30 * time.Minute) }
	answer := s.As(t, L1).Ask("search_events", `{"dataset":"ev","start":"now-40m","limit":1}`)
	original := s.LastRecord(t)
	Equal(t, "hash", original.AnswerHash, fmt.Sprintf("%x", sha256.Sum256([]byte(answer.Text))))
	// Stored records were hashed in this way, so it must not change.
	cursor := fmt.Sprintf(`,"next_cursor":%q`, answer.NextCursor)
	Contains(t, answer.Text, cursor)
	content := strings.Replace(answer.Text, cursor, "", 1)
	Equal(t, "content hash", original.ContentHash, fmt.Sprintf("%x", sha256.Sum256([]byte(content))))
	s.Now = time.Now
	for _, want := range []bool{true, false} {
		replay, err := s.Replay(t.Context(), "operator", original)
		Must(t, err)
		Equal(t, "the same: "+replay.Answer, replay.Same, want)
		x.Add("a", recent)
	}
	Equal(t, "recorded", s.LastRecord(t).Caller+" "+s.LastRecord(t).ReplayOf, "operator "+original.Receipt)
}
