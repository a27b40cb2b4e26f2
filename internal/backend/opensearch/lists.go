package opensearch

import (
	"cmp"
	"context"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

// An object is a part of an event that may be a list, with the fields below it that a request relates to each other.
type object struct {
	name   string
	fields []*catalog.Field
}

// mayHoldLists reports whether one of the plan's events that match a clause may have several items
// in one of some objects.
//
// Only _source shows a list, so the events are read.
// If they are too many, the first are, and the engine counts the values
// of all: items that share a field give it several. That misses only a list which leaves the index just as a plain
// object would, such as [{"a": 1}, {"b": 2}], and the answer then says that it assumed none.
func (p *plan) mayHoldLists(ctx context.Context, among wire.Clause, objects []object) (bool, error) {
	var paths []catalog.Path
	l := lookout{what: "a list in", among: among, cursory: true}
	for _, o := range objects {
		l.what += " " + o.name
		l.cursory = l.cursory && isSingleObject(o.name)
		paths = append(paths, catalog.Paths(o.fields)...)
	}

	l.fields = p.readingOnly(wire.Request{}, paths)
	l.shows = func(h wire.Hit) bool {
		event := &shownEvent{plan: p, hit: h, hidden: &veil.Hidden{}}
		return slices.ContainsFunc(objects, func(o object) bool { return len(event.items(o)) > 1 })
	}

	// It asks for no events, so that the engine can cache it.
	counts, err := p.search(ctx, wire.Request{Query: p.query(among), TrackTotalHits: true, Aggs: p.valueCounts(paths)})
	if err != nil || counts.Total() == 0 {
		return false, err
	}

	req := l.fields
	req.Query = p.query(among)
	req.Size = firstBatch
	first, err := p.search(ctx, req)

	switch {
	case err != nil:
		return false, err
	case slices.ContainsFunc(first.Hits.Hits, l.shows):
		return true, nil
	case len(first.Hits.Hits) < firstBatch:
		return false, nil
	case counts.Total() > p.mostLookedAt(l):
		hasSurplus := func(o object) bool { return p.hasSurplus(o, counts, first.Hits.Hits) }
		if slices.ContainsFunc(objects, hasSurplus) {
			return true, nil
		}

		for _, o := range objects {
			p.assume("%s is one object and never a list of several, going by %d sampled events.", o.name, firstBatch)
		}
		return false, nil
	}

	found, err := p.lookAtAll(ctx, l)
	return found == inSome, err
}

// valueCounts counts, for each field that allows it, the events that have it and their values.
func (p *plan) valueCounts(paths []catalog.Path) wire.Aggregations {
	counts := wire.Aggregations{}
	for _, path := range paths {
		if name, ok := p.countedAs(path.Field); ok {
			values := wire.Aggregations{"values": {ValueCount: &wire.FieldRef{Field: name}}}
			counts[aggregationOf(path.Field)] = wire.Aggregation{Filter: new(wire.Exists(name)), Aggs: values}
		}
	}

	if len(counts) == 0 {
		return nil
	}
	return counts
}

// aggregationOf spells a field's name in the characters that an aggregation's may have.
func aggregationOf(f *catalog.Field) string { return hex.EncodeToString([]byte(f.Name)) }

// countedAs names the indexed field from which every index can tell how many values f has.
func (p *plan) countedAs(f *catalog.Field) (string, bool) {
	var names []string
	for _, v := range p.variants(f) {
		held := v.indexed
		if whole, ok := v.whole(); ok {
			held = whole
		}

		switch {
		case !v.mapped():
		case !held.countable || v.computed || f.Masked:
			return "", false
		default:
			names = append(names, held.name)
		}
	}
	return firstOf(names), len(sortedSet(names)) == 1
}

// hasSurplus reports whether an object's fields have more values than plain objects account for.
// One field may have several if the events that were read show it as a list of values, as event.category often is.
func (p *plan) hasSurplus(o object, counts *wire.Reply, read []wire.Hit) bool {
	several := 0
	for _, f := range o.fields {
		counted := counts.Aggregations[aggregationOf(f)]
		if counted == nil { // The index cannot say.
			several++
			continue
		}
		if values, _ := counted.Values.OrEmpty().Value.Float64(); int64(values) <= counted.DocCount {
			continue
		}

		if !slices.ContainsFunc(read, func(h wire.Hit) bool { return len(listOf(p.valueOf(h, f))) > 1 }) {
			return true
		}
		several++
	}
	return several > 1
}

// items returns the event once for each item of an object, as if it had no other.
// Items without any of the fields do not count.
func (e *shownEvent) items(o object) []*shownEvent {
	sources := eachItem(e.hit.Source, o.name)
	if len(sources) == 1 {
		return []*shownEvent{e}
	}
	if e.hidden == nil { // What one item hides is hidden in all.
		e.hidden = e.plan.hiddenIn(e.hit)
	}

	var items []*shownEvent
	for _, source := range sources {
		h := e.hit
		h.Source, _ = source.(map[string]query.Value)
		h.Fields = maps.Clone(h.Fields)
		h.Ignored = maps.Clone(h.Ignored)

		filled := false
		for _, f := range o.fields {
			own := valuesAt(h.Source, e.plan.sourceOf(h.Index, f), f.Kind == catalog.Object)
			filled = filled || own != nil
			e.keepOwn(h, f, own)
		}
		if filled {
			items = append(items, &shownEvent{plan: e.plan, hit: h, hidden: e.hidden, whole: cmp.Or(e.whole, e)})
		}
	}

	if items == nil {
		return []*shownEvent{e}
	}
	return items
}

// keepOwn reduces the values that the engine has read out for a field, such as its dates, to those of one item.
// They come in the order of _source.
func (e *shownEvent) keepOwn(item wire.Hit, f *catalog.Field, own []query.Value) {
	read := e.hit.Fields[f.Name]
	if read == nil && e.hit.Ignored[f.Name] == nil {
		return
	}
	stored := valuesAt(e.hit.Source, e.plan.sourceOf(item.Index, f), false)
	if stored == nil { // It is constant or computed, and so the same for every item.
		return
	}

	delete(item.Fields, f.Name)
	delete(item.Ignored, f.Name)
	if len(read) != len(stored) {
		return
	}
	for _, value := range own {
		if i := slices.Index(stored, value); i >= 0 {
			item.Fields[f.Name] = append(item.Fields[f.Name], read[i])
		}
	}
}

// eachItem returns a copy of a document for each way to keep one item of every list on a dotted path.
func eachItem(node query.Value, path string) []query.Value {
	switch node := node.(type) {
	case []query.Value:
		var each []query.Value
		for _, item := range node {
			each = append(each, eachItem(item, path)...)
		}
		if slices.ContainsFunc(each, isObject) {
			return each
		}

	case map[string]query.Value:
		each := []query.Value{node}
		for _, key := range append(catalog.Parents(path), path) {
			if path == "" || node[key] == nil {
				continue
			}
			if items := eachItem(node[key], strings.TrimPrefix(path[len(key):], ".")); len(items) > 1 {
				each = withEach(each, key, items)
			}
		}
		return each
	}
	return []query.Value{node}
}

// withEach returns a copy of each object for each value of a key.
func withEach(objects []query.Value, key string, values []query.Value) []query.Value {
	var copies []query.Value
	for _, o := range objects {
		members, _ := o.(map[string]query.Value)
		for _, value := range values {
			copied := maps.Clone(members)
			copied[key] = value
			copies = append(copies, copied)
		}
	}
	return copies
}

func isObject(v query.Value) bool {
	_, is := v.(map[string]query.Value)
	return is
}
