// Package mcpclient calls picket's tools as any MCP client does.
// The command line and all else that shows data go through it, so they exercise what ships.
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

// A Client is one MCP connection. It is safe for concurrent use.
type Client struct{ *mcp.ClientSession }

// Connect connects over any transport.
func Connect(ctx context.Context, transport mcp.Transport) (*Client, error) {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "picket-client", Version: "1"}, nil).Connect(ctx, transport, nil)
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

// Call calls a tool with arguments that encode as JSON. A refusal is an answer, not an error.
func (c *Client) Call(ctx context.Context, tool string, arguments any) (Answer, error) {
	return c.CallAt(ctx, Place{}, tool, arguments)
}

// A Place joins a call's audit record to its conversation.
type Place struct {
	SessionID, TraceID string
	Step               int
}

// NewPlace starts a trace within a session.
func NewPlace(sessionID string) Place { return Place{SessionID: sessionID, TraceID: randomHex(16)} }

func randomHex(bytes int) string {
	b := make([]byte, bytes)
	rand.Read(b)
	return hex.EncodeToString(b)
}

// CallAt is Call from a place.
func (c *Client) CallAt(ctx context.Context, at Place, tool string, arguments any) (Answer, error) {
	params := &mcp.CallToolParams{Name: tool, Arguments: arguments}
	if at != (Place{}) {
		params.Meta = mcp.Meta{"session_id": at.SessionID, "trace_id": at.TraceID, "step": at.Step, "traceparent": "00-" + at.TraceID + "-" + randomHex(8) + "-01"}
	}
	result, err := c.CallTool(ctx, params)
	if wire, ok := errors.AsType[*jsonrpc.Error](err); ok && wire.Code == jsonrpc.CodeInvalidParams {
		return Answer{Text: wire.Message, Refused: true}, nil
	}
	if err != nil {
		return Answer{}, err
	}
	var text strings.Builder
	for _, content := range result.Content {
		if t, ok := content.(*mcp.TextContent); ok {
			text.WriteString(t.Text)
		}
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
		if t, ok := m.Content.(*mcp.TextContent); ok {
			text.WriteString(t.Text)
		}
	}
	return text.String(), nil
}

// Decode reads an answer's JSON, with its numbers exact. A refusal becomes the error.
func (a Answer) Decode(into any) error {
	if a.Refused {
		return errors.New(a.Text)
	}
	return jsonobject.Unmarshal([]byte(a.Text), into)
}
