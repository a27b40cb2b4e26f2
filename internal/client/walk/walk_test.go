package walk_test

import (
	"fmt"
	"strings"
	"testing"

	"picket/internal/client/walk"
	"picket/internal/core/config"
	. "picket/test/pickettest"
)

func tools(report walk.Report) string {
	var names []string
	for _, step := range report.Steps {
		names = append(names, step.Tool)
	}
	return strings.Join(names, " ")
}

func TestTheStepsFollowFromTheAnswers(t *testing.T) {
	const guessed = "trace_indicator find_sequences event_histogram search_events timeline"
	s := Demo(t)

	for _, c := range []struct {
		persona string
		subject walk.Subject
		tools   string
		account string
		barred  bool
	}{
		{L3, walk.Subject{Incident: "INC-0042"}, "get_incident " + guessed + " process_tree", "svc_backup", false},
		{L1, walk.Subject{Incident: "INC-0042"}, "get_incident " + guessed, "svc_backup", true},
		{Auditor, walk.Subject{Incident: "INC-0042"}, "get_incident", "", true},
		{L1, walk.Subject{Incident: "INC-0027"}, "get_incident trace_indicator trace_indicator timeline", "", false},
		{L1, walk.Subject{Value: "203[.]0.113.77", Start: "now-7d"}, guessed, "svc_backup", true},
		{L3, walk.Subject{Value: "ns-relay.example", Start: "now-7d"}, "trace_indicator timeline process_tree", "", false},
		{L3, walk.Subject{Value: "nowhere.example", Start: "now-1d"}, "trace_indicator", "", false},
	} {
		report, err := s.Walk(t, c.persona, c.subject)
		Must(t, err)

		about := fmt.Sprint(c.persona, c.subject)
		Equal(t, about, tools(report), c.tools)
		Equal(t, about, report.Findings.Account, c.account)
		Equal(t, about, report.Barred, c.barred)
		for _, step := range report.Steps {
			Equal(t, step.Answer, step.Refused, false)
		}
	}
}

func TestAnotherSpellingOfAHostIsNotTheNextHost(t *testing.T) {
	var logins []string
	for i, login := range []string{"failure ws1", "failure ws1", "failure ws1", "success ws1", "success WS1.corp.example", "success db1"} {
		outcome, host, _ := strings.Cut(login, " ")
		logins = append(logins, fmt.Sprintf(
			`{"@timestamp":"2026-03-01T10:00:0%dZ","ip":"203.0.113.7","user":"ann","host":%q,"outcome":%q}`, i, host, outcome))
	}

	x := NewIndexes(t)
	x.Create("a", 1, `"ip":{"type":"ip"},"user":{"type":"keyword"},"host":{"type":"keyword"},"outcome":{"type":"keyword"}`, logins...)
	s := Serve(t, Setup{Catalog: x.Catalog("ip: {type: ip, entity: ip}", "user: {type: keyword, entity: user}",
		"host: {type: keyword, entity: host}", "outcome: {type: keyword}", "    outcome_field: outcome")})

	report, err := s.Walk(t, L1, walk.Subject{Value: "203.0.113.7", Start: "2026-03-01", End: "2026-03-02"})
	Must(t, err)
	Equal(t, "the next host", report.Findings.NextHost, "db1")
}

func TestOnlyARefusalThatLeavesNothingToGoOnEndsAWalk(t *testing.T) {
	few := Serve(t, Setup{Edit: func(c *config.Config) { c.Limits.Buckets = 1 }})
	report, err := few.Walk(t, L1, walk.Subject{Incident: "INC-0042"})
	Must(t, err)
	Equal(t, "the next host", report.Findings.NextHost, "db-prod-01")

	_, err = few.Walk(t, L1, walk.Subject{Value: "203.0.113.77", Start: "the other day"})
	Contains(t, fmt.Sprint(err), "the other day")
}
