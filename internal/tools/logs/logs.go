// Package logs holds the tools that ask about incidents and events.
package logs

import (
	"picket/internal/core/catalog"
	"picket/internal/tools/toolkit"
)

// Tools returns the toolset, in the order in which a model reads it.
func Tools() []toolkit.Tool {
	return []toolkit.Tool{
		listIncidentsTool(),
		getIncidentTool(),
		countEventsTool(),
		eventHistogramTool(),
		topValuesTool(),
		searchEventsTool(),
		logPatternsTool(),
		traceIndicatorTool(),
		timelineTool(),
		findSequencesTool(),
		processTreeTool(),
		huntTool(),
	}
}

func hasLogs(v *catalog.View) bool      { return len(v.Logs()) > 0 }
func hasIncidents(v *catalog.View) bool { return v.Incidents != nil }
