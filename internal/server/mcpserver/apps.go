package mcpserver

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"picket/internal/core/chart"
	"picket/internal/tools"
	"picket/internal/tools/toolkit"
)

// The names of MCP Apps, and picket's own within it.
const (
	appsExtension = "io.modelcontextprotocol/ui"
	appType       = "text/html;profile=mcp-app"
	appURI        = "ui://picket/chart"
	// chartKey is where a result's _meta holds its chart, for the view and not for the model.
	chartKey = "picket/chart"
)

// appMeta is the extension's part of a tool's or a resource's _meta.
type appMeta struct {
	ResourceURI   string `json:"resourceUri,omitempty"`
	PrefersBorder bool   `json:"prefersBorder,omitempty"`
}

// viewer is built when the first client asks for a view.
var viewer = sync.OnceValue(func() *chart.Viewer { return chart.NewViewer(toolkit.NamesOf(tools.Default())) })

// declaresApps reports whether a client can show picket's view.
func declaresApps(c *mcp.ClientCapabilities) bool {
	if c == nil {
		return false
	}

	settings, _ := c.Extensions[appsExtension].(map[string]any)
	types, _ := settings["mimeTypes"].([]any)
	return slices.Contains(types, any(appType))
}

// showsApps goes by the request, by its connection's handshake, or over HTTP by its session id.
func showsApps(ctx context.Context, req mcp.Request) bool {
	if v, _ := ctx.Value(requestKey{}).(verifiedRequest); v.showsApps {
		return true
	}
	if greeting, ok := req.GetParams().(*mcp.InitializeParams); ok {
		return greeting != nil && declaresApps(greeting.Capabilities)
	}

	capable, ok := req.(interface {
		ClientCapabilities() *mcp.ClientCapabilities
	})
	return ok && declaresApps(capable.ClientCapabilities())
}

// routeWithApps is route for a client that shows views. What it adds to a list is stale at once,
// so that no cache hands it to another client of the same caller.
func (h handlers) routeWithApps(
	ctx context.Context, method string, req mcp.Request, next mcp.MethodHandler,
) (mcp.Result, error) {
	if read, ok := req.(*mcp.ReadResourceRequest); ok && read.Params.URI == appURI {
		return h.readApp(ctx, read)
	}

	result, err := h.route(ctx, method, req, next)
	if err != nil {
		return result, err
	}

	switch result := result.(type) {
	case *mcp.InitializeResult:
		result.Capabilities.AddExtension(appsExtension, nil)
	case *mcp.DiscoverResult:
		result.Capabilities.AddExtension(appsExtension, nil)
		result.TTLMs = 0
	case *mcp.ListToolsResult:
		result.Tools = withViews(result.Tools)
		result.TTLMs = 0
	case *mcp.CallToolResult:
		addChart(result, req.(*mcp.CallToolRequest).Params)
	}
	return result, nil
}

func (h handlers) readApp(ctx context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	reply := h.session.ReadFixed(ctx, appURI, viewer().Document, traceOf(req.Params.Meta))
	return resourceResult(reply, mcp.ResourceContents{
		URI:      appURI,
		MIMEType: appType,
		Meta:     mcp.Meta{"ui": appMeta{PrefersBorder: true}},
	})
}

// withViews copies what it changes, since all of a persona's clients share the definitions.
func withViews(listed []*mcp.Tool) []*mcp.Tool {
	listed = slices.Clone(listed)
	for i, shared := range listed {
		if chart.HasView(shared.Name) {
			tool := *shared
			tool.Meta = mcp.Meta{"ui": appMeta{ResourceURI: appURI}}
			listed[i] = &tool
		}
	}
	return listed
}

// addChart draws from the text that the model gets, so a chart holds nothing that the gate has not passed.
func addChart(result *mcp.CallToolResult, call *mcp.CallToolParamsRaw) {
	if !chart.HasView(call.Name) {
		return
	}

	var asked struct{ Dataset string }
	_ = json.Unmarshal(call.Arguments, &asked) // The heading can do without.

	html, err := viewer().Draw(chart.Reply{
		Tool:      call.Name,
		Dataset:   asked.Dataset,
		Text:      result.Content[0].(*mcp.TextContent).Text,
		IsRefusal: result.IsError,
	})
	if err == nil { // Without a chart, the view shows the text.
		result.Meta = mcp.Meta{chartKey: html}
	}
}

const (
	sessionHeader = "Mcp-Session-Id"
	appsSession   = "apps-"
	// longestGreeting bounds what is read in search of a handshake.
	longestGreeting = 64 << 10
)

// recallApps reports whether an older client declared the extension in its handshake, which it does only once.
// A Service keeps nothing, so such a client gets a session id that says so, and sends it with each request.
// The id grants nothing else.
func recallApps(w http.ResponseWriter, r *http.Request) bool {
	if id := r.Header.Get(sessionHeader); id != "" {
		return strings.HasPrefix(id, appsSession)
	}

	start, _ := io.ReadAll(io.LimitReader(r.Body, longestGreeting)) // The SDK meets the same error.
	r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(start), r.Body))
	if !bytes.Contains(start, []byte("initialize")) {
		return false
	}

	var greeting struct {
		Method string
		Params mcp.InitializeParams
	}
	isGreeting := json.Unmarshal(start, &greeting) == nil && greeting.Method == "initialize"
	if !isGreeting || !declaresApps(greeting.Params.Capabilities) {
		return false
	}

	w.Header().Set(sessionHeader, appsSession+rand.Text())
	w.Header().Add("Access-Control-Expose-Headers", sessionHeader) // For a page of an allowed origin.
	return true
}
