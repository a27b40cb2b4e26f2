package logs

import (
	"strings"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/jsonobject"
	"picket/internal/core/window"
	"picket/internal/tools/toolkit"
)

// A WindowReport says how the tools read a window.
type WindowReport struct {
	Window   window.Echo     `json:"window"`
	Interval string          `json:"interval"`
	Buckets  []window.Bucket `json:"-"`
	Indexes  []string        `json:"indexes,omitempty"`
	// Tools says "ok", or why the tool would refuse the window.
	Tools jsonobject.Object[string] `json:"tools"`
}

// ReadWindow reads a window on a dataset, which may be the zero one.
func ReadWindow(start, end, zoneName string, d *catalog.Dataset, limits config.Limits) (WindowReport, error) {
	zone, err := window.Zone(zoneName)
	if err != nil {
		return WindowReport{}, err
	}
	clock := window.Clock{Now: time.Now().Truncate(time.Second), Zone: zone}
	w, err := clock.Resolve(start, end, window.Bounds{Retention: d.Retention})
	if err != nil {
		return WindowReport{}, err
	}

	report := WindowReport{Window: w.Echo()}
	if d.Index != "" {
		report.Indexes = strings.Split(d.Target(w), ",")
	}

	check := func(bounds window.Bounds, names ...string) {
		verdict := "ok"
		if _, err := clock.Resolve(start, end, bounds); err != nil {
			verdict = err.Error()
		}
		for _, name := range names {
			report.Tools.Add(name, verdict)
		}
	}
	check(toolkit.AggregationBounds(d, limits), "count_events", "event_histogram", "top_values", "log_patterns")
	check(toolkit.SearchBounds(d, limits), "search_events")

	report.Buckets, report.Interval, err = w.Buckets("auto", limits.Buckets)
	return report, err
}
