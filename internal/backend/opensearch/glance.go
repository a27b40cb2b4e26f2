package opensearch

import (
	"context"
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// mostGlanced is how many events cost little more to read than to count.
const mostGlanced = 100

// A glance is the first events of a pin. Where they are all, a search through them needs no request.
type glance struct {
	fields []*catalog.Field
	// first is a scan that goes no further than its first batch.
	first *scan
}

func (g *glance) hits() []wire.Hit { return g.first.batch.Hits.Hits }

func (g *glance) isWhole() bool { return g.first.total <= mostGlanced }

// Glance is Pin for a scope that is about to be searched through, and may well have few events or none.
func (c *Client) Glance(ctx context.Context, scope query.Scope) (query.Scope, query.Result, error) {
	fields := scope.SearchFields()

	var pinned pin
	result, err := c.answer(ctx, asked{Scope: scope, shown: catalog.Paths(fields)}, func(p *plan) (int64, error) {
		req := wire.Request{Query: p.query(), Size: mostGlanced + 1, Sort: p.order(false), TrackTotalHits: true}
		req = p.readingOnly(req, p.withHidden(p.shown))

		r, err := p.search(ctx, req)
		if err != nil {
			return 0, err
		}

		pinned = p.pin()
		pinned.glance = &glance{fields: fields, first: &scan{plan: p, request: req, total: r.Total(), batch: r}}
		return r.Total(), nil
	})
	return scope.Pinned(pinned), result, err
}

// glanceOf returns that of a scope's pin, or nil.
func glanceOf(scope query.Scope) *glance {
	pinned, _ := scope.Pin().(pin)
	return pinned.glance
}

// glanced returns the plan's events with the fields of some leaves, or nil unless they have been read already.
func (p *plan) glanced(leaves []*leaf) *scan {
	g := glanceOf(p.Scope)
	if g == nil || !g.isWhole() || len(p.parts) > 1 {
		return nil
	}
	if slices.ContainsFunc(leaves, func(l *leaf) bool { return !slices.Contains(g.fields, l.Field) }) {
		return nil
	}
	return g.first
}

// showsEach reports whether, for each of some fields, the glance has a value or shows that no event has one.
func (g *glance) showsEach(p *plan, paths []catalog.Path) bool {
	return !slices.ContainsFunc(paths, func(path catalog.Path) bool {
		isFilled := func(h wire.Hit) bool { return p.valueOf(h, path.Field) != nil }
		return !slices.Contains(g.fields, path.Field) || (!g.isWhole() && !slices.ContainsFunc(g.hits(), isFilled))
	})
}
