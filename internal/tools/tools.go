// Package tools is the registry of what a model can ask.
//
// A tool turns arguments into an answer, and does little else. It checks names against the caller's
// view, which yields a query; it runs that, or an algorithm of package analysis, through the call's
// reader; and it puts the result, masked and cut to size, into one of the types of package answer.
// It does not know who is calling, or which engine answers: the gate hands it a toolkit.Call that can
// reach only what this caller may see.
//
// Each tool is one file in the package of its toolset:
//
//   - catalog: what there is to query. It answers even when no back end does.
//   - cmdb: hosts, services and tables.
//   - logs: incidents and events.
//   - raw: the back ends' own account of themselves, which is not served by default.
//
// What they share is in package toolkit. To add a tool, declare its answer, write its file, and list it
// in its package's Tools. Every model reads every tool's description and schema, so keep both short.
package tools

import (
	"slices"

	"picket/internal/tools/catalog"
	"picket/internal/tools/cmdb"
	"picket/internal/tools/logs"
	"picket/internal/tools/toolkit"
)

// The toolsets.
const (
	CatalogSet = toolkit.CatalogSet
	CMDBSet    = toolkit.CMDBSet
	SIEMSet    = toolkit.SIEMSet
)

// DefaultSets are those that picket serves unless told otherwise.
var DefaultSets = []string{CatalogSet, CMDBSet, SIEMSet}

// Default returns the tools of the default toolsets.
func Default() []toolkit.Tool {
	return slices.Concat(catalog.Tools(), cmdb.Tools(), logs.Tools())
}

// In returns the tools that belong to some toolsets.
func In(all []toolkit.Tool, toolsets ...string) []toolkit.Tool {
	return slices.DeleteFunc(slices.Clone(all), func(t toolkit.Tool) bool {
		return !slices.Contains(toolsets, t.Toolset)
	})
}
