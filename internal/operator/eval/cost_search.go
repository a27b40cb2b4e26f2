package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
)

// mostDocuments is all that an engine returns at once.
const mostDocuments = 10_000

// DefaultPattern is where most estates keep their logs.
const DefaultPattern = "logs-*"

// A Search says which one to measure. Empty fields are chosen from the catalog and the data.
type Search struct {
	Dataset string
	// Day is a date. Empty means the busiest of the last week.
	Day string
	// Pattern is the one whose whole mapping is measured.
	Pattern string
}

type scope struct {
	Dataset  string            `json:"dataset"`
	Start    string            `json:"start"`
	End      string            `json:"end,omitempty"`
	Filters  map[string]string `json:"filters"`
	Interval string            `json:"interval,omitempty"`
	Field    string            `json:"field,omitempty"`
}

type searched struct {
	Total   int64                    `json:"total"`
	Rows    []json.RawMessage        `json:"rows"`
	Buckets jsonobject.Object[int64] `json:"buckets"`
	Peak    struct {
		Start time.Time `json:"start"`
	} `json:"peak"`
	Receipt string `json:"receipt"`
}

func (c *costing) search(ctx context.Context, s Search) CostTable {
	d, err := c.View.Dataset(cmp.Or(s.Dataset, c.View.Logs()[0].Name))
	if c.err = cmp.Or(c.err, err); c.err != nil {
		return CostTable{}
	}
	q, what := scope{Dataset: d.Name, Filters: map[string]string{}}, "all events"
	if d.Outcome != nil && slices.Contains(d.Outcome.Examples, "failure") {
		q.Filters[d.Outcome.Name], what = "failure", "failures"
	}
	day := c.day(ctx, q, s.Day)
	q.Start, q.End = day.Format(time.RFC3339), day.AddDate(0, 0, 1).Format(time.RFC3339)
	t := CostTable{IsSearch: true, Title: fmt.Sprintf("Search: %s in %s on %s", what, d.Name, day.Format(time.DateOnly))}
	histogram, top := q, q
	histogram.Interval, top.Field = "30m", d.Telling().Name
	for _, way := range []struct {
		name, tool string
		arguments  scope
	}{{"one page", "search_events", q}, {"a histogram", "event_histogram", histogram}, {"top values of " + top.Field, "top_values", top}} {
		var answer searched
		cost := t.row(way.name)
		_ = c.call(ctx, cost, way.tool, way.arguments).Decode(&answer) // call has kept any failure.
		cost.Matched, cost.Returned, cost.Shards = answer.Total, len(answer.Rows)+len(answer.Buckets), c.Cost(answer.Receipt).Shards
	}
	if c.err == nil {
		whole := q
		whole.Start = ""
		t.Rows = append([]*Cost{c.documents(ctx, "raw documents, no window", d, whole, mostDocuments), c.documents(ctx, "raw documents of the day", d, q, mostDocuments)}, t.Rows...)
	}
	return t
}

func (c *costing) day(ctx context.Context, q scope, named string) time.Time {
	if named != "" {
		day, err := time.Parse(time.DateOnly, named)
		if err != nil {
			c.err = errors.New("write the day as YYYY-MM-DD")
		}
		return day
	}
	var week searched
	q.Start, q.Interval = "now-7d", "1d"
	if c.call(ctx, &Cost{}, "event_histogram", q).Decode(&week) == nil && week.Total == 0 {
		c.err = fmt.Errorf("%s has no such events in the last week: name a day with --day, or another --dataset", q.Dataset)
	}
	return week.Peak.Start.Truncate(24 * time.Hour)
}

// documents measures what a pass-through server would return.
func (c *costing) documents(ctx context.Context, way string, d *catalog.Dataset, q scope, size int) *Cost {
	quote := func(s string) []byte { text, _ := json.Marshal(s); return text }
	filters := []string{`{"match_all":{}}`}
	for field, value := range q.Filters {
		filters = append(filters, fmt.Sprintf(`{"match_phrase":{%s:%s}}`, quote(field), quote(value)))
	}
	if q.Start != "" {
		filters = append(filters, fmt.Sprintf(`{"range":{%s:{"gte":%q,"lt":%q,"format":"strict_date_optional_time"}}}`, quote(d.Time.Name), q.Start, q.End))
	}
	reply, err := c.access.Logs[d.Source].Send(ctx, http.MethodPost, "/"+wire.Escape(d.Index)+"/_search?pre_filter_shard_size=1",
		fmt.Appendf(nil, `{"size":%d,"track_total_hits":true,"query":{"bool":{"filter":[%s]}}}`, size, strings.Join(filters, ",")))
	var r struct {
		Shards struct{ Total, Skipped int } `json:"_shards"`
		Hits   struct {
			Total struct{ Value int64 }
			Hits  []struct{}
		}
	}
	if err == nil {
		err = json.Unmarshal(reply, &r)
	}
	cost := &Cost{Way: way, Matched: r.Hits.Total.Value, Returned: len(r.Hits.Hits), Shards: r.Shards.Total - r.Shards.Skipped}
	cost.measured(len(reply), err)
	return cost
}

// DocumentBytes returns the mean size of some of a dataset's raw documents, or 0 if that cannot be had.
func (b Bench) DocumentBytes(ctx context.Context, dataset string) int {
	access, err := b.raw.Access(b.View.Persona)
	d, unknown := b.View.Dataset(dataset)
	if err != nil || unknown != nil || d.IsTable() {
		return 0
	}
	cost := (&costing{Bench: b, access: access}).documents(ctx, "", d, scope{}, 100)
	if cost.Returned == 0 {
		return 0
	}
	return cost.Bytes / cost.Returned
}
