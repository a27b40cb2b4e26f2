package tools

import (
	"slices"

	"picket/internal/tools/catalog"
	"picket/internal/tools/cmdb"
	"picket/internal/tools/logs"
	"picket/internal/tools/toolkit"
)

// DefaultSets are those that picket serves unless told otherwise.
var DefaultSets = []string{toolkit.CatalogSet, toolkit.CMDBSet, toolkit.SIEMSet}

// In returns the tools that belong to some toolsets.
func In(all []toolkit.Tool, toolsets ...string) []toolkit.Tool {
	return slices.DeleteFunc(slices.Clone(all), func(t toolkit.Tool) bool { return !slices.Contains(toolsets, t.Toolset) })
}

// Default returns the tools that picket serves unless told otherwise.
func Default() []toolkit.Tool {
	return []toolkit.Tool{
		catalog.ListDatasets(), catalog.DescribeDataset(),
		cmdb.GetAsset(), cmdb.FindAssets(), cmdb.QueryTable(), cmdb.ServiceImpact(),
		logs.ListIncidents(), logs.GetIncident(), logs.CountEvents(), logs.EventHistogram(), logs.TopValues(), logs.SearchEvents(), logs.LogPatterns(), logs.TraceIndicator(),
	}
}
