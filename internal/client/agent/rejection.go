package agent

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"picket/internal/core/lazyregexp"
)

// A rejection is an endpoint's error.
type rejection struct {
	status     int
	reason     reason
	text       string
	retryAfter time.Duration
}

// A reason is why an endpoint rejected a request, where that changes what the agent does.
type reason int

const (
	otherReason reason = iota
	// unparsedCall is the model's fault: it wrote a tool call that the endpoint could not read.
	unparsedCall
	contextFull
)

// Endpoints share no code for these reasons, so their words are read, here and nowhere else.
var (
	// As llama.cpp, Ollama and Groq put it.
	unparsedCallWords = lazyregexp.New(`model produced output that does not match|input is nested more than|` +
		`error parsing tool call|tool_use_failed`)
	contextFullWords = lazyregexp.New(`(?i)context.(length|size|window)|too many tokens|prompt is too long`)
)

// rejectionOf reads a response that holds no chat completion.
func (m Model) rejectionOf(resp *http.Response, body string) *rejection {
	r := &rejection{status: resp.StatusCode, text: body, retryAfter: retryAfter(resp.Header.Get("Retry-After"))}

	switch {
	case unparsedCallWords().MatchString(body):
		r.reason = unparsedCall
	case contextFullWords().MatchString(body):
		r.reason = contextFull
	default:
		r.reason = otherReason
	}

	if m.APIKey != "" {
		r.text = strings.ReplaceAll(r.text, m.APIKey, "[the key]")
	}
	if r.status == http.StatusOK || r.status == http.StatusNotFound {
		r.text = "no chat completion (check the model's name, and that OPENAI_BASE_URL ends as in /v1): " + r.text
	}
	return r
}

func (r *rejection) Error() string {
	return fmt.Sprintf("the model's endpoint answered %d: %.300s", r.status, r.text)
}

// temporary reports whether the same request may succeed later.
func (r *rejection) temporary() bool {
	if r.status >= http.StatusInternalServerError {
		return r.reason != unparsedCall
	}
	return r.status == http.StatusTooManyRequests || r.status == http.StatusRequestTimeout
}

func rejectedFor(err error, why reason) bool {
	r, ok := errors.AsType[*rejection](err)
	return ok && r.reason == why
}

func retryAfter(header string) time.Duration {
	if at, err := http.ParseTime(header); err == nil {
		return time.Until(at)
	}
	pause, _ := time.ParseDuration(header + "s")
	return pause
}
