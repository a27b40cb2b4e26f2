package opensearch

import (
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// Columns from one list of objects are read side by side. So each item takes the same places in all, with null for what it lacks.

// alignedRow is row for a reader.
func (p *plan) alignedRow(h wire.Hit) []query.Value {
	row := p.row(h)
	if !hasListOfObjects(h.Source) {
		return row
	}

	var filled []catalog.Path
	for i, column := range p.shown {
		isInSource := p.originOf(h.Index, column.Field).held.storedAs == "" // Elsewhere, a value has no item.
		if row[i] != nil && isInSource {
			filled = append(filled, column)
		}
	}

	aligned := (&shownEvent{plan: p, hit: h}).aligned(sharedObjects(filled))
	for i, column := range p.shown {
		if entries, ok := aligned[column.Field]; ok {
			row[i] = entries
		}
	}
	return row
}

// aligned returns the entries of each field that lies in a list. Outer objects must come first.
func (e *shownEvent) aligned(objects []object) map[*catalog.Field][]query.Value {
	all := map[*catalog.Field][]query.Value{}

	for i, o := range objects {
		if _, isDone := all[o.fields[0]]; isDone {
			continue
		}

		items := e.items(o)
		if len(items) == 1 {
			continue
		}

		isOutside := func(other object) bool { return !isWithin(other.name, o.name) }
		inner := slices.DeleteFunc(slices.Clone(objects[i+1:]), isOutside)
		for _, item := range items {
			for f, entries := range item.entries(o.fields, inner) {
				all[f] = append(all[f], entries...)
			}
		}
	}
	return all
}

// entries returns what one item has of some fields, each filled up to the length of the longest.
func (e *shownEvent) entries(fields []*catalog.Field, inner []object) map[*catalog.Field][]query.Value {
	all := e.aligned(inner)

	longest := 0
	for _, f := range fields {
		if all[f] == nil {
			all[f] = listOf(e.redacted(f))
		}
		longest = max(longest, len(all[f]))
	}

	for _, f := range fields {
		all[f] = slices.Concat(all[f], make([]query.Value, longest-len(all[f])))
	}
	return all
}

func hasListOfObjects(node query.Value) bool {
	switch node := node.(type) {
	case []query.Value:
		return (len(node) > 1 && slices.ContainsFunc(node, isObject)) || slices.ContainsFunc(node, hasListOfObjects)
	case map[string]query.Value:
		for _, member := range node {
			if hasListOfObjects(member) {
				return true
			}
		}
	}
	return false
}
