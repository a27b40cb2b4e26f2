package opensearch

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"picket/internal/backend"
	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
)

const (
	surveyedSample = 200
	// A field that fewer events of the sample have gets events of its own.
	fewestSurveyed = 5
)

// sampleEvents reads some events. They show what no aggregation can: text, and fields that are masked
// or not indexed.
func (c *Cluster) sampleEvents(ctx context.Context, inv *backend.Inventory) error {
	pattern := inv.Location.Index
	reply, err := c.readSample(ctx, pattern, wire.Sample(surveyedEvents(inv), surveyedSample))
	if err != nil {
		return err
	}
	inv.Total = reply.Total()

	seen := keepStoredValues(inv, reply.Documents())
	for f, events := range seen {
		if f.Filled == 0 {
			f.Filled = events
			f.Sampled = true
		}
	}

	rare := inv.Where(func(f *backend.Field) bool { return seen[f] < min(fewestSurveyed, f.Filled) })
	for fields := range slices.Chunk(rare, surveyFieldsAtOnce) {
		request := wire.SampleEach(surveyedEvents(inv), existsClauses(fields), fewestSurveyed)
		reply, err := c.readSample(ctx, pattern, request)
		if err != nil {
			return err
		}
		keepStoredValues(inv, reply.Documents())
	}

	slices.SortFunc(inv.Fields, func(a, b *backend.Field) int { return strings.Compare(a.Name, b.Name) })
	return nil
}

// keepStoredValues keeps the values of some events, and returns how many of them have each field.
func keepStoredValues(inv *backend.Inventory, events []wire.Hit) map[*backend.Field]int64 {
	seen := map[*backend.Field]int64{}
	for _, event := range events {
		has := map[*backend.Field]bool{}
		visitStoredValues("", event.Source, func(name, value string) {
			f := fieldHolding(inv, name)
			f.Stored = append(f.Stored, value)
			has[f] = true
		})

		for f := range has {
			seen[f]++
		}
	}
	return seen
}

// visitStoredValues visits each value of a document, with its dotted name.
func visitStoredValues(name string, node any, visit func(name, value string)) {
	switch node := node.(type) {
	case nil:
	case []any:
		for _, item := range node {
			visitStoredValues(name, item, visit)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(node)) {
			visitStoredValues(strings.TrimPrefix(name+"."+key, "."), node[key], visit)
		}
	default:
		visit(name, fmt.Sprint(node))
	}
}

// fieldHolding returns the field that a stored value belongs to, and adds it if no index maps it.
// All within a field that is mapped whole, such as a geo_point, counts as that field's.
func fieldHolding(inv *backend.Inventory, name string) *backend.Field {
	for _, parent := range catalog.Parents(name) {
		if f := inv.ByName[parent]; f != nil && inv.Kind(f) == catalog.Object && !f.IsContainer() {
			return f
		}
	}

	if inv.ByName[name] == nil {
		inv.Add(&backend.Field{Name: name})
	}
	return inv.ByName[name]
}
