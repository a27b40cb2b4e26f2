package eval

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/client/agent"
	"picket/internal/client/mcpclient"
	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
	"picket/internal/operator/curate"
	"picket/internal/tools"
	"picket/internal/tools/raw"
)

// A Cost is what one way of finding something out puts in a model's context.
type Cost struct {
	Way   string `json:"way"`
	Calls int    `json:"calls"`
	Bytes int    `json:"bytes"`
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

func (t *CostTable) row(way string) *Cost {
	t.Rows = append(t.Rows, &Cost{Way: way})
	return t.Rows[len(t.Rows)-1]
}

func (c *Cost) add(calls, bytes int) {
	c.Calls, c.Bytes = c.Calls+calls, c.Bytes+bytes
	c.Tokens = agent.EstimateTokens(c.Bytes)
}

// A costing keeps its first error, after which it measures nothing.
type costing struct {
	Bench
	access *curate.Access
	err    error
}

// Costs measures discovery, the catalog's placements, and a search.
func (b Bench) Costs(ctx context.Context, search Search) ([]CostTable, error) {
	c := &costing{Bench: b}
	if c.access, c.err = b.raw.Access(b.View.Persona); c.err != nil {
		return nil, c.err
	}
	tables := []CostTable{c.discovery(ctx, cmp.Or(search.Pattern, DefaultPattern)), c.placements(ctx)}
	if len(b.View.Logs()) > 0 {
		tables = append(tables, c.search(ctx, search))
	}
	return tables, c.err
}

// call adds a call to a cost. A refusal is an error, unless the cost can note it.
func (c *costing) call(ctx context.Context, cost *Cost, tool string, arguments any) (answer mcpclient.Answer) {
	if c.err == nil {
		answer, c.err = c.Client.Call(ctx, tool, arguments)
	}
	if cost.add(1, len(answer.Text)); answer.Refused && strings.Contains(answer.Text, "over the limit") {
		cost.Note = "some were refused as too large"
	} else if answer.Refused {
		c.err = fmt.Errorf("%s: %s", tool, answer.Text)
	}
	return answer
}

func (c *costing) definitions(ctx context.Context, cost *Cost, toolsets ...string) {
	listed, err := c.Client.ListTools(ctx, nil)
	if c.err = cmp.Or(c.err, err); err == nil {
		text, _ := jsonobject.Marshal(c.only(listed.Tools, toolsets...)) // It was decoded from JSON.
		cost.add(0, len(text))
	}
}

func named(name string) map[string]string { return map[string]string{"name": name} }

func (c *costing) describe(ctx context.Context, cost *Cost, datasets []*catalog.Dataset) {
	for _, d := range datasets {
		c.call(ctx, cost, "describe_dataset", named(d.Name))
	}
}

func (c *costing) discovery(ctx context.Context, pattern string) CostTable {
	t := CostTable{Title: "Discovery: list and describe everything"}
	var listed raw.Table
	if len(c.access.Databases) > 0 {
		cost := t.row("raw: tables")
		_ = c.call(ctx, cost, "list_tables", nil).Decode(&listed) // call has kept any failure.
		for _, row := range listed.Rows {
			c.call(ctx, cost, "describe_table", named(row[0]))
		}
		c.describe(ctx, t.row("curated: tables"), c.View.Tables())
	}
	if store, err := raw.Store(c.access); err == nil {
		cost := t.row("raw: logs, one index of each series")
		listed = raw.Table{}
		_ = c.call(ctx, cost, "list_indexes", nil).Decode(&listed)
		series := func(i int) string { return strings.TrimRight(listed.Rows[i][0], "0123456789.-_") }
		for i, row := range listed.Rows {
			if i+1 == len(listed.Rows) || series(i) != series(i+1) {
				c.call(ctx, cost, "describe_index", named(row[0]))
			}
		}
		c.describe(ctx, t.row("curated: logs"), c.View.Logs())
		mapping, err := store.Send(ctx, http.MethodGet, "/"+wire.Escape(pattern)+"/_mapping", nil)
		t.row("raw: the mapping of "+pattern+", uncapped").measured(len(mapping), err)
	}
	c.call(ctx, t.row("curated: the list of datasets"), "list_datasets", nil)
	c.definitions(ctx, t.row("raw: tool definitions"), raw.RawSet)
	c.definitions(ctx, t.row("curated: tool definitions"), tools.CatalogSet)
	c.definitions(ctx, t.row("all default tool definitions"), tools.DefaultSets...)
	return t
}

// measured takes the size of a request made straight to a back end, which may well be more than it can answer.
func (c *Cost) measured(bytes int, err error) {
	if c.add(1, bytes); err != nil {
		c.Note = "not measured: " + curate.Explain(err)
	}
}

func (c *costing) placements(ctx context.Context) CostTable {
	t := CostTable{Title: "Where the catalog goes"}
	t.row("instructions: the method and the names, in every conversation").add(0, len(c.Client.InitializeResult().Instructions))
	view, err := c.wholeView(ctx)
	c.err = cmp.Or(c.err, err)
	t.row("whole resource: every field, at once").add(1, len(view))
	for _, way := range []struct {
		name     string
		datasets []*catalog.Dataset
	}{{"tools: list, and describe one", c.View.Datasets[:min(1, len(c.View.Datasets))]}, {"tools: list, and describe all", c.View.Datasets}} {
		cost := t.row(way.name)
		c.call(ctx, cost, "list_datasets", nil)
		c.describe(ctx, cost, way.datasets)
	}
	return t
}
