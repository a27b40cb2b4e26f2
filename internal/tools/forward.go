package tools

import (
	"context"

	"picket/internal/tools/catalog"
	"picket/internal/tools/logs"
	"picket/internal/tools/toolkit"
)

// These names have moved. They stay until their users import the new packages.
type (
	Tool         = toolkit.Tool      //nolint:revive // An alias.
	Call         = toolkit.Call      //nolint:revive // An alias.
	Arguments    = toolkit.Arguments //nolint:revive // An alias.
	Object       = toolkit.Object    //nolint:revive // An alias.
	Backends     = toolkit.Backends  //nolint:revive // An alias.
	Logs         = toolkit.Logs      //nolint:revive // An alias.
	Tables       = toolkit.Tables    //nolint:revive // An alias.
	WindowReport = logs.WindowReport //nolint:revive // An alias.
	Description  = catalog.Description
)

// These have moved too.
var (
	Describe       = catalog.Describe
	ReadWindow     = logs.ReadWindow
	ParseArguments = toolkit.ParseArguments
)

// CatalogSet has moved.
const CatalogSet = toolkit.CatalogSet

// Handle has moved.
func Handle[A any](run func(context.Context, *Call, A) (any, error)) toolkit.Handler {
	return toolkit.Handle(run)
}
