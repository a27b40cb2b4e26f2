package contract

import (
	"fmt"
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

func TestAGuessIsNotTrustedToTheIndexBesideACommonValue(t *testing.T) {
	for name, mapping := range waysToHoldText {
		t.Run(name, func(t *testing.T) {
			x := NewIndexes(t)
			x.Create("a", 1, mapping+`,"g":{"type":"ip"},"n":{"type":"long"},"name":{"type":"keyword"},"ip":{"type":"ip"}`, slices.Concat(
				events(700, atTen+`,"n":%d,"name":"Al Dooring","f":"door","g":"10.0.0.1","ip":"10.0.0.2"}`),
				[]string{
					`{"@timestamp":"2026-03-01T09:00:00Z","n":800,"name":"Al Dooring","f":"door Greta"}`,
					`{"@timestamp":"2026-03-01T11:00:00Z","n":900,"name":"Greta","f":"Greta","g":"10.0.7.7","ip":"10.0.7.7"}`,
				})...)
			c := scanning(t, x, 40, "f: {type: keyword}", "g: {type: ip}", "n: {type: long}",
				"name: {type: text, allowed: []}", "ip: {type: ip, allowed: []}")

			for _, tc := range []struct{ filters, right, wrong string }{
				{`"f":["door","GUESS"]`, "Greta", "Grete"},
				{`"f":{"ignore_case":["door","GUESS"]}`, "greta", "grete"},
				{`"g":["10.0.0.0/24","GUESS"]`, "10.0.7.0/24", "10.0.8.0/24"},
				{`"g":{"gte":"10.0.0.0","lte":"GUESS"}`, "10.0.7.7", "10.0.7.6"},
			} {
				answerTo := func(guess string) string {
					a := c.Try("count_events", `{%s,"filters":{%s}}`, onDay, strings.ReplaceAll(tc.filters, "GUESS", guess))
					text, _, _ := strings.Cut(a.Text, `"receipt"`)
					return strings.ReplaceAll(text, guess, "GUESS")
				}
				Equal(t, tc.filters, answerTo(tc.right), answerTo(tc.wrong))
			}
			counts(t, c, map[string]int64{`"g":["10.0.0.0/24","10.0.7.0/24"]`: 700})
		})
	}
}

func TestARareWordIsReadBesideAGapThatIsTooLarge(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, textField, append(times(3000, `"all well"`), times(20, `"Failed password for root"`)...)...)

	a := scanning(t, x, 1000, "f: {type: text}", "g: {type: keyword}").Answer("count_events", `{%s,"text":"root"}`, onDay)
	Equal(t, "total", a.Total, 20)
	Lacks(t, a.Why(), "hidden from you")
}

func TestACommonNetworkIsTrustedAndAWideRangeRefused(t *testing.T) {
	var documents []string
	for i := range 3000 {
		documents = append(documents, fmt.Sprintf(atTen+`,"g":"10.1.%d.%d","ip":"10.2.0.1"}`, i/250, i%250))
	}
	x := NewIndexes(t)
	x.Create("a", 1, `"g":{"type":"ip"},"ip":{"type":"ip"}`, documents...)
	c := scanning(t, x, 1000, "g: {type: ip}", "ip: {type: ip, allowed: []}")

	counts(t, c, map[string]int64{`"g":"10.0.0.0/8"`: 3000, `"g":{"not":"10.0.0.0/8"}`: 0})
	Contains(t, c.Refusal("count_events", `{%s,"filters":{"g":{"gte":"10.0.0.0"}}}`, onDay), "limit of 1000")
}

func TestTheSearchForMatchedFieldsConfirmsNoGuess(t *testing.T) {
	x := NewIndexes(t)
	x.Create("a", 1, textField+`,"host":{"type":"keyword"},"user":{"type":"keyword"}`,
		events(13_000, atTen+`,"host":"x","user":"alice","f":"login alice ok"}`)...)
	c := x.Client("f: {type: text}", "host: {type: keyword}", "user: {type: keyword, allowed: []}")

	for _, guess := range []string{"alice", "bob"} {
		a := c.Ask("count_events", `{%s,"filters":{"$or":[{"$trace":%q},{"host":"x"}]}}`, onDay, guess)
		Equal(t, guess, a.Total, 13_000)
		Lacks(t, a.Text, "assumed", "matched_in")
	}
}
