package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
)

// mostDocuments is all that an engine returns at once.
const mostDocuments = 10_000

// DefaultPattern is where most estates keep their logs.
const DefaultPattern = "logs-*"

// ErrNoBusyDay is for a Search that has to name its day, or another dataset.
var ErrNoBusyDay = errors.New("no such events in its last week")

// A Search says which one to measure. Empty fields are chosen from the catalog and the data.
type Search struct {
	Dataset string
	// Day is a date. Empty means the busiest of the last week.
	Day string
	// Pattern is the one whose whole mapping is measured.
	Pattern string
}

// searchArguments are those of the tools that a search is measured with.
type searchArguments struct {
	Dataset  string            `json:"dataset"`
	Start    string            `json:"start"`
	End      string            `json:"end,omitempty"`
	Filters  map[string]string `json:"filters"`
	Interval string            `json:"interval,omitempty"`
	Field    string            `json:"field,omitempty"`
}

func (c *costMeter) search(ctx context.Context, s Search) CostTable {
	d, err := c.View.Dataset(cmp.Or(s.Dataset, c.View.Logs()[0].Name))
	c.fail(err)
	if c.err != nil {
		return CostTable{}
	}

	allTime := searchArguments{Dataset: d.Name, Filters: map[string]string{}}
	what := "all events"
	if d.Outcome != nil && slices.Contains(d.Outcome.Examples, "failure") {
		allTime.Filters[d.Outcome.Name] = "failure"
		what = "failures"
	}

	day := c.day(ctx, allTime, s.Day)
	oneDay := allTime
	oneDay.Start = day.Format(time.RFC3339)
	oneDay.End = day.AddDate(0, 0, 1).Format(time.RFC3339)

	// Retention is a limit too, but a day before it is a mistake and no finding. The tool's refusal explains.
	if d.Retention > 0 && time.Since(day) > d.Retention.Duration() {
		c.require(ctx, "search_events", oneDay)
	}

	curated := []*Cost{
		c.onePage(ctx, oneDay), c.histogram(ctx, oneDay), c.topValues(ctx, oneDay, d.FirstToCount().Name),
	}
	if c.err != nil {
		return CostTable{}
	}

	uncurated := []*Cost{
		c.documents(ctx, "raw documents, no window", d, allTime, mostDocuments),
		c.documents(ctx, "raw documents of the day", d, oneDay, mostDocuments),
	}
	return CostTable{
		Title:    fmt.Sprintf("Search: %s in %s on %s", what, d.Name, day.Format(time.DateOnly)),
		Rows:     slices.Concat(uncurated, curated),
		IsSearch: true,
	}
}

// day reads a date, or for none finds the busiest day of the last week that has events.
func (c *costMeter) day(ctx context.Context, args searchArguments, date string) time.Time {
	if date != "" {
		day, err := time.Parse(time.DateOnly, date)
		if err != nil {
			c.fail(errors.New("write the day as YYYY-MM-DD"))
		}
		return day
	}

	args.Start = "now-7d"
	if last := c.lastEvent(ctx, args.Dataset); time.Since(last) > 7*24*time.Hour {
		args.Start = last.AddDate(0, 0, -6).Format(time.RFC3339)
		args.End = last.Add(time.Second).Format(time.RFC3339)
	}
	args.Interval = "1d"
	var week answer.Histogram
	c.fail(c.require(ctx, "event_histogram", args).Decode(&week))
	if week.Peak == nil {
		c.fail(fmt.Errorf("%s has %w", args.Dataset, ErrNoBusyDay))
		return time.Time{}
	}

	peak, err := time.Parse(time.RFC3339, week.Peak.Start)
	c.fail(err)
	return peak.Truncate(24 * time.Hour)
}

// lastEvent returns the time of a dataset's last event, or else the present.
func (c *costMeter) lastEvent(ctx context.Context, dataset string) time.Time {
	args := struct {
		Name string `json:"name"`
	}{dataset}

	var described answer.Description
	c.fail(c.require(ctx, "describe_dataset", args).Decode(&described))
	if described.Span == nil {
		return time.Now()
	}

	last, err := time.Parse(time.RFC3339, described.Span.Last)
	c.fail(err)
	return last
}

