package opensearch

import (
	"slices"
	"strings"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// Columns from one list of objects are read side by side. So each item takes the same places in all, with null for what it lacks.

// alignedRow is row for a reader. It only moves values apart: what is hidden in them has gone by the whole event.
func (p *plan) alignedRow(h wire.Hit) []query.Value {
	row := p.row(h)
	if !hasListOfObjects(h.Source) {
		return row
	}

	columns := make([]places, len(row))
	var lanes []lane
	for i, column := range p.shown {
		o := p.originOf(h.Index, column.Field)
		isLogged := o.held.storedAs == "" && !o.held.constant.isSet && !o.held.isFetched()
		if row[i] != nil && isLogged { // Outside _source, a value has no item.
			lanes = append(lanes, lane{path: o.source, takesObjects: column.Kind == catalog.Object, places: &columns[i]})
		}
	}
	layOut(h.Source, lanes)

	for i := range row {
		spread, ok := columns[i].spread(row[i])
		if !ok {
			p.warn("The log store gives other values of %s than an event logged, so that column may not line up with the others of its list.", p.shown[i])
		}
		row[i] = spread
	}
	return row
}

// places has true for each of a column's values, and false for each gap.
type places []bool

// spread puts the gaps among a column's values. It cannot if those are more or fewer than were logged.
func (ps places) spread(column query.Value) (_ query.Value, ok bool) {
	if !slices.Contains(ps, false) {
		return column, true
	}

	values := listOf(column)
	spread := make([]query.Value, len(ps))
	for i, isFilled := range ps {
		if !isFilled {
			continue
		}
		if len(values) == 0 {
			return column, false
		}
		spread[i] = values[0]
		values = values[1:]
	}

	if len(values) > 0 {
		return column, false
	}
	return spread, true
}

// A lane is a column on its way down through an event, with the part of its path that is left.
type lane struct {
	path         string
	takesObjects bool
	places       *places
}

// layOut adds to each lane's places, in the order of valuesAt.
func layOut(node query.Value, lanes []lane) {
	items := itemsIn(node, lanes)
	for _, item := range items {
		if isObject(item) && len(items) > 1 {
			layOutItem(item, lanes)
		} else {
			layOutMembers(item, lanes)
		}
	}
}

// itemsIn returns the items of a list, and of the lists within it, that have a value in some lane.
// The others leave no trace, since they may hold only what is hidden.
func itemsIn(node query.Value, lanes []lane) (items []query.Value) {
	list, isList := node.([]query.Value)
	if !isList {
		return []query.Value{node}
	}

	for _, item := range list {
		if slices.ContainsFunc(lanes, func(l lane) bool { return valuesAt(item, l.path, l.takesObjects) != nil }) {
			items = append(items, itemsIn(item, lanes)...)
		}
	}
	return items
}

// layOutItem gives each lane as many places as the one that needs most.
func layOutItem(item query.Value, lanes []lane) {
	starts := make([]int, len(lanes))
	for i, l := range lanes {
		starts[i] = len(*l.places)
	}
	layOutMembers(item, lanes)

	most := 0
	for i, l := range lanes {
		most = max(most, len(*l.places)-starts[i])
	}
	for i, l := range lanes {
		gaps := starts[i] + most - len(*l.places)
		*l.places = append(*l.places, make(places, gaps)...)
	}
}

func layOutMembers(node query.Value, lanes []lane) {
	members, _ := node.(map[string]query.Value)

	var keys []string
	below := map[string][]lane{}
	for _, l := range lanes {
		if l.path == "" {
			if valuesAt(node, "", l.takesObjects) != nil {
				*l.places = append(*l.places, true)
			}
			continue
		}

		for _, key := range append(catalog.Parents(l.path), l.path) {
			if members[key] != nil {
				keys = append(keys, key)
				inner := l
				inner.path = strings.TrimPrefix(l.path[len(key):], ".")
				below[key] = append(below[key], inner)
			}
		}
	}

	for _, key := range sortedSet(keys) {
		layOut(members[key], below[key])
	}

	// An object may also be spelt as dotted keys, each of which is a value.
	for _, l := range lanes {
		for key := range members {
			if l.takesObjects && l.path != "" && strings.HasPrefix(key, l.path+".") {
				*l.places = append(*l.places, true)
			}
		}
	}
}

func hasListOfObjects(node query.Value) bool {
	switch node := node.(type) {
	case []query.Value:
		return slices.ContainsFunc(node, isObject) || slices.ContainsFunc(node, hasListOfObjects)
	case map[string]query.Value:
		for _, member := range node {
			if hasListOfObjects(member) {
				return true
			}
		}
	}
	return false
}
