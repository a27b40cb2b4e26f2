// Package mcpserver speaks MCP for a gate's session. It holds no policy.
//
// Over stdio, [New] serves one caller, who was fixed when the process started. Over HTTP, a [Service]
// checks each request's Host and Origin, verifies its bearer token, and enters the gate as the token's
// holder; it keeps nothing between requests, so any replica can serve any of them.
//
// Either way, the SDK's server only lists: it holds the tools and prompts of one persona under one
// version of the catalog. Calls and reads never reach its handlers. A middleware finds the request's
// session and hands them to the gate, so that even a call of an unknown tool is answered in picket's
// words and recorded. The gate's reply is text, which goes out as it is.
//
// A client that declares MCP Apps also gets a view for some tools, and a chart of that text beside it.
// Any other client gets nothing of this.
package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"picket/internal/core/lazyregexp"
	"picket/internal/server/gate"
)

// private marks what may be cached: all of it depends on who is asking.
var private = mcp.Cacheable{TTLMs: int((5 * time.Minute).Milliseconds()), CacheScope: "private"}

// New returns a server for one caller, which follows changes to the catalog.
func New(session *gate.Session, version string) *mcp.Server {
	var mu sync.Mutex
	find := func(ctx context.Context, server *mcp.Server) (*gate.Session, context.Context, context.CancelFunc) {
		mu.Lock()
		defer mu.Unlock()

		if current := session.Current(); current.CatalogVersion() != session.CatalogVersion() {
			withdraw(server, session)
			offer(server, current)
			session = current
		}
		return session, ctx, func() {}
	}
	return newServer(session, version, find)
}

// A sessionFinder returns the session of a request, and the context to serve it in.
type sessionFinder func(context.Context, *mcp.Server) (*gate.Session, context.Context, context.CancelFunc)

// newServer lists what one session is offered.
// Each request is answered by the session that find returns for it.
func newServer(listed *gate.Session, version string, find sessionFinder) *mcp.Server {
	server := mcp.NewServer(
		&mcp.Implementation{Name: "picket", Version: version + "+catalog." + listed.CatalogVersion()},
		&mcp.ServerOptions{
			Capabilities: &mcp.ServerCapabilities{
				Tools:       &mcp.ToolCapabilities{},
				Resources:   &mcp.ResourceCapabilities{},
				Prompts:     &mcp.PromptCapabilities{},
				Completions: &mcp.CompletionCapabilities{},
			},
			SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { *c = private },
		})

	offer(server, listed)
	server.AddResource(&mcp.Resource{
		URI:         gate.ViewURI,
		Name:        "datasets",
		MIMEType:    jsonType,
		Description: "Every dataset that you may query, with its fields.",
	}, nil)
	server.AddResourceTemplate(&mcp.ResourceTemplate{
		URITemplate: gate.ViewURI + "/{name}",
		Name:        "dataset",
		MIMEType:    jsonType,
		Description: "One dataset, with its fields.",
	}, nil)

	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			growStack()
			session, ctx, done := find(ctx, server)
			defer done()

			if showsApps(ctx, req) {
				return handlers{session}.routeWithApps(ctx, method, req, next)
			}
			return handlers{session}.route(ctx, method, req, next)
		}
	})
	return server
}

// growStack gives a request's new goroutine the stack that a call needs, while there is little on it to move.
// Otherwise it doubles several times deep in each call, and every frame is copied each time.
//
//go:noinline
func growStack() {
	var frame [24 << 10]byte
	runtime.KeepAlive(&frame)
}

// offer lists a session's tools and prompts. Tools need no handler, since route answers them.
func offer(server *mcp.Server, session *gate.Session) {
	for _, t := range session.Definitions() {
		server.AddTool(&mcp.Tool{
			Name:        t.Name,
			Description: t.Description,
			InputSchema: t.Schema,
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true},
		}, nil)
	}
	for _, p := range session.Prompts() {
		server.AddPrompt(describePrompt(p), promptHandler(p))
	}
}

func withdraw(server *mcp.Server, session *gate.Session) {
	for _, t := range session.Tools() {
		server.RemoveTools(t.Name)
	}
	for _, p := range session.Prompts() {
		server.RemovePrompts(p.Name)
	}
}

const jsonType = "application/json"

type handlers struct{ session *gate.Session }

// route sends every call and read to the gate, also those that the SDK would turn away unrecorded.
func (h handlers) route(
	ctx context.Context, method string, req mcp.Request, next mcp.MethodHandler,
) (mcp.Result, error) {
	switch req := req.(type) {
	case *mcp.CallToolRequest:
		return h.callTool(ctx, req)
	case *mcp.ReadResourceRequest:
		return h.readResource(ctx, req)
	case *mcp.CompleteRequest:
		return h.complete(req), nil
	}

	result, err := next(ctx, method, req)
	switch greeting := result.(type) {
	case *mcp.InitializeResult:
		if greeting != nil {
			greeting.Instructions = h.session.Instructions()
		}
	case *mcp.DiscoverResult:
		if greeting != nil {
			greeting.Instructions = h.session.Instructions()
		}
	}
	return result, err
}

func (h handlers) callTool(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	reply := h.session.Call(ctx, gate.Request{
		Tool:      req.Params.Name,
		Arguments: req.Params.Arguments,
		Trace:     traceOf(req.Params.Meta),
	})
	if reply.Unknown {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: reply.Text}
	}

	content := []mcp.Content{&mcp.TextContent{Text: reply.Text}}
	return &mcp.CallToolResult{Content: content, IsError: reply.Refused}, nil
}

func (h handlers) readResource(ctx context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	uri := req.Params.URI
	reply := h.session.Read(ctx, uri, traceOf(req.Params.Meta))
	return resourceResult(reply, mcp.ResourceContents{URI: uri, MIMEType: jsonType})
}

// resourceResult gives some contents the reply's text.
func resourceResult(reply gate.Reply, contents mcp.ResourceContents) (*mcp.ReadResourceResult, error) {
	switch {
	case reply.Unknown:
		notFound, _ := errors.AsType[*jsonrpc.Error](mcp.ResourceNotFoundError(contents.URI))
		notFound.Message = reply.Text
		return nil, notFound
	case reply.Refused:
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: reply.Text}
	default:
		contents.Text = reply.Text
		return &mcp.ReadResourceResult{Cacheable: private, Contents: []*mcp.ResourceContents{&contents}}, nil
	}
}

var traceparent = lazyregexp.New(`^[0-9a-f]{2}-([0-9a-f]{32})-[0-9a-f]{16}-[0-9a-f]{2}`)

func traceOf(meta mcp.Meta) gate.Trace {
	var t gate.Trace
	t.SessionID, _ = meta["session_id"].(string)
	t.TraceID, _ = meta["trace_id"].(string)

	parent, _ := meta["traceparent"].(string)
	if m := traceparent().FindStringSubmatch(parent); m != nil {
		t.Parent = m[0]
		t.TraceID = m[1]
	}

	if step, ok := meta["step"]; ok {
		t.Step, _ = strconv.Atoi(fmt.Sprint(step))
	}
	return t
}
