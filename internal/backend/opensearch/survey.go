package opensearch

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"picket/internal/backend"
	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
)

// These bound what one request of a survey holds in a node's memory.
const (
	surveyFiltersAtOnce = 500
	surveyFieldsAtOnce  = 25
)

// Describe implements [backend.Surveyor].
func (c *Cluster) Describe(ctx context.Context, at backend.Location) (*backend.Inventory, error) {
	var reply wire.AllFields
	err := c.connection.JSON(ctx, http.MethodGet, "/"+wire.Escape(at.Index)+"/_field_caps?fields=*", nil, &reply)
	if err != nil && !conn.Engine(err).Has("index_not_found_exception") {
		return nil, err
	}
	if len(reply.Indexes) == 0 {
		return nil, fmt.Errorf("%s %w", at.Index, backend.ErrNoIndex)
	}

	inv := &backend.Inventory{
		Target:   at.Index,
		Backend:  c.connection.Type,
		Indexes:  len(reply.Indexes),
		Driver:   Driver{},
		Location: at,
		ByName:   map[string]*backend.Field{},
	}
	for _, name := range slices.Sorted(maps.Keys(reply.Fields)) {
		if f := describeField(name, reply.Fields[name]); f != nil {
			placeField(inv, f)
		}
	}
	return inv, nil
}

// describeField gives a field the type that most indexes do. It returns nil for the engine's own fields.
func describeField(name string, byType map[string]wire.FieldUse) *backend.Field {
	types := slices.Sorted(maps.Keys(byType))
	slices.SortStableFunc(types, func(a, b string) int { return len(byType[b].Indexes) - len(byType[a].Indexes) })

	usual := byType[types[0]]
	if usual.Metadata || strings.HasPrefix(types[0], "_") || name == "_doc_count" {
		return nil
	}
	return &backend.Field{
		Name:       name,
		Type:       types[0],
		OtherTypes: types[1:],
		Mapping:    backend.Mapping{Searchable: usual.Searchable, Countable: usual.Aggregatable},
	}
}

// placeField adds a mapped field. Its parents must be there already.
func placeField(inv *backend.Inventory, f *backend.Field) {
	for _, name := range catalog.Parents(f.Name) {
		outer := inv.ByName[name]
		switch {
		case outer == nil || outer.Type == "object":
		case outer.Type == "nested":
			f.NestedIn = name
		default:
			f.Parent = outer
		}
	}

	if f.Parent != nil && f.Name == f.Parent.Name+".keyword" && inv.Kind(f) == catalog.Keyword && f.Countable {
		f.Parent.Twin = f
	}

	inv.ByName[f.Name] = f
	if f.Parent == nil && !f.IsContainer() {
		inv.Add(f)
	}
}

// Survey implements [backend.Surveyor].
func (c *Cluster) Survey(ctx context.Context, inv *backend.Inventory, depth backend.Depth) error {
	indexed := inv.Where((*backend.Field).Indexed)
	err := c.countFilled(ctx, inv, indexed)
	if conn.Engine(err).Has(conn.NoExpensiveQueries) { // Nested fields are then seen only in the sample.
		err = c.countFilled(ctx, inv, slices.DeleteFunc(indexed, func(f *backend.Field) bool {
			return f.NestedIn != ""
		}))
	}
	if err != nil || depth == backend.Counts {
		return err
	}

	if err := c.sampleEvents(ctx, inv); err != nil || depth == backend.Samples {
		return err
	}
	return c.countValues(ctx, inv)
}

// countFilled counts the events that have each field. One aggregation does it for many, in one pass.
func (c *Cluster) countFilled(ctx context.Context, inv *backend.Inventory, indexed []*backend.Field) error {
	for fields := range slices.Chunk(indexed, surveyFiltersAtOnce) {
		aggs := wire.Aggregations{"filled": {Filters: &wire.FiltersAgg{Filters: existsClauses(fields)}}}
		reply, err := c.aggregate(ctx, inv.Location.Index, surveyedEvents(inv), aggs)
		if err != nil {
			return err
		}

		inv.Total = reply.Total()
		for i, bucket := range reply.Aggregation("filled").Buckets {
			fields[i].Filled = bucket.DocCount
		}
	}
	return nil
}

// HasType implements [backend.Surveyor]. All the indexes that map the field must agree.
func (c *Cluster) HasType(_ context.Context, held *backend.Field, declared *catalog.Field) bool {
	if held.Type == "" { // No index says otherwise.
		return true
	}

	usesTwin := held.Twin != nil && declared.Kind == catalog.Keyword && declared.Use != catalog.UseSearch
	for _, mapped := range append([]string{held.Type}, held.OtherTypes...) {
		// Elasticsearch reports a type's family in its place.
		isFamily := c.connection.Type == config.Elasticsearch && (mapped == "keyword" || mapped == "text")

		switch {
		case mapped == declared.Type:
		case mapped == "text" && usesTwin:
		case isFamily && Driver{}.Kind(mapped) == declared.Kind:
		default:
			return false
		}
	}
	return true
}
