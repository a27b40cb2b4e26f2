package eval

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"picket/internal/backend"
	"picket/internal/backend/opensearch/wire"
	"picket/internal/client/agent"
	"picket/internal/client/mcpclient"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
	"picket/internal/core/refusal"
	"picket/internal/tools"
	"picket/internal/tools/raw"
)

// A Cost is what one way of finding something out puts in a model's context.
type Cost struct {
	Approach string `json:"way"`
	// Raw is set if the approach goes round the catalog.
	Raw   bool `json:"-"`
	Calls int  `json:"calls"`
	Bytes int  `json:"bytes"`
	// Tokens is a quarter of the bytes: an estimate.
	Tokens int `json:"estimated_tokens"`
	// These are for searches.
	Matched  int64  `json:"matched,omitempty"`
	Returned int    `json:"returned,omitempty"`
	Shards   int    `json:"shards,omitempty"`
	Note     string `json:"note,omitempty"`
}

// A CostTable compares ways to do one thing.
type CostTable struct {
	Title    string  `json:"title"`
	Rows     []*Cost `json:"rows"`
	IsSearch bool    `json:"-"`
}

func (t *CostTable) row(approach string) *Cost {
	cost := &Cost{Approach: approach}
	t.Rows = append(t.Rows, cost)
	return cost
}

func (t *CostTable) rawRow(approach string) *Cost {
	cost := t.row(approach)
	cost.Raw = true
	return cost
}

func (c *Cost) add(calls, bytes int) {
	c.Calls += calls
	c.Bytes += bytes
	c.Tokens = agent.EstimateTokens(c.Bytes)
}

// addDirect adds a request made straight to a back end, which may well be more than it can answer.
func (c *Cost) addDirect(bytes int, err error) {
	c.add(1, bytes)
	if err != nil {
		c.Note = "not measured: " + backend.Explain(err)
	}
}

// A costMeter keeps its first error, after which it measures nothing.
type costMeter struct {
	Bench
	access *backend.Access
	trace  mcpclient.Trace
	err    error
}

// Costs measures discovery, the catalog's placements, and a search.
func (b Bench) Costs(ctx context.Context, search Search) ([]CostTable, error) {
	access, err := b.raw.Access(b.View.Persona)
	if err != nil {
		return nil, err
	}
	c := &costMeter{Bench: b, access: access, trace: mcpclient.NewTrace("cost")}

	tables := []CostTable{c.discovery(ctx, cmp.Or(search.Pattern, DefaultPattern)), c.placements(ctx)}
	if len(b.View.Logs()) > 0 {
		tables = append(tables, c.search(ctx, search))
	}
	return tables, c.err
}

func (c *costMeter) fail(err error) { c.err = cmp.Or(c.err, err) }

// send makes the next call of the trace. A refusal is left to the caller.
func (c *costMeter) send(ctx context.Context, tool string, arguments any) (reply mcpclient.Answer) {
	if c.err == nil {
		c.trace.Step++
		reply, c.err = c.Client.CallTraced(ctx, c.trace, tool, arguments)
	}
	return reply
}

// require makes a call that the measurement cannot do without.
func (c *costMeter) require(ctx context.Context, tool string, arguments any) mcpclient.Answer {
	reply := c.send(ctx, tool, arguments)
	if reply.Refused {
		c.fail(fmt.Errorf("%s: %s", tool, reply.Text))
	}
	return reply
}

// measure adds a call to a cost. Being over a limit is a finding; any other refusal is an error.
func (c *costMeter) measure(ctx context.Context, cost *Cost, tool string, arguments any) mcpclient.Answer {
	reply := c.send(ctx, tool, arguments)
	cost.add(1, len(reply.Text))

	if reply.Refused && c.Reason(c.trace) == refusal.OverLimit {
		cost.Note = "some were refused as too large"
	} else if reply.Refused {
		c.fail(fmt.Errorf("%s: %s", tool, reply.Text))
	}
	return reply
}

// list measures a tool that lists things, and returns their names.
func (c *costMeter) list(ctx context.Context, cost *Cost, tool string) (names []string) {
	var listed answer.Table
	_ = c.measure(ctx, cost, tool, nil).Decode(&listed) // measure has kept any failure.

	for _, row := range listed.Rows {
		names = append(names, fmt.Sprint(row[0]))
	}
	return names
}

// describe measures a tool that describes one thing, on each of some names.
func (c *costMeter) describe(ctx context.Context, cost *Cost, tool string, names []string) {
	for _, name := range names {
		c.measure(ctx, cost, tool, map[string]string{"name": name})
	}
}

func (c *costMeter) definitions(ctx context.Context, cost *Cost, toolsets ...string) {
	listed, err := c.Client.ListTools(ctx, nil)
	if err != nil {
		c.fail(err)
		return
	}

	text, _ := jsonobject.Marshal(c.only(listed.Tools, toolsets...)) // It was decoded from JSON.
	cost.add(0, len(text))
}

func (c *costMeter) discovery(ctx context.Context, pattern string) CostTable {
	t := CostTable{Title: "Discovery: list and describe everything"}

	if len(c.access.Databases) > 0 {
		cost := t.rawRow("raw: tables")
		c.describe(ctx, cost, "describe_table", c.list(ctx, cost, "list_tables"))
		c.describe(ctx, t.row("curated: tables"), "describe_dataset", catalog.DatasetNames(c.View.Tables()))
	}

	if store, err := raw.Store(c.access); err == nil {
		cost := t.rawRow("raw: logs, one index of each series")
		c.describe(ctx, cost, "describe_index", lastOfEachSeries(c.list(ctx, cost, "list_indexes")))
		c.describe(ctx, t.row("curated: logs"), "describe_dataset", catalog.DatasetNames(c.View.Logs()))

		mapping, err := store.Send(ctx, http.MethodGet, "/"+wire.Escape(pattern)+"/_mapping", nil)
		t.rawRow("raw: the mapping of "+pattern+", uncapped").addDirect(len(mapping), err)
	}

	c.measure(ctx, t.row("curated: the list of datasets"), "list_datasets", nil)
	c.definitions(ctx, t.rawRow("raw: tool definitions"), raw.RawSet)
	c.definitions(ctx, t.row("curated: tool definitions"), tools.CatalogSet)
	c.definitions(ctx, t.row("all default tool definitions"), tools.DefaultSets...)
	return t
}

// lastOfEachSeries keeps one of the sorted indexes that differ only in the date or number at their end.
func lastOfEachSeries(indexes []string) (kept []string) {
	series := func(index string) string { return strings.TrimRight(index, "0123456789.-_") }
	for i, index := range indexes {
		if i+1 == len(indexes) || series(index) != series(indexes[i+1]) {
			kept = append(kept, index)
		}
	}
	return kept
}

func (c *costMeter) placements(ctx context.Context) CostTable {
	t := CostTable{Title: "Where the catalog goes"}

	instructions := c.Client.InitializeResult().Instructions
	t.row("instructions: the method and the names, in every conversation").add(0, len(instructions))

	view, err := c.Client.View(ctx)
	c.fail(err)
	t.row("whole resource: every field, at once").add(1, len(view))

	byTools := func(approach string, datasets []string) {
		cost := t.row(approach)
		c.measure(ctx, cost, "list_datasets", nil)
		c.describe(ctx, cost, "describe_dataset", datasets)
	}
	all := catalog.DatasetNames(c.View.Datasets)
	byTools("tools: list, and describe one", all[:min(1, len(all))])
	byTools("tools: list, and describe all", all)
	return t
}
