package pickettest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"picket/internal/client/agent"
)

// A Chat is one request to a model's endpoint.
type Chat struct {
	Messages []struct{ Role, Content string }
	Tools    []struct {
		Function struct {
			Name, Description string
			Parameters        struct{ Properties map[string]json.RawMessage }
		}
	}
	ToolChoice string `json:"tool_choice"`
}

// Last returns the text of the latest message.
func (c Chat) Last() string { return c.Messages[len(c.Messages)-1].Content }

// Turn counts the model's earlier replies.
func (c Chat) Turn() (n int) {
	for _, m := range c.Messages {
		if m.Role == "assistant" {
			n++
		}
	}
	return n
}

// Say is a model's reply in words.
func Say(text string) string { return fmt.Sprintf(`{"role":"assistant","content":%q}`, text) }

// Use is a model's call of a tool.
func Use(tool, arguments string) string {
	return fmt.Sprintf(`{"role":"assistant","content":null,`+
		`"tool_calls":[{"id":"c","type":"function","function":{"name":%q,"arguments":%q}}]}`, tool, arguments)
}

// Endpoint stands in for a model until the test ends.
// script returns its message, or "" if it has written an error itself.
// Each reply costs 100 tokens read, and 10 written.
func Endpoint(t testing.TB, script func(http.ResponseWriter, Chat) string) agent.Model {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var chat Chat
		if err := json.NewDecoder(r.Body).Decode(&chat); err != nil || r.URL.Path != "/v1/chat/completions" {
			t.Errorf("%s: %v", r.URL.Path, err)
		}
		if message := script(w, chat); message != "" {
			_, _ = fmt.Fprintf(w, `{"choices":[{"message":%s}],"usage":{"prompt_tokens":100,"completion_tokens":10}}`,
				message)
		}
	}))
	t.Cleanup(server.Close)
	return agent.Model{BaseURL: server.URL + "/v1", APIKey: "zxkey", Name: "scripted"}
}