func (c *costMeter) onePage(ctx context.Context, args searchArguments) *Cost {
	cost := &Cost{Approach: "one page"}
	var page answer.Events
	_ = c.measure(ctx, cost, "search_events", args).Decode(&page) // measure has kept any failure.
	return cost.searched(page.Total, len(page.Rows), c.Cost(page.Receipt).Shards)
}

func (c *costMeter) histogram(ctx context.Context, args searchArguments) *Cost {
	args.Interval = "30m"

	cost := &Cost{Approach: "a histogram"}
	var histogram answer.Histogram
	_ = c.measure(ctx, cost, "event_histogram", args).Decode(&histogram) // measure has kept any failure.
	return cost.searched(histogram.Total, len(histogram.Buckets), c.Cost(histogram.Receipt).Shards)
}

func (c *costMeter) topValues(ctx context.Context, args searchArguments, field string) *Cost {
	args.Field = field

	cost := &Cost{Approach: "top values of " + field}
	var top answer.Top
	_ = c.measure(ctx, cost, "top_values", args).Decode(&top) // measure has kept any failure.
	return cost.searched(top.Total, len(top.Rows), c.Cost(top.Receipt).Shards)
}

// searched records the reach of a search, and returns c.
func (c *Cost) searched(matched int64, returned, shards int) *Cost {
	c.Matched = matched
	c.Returned = returned
	c.Shards = shards
	return c
}

// documents measures what a pass-through server would return.
func (c *costMeter) documents(
	ctx context.Context, approach string, d *catalog.Dataset, args searchArguments, size int,
) *Cost {
	request := wire.DocumentsRequest{Query: args.clause(d), Size: size, TrackTotalHits: true}
	body, _ := json.Marshal(request) // It holds only strings and numbers.
	path := "/" + wire.Escape(d.Index) + "/_search?pre_filter_shard_size=1"

	// The documents are only counted. Decoded, they would take many times their text.
	var reply struct {
		Shards wire.Shards `json:"_shards"`
		Hits   struct {
			Total struct{ Value int64 }
			Hits  []struct{}
		}
	}
	text, err := c.access.Logs[d.Source].Send(ctx, http.MethodPost, path, body)
	if err == nil {
		err = json.Unmarshal(text, &reply)
	}

	cost := &Cost{Approach: approach, Raw: true}
	cost.addDirect(len(text), err)
	return cost.searched(reply.Hits.Total.Value, len(reply.Hits.Hits), reply.Shards.Total-reply.Shards.Skipped)
}

// clause says the same as the arguments, as someone without the catalog would.
func (a searchArguments) clause(d *catalog.Dataset) wire.Clause {
	var clauses []wire.Clause
	for field, value := range a.Filters {
		clauses = append(clauses, wire.Phrase(field, value))
	}

	if a.Start != "" {
		day := wire.Bounds{Gte: a.Start, Lt: a.End, Format: "strict_date_optional_time"}
		clauses = append(clauses, wire.Within(d.Time.Name, day))
	}

	// Even one clause goes in a filter: it would otherwise be scored, and the scores add to the reply's size.
	return wire.Clause{Bool: &wire.Bool{Filter: []wire.Clause{wire.AllOf(clauses...)}}}
}

// DocumentBytes returns the mean size of some of a dataset's raw documents, or 0 if that cannot be had.
func (b Bench) DocumentBytes(ctx context.Context, dataset string) int {
	d, err := b.View.Dataset(dataset)
	if err != nil || d.IsTable() {
		return 0
	}
	access, err := b.raw.Access(b.View.Persona)
	if err != nil {
		return 0
	}

	c := &costMeter{Bench: b, access: access}
	cost := c.documents(ctx, "", d, searchArguments{}, 100)
	if cost.Returned == 0 {
		return 0
	}
	return cost.Bytes / cost.Returned
}
