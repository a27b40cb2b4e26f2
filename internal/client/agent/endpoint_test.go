package agent_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"picket/internal/client/agent"
	. "picket/test/pickettest"
)

// replay holds a conversation with an endpoint that gives these replies in turn, and returns its requests too.
// A reply may start with a status. The model has no tools, so each of its calls gets an error.
func replay(t *testing.T, a agent.Agent, replies ...string) (c agent.Conversation, requests []string, err error) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		reply := replies[min(len(requests), len(replies)-1)]
		requests = append(requests, string(body))

		var status int
		if _, err := fmt.Sscan(reply, &status); err == nil {
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(status)
		}
		_, _ = io.WriteString(w, reply)
	}))
	defer server.Close()

	a.Model.BaseURL = server.URL
	a.Limits = agent.DefaultLimits()
	c, err = a.Ask(t.Context(), "Who?")
	return c, requests, err
}

func completion(message, finish string, promptTokens int) string {
	return fmt.Sprintf(`{"choices":[{"message":%s,"finish_reason":%q}],"usage":{"prompt_tokens":%d}}`,
		message, finish, promptTokens)
}

func isFault(err error) bool {
	_, ok := errors.AsType[*agent.Fault](err)
	return ok
}

func TestOnlyARefusedRequestMeansAFullContext(t *testing.T) {
	for reply, full := range map[string]bool{
		"400 This model's maximum context length is 8192 tokens": true,
		"413 prompt is too long":                                 true,
		"429 too many tokens":                                    false,
		"400 ThrottlingException: Too many tokens, please wait":  false,
		"500 context size has been exceeded":                     false,
		`{"error":{"code":429,"message":"too many tokens"}}`:     false,
	} {
		c, _, err := replay(t, agent.Agent{}, reply)
		Equal(t, reply, [2]bool{c.Ended == agent.OutOfContext, isFault(err)}, [2]bool{full, !full})
	}
}

func TestAReplyThatBrokeOffIsAskedForAgain(t *testing.T) {
	c, _, err := replay(t, agent.Agent{}, completion(Say("ANSWER: 7"), "error", 0), completion(Say("ANSWER: 73"), "stop", 0))
	Must(t, err)
	Equal(t, "answer", c.Answer, "ANSWER: 73")
}

func TestReasoningGoesBackUnderItsOwnName(t *testing.T) {
	for _, member := range []string{`"reasoning":"hm"`, `"reasoning_content":"hm"`, `"reasoning_details":[{"data":"hm"}]`} {
		thinking := "{" + member + "," + Use("look", "{}")[1:]
		_, requests, err := replay(t, agent.Agent{}, completion(thinking, "tool_calls", 0), completion(Say("Hazel."), "stop", 0))
		Must(t, err)
		Contains(t, requests[1], member)
		Equal(t, "names for it", strings.Count(requests[1], `"reasoning`), 1)
	}
}

func TestParamsJoinEachRequest(t *testing.T) {
	t.Setenv("OPENAI_BASE_URL", "http://model.example/v1")
	t.Setenv("OPENAI_PARAMS", `{"seed": 9007199254740993, "reasoning_effort": "low", "options": {"num_ctx": 32768}}`)
	model, err := agent.ModelFromEnvironment("m", "")
	Must(t, err)

	_, requests, err := replay(t, agent.Agent{Model: model}, completion(Use("look", "{}"), "", 0), completion(Say("Hazel."), "", 0))
	Must(t, err)
	Equal(t, "requests", len(requests), 2)
	for _, body := range requests {
		Equal(t, "it is JSON", json.Valid([]byte(body)), true)
		Contains(t, body, `"model":"m"`, `"options":{"num_ctx":32768},"reasoning_effort":"low","seed":9007199254740993}`)
	}

	for params, want := range map[string]string{"seed=1": "one JSON object", "[1]": "one JSON object", `{"stream":true}`: `take "stream" out`} {
		_, err := agent.ModelFromEnvironment("m", params)
		Contains(t, fmt.Sprint(err), want)
	}
}

func TestAMalformedCallIsNoAnswer(t *testing.T) {
	for _, reply := range []string{
		completion(`{"role":"assistant"}`, "MALFORMED_FUNCTION_CALL", 10),
		completion(Say("Let me count 73 ways."), "function_call_filter: MALFORMED_FUNCTION_CALL", 10),
		strings.Replace(completion(Say(""), "error", 10), `"finish`, `"native_finish_reason":"MALFORMED_FUNCTION_CALL","finish`, 1),
		completion(Say(""), "tool_calls", 10),
		completion(Say("I will look.\n<tool_call>{\"name\": \"look\""), "stop", 10),
		completion(Say(`{"name": "look", "parameters": {"limit": 73}}`), "stop", 10),
	} {
		c, requests, err := replay(t, agent.Agent{}, reply, completion(Say("Hazel."), "stop", 40))
		Must(t, err)
		Equal(t, reply, fmt.Sprintln(c.Answer, c.Ended, len(c.Calls), c.PromptTokens), "Hazel. answered 1 50\n")
		Contains(t, requests[len(requests)-1], "could not be read")
	}
}

func TestAContextThatIsCutInSilenceIsAFault(t *testing.T) {
	for _, c := range []struct {
		name          string
		systemBytes   int
		first, second int
		cut           bool
	}{
		{"all is read", 12_000, 3000, 3040, false},
		{"a count that is a power of two by chance", 12_000, 4050, 4096, false},
		{"no counts", 12_000, 0, 0, false},
		{"counts of something else", 12_000, 100, 100, false},
		{"a count that is always the same", 400, 100, 100, false},
		{"messages are dropped", 12_000, 3000, 2990, true},
		{"the count stands still", 12_000, 3000, 3000, true},
		{"cut to the context's size", 20_000, 4096, 4140, true},
		{"cut from the start", 60_000, 3900, 3940, true},
	} {
		a := agent.Agent{System: strings.Repeat("word", c.systemBytes/4)}
		got, _, err := replay(t, a, completion(Use("look", "{}"), "", c.first), completion(Say("Hazel."), "", c.second))
		Equal(t, c.name, [2]bool{isFault(err), got.Answer == ""}, [2]bool{c.cut, c.cut})
		if c.cut {
			Contains(t, fmt.Sprint(err), "larger context")
		}
	}
}
