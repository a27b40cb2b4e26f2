package agent_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"picket/internal/client/agent"
	. "picket/test/pickettest"
)

func ask(t *testing.T, s *Server, limits agent.Limits, script func(http.ResponseWriter, Chat) string) (agent.Conversation, error) {
	a, err := agent.New(t.Context(), Endpoint(t, script), limits, s.As(t, L1).Client)
	Must(t, err)
	return a.Ask(t.Context(), "Who?")
}

func TestMistakesGoBackToTheModelAndCallsJoinTheAuditLog(t *testing.T) {
	s := Demo(t)
	var heard []string
	c, err := ask(t, s, agent.DefaultLimits(), func(_ http.ResponseWriter, chat Chat) string {
		heard = append(heard, chat.Last())
		return []string{
			Use("get_asset", `{"hostname":`), Use("run_sql", `{}`),
			`{"tool_calls":[{"function":{"name":"get_asset","arguments":{"hostname":"jump-prod-02"}}}]}`,
			`{"content":[{"type":"text","text":"Hazel."}]}`,
		}[chat.Turn()]
	})
	Must(t, err)
	Contains(t, strings.Join(heard, "\n"), "not valid JSON", `no tool "run_sql"`, "remote-access")
	Equal(t, "answer and tokens", fmt.Sprint(c.Answer, c.Usage), "Hazel.{400 40}")
	r := s.LastRecord(t)
	Equal(t, "session, step, trace", fmt.Sprintln(r.SessionID, r.Step, len(r.TraceID)), fmt.Sprintln(c.SessionID, 3, 32))
}

func TestACallThatTheEndpointCannotParseCostsAStep(t *testing.T) {
	for text, status := range map[string]int{"input is nested more than 64 levels deep": 400, "error parsing tool call: raw='{'": 500} {
		var heard []string
		c, err := ask(t, Demo(t), agent.Limits{Steps: 2, Tokens: 9999, Time: time.Minute}, func(w http.ResponseWriter, chat Chat) string {
			heard = append(heard, chat.Last())
			http.Error(w, text, status)
			return ""
		})
		Must(t, err)
		Equal(t, "requests, calls and end", fmt.Sprintln(len(heard), len(c.Calls), c.Ended), "2 2 the limit on steps\n")
		Contains(t, heard[1], "could not be read")
	}
}

func TestAModelIsOfferedFiltersAsAString(t *testing.T) {
	offered := 0
	_, err := ask(t, Demo(t), agent.DefaultLimits(), func(_ http.ResponseWriter, chat Chat) string {
		for _, tool := range chat.Tools {
			if schema, ok := tool.Function.Parameters.Properties["filters"]; ok {
				offered++
				Contains(t, string(schema), `"type":"string"`)
			}
		}
		return Say("Nobody.")
	})
	Must(t, err)
	Equal(t, "some tool takes filters", offered > 0, true)
}

func TestLimitsEndAConversation(t *testing.T) {
	for want, limits := range map[string]agent.Limits{
		"the limit on steps 2": {Steps: 3, Tokens: 9999, Time: time.Minute}, "the limit on tokens 1": {Steps: 9, Tokens: 200, Time: time.Minute}, "the limit on time 0": {Steps: 9, Tokens: 9999, Time: 1},
	} {
		c, err := ask(t, Demo(t), limits, func(http.ResponseWriter, Chat) string { return Use("list_datasets", "") })
		Must(t, err)
		Equal(t, "end and calls", fmt.Sprint(c.Ended, " ", len(c.Calls), c.Answer), want)
	}
}

func TestTheLastTurnIsKeptForAnAnswer(t *testing.T) {
	c, err := ask(t, Demo(t), agent.Limits{Steps: 3, Tokens: 9999, Time: time.Minute}, func(_ http.ResponseWriter, chat Chat) string {
		if chat.ToolChoice == "none" && strings.Contains(chat.Last(), "No calls are left") {
			return Say("So far, nobody.")
		}
		return Use("list_datasets", "")
	})
	Must(t, err)
	Equal(t, "calls, end and answer", fmt.Sprintln(len(c.Calls), c.Ended, c.Answer), "2 the limit on steps So far, nobody.\n")
}

func TestAFilteredReplyIsNoAnswer(t *testing.T) {
	for _, choice := range []string{`{"message":{"content":"The attacker"},"finish_reason":"content_filter"}`, `{"message":{"content":null,"refusal":"No."}}`} {
		c, err := ask(t, Demo(t), agent.DefaultLimits(), func(w http.ResponseWriter, _ Chat) string {
			_, _ = fmt.Fprintf(w, `{"choices":[%s]}`, choice)
			return ""
		})
		Must(t, err)
		Equal(t, "end and answer", c.Ended+c.Answer, "the model's refusal, or the endpoint's content filter")
	}
}

func TestOnlyWhatMayPassIsRetriedAndNotBeforeItsTime(t *testing.T) {
	var notBefore time.Time
	c, err := ask(t, Demo(t), agent.DefaultLimits(), func(w http.ResponseWriter, _ Chat) string {
		if !notBefore.IsZero() {
			return Say(fmt.Sprint(time.Now().After(notBefore)))
		}
		notBefore = time.Now().Add(time.Second)
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusTooManyRequests)
		return ""
	})
	Must(t, err)
	Equal(t, "it waited", c.Answer, "true")

	requests := 0
	_, err = ask(t, Demo(t), agent.DefaultLimits(), func(w http.ResponseWriter, _ Chat) string {
		requests++
		http.Error(w, "bad key zxkey", http.StatusUnauthorized)
		return ""
	})
	Contains(t, fmt.Sprint(err, requests), "401: bad key [the key]\n 1")
}
