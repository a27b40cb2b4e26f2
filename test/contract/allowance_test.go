package contract

import (
	"slices"
	"strings"
	"testing"

	. "picket/test/pickettest"
)

// greetings has more events that repeat one masked name than picket may read, and one with another name.
func greetings(t *testing.T, mapping string) *Client {
	x := NewIndexes(t)
	x.Create("a", 1, mapping+`,"n":{"type":"long"},"g":{"type":"keyword"},"name":{"type":"keyword"}`, slices.Concat(
		events(120, atTen+`,"n":%d,"name":"Al Bell","f":"hi Al Bell"}`),
		[]string{atTen + `,"n":500,"name":"Greta Olsen","f":"hi Greta Olsen","g":"to Greta Olsen"}`})...)

	return scanning(t, x, 40, "f: {type: keyword}", "g: {type: keyword}", "n: {type: long}", "name: {type: keyword, masked_for: ["+L1+"]}")
}

func TestTheLimitOnReadingConfirmsNoGuess(t *testing.T) {
	const oneEvent = `"filters":{"$or":[{"n":{"lt":40},"f":{"contains":"e"}},{"n":500,"f":{"prefix":"hi GUESS"}}]}`

	for name, mapping := range waysToHoldText {
		t.Run(name, func(t *testing.T) {
			c := greetings(t, mapping)

			for _, tc := range []struct{ tool, scope, arguments, right, wrong string }{
				{"count_events", onDay, oneEvent, "G", "X"},
				{"count_events", onDay, `"filters":{"f":{"contains":"Al GUESS"}}`, "Be", "Bx"},
				{"count_events", onDay, `"filters":{"$not":{"f":{"contains":"Al GUESS"}}}`, "Be", "Bx"},
				{"count_events", onDay, `"filters":{"f":{"contains":["hi","GUESS"]}}`, "Bel", "Bex"},
				{"count_events", onDay, `"filters":{"$or":[{"f":{"contains":"hi"}},{"g":{"contains":"GUESS"}}]}`, "Gre", "Grx"},
				{"count_events", onDay, `"text":"GUESS"`, "Bell", "Belx"},
				{"count_events", onDay, `"text":"hi GUESS"`, "Bell", "Belx"},
				{"trace_indicator", traceDay, `"value":"GUESS"`, "Bell", "Belx"},
			} {
				answerTo := func(guess string) string {
					a := c.Try(tc.tool, `{%s,%s}`, tc.scope, strings.ReplaceAll(tc.arguments, "GUESS", guess))
					text, _, _ := strings.Cut(a.Text, `"receipt"`)
					return strings.ReplaceAll(text, guess, "GUESS")
				}
				Equal(t, tc.arguments, answerTo(tc.right), answerTo(tc.wrong))
			}
		})
	}
}

func TestTheLimitOnReadingConfirmsNoPassword(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, textField, events(120, atTen+`,"f":"login %d password=hunter2"}`)...)
	c := scanning(t, x, 40, "f: {type: text}")

	for _, guess := range []string{"hunt", "hunx"} {
		Equal(t, guess, c.Ask("count_events", `{%s,"filters":{"f":{"contains":%q}}}`, onDay, guess).Total, 0)
	}
	Contains(t, c.Refusal("count_events", `{%s,"filters":{"f":{"contains":"logi"}}}`, onDay), "limit of 40")
}
