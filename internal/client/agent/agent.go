// Package agent lets a model answer a question with the tools of an MCP server.
//
// It keeps apart what the model did and what its endpoint did. A model's mistake goes back to it as an
// error, or ends the [Conversation] for a stated reason. An endpoint's failure is a [Fault].
package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"picket/internal/client/mcpclient"
)

// Limits bound one conversation.
type Limits struct {
	// Steps counts the model's turns, and Tokens all that it reads and writes in them.
	Steps, Tokens int
	Time          time.Duration
}

// DefaultLimits leave room for a thorough triage.
func DefaultLimits() Limits { return Limits{Steps: 20, Tokens: 300_000, Time: 10 * time.Minute} }

// reached names the limit that allows no further turn, or is empty.
func (l Limits) reached(steps, tokens int) string {
	switch {
	case steps >= l.Steps:
		return outOfSteps
	case tokens >= l.Tokens:
		return outOfTokens
	}
	return ""
}

// mostCallsAtOnce bounds one turn.
const mostCallsAtOnce = 16

// An Agent is a model, and what it is given.
type Agent struct {
	Model  Model
	Limits Limits
	Client *mcpclient.Client
	System string
	// Tools are all that the model may call, whatever else the server has.
	Tools []*mcp.Tool
	// OnCall, if not nil, sees each call as it ends.
	OnCall func(Call)
}

// New returns an agent with all of a server's tools, and its instructions.
func New(ctx context.Context, model Model, limits Limits, client *mcpclient.Client) (Agent, error) {
	listed, err := client.ListTools(ctx, nil)
	if err != nil {
		return Agent{}, err
	}

	system := client.InitializeResult().Instructions
	return Agent{Model: model, Limits: limits, Client: client, System: system, Tools: listed.Tools}, nil
}

// A Call is one use of a tool.
type Call struct {
	Tool      string `json:"tool"`
	Arguments string `json:"arguments"`
	Answer    string `json:"-"`
	Bytes     int    `json:"bytes"`
	Refused   bool   `json:"refused,omitempty"`
}

// The ways in which a conversation ends.
const (
	Answered     = "answered"
	OutOfTime    = "the limit on time"
	OutOfContext = "the model's context is full"
	outOfSteps   = "the limit on steps"
	outOfTokens  = "the limit on tokens"
	replyTooLong = "the endpoint's limit on a reply"
	emptyReply   = "an empty reply"
	declined     = "the model's refusal, or the endpoint's content filter"
	faulted      = "the endpoint's fault"
)

// lastTurn follows the last tool's answer, since some endpoints allow no other message there.
// Small models otherwise call on for ever.
const lastTurn = "\n\n[No calls are left. Answer now from what you have found, and say what you could not find out.]"

// unreadable takes the place of a tool's answer when the endpoint could not parse the call,
// and so gave none to reply to.
const unreadable = "\n\n[Error: your tool call could not be read. Send one short JSON object as its arguments.]"

// A Conversation is what happened.
type Conversation struct {
	// Answer is the model's last word, if it gave one.
	Answer string `json:"answer"`
	// Ended is Answered, or the limit that cut the work short.
	Ended     string `json:"ended"`
	SessionID string `json:"session_id"`
	Calls     []Call `json:"calls"`
	Usage
	Seconds float64 `json:"seconds"`
}

// Ask holds a fresh conversation. Reaching a limit is no error.
// A failure of the endpoint is a [Fault], unless it has refused the key or the model's name.
func (a Agent) Ask(ctx context.Context, question string) (Conversation, error) {
	started := time.Now()
	limited, cancel := context.WithTimeout(ctx, a.Limits.Time)
	defer cancel()

	c := Conversation{SessionID: strings.ToLower(rand.Text()[:12]), Calls: []Call{}}
	err := a.converse(limited, &c, question)
	c.Seconds = float64(time.Since(started).Milliseconds()) / 1000

	switch {
	case rejectedFor(err, contextFull):
		c.Ended = OutOfContext
	case err != nil && ctx.Err() != nil:
		return c, ctx.Err()
	case err != nil && limited.Err() != nil:
		c.Ended = OutOfTime
	case err != nil:
		c.Ended = faulted
		return c, err
	}
	return c, nil
}

func (a Agent) firstRequest(question string) chatRequest {
	req := chatRequest{Model: a.Model.Name, Messages: []message{
		{Role: "system", Content: content(a.System)},
		{Role: "user", Content: content(question)},
	}}

	for _, t := range a.Tools {
		var f function
		f.Type = "function"
		f.Function.Name = t.Name
		f.Function.Description = t.Description
		f.Function.Parameters = t.InputSchema
		req.Tools = append(req.Tools, f)
	}
	return req
}

