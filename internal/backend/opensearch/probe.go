package opensearch

import (
	"context"
	"net/http"
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
)

// Probe sends each kind of request that serving a dataset needs, and returns the failures.
// That of a point in time comes apart, since paging can do without.
func (c *Client) Probe(ctx context.Context, d *catalog.Dataset) (needed []error, paging error) {
	p := &plan{Client: c, layout: &layout{target: d.Index, mappings: map[string]fieldMappings{}}}
	p.Dataset = d
	_, searchErr := p.search(ctx, wire.Request{Query: wire.Nothing})
	_, resolveErr := c.resolve(ctx, d.Index)
	capsErr := c.http.JSON(ctx, http.MethodGet, "/"+wire.Escape(d.Index)+"/_field_caps?fields=_id", nil, &struct{}{})
	needed = []error{searchErr, resolveErr, c.readMappings(ctx, p.layout, []string{d.Time.Name}), unlessMissing(capsErr)}
	needed = slices.DeleteFunc(needed, func(err error) bool { return err == nil })
	if len(needed) > 0 {
		return needed, nil
	}

	id, err := c.requestSnapshot(ctx, d.Index)
	if err == nil && id != "" {
		err = c.releaseSnapshot(ctx, id)
	}
	return nil, err
}
