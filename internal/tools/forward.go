package tools

import (
	"context"
	"encoding/json"

	"picket/internal/analysis"
	"picket/internal/core/answer"
	"picket/internal/core/jsonobject"
	"picket/internal/tools/catalog"
	"picket/internal/tools/logs"
	"picket/internal/tools/toolkit"
)

// These names have moved. They stay until their users import the new packages.
//
//nolint:revive // Aliases are documented where they point.
type (
	Tool         = toolkit.Tool
	Call         = toolkit.Call
	Arguments    = toolkit.Arguments
	Object       = toolkit.Object
	Backends     = analysis.Backends
	Logs         = analysis.Logs
	Tables       = analysis.Tables
	WindowReport = logs.WindowReport
)

// These have moved too.
var (
	Describe   = catalog.Describe
	ReadWindow = logs.ReadWindow
)

// Handle is toolkit.Handle for a tool that returns any JSON object, and not yet an answer.Answer.
func Handle[A any](run func(context.Context, *Call, A) (any, error)) toolkit.Handler {
	return toolkit.Handle(func(ctx context.Context, c *Call, args A) (answer.Answer, error) {
		result, err := run(ctx, c, args)
		if err != nil {
			return nil, err
		}
		if text, ok := result.(json.RawMessage); ok {
			return toolkit.Verbatim(text), nil
		}

		text, err := jsonobject.Marshal(result)
		if err != nil {
			return nil, err
		}
		var facts answer.Facts
		return &facts, jsonobject.Unmarshal(text, &facts.Fields)
	})
}
