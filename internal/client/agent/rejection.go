package agent

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"picket/internal/core/lazyregexp"
)

// A Fault is a failure of the endpoint. It says nothing of the model, and the question can be put again.
type Fault struct{ error }

func (f *Fault) Unwrap() error { return f.error }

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
	// passing is for a request that may succeed later as it is.
	passing
	// badSetup is a wrong address, key or model, with which no request succeeds.
	badSetup
)

// Endpoints share no code for these reasons, so their words are read, here and nowhere else.
var (
	// As llama.cpp, Ollama, Groq and Gemini put it.
	unparsedCallWords = lazyregexp.New(`(?i)model produced output that does not match|input is nested more than|` +
		`error parsing tool call|tool_use_failed|malformed_function_call|unexpected_tool_call`)
	contextFullWords = lazyregexp.New(`(?i)context.(length|size|window)|too many tokens|prompt is too long`)
	throttledWords   = lazyregexp.New(`(?i)rate.?limit|throttl|per (min|hour|day)|please wait`)
	brokenOffWords   = lazyregexp.New(`(?i)^(error|abort|insufficient_system_resource)`)
	// A call that the endpoint did not recognise stays in the text, in the markup of the model's family.
	callInText = lazyregexp.New(`(?m)^(<tool_call>|<function=|<\|python_tag\|>|\[TOOL_CALLS\])|` +
		`\A\{\s*"name":\s*"\w+",\s*"(arguments|parameters)":`)
)

// reasonOf goes by the status first: "too many tokens" is also how an endpoint says to slow down.
func reasonOf(status int, body string) reason {
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusNotFound:
		return badSetup
	case status == http.StatusTooManyRequests || status == http.StatusRequestTimeout:
		return passing
	case unparsedCallWords().MatchString(body):
		return unparsedCall
	case status >= http.StatusInternalServerError || throttledWords().MatchString(body):
		return passing
	case status >= http.StatusBadRequest && contextFullWords().MatchString(body):
		return contextFull
	}
	return otherReason
}

// failure returns the rejection that a completion amounts to, if it does.
func (c choice) failure() error {
	finish := strings.TrimSpace(c.FinishReason + " " + c.NativeReason)
	r := &rejection{status: http.StatusOK, text: "the reply ended with " + finish}

	lostCall := c.FinishReason == "tool_calls" && c.Message.text() == "" || callInText().MatchString(c.Message.text())
	switch {
	case unparsedCallWords().MatchString(finish):
		r.reason = unparsedCall
	case brokenOffWords().MatchString(finish):
		r.reason = passing
	case lostCall && len(c.Message.ToolCalls) == 0:
		r.reason = unparsedCall
	default:
		return nil
	}
	return r
}

// rejectionOf reads a response that holds no chat completion.
func (m Model) rejectionOf(resp *http.Response, body string) *rejection {
	r := &rejection{
		status:     resp.StatusCode,
		reason:     reasonOf(resp.StatusCode, body),
		text:       body,
		retryAfter: retryAfter(resp.Header.Get("Retry-After")),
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
