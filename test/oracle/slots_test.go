package oracle

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "picket/test/pickettest"
)

// messageForms have three slots each, and share no wording.
var messageForms = []string{
	"login by %s from %s port %s",
	"job=%s peer=%s took %s seconds",
	"worker (%s) dropped [%s], code %s",
}

// slotValues has the values that each slot may take. Some start with others.
var slotValues = [][]string{
	{"svc1", "svc12", "app7", "u20"},
	{"10.0.0.1", "10.0.0.11", "203.0.113.7"},
	{"1", "22", "443", "50000"},
}

// newMessages returns events of one form, and the rows that count the values of its slots, in no order.
func newMessages(rt *rapid.T, form string) (events, rows []string) {
	counts := []map[string]int{{}, {}, {}}
	for n := range rapid.IntRange(4, 60).Draw(rt, "messages") {
		var values []any
		for slot, choices := range slotValues {
			value := rapid.SampledFrom(choices).Draw(rt, "value")
			if n < 2 { // Each slot varies.
				value = choices[n]
			}
			values = append(values, value)
			counts[slot][value]++
		}
		events = append(events, fmt.Sprintf(`{"@timestamp":"2026-03-01T10:00:00Z","f":%q}`, fmt.Sprintf(form, values...)))
	}

	for slot, byValue := range counts {
		for value, count := range byValue {
			rows = append(rows, fmt.Sprintf("%d %d %s %d", slot+1, len(byValue), value, count))
		}
	}
	return events, rows
}

func TestPatternSlotsAgreeWithTheOracle(t *testing.T) {
	configure(t)

	rapid.Check(t, func(rt *rapid.T) {
		tb := property{t, rt}

		var all []string
		want := map[string][]string{}
		for _, form := range messageForms {
			events, rows := newMessages(rt, form)
			all = append(all, events...)
			want[strings.ReplaceAll(form, "%s", "<*>")] = rows
		}

		x := NewIndexes(tb)
		x.Create("a", 2, `"f":{"type":"text"}`, all...)
		client := x.Client("f: {type: text}")

		const scope = `"dataset":"ev","start":"2026-03-01","end":"2026-03-02","field":"f"`
		for pattern, rows := range want {
			got := strings.Split(client.Ask("log_patterns", `{%s,"pattern":%q}`, scope, pattern).Table(), "; ")
			Equal(tb, pattern, slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(rows)))
		}
	})
}
