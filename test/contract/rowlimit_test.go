package contract

import (
	"strings"
	"testing"

	. "picket/test/pickettest"
)

// serveAtLimit serves five rows that repeat a hidden name, which fill scan_events, and row 9, which repeats Gina.
func serveAtLimit(t *testing.T, hiding string) *Client {
	schema := Schema(t, `CREATE TABLE t (n integer, note text, kind text, size text, who text);
	INSERT INTO t SELECT n, 'row ' || n || ': hi Name' || n, 'user Name' || n, '0', 'Name' || n FROM generate_series(1, 5) n;
	INSERT INTO t VALUES (9, 'hi Gina', 'user Gina', '1,5', 'Gina')`)
	catalog := `version: 1
datasets:
  t:
    source: cmdb
    table: ` + schema + `.t
    allowed: [l1_analyst]
    fields: {n: {type: integer}, note: {type: text}, kind: {type: text}, size: {type: text}, who: {type: text, ` + hiding + `}}`

	return Serve(t, Setup{Catalog: catalog, Extra: "limits: {scan_events: 5}"}).As(t, L1)
}

// withoutGuess drops what differs between any two guesses: the guess itself, and the receipt.
func withoutGuess(answer string) string {
	answer, _, _ = strings.Cut(answer, `"receipt"`)
	return strings.NewReplacer("hi Gina", "", "hi Tina", "").Replace(answer)
}

func TestTheLimitOnRowsConfirmsNoGuess(t *testing.T) {
	const five = "1 2 3 4 5"

	for _, hiding := range []string{"allowed: []", "allowed: [l1_analyst], masked_for: [l1_analyst]"} {
		c := serveAtLimit(t, hiding)

		for _, tc := range []struct{ name, filters, want string }{
			{"in a list", `{"note":{"prefix":["row","GUESS"]}}`, five},
			{"beside a test", `{"$or":[{"n":{"lt":6},"note":{"contains":"hi"}},{"n":9,"note":{"prefix":"GUESS"}}]}`, five},
			{"as a whole value", `{"kind":{"prefix":"user"},"$or":[{"n":{"lt":6}},{"note":"GUESS"}]}`, five},
			{"under a not", `{"n":{"gt":4},"note":{"not":{"prefix":["row","GUESS"]}}}`, "9"},
			{"beside a not", `{"kind":{"not":{"prefix":"user"}},"$or":[{"n":{"lt":6}},{"note":"GUESS"}]}`, ""},
			{"under two nots", `{"kind":{"prefix":"user"},"$not":{"n":9,"note":{"not":"GUESS"}}}`, five},
			{"in the order", `{"$or":[{"n":{"lt":6}},{"note":{"prefix":"GUESS"}}]}`, five},
			{"in a doubt", `{"n":9,"kind":{"prefix":"user"},"$or":[{"size":{"gt":1}},{"note":"GUESS"}]}`, ""},
		} {
			const ask = `{"dataset":"t","fields":["note","n"],"filters":%s}`
			wrong := c.Answer("query_table", ask, strings.ReplaceAll(tc.filters, "GUESS", "hi Tina"))
			right := c.Try("query_table", ask, strings.ReplaceAll(tc.filters, "GUESS", "hi Gina"))

			Equal(t, tc.name, strings.Join(Column("n", wrong), " "), tc.want)
			Equal(t, tc.name+", guessed right", withoutGuess(right.Text), withoutGuess(wrong.Text))
		}
	}
}

func TestOnlyRowsThatMatchAsShownMeetTheLimit(t *testing.T) {
	c := serveAtLimit(t, "allowed: []")
	const ask = `{"dataset":"t","fields":["n"],"filters":%s}`

	Contains(t, c.Refusal("query_table", ask, `{"note":{"contains":"hi"}}`), "note may hold", "over 5")
	Contains(t, c.Refusal("query_table", ask, `{"note":{"contains":"hi"},"kind":{"prefix":"user"}}`), "kind or note may hold")

	for filters, want := range map[string]string{
		`{"note":{"contains":["Name","Gina"]}}`:                                                 "",
		`{"note":{"contains":"hi"},"kind":{"contains":["Name","Gina"]}}`:                        "",
		`{"kind":{"prefix":"user"},"note":"hi [withheld]"}`:                                     "9",
		`{"kind":{"prefix":"user"},"note":{"prefix":"row 2"}}`:                                  "2",
		`{"n":{"gt":3},"note":{"not":{"prefix":"row"}},"$not":{"note":"row 4: hi [withheld]"}}`: "9",
	} {
		Equal(t, filters, strings.Join(Column("n", c.Ask("query_table", ask, filters)), " "), want)
	}
}
