package opensearch

import (
	"maps"
	"slices"
	"strings"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// longestSourceFilter bounds the bytes of the names in a _source filter.
// The engine builds an automaton of them for each request, and gives up on one that is large.
const longestSourceFilter = 8000

// reading asks for some fields, and for the hidden ones whose values they could repeat.
func (p *plan) reading(req wire.Request, columns []catalog.Path) wire.Request {
	return p.readingOnly(req, p.withHidden(columns))
}

// readingOnly asks for fields that no caller is shown. Values come from _source, as they were logged;
// only the engine can read a date in its field's own format, or a constant or computed value that no event stores.
func (p *plan) readingOnly(req wire.Request, columns []catalog.Path) wire.Request {
	asked := map[string]bool{catalog.EventID: true}
	for _, column := range columns {
		if asked[column.Name] {
			continue
		}
		asked[column.Name] = true

		held := slices.DeleteFunc(p.layout.variants(column.Field, p.layout.indexes), func(v variant) bool { return !v.mapped() })
		req.Source = append(req.Source, p.layout.sourceOf("", column.Field))
		for _, v := range held {
			req.Source = append(req.Source, v.source)
		}

		switch {
		case len(held) > 0 && !column.Masked && !slices.ContainsFunc(held, func(v variant) bool { return v.kind != catalog.Instant }):
			req.Fields = append(req.Fields, wire.FieldRef{Field: column.Name, Format: isoFormat})
		case slices.ContainsFunc(held, func(v variant) bool { return v.typeName == "constant_keyword" || v.computed }):
			req.Fields = append(req.Fields, wire.FieldRef{Field: column.Name})
		}
	}

	req.Source = sortedSet(req.Source)
	if len(strings.Join(req.Source, "")) > longestSourceFilter {
		req.Source = wire.SourceFilter{"*"} // row keeps only what was asked for.
	}
	return req
}

// rows projects hits onto the shown fields, and nothing else.
func (p *plan) rows(hits []wire.Hit) [][]query.Value {
	rows := make([][]query.Value, len(hits))
	for i, h := range hits {
		rows[i] = p.row(h)
	}
	return rows
}

func (p *plan) row(h wire.Hit) []query.Value {
	shown := &shownEvent{plan: p, hit: h}

	row := make([]query.Value, len(p.shown))
	for i, column := range p.shown {
		row[i] = shown.redacted(column.Field)
	}
	return row
}

func (p *plan) valueOf(h wire.Hit, f *catalog.Field) query.Value {
	if f.Name == catalog.EventID {
		return h.ID
	}

	values := slices.Concat(h.Fields[f.Name], h.Ignored[f.Name])
	if len(values) == 0 {
		values = valuesAt(h.Source, p.sourceOf(h.Index, f), f.Kind == catalog.Object)
	}

	switch len(values) {
	case 0:
		return nil
	case 1:
		return query.Normalize(f.Kind, values[0])
	}
	return query.Normalize(f.Kind, values)
}

// An indexField is a field in one index.
type indexField struct {
	index string
	field *catalog.Field
}

// sourceOf is the layout's, remembered: a scan asks it for every field of every event.
func (p *plan) sourceOf(index string, f *catalog.Field) string {
	source, known := p.sources[indexField{index, f}]
	if !known {
		source = p.layout.sourceOf(index, f)
		p.sources[indexField{index, f}] = source
	}
	return source
}

// valuesAt collects the values under a dotted path, however an event nests it:
// {"a":{"b":1}}, {"a.b":1} and {"a":[{"b":1}]} are alike. An object that stands
// where a value should is left out unless asked for: it may hold withheld fields.
func valuesAt(node query.Value, path string, objects bool) (values []query.Value) {
	switch node := node.(type) {
	case nil:
	case []query.Value:
		for _, item := range node {
			values = append(values, valuesAt(item, path, objects)...)
		}
	case map[string]query.Value:
		if path == "" && objects {
			return []query.Value{node}
		}
		for end := 1; end <= len(path); end++ {
			if end < len(path) && path[end] != '.' {
				continue
			}
			if child := node[path[:end]]; child != nil {
				values = append(values, valuesAt(child, path[min(end+1, len(path)):], objects)...)
			}
		}
		if !objects {
			break
		}
		for _, key := range slices.Sorted(maps.Keys(node)) {
			if child, ok := strings.CutPrefix(key, path+"."); ok {
				values = append(values, map[string]query.Value{child: node[key]})
			}
		}
	default:
		if path == "" {
			return []query.Value{node}
		}
	}
	return values
}
