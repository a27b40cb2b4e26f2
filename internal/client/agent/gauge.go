package agent

import (
	"encoding/json"
	"fmt"
	"math/bits"
)

const (
	// mostBytesPerToken is well above what any text comes to: prose has about four, and logs fewer.
	mostBytesPerToken = 10
	// smallestContext is the fewest tokens that an endpoint is set up with.
	smallestContext = 2048
)

// A contextGauge follows an endpoint's counts through one conversation, to tell when the model has not
// read all that was sent. Some endpoints drop the oldest messages, the question among them, and say nothing.
type contextGauge struct {
	// These are of the last request whose count could be believed.
	bytes, tokens int
}

// check takes the endpoint's count of a request's tokens, and returns a fault if that is too low.
func (g *contextGauge) check(req chatRequest, tokens int) error {
	bytes := req.bytesToRead()
	tooFew := tokens*mostBytesPerToken < bytes

	// A count that no context's size explains, and that is too low from the start or never moves,
	// is not of the whole prompt.
	unexplained := tokens < smallestContext/2 && (g.tokens == 0 && tooFew || tokens == g.tokens)
	if tokens == 0 || unexplained {
		return nil
	}

	// An endpoint may leave out the tools when none may be called, so the count may then fall.
	grewTooLittle := g.tokens > 0 && req.ToolChoice == "" && (tokens-g.tokens)*mostBytesPerToken < bytes-g.bytes
	atTheBrim := tokens >= smallestContext && bits.OnesCount(uint(tokens)) == 1 && EstimateTokens(bytes) > tokens
	if tooFew || grewTooLittle || atTheBrim {
		return &Fault{fmt.Errorf("the endpoint cut the conversation: it read %d tokens of about %d. "+
			"Give the model a larger context (in Ollama, with OLLAMA_CONTEXT_LENGTH)",
			tokens, max(EstimateTokens(bytes), g.tokens+EstimateTokens(bytes-g.bytes)))}
	}

	g.bytes = bytes
	g.tokens = tokens
	return nil
}

// bytesToRead counts what every chat template shows. Many leave out parts of the model's own turns.
func (r chatRequest) bytesToRead() (n int) {
	if r.ToolChoice == "" {
		tools, _ := json.Marshal(r.Tools) // The request has been encoded already.
		n = len(tools)
	}

	for _, m := range r.Messages {
		if m.Role != "assistant" {
			n += len(m.Content)
		}
	}
	return n
}
