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
	for _, column := range slices.Concat(p.shown, p.counted) {
		if slices.ContainsFunc(columns, func(c catalog.Path) bool { return c.Field == column.Field }) {
			for _, v := range p.variants(column.Field) {
				p.noteReading(column.String(), column.Field, v.indexed)
				p.noteLosses(column.String(), v.indexed, query.Test{Path: column})
			}
		}
	}
	return p.readingOnly(req, p.withHidden(columns))
}

// readingOnly asks for fields that no caller is shown. Values come from _source, as they were logged;
// only the engine can read a date in its field's own format, or a value that no event stores.
func (p *plan) readingOnly(req wire.Request, columns []catalog.Path) wire.Request {
	asked := map[string]bool{catalog.EventID: true}
	for _, column := range columns {
		if asked[column.Name] {
			continue
		}
		asked[column.Name] = true

		held := slices.DeleteFunc(p.layout.variants(column.Field, p.layout.indexes), func(v variant) bool {
			return !v.mapped()
		})
		sources := []string{p.layout.sourceOf("", column.Field)}
		for _, v := range held {
			sources = append(sources, v.source)
			p.askElsewhere(&req, column.Field, v.indexed)
		}

		req.Source = append(req.Source, sources...)
		if column.Kind == catalog.Keyword || column.Kind == catalog.Text || column.Kind == catalog.Instant {
			req.Decimals = append(req.Decimals, slices.Compact(sources)...)
		}

		isHidden := column.Masked || slices.Contains(p.Hidden, column.Field) // The engine fails on a time that it masks.
		switch {
		case slices.ContainsFunc(held, func(v variant) bool { return v.store == inDocValues }):
		case len(held) > 0 && !isHidden && !slices.ContainsFunc(held, func(v variant) bool { return v.kind != catalog.Instant }):
			req.Fields = append(req.Fields, wire.FieldRef{Field: column.Name, Format: isoFormat})
		case slices.ContainsFunc(held, variant.isFetched):
			req.Fields = append(req.Fields, wire.FieldRef{Field: column.Name})
		}
	}

	hasSource := func(index string) bool { return !isOff(p.layout.mappings[index][sourceField].Enabled) }
	if len(p.indexes) > 0 && !slices.ContainsFunc(p.indexes, hasSource) { // The engine would fail on either.
		req.Source = nil
		req.Fields = nil
	}

	req.Source = sortedSet(req.Source)
	if len(strings.Join(req.Source, "")) > longestSourceFilter {
		req.Source = wire.Unfiltered // row keeps only what was asked for.
		req.Decimals = nil
	}
	return req
}

// askElsewhere asks for a field that an index keeps outside _source.
func (p *plan) askElsewhere(req *wire.Request, f *catalog.Field, h indexed) {
	ref := wire.FieldRef{Field: h.storedAs}
	if h.kind == catalog.Instant {
		ref.Format = isoFormat
	}

	switch {
	case h.store == inStoredField && !slices.Contains(req.Stored, h.storedAs):
		req.Stored = append(req.Stored, h.storedAs)
	case h.store == inDocValues && !slices.Contains(req.DocValues, ref) && p.isReadable(f, h):
		req.DocValues = append(req.DocValues, ref)
	}
}

// isFetched reports whether only the engine can say what a field's values are.
func (h indexed) isFetched() bool {
	return h.computed || (h.typeName == "constant_keyword" && !h.constant.isSet)
}

// rows projects hits onto the shown fields, and nothing else.
func (p *plan) rows(hits []wire.Hit) [][]query.Value {
	rows := make([][]query.Value, len(hits))
	for i, h := range hits {
		rows[i] = p.alignedRow(h)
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

	values := p.originOf(h.Index, f).valuesIn(h, f)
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

// An origin is how one index holds a field, and where its events store it even if it is not mapped.
type origin struct {
	held   indexed
	source string
}

// originOf is remembered: a scan asks it for every field of every event.
func (p *plan) originOf(index string, f *catalog.Field) origin {
	o, known := p.sources[indexField{index, f}]
	if !known {
		o = origin{p.layout.variants(f, []string{index})[0].indexed, p.layout.sourceOf(index, f)}
		p.sources[indexField{index, f}] = o
	}
	return o
}

func (p *plan) sourceOf(index string, f *catalog.Field) string { return p.originOf(index, f).source }

func (o origin) valuesIn(h wire.Hit, f *catalog.Field) []query.Value {
	if o.held.constant.isSet {
		return []query.Value{o.held.constant.text}
	}
	if o.held.storedAs != "" {
		values := slices.Clone(h.Fields[o.held.storedAs])
		for i, v := range values {
			values[i] = o.held.shortest(v)
		}
		return values
	}

	logged := valuesAt(h.Source, o.source, f.Kind == catalog.Object)
	isTime := f.Kind == catalog.Instant || o.held.kind == catalog.Instant
	fetched := slices.Concat(h.Fields[f.Name], h.Ignored[f.Name])

	switch {
	case len(fetched) == 0:
	case o.held.isFetched():
		return fetched
	case isTime && o.held.null.isSet && len(fetched) > len(logged):
		return eachWithDigits(o.withoutStandIns(h, f), logged)
	case isTime:
		return eachWithDigits(fetched, logged)
	}
	return logged
}

// withoutStandIns returns a field's fetched values without the null_value that the engine gives for each null.
func (o origin) withoutStandIns(h wire.Hit, f *catalog.Field) (kept []query.Value) {
	fetched := h.Fields[f.Name]
	for _, logged := range valuesAt(withNullsMarked(h.Source), o.source, false) {
		switch {
		case slices.Contains(h.Ignored[f.Name], logged):
			kept = append(kept, logged)
		case len(fetched) == 0:
		case logged == nullMark{}:
			fetched = fetched[1:]
		default:
			kept = append(kept, fetched[0])
			fetched = fetched[1:]
		}
	}
	return kept
}

type nullMark struct{}

func withNullsMarked(node query.Value) query.Value {
	switch node := node.(type) {
	case nil:
		return nullMark{}
	case []query.Value:
		marked := make([]query.Value, len(node))
		for i, item := range node {
			marked[i] = withNullsMarked(item)
		}
		return marked
	case map[string]query.Value:
		marked := make(map[string]query.Value, len(node))
		for key, member := range node {
			marked[key] = withNullsMarked(member)
		}
		return marked
	}
	return node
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
