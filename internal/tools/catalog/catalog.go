// Package catalog holds the tools that say what a caller may query.
//
// They answer from the view. describe_dataset also looks at the events, but answers without them if it must.
package catalog

import (
	"picket/internal/core/catalog"
	"picket/internal/tools/toolkit"
)

// Tools returns the toolset, in the order in which a model reads it.
func Tools() []toolkit.Tool {
	return []toolkit.Tool{listDatasetsTool(), describeDatasetTool()}
}

func hasDatasets(v *catalog.View) bool { return len(v.Datasets) > 0 }
