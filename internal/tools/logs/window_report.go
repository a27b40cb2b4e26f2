package logs

import (
	"fmt"
	"strings"
	"time"

	"picket/internal/analysis"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/jsonobject"
	"picket/internal/core/window"
)

// A WindowReport says how the tools read a window.
type WindowReport struct {
	Window   window.Echo     `json:"window"`
	Interval string          `json:"interval,omitempty"`
	Buckets  []window.Bucket `json:"-"`
	Indexes  []string        `json:"indexes,omitempty"`
	// Tools says "ok", or on what condition the tool serves so wide a window.
	Tools jsonobject.Object[string] `json:"tools"`
}

// ReadWindow reads a window on a dataset, which may be the zero one.
func ReadWindow(start, end, zoneName string, d *catalog.Dataset, limits config.Limits) (WindowReport, error) {
	return ReadWindowSince(time.Time{}, start, end, zoneName, d, limits)
}

// ReadWindowSince is like ReadWindow, and is told what earliest stands for.
func ReadWindowSince(
	earliest time.Time, start, end, zoneName string, d *catalog.Dataset, limits config.Limits,
) (WindowReport, error) {
	zone, err := window.Zone(zoneName)
	if err != nil {
		return WindowReport{}, err
	}
	clock := window.Clock{Now: time.Now().Truncate(time.Second), Zone: zone, Earliest: earliest}
	w, err := clock.Resolve(start, end, window.Bounds{Retention: d.Retention})
	if err != nil {
		return WindowReport{}, err
	}

	report := WindowReport{Window: w.Echo()}
	if d.Index != "" {
		report.Indexes = strings.Split(d.Target(w), ",")
	}

	counting := "ok"
	if widest := max(d.Retention, limits.AggregationWindow); w.Span() > widest {
		counting = fmt.Sprintf("over %s: ok if it holds at most %d events", widest, analysis.MostInWideAggregation)
	}
	for _, name := range []string{"count_events", "event_histogram", "top_values", "log_patterns"} {
		report.Tools.Add(name, counting)
	}

	searching := "ok"
	if w.Span() > limits.SearchWindow {
		searching = fmt.Sprintf("over %s: ok if at most %d events match",
			limits.SearchWindow, analysis.MostInWideSearch)
	}
	report.Tools.Add("search_events", searching)

	if w.FromEarliest && w.Live {
		return report, nil // The interval depends on the last event.
	}
	report.Buckets, report.Interval, err = w.Buckets("auto", limits.Buckets)
	return report, err
}
