// Package cmdb holds the tools that ask about hosts, services and the CMDB's tables.
package cmdb

import (
	"picket/internal/core/catalog"
	"picket/internal/tools/toolkit"
)

// Tools returns the toolset, in the order in which a model reads it.
func Tools() []toolkit.Tool {
	return []toolkit.Tool{getAssetTool(), findAssetsTool(), queryTableTool(), serviceImpactTool()}
}

func hasAssets(v *catalog.View) bool { return v.Assets != nil }
