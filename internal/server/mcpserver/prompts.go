package mcpserver

import (
	"context"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"picket/internal/server/gate"
)

// mostCompletions is the protocol's limit.
const mostCompletions = 100

func describePrompt(p gate.Prompt) *mcp.Prompt {
	described := &mcp.Prompt{Name: p.Name, Description: p.Description}
	for _, arg := range p.Arguments {
		described.Arguments = append(described.Arguments, &mcp.PromptArgument{
			Name:        arg.Name,
			Description: arg.Description,
			Required:    arg.Default == "",
		})
	}
	return described
}

func promptHandler(p gate.Prompt) mcp.PromptHandler {
	return func(_ context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		text, err := p.Text(req.Params.Arguments)
		if err != nil {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
		}

		messages := []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: text}}}
		return &mcp.GetPromptResult{Description: p.Description, Messages: messages}, nil
	}
}

// complete offers the caller's datasets for the resource template's name.
func (h handlers) complete(req *mcp.CompleteRequest) *mcp.CompleteResult {
	names := []string{}
	if ref := req.Params.Ref; ref != nil && strings.HasPrefix(ref.URI, gate.ViewURI) {
		names = h.session.DatasetsStarting(req.Params.Argument.Value)
	}

	return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{
		Values:  names[:min(len(names), mostCompletions)],
		Total:   len(names),
		HasMore: len(names) > mostCompletions,
	}}
}
