package opensearch

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
)

// Probe sends each kind of request that serving a dataset needs, and returns the failures.
// That of a point in time comes apart, since paging can do without.
func (c *Client) Probe(ctx context.Context, d *catalog.Dataset) (needed []error, paging error) {
	p := &plan{Client: c, layout: &layout{target: d.Index, holdings: holdings{mappings: map[string]fieldMappings{}}}}
	p.Dataset = d
	_, searchErr := p.search(ctx, wire.Request{Query: wire.Nothing})
	_, resolveErr := c.resolve(ctx, d.Index)
	capsErr := c.http.JSON(ctx, http.MethodGet, "/"+wire.Escape(d.Index)+"/_field_caps?fields=_id", nil, &struct{}{})
	needed = []error{searchErr, resolveErr, c.readMappings(ctx, p.layout, d.Index, []string{d.Time.Name}), unlessMissing(capsErr)}
	needed = slices.DeleteFunc(needed, func(err error) bool { return err == nil })
	if len(needed) == 0 && c.http.Collection {
		if err := p.probeCollection(ctx); err != nil {
			needed = append(needed, err)
		}
	}
	if len(needed) > 0 {
		return needed, nil
	}

	id, err := c.requestSnapshot(ctx, d.Index)
	if err == nil && id != "" {
		err = c.releaseSnapshot(ctx, id)
	}
	return nil, err
}

// probeCollection checks that Amazon's serverless engine has the indexes, which its searches do not tell,
// and finds an event by the id that it gave it. Every test that picket decides by reading rests on that.
func (p *plan) probeCollection(ctx context.Context) error {
	if len(p.layout.mappings) == 0 {
		return p.noIndex()
	}

	first, err := p.search(ctx, wire.Request{Query: wire.Everything, Size: 1})
	if err != nil || len(first.Hits.Hits) == 0 {
		return err
	}

	var named eventSet
	named.add(first.Hits.Hits[0].Index, first.Hits.Hits[0].ID)
	again, err := p.search(ctx, wire.Request{Query: named.clause(), TrackTotalHits: true})
	if err == nil && again.Total() == 0 {
		return errors.New("the collection does not find an event by its index and id, so answers would miss events: do not serve it")
	}
	return err
}

// probeLacks returns a warning for each thing that the engine turns down and picket can do without.
func (c *Client) probeLacks(ctx context.Context, d *catalog.Dataset) (warnings []string) {
	turnsDown := func(req wire.Request, lack string) bool {
		path := "/" + wire.Escape(d.Index) + "/_search?allow_partial_search_results=false&terminate_after=1"
		return conn.Engine(c.http.JSON(ctx, http.MethodPost, path, req, &struct{}{})).Has(lack)
	}

	// A nested query is turned down before its path is looked at, so this one needs no field.
	nested := wire.Clause{Nested: &wire.Nested{Path: "picket_probe", Query: &wire.Everything, IgnoreUnmapped: true}}
	if turnsDown(wire.Request{Query: nested}, conn.NoExpensiveQueries) {
		warnings = append(warnings, "search.allow_expensive_queries is false, so tests inside values or on nested fields "+
			"are decided by reading events, and refused where those are more than scan_events")
	}

	sorted := wire.Request{Query: wire.Everything, Size: 1, Sort: []wire.SortKey{{sequence: {Order: "asc", UnmappedType: "long"}}}}
	if c.http.Collection || turnsDown(sorted, conn.NoSequenceNumbers) {
		warnings = append(warnings, "there are no sequence numbers to order by, "+
			"so paging is refused after some hundreds of events that have the same time")
	}
	return warnings
}
