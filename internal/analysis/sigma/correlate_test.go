package sigma

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"picket/internal/core/query"
)

const stepRules = `
{name: a, logsource: {product: x}, detection: {s: [a], condition: s}}
---
{name: b, logsource: {product: x}, detection: {s: [b], condition: s}}
---
`

// hitsOf takes events such as a:5:u:x, which matched rule a at second 5 with user u and the other fields x.
// It returns the hits of the last rule, each as its group, start and end.
func hitsOf(t *testing.T, correlations, events string) string {
	t.Helper()
	set := setOf("rules.yml", stepRules+correlations)
	if set.Problems != nil {
		t.Fatal(set.Problems)
	}
	c := set.Rules[len(set.Rules)-1].Correlation

	found := map[*Rule][]Match{}
	for _, step := range c.Steps() {
		for i, event := range strings.Fields(events) {
			parts := strings.Split(event+":", ":")
			after, _ := time.ParseDuration(parts[1] + "s")
			value := func(field string) query.Value {
				switch {
				case !slices.Contains(step.Fields, field):
					t.Errorf("the step %s does not ask for %s", step.Rule.Name, field)
				case field == "user":
					return parts[2]
				}
				return parts[3]
			}

			if strings.Contains(parts[0], step.Rule.Name) {
				found[step.Rule] = append(found[step.Rule], Match{ID: fmt.Sprint(i), Time: time.Unix(0, 0).Add(after), Value: value})
			}
		}
	}

	var hits []string
	for _, hit := range Correlate(c, func(r *Rule) []Match { return found[r] }) {
		hits = append(hits, fmt.Sprintf("%s:%d-%d", hit.Group[0], hit.Start.Unix(), hit.Last.Time.Unix()))
	}
	return strings.Join(hits, " ")
}

func TestCorrelate(t *testing.T) {
	rule := func(name, keys string) string {
		return "name: " + name + "\ncorrelation: {group-by: [user], timespan: 10s, " + keys + "}\n---\n"
	}
	three := rule("three", "type: event_count, rules: [a], condition: {gte: 3}")
	ordered := rule("c", "type: temporal_ordered, rules: [a, b]")

	for _, row := range []struct{ correlations, events, want string }{
		{three, "a:8:u a:12:u a:18:u a:9:v a:19:v a:20:v", "u:8-18"},
		{three, "a:1:u a:2:u a:3:u a:4:u a:50:u a:51:u a:52:u", "u:1-3 u:50-52"},
		{rule("c", "type: event_count, rules: [a, b], condition: {gt: 1}"), "ab:1:u a:1:v b:2:v", "v:1-2"},
		{rule("c", "type: event_count, rules: [a], condition: {lt: 2}"), "a:1:u a:2:u a:30:u", "u:30-30"},
		{rule("c", "type: event_count, rules: [a], condition: {gt: 1, lte: 2}"), "a:1:u a:2:u a:3:u a:1:v a:2:v", "v:1-2"},
		{
			rule("c", "type: value_count, rules: [a], condition: {field: host, gte: 2}"),
			"a:1:u:x a:2:u:x a:13:u:y a:1:v:x a:5:v:y", "v:1-5",
		},
		{rule("c", "type: temporal, rules: [a, b]"), "b:1:u a:5:u a:1:v b:12:v", "u:1-5"},
		{rule("c", "type: temporal, rules: [a, b], aliases: {user: {b: target}}"), "a:1:u b:2:v:u b:3:w:x a:4:w", "u:1-2"},
		{ordered, "b:1:u a:5:u a:1:v b:2:v b:3:w a:3:w", "v:1-2 w:3-3"},
		{ordered, "ab:1:u", ""},
		{three + rule("c", "type: temporal_ordered, rules: [three, b]"), "a:1:u a:2:u a:3:u b:9:u a:1:v a:2:v b:3:v a:4:v", "u:3-9"},
	} {
		if got := hitsOf(t, row.correlations, row.events); got != row.want {
			t.Errorf("%s%s: got %q, want %q", row.correlations, row.events, got, row.want)
		}
	}
}

func TestStepsAreQuietUnlessGenerated(t *testing.T) {
	set := setOf("rules.yml", stepRules+`
{name: c, correlation: {type: temporal, rules: [a, b], timespan: 1m}}
---
{name: d, generate: true, correlation: {type: temporal, rules: [b], timespan: 1m}}`)

	for _, r := range set.Rules {
		if r.Quiet != (r.Name == "a") {
			t.Errorf("%s: quiet is %t", r.Name, r.Quiet)
		}
	}
}
