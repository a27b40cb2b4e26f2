// Package mcpclient calls picket's tools as any MCP client does.
//
// The command line, the agent, the walk, the evals and the workbench all get their data here.
// None has a shorter way to a back end, so each call passes the gate and is recorded, and what
// an operator sees is what a model would.
//
// A call ends in one of three ways. An answer is JSON, which [Answer.Decode] reads into a type
// of package answer. A refusal is an [Answer] too, because a model reads it and tries again.
// Only a broken connection is an error.
//
// A refusal's reason does not cross MCP, since a forbidden name must read like an unknown one.
// Nor may a program go by its words. One that holds the gate finds the reason in the call's audit
// record, by the call's [Trace].
package mcpclient

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"picket/internal/core/jsonobject"
)

// viewURI names the resource that describes the caller's datasets.
const viewURI = "catalog://datasets"

// A Client is one MCP connection. It is safe for concurrent use.
type Client struct{ *mcp.ClientSession }

// Connect connects over any transport.
func Connect(ctx context.Context, transport mcp.Transport) (*Client, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "picket-client", Version: "1"}, nil)
	session, err := client.Connect(ctx, transport, nil)
	return &Client{session}, err
}

// InMemory connects to a server in this process.
func InMemory(ctx context.Context, server *mcp.Server) (*Client, error) {
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	if _, err := server.Connect(ctx, serverEnd, nil); err != nil {
		return nil, err
	}
	return Connect(ctx, clientEnd)
}

// An Answer is the text that a model would get.
type Answer struct {
	Text    string
	Refused bool
}

// Decode reads an answer's JSON, with its numbers exact. A refusal becomes the error.
func (a Answer) Decode(into any) error {
	if a.Refused {
		return errors.New(a.Text)
	}
	return jsonobject.Unmarshal([]byte(a.Text), into)
}

// A Trace joins a call's audit record to its conversation.
type Trace struct {
	SessionID, TraceID string
	Step               int
}

// NewTrace starts a trace within a session.
func NewTrace(sessionID string) Trace { return Trace{SessionID: sessionID, TraceID: randomHex(16)} }

func (t Trace) meta() mcp.Meta {
	if t == (Trace{}) {
		return nil
	}
	return mcp.Meta{
		"session_id":  t.SessionID,
		"trace_id":    t.TraceID,
		"step":        t.Step,
		"traceparent": "00-" + t.TraceID + "-" + randomHex(8) + "-01",
	}
}

func randomHex(bytes int) string {
	b := make([]byte, bytes)
	rand.Read(b)
	return hex.EncodeToString(b)
}

// Call calls a tool with arguments that encode as JSON. A refusal is an answer, not an error.
func (c *Client) Call(ctx context.Context, tool string, arguments any) (Answer, error) {
	return c.CallTraced(ctx, Trace{}, tool, arguments)
}

// CallTraced is Call as one step of a trace.
func (c *Client) CallTraced(ctx context.Context, trace Trace, tool string, arguments any) (Answer, error) {
	result, err := c.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments, Meta: trace.meta()})
	if rpc, ok := errors.AsType[*jsonrpc.Error](err); ok && rpc.Code == jsonrpc.CodeInvalidParams {
		return Answer{Text: rpc.Message, Refused: true}, nil
	}
	if err != nil {
		return Answer{}, err
	}

	var text strings.Builder
	for _, content := range result.Content {
		text.WriteString(textOf(content))
	}
	return Answer{Text: text.String(), Refused: result.IsError}, nil
}

// Prompt returns the text of one of the server's prompts.
func (c *Client) Prompt(ctx context.Context, name string, arguments map[string]string) (string, error) {
	result, err := c.GetPrompt(ctx, &mcp.GetPromptParams{Name: name, Arguments: arguments})
	if err != nil {
		return "", fmt.Errorf("this persona has no %s: %w", name, err)
	}

	var text strings.Builder
	for _, m := range result.Messages {
		text.WriteString(textOf(m.Content))
	}
	return text.String(), nil
}

func textOf(content mcp.Content) string {
	if t, ok := content.(*mcp.TextContent); ok {
		return t.Text
	}
	return ""
}

// View returns the text that describes all of the caller's datasets.
func (c *Client) View(ctx context.Context) (string, error) {
	result, err := c.ReadResource(ctx, &mcp.ReadResourceParams{URI: viewURI})
	if err != nil {
		return "", err
	}
	return result.Contents[0].Text, nil
}