func (a Agent) converse(ctx context.Context, c *Conversation, question string) error {
	req := a.firstRequest(question)

	trace := mcpclient.NewTrace(c.SessionID)
	spent := 0
	var gauge contextGauge
	for trace.Step = 1; ; trace.Step++ {
		mustAnswer := trace.Step == a.Limits.Steps && trace.Step > 1
		if mustAnswer {
			req.ToolChoice = "none"
			req.appendToLast(lastTurn)
		}

		reply, err := a.Model.complete(ctx, req)
		if reply != nil {
			c.PromptTokens += reply.Usage.PromptTokens
			c.CompletionTokens += reply.Usage.CompletionTokens
			spent += cmp.Or(reply.Usage.Total(), EstimateTokens(reply.size))
			err = cmp.Or(gauge.check(req, reply.Usage.PromptTokens), err)
		}

		if rejectedFor(err, unparsedCall) {
			a.record(c, Call{Tool: "(unreadable)"}, mcpclient.Answer{Text: unreadable, Refused: true})
			c.Ended = a.Limits.reached(trace.Step, spent)
			if c.Ended != "" {
				return nil
			}
			req.appendToLast(unreadable)
			continue
		}
		if err != nil {
			return err
		}

		turn := reply.Choices[0].Message
		finish := reply.Choices[0].FinishReason
		switch {
		case len(turn.ToolCalls) == 0 && finish == "length":
			c.Ended = replyTooLong
		case turn.Refusal != "" || finish == "content_filter":
			c.Ended = declined
		case len(turn.ToolCalls) == 0 && turn.text() == "":
			c.Ended = emptyReply
		case len(turn.ToolCalls) == 0:
			c.Answer = turn.text()
			c.Ended = Answered
			if mustAnswer {
				c.Ended = outOfSteps
			}
		default:
			c.Ended = a.Limits.reached(trace.Step, spent)
		}

		if c.Ended != "" {
			return nil
		}

		results, err := a.callAll(ctx, c, trace, turn.ToolCalls)
		if err != nil {
			return err
		}
		turn.Role = "assistant"
		req.Messages = append(req.Messages, turn)
		req.Messages = append(req.Messages, results...)
	}
}

// EstimateTokens is a rough rule, for where no endpoint has counted.
func EstimateTokens(bytes int) int { return (bytes + 3) / 4 }

// callAll also mends the calls in place, since an endpoint rejects a history that holds a malformed one.
func (a Agent) callAll(
	ctx context.Context, c *Conversation, trace mcpclient.Trace, calls []toolCall,
) (results []message, err error) {
	for i := range calls {
		asked := &calls[i]
		call := Call{
			Tool:      asked.Function.Name,
			Arguments: cmp.Or(strings.TrimSpace(string(asked.Function.Arguments)), "{}"),
		}

		asked.ID = cmp.Or(asked.ID, fmt.Sprintf("call%05d", len(c.Calls)))
		asked.Type = "function"
		asked.Function.Arguments = "{}"
		if json.Valid([]byte(call.Arguments)) {
			asked.Function.Arguments = arguments(call.Arguments)
		}

		answer := mcpclient.Answer{Text: a.mistake(call, i), Refused: true}
		if answer.Text == "" {
			answer, err = a.Client.CallTraced(ctx, trace, call.Tool, json.RawMessage(call.Arguments))
			if err != nil {
				return nil, err
			}
		}

		a.record(c, call, answer)
		results = append(results, message{Role: "tool", ToolCallID: asked.ID, Content: content(answer.Text)})
	}
	return results, nil
}

// mistake tells the model why a call, which follows some others of its turn, is not made. It is "" if it may be.
func (a Agent) mistake(call Call, earlier int) string {
	names := a.toolNames()
	switch {
	case !json.Valid([]byte(call.Arguments)):
		return fmt.Sprintf("Error: the arguments are not valid JSON: %.200s. Send one JSON object.", call.Arguments)
	case !slices.Contains(names, call.Tool):
		return fmt.Sprintf("Error: there is no tool %.80q. Use one of: %s.", call.Tool, strings.Join(names, ", "))
	case earlier >= mostCallsAtOnce:
		return fmt.Sprintf("Error: make at most %d calls at once.", mostCallsAtOnce)
	}
	return ""
}

func (a Agent) record(c *Conversation, call Call, answer mcpclient.Answer) {
	call.Answer = answer.Text
	call.Bytes = len(answer.Text)
	call.Refused = answer.Refused

	c.Calls = append(c.Calls, call)
	if a.OnCall != nil {
		a.OnCall(call)
	}
}

func (a Agent) toolNames() (names []string) {
	for _, t := range a.Tools {
		names = append(names, t.Name)
	}
	return names
}
