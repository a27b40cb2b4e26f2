package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"picket/internal/core/jsonobject"
)

const (
	mostAttempts = 5
	largestReply = 8 << 20
)

type message struct {
	Role       string     `json:"role"`
	Content    content    `json:"content"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
	// Refusal stands in place of the content when the model declines.
	Refusal string `json:"refusal,omitempty"`

	// The model's reasoning goes back as it came, and under the same name, as endpoints require.
	Reasoning        json.RawMessage `json:"reasoning,omitempty"`
	ReasoningContent json.RawMessage `json:"reasoning_content,omitempty"`
	ReasoningDetails json.RawMessage `json:"reasoning_details,omitempty"`
}

func (m message) text() string { return strings.TrimSpace(string(m.Content)) }

// content is text, which endpoints also send as null or as a list of parts.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct {
		Text string `json:"text"`
	}
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	for _, part := range parts {
		*c += content(part.Text)
	}
	return nil
}

type toolCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string    `json:"name"`
		Arguments arguments `json:"arguments"`
	} `json:"function"`
	// Extra goes back as it came: some endpoints keep the model's reasoning there.
	Extra json.RawMessage `json:"extra_content,omitempty"`
}

// arguments are JSON inside a string, which some endpoints send without the string.
type arguments string

func (a *arguments) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		*a = arguments(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(a))
}

// A function is a tool as the chat API takes it.
type function struct {
	Type     string `json:"type"`
	Function struct {
		Name        string `json:"name"`
		Description string `json:"description"`
		Parameters  any    `json:"parameters"`
	} `json:"function"`
}

type chatRequest struct {
	Model      string     `json:"model"`
	Messages   []message  `json:"messages"`
	Tools      []function `json:"tools,omitempty"`
	ToolChoice string     `json:"tool_choice,omitempty"`
}

// appendToLast adds a notice to the last message.
func (r *chatRequest) appendToLast(notice content) { r.Messages[len(r.Messages)-1].Content += notice }

type chatReply struct {
	Choices []choice `json:"choices"`
	Usage   Usage    `json:"usage"`
	// size is that of the request and the reply together.
	size int
}

type choice struct {
	Message      message `json:"message"`
	FinishReason string  `json:"finish_reason"`
	// NativeReason is the provider's own word, where a gateway stands before it.
	NativeReason string `json:"native_finish_reason"`
}

// Usage is the endpoint's own count of tokens. It is zero if the endpoint gives none.
type Usage struct {
	PromptTokens     int `json:"prompt_tokens"`
	CompletionTokens int `json:"completion_tokens"`
}

// Total counts what the model read and what it wrote.
func (u Usage) Total() int { return u.PromptTokens + u.CompletionTokens }

// complete asks for one turn. If the model's call could not be read, a reply may come with the error.
func (m Model) complete(ctx context.Context, req chatRequest) (*chatReply, error) {
	body, err := jsonobject.Marshal(req)
	if err != nil {
		return nil, err
	}
	if m.Params != "" {
		body = fmt.Appendf(body[:len(body)-1], ",%s", m.Params[1:]) // Two objects become one.
	}

	reply, err := m.retry(ctx, body)
	if err != nil && !rejectedFor(err, badSetup) {
		return reply, &Fault{err}
	}
	return reply, err
}

// retry repeats what may pass, when the endpoint says to or else after a growing pause.
func (m Model) retry(ctx context.Context, body []byte) (*chatReply, error) {
	for attempt := 1; ; attempt++ {
		reply, err := m.post(ctx, body)
		if err == nil || attempt == mostAttempts {
			return reply, err
		}

		pause := 250 * time.Millisecond << attempt
		if r, ok := errors.AsType[*rejection](err); ok {
			if r.reason != passing {
				return reply, err
			}
			pause = max(pause, r.retryAfter)
		}
		if deadline, _ := ctx.Deadline(); time.Until(deadline) < pause {
			return nil, err
		}

		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (m Model) post(ctx context.Context, body []byte) (*chatReply, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, m.BaseURL+"/chat/completions", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}

	req.Header.Set("Content-Type", "application/json")
	if m.APIKey != "" {
		req.Header.Set("Authorization", "Bearer "+m.APIKey)
	}

	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, fmt.Errorf("reach the model at OPENAI_BASE_URL: %w", err)
	}
	defer resp.Body.Close()

	text, err := io.ReadAll(io.LimitReader(resp.Body, largestReply))
	if err != nil {
		return nil, fmt.Errorf("read the model's reply: %w", err)
	}

	reply := &chatReply{size: len(body) + len(text)}
	if resp.StatusCode == http.StatusOK && json.Unmarshal(text, reply) == nil && len(reply.Choices) > 0 {
		return reply, reply.Choices[0].failure()
	}
	return nil, m.rejectionOf(resp, string(text))
}
