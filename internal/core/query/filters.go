package query

import (
	"encoding/json"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
	"picket/internal/core/refusal"
)

// Filters are as a caller sends them: field to condition, all of which must hold.
type Filters = jsonobject.Object[json.RawMessage]

// otherGrammars are keys that show filters written as {"field": …, "value": …}, or in the Query DSL.
var otherGrammars = []string{"field", "value", "FIELD", "query", "bool", "term", "terms", "match", "range"}

// FromJSON returns the filter that a caller wrote.
func FromJSON(filters Filters) Filter {
	return func(b Builder, d *catalog.Dataset) (And, error) {
		if !b.fixed && len(filters) > b.Limits.Filters {
			return nil, refusal.New(refusal.OverLimit,
				"filters: %d is over the limit of %d. Send fewer; a list of values counts as one.", len(filters), b.Limits.Filters)
		}

		var all And
		for _, filter := range filters {
			nodes, err := b.readField(d, filter.Key, filter.Value)
			if err != nil {
				return nil, err
			}
			all = append(all, nodes...)
		}
		return all, nil
	}
}

func (b Builder) readField(d *catalog.Dataset, name string, condition json.RawMessage) (And, error) {
	f, err := b.field(d, name)
	if err != nil && f.path.Field == nil && slices.Contains(otherGrammars, name) {
		return nil, refusal.About(`Each key of filters must be a field's name, as in {"FIELD": "value"}`, err)
	}
	if err != nil {
		return nil, err
	}

	nodes, err := f.read(condition, false)
	return nodes, f.about(err)
}
