package answer

import (
	"picket/internal/core/jsonobject"
	"picket/internal/core/window"
)

// Hunt answers hunt.
type Hunt struct {
	Caveats
	Window window.Echo `json:"window"`
	Rules  RuleCounts  `json:"rules"`
	// Total counts rows: one for each rule in each dataset in which it matched.
	Total int `json:"total"`
	// Page has rule, title, level, author, count, first, hosts and dataset.
	Page
	// RestsOn gives the steps of each correlation on the page, by its id.
	RestsOn jsonobject.Object[Steps] `json:"rests_on,omitempty"`
	// NoLogSource names the datasets for which the catalog does not say which rules apply.
	NoLogSource []string `json:"no_logsource,omitempty"`
	// BeyondRetention gives the retention of each dataset that does not reach back to the window's start.
	BeyondRetention jsonobject.Object[string] `json:"beyond_retention,omitempty"`
	Hint            string                    `json:"hint,omitempty"`
	Receipted
}

// Steps are the ids of the rules that select a correlation's events, by dataset.
type Steps = jsonobject.Object[[]string]

// RuleCounts accounts for the rules that a hunt was asked to run. Each is counted once.
type RuleCounts struct {
	Ran         int `json:"ran"`
	DidNotApply int `json:"did_not_apply"`
	// CouldNotRun counts those that may have missed events, in any dataset.
	CouldNotRun int `json:"could_not_run"`
	// NotLoaded counts the operator's files and rules, of any level, that could not be read.
	NotLoaded int `json:"not_loaded,omitempty"`
}
