package opensearch

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/query"
)

// The multi-fields that hold a value the other way:
// dynamic mapping gives text the first, and ECS gives keywords the second.
const keywordTwin, textTwin = ".keyword", ".text"

// indexed is how one index holds a catalogued field. The zero value means not at all.
type indexed struct {
	// name is what to query, and source is where an event stores the value.
	name, source string
	typeName     string
	kind         catalog.Kind
	// nestedIn is the innermost nested object around the field, if any.
	nestedIn string
	// ignoreAbove is 0 where there is no limit.
	ignoreAbove     int
	ignoreMalformed bool

	searchable, countable, computed bool
	// valuesOnly is set where the engine has only doc values to search.
	valuesOnly bool
	// unknown names a parameter of the mapping that picket does not know.
	unknown string

	// These make the indexed value another than the logged one.
	normalized, coerces, shadows bool
	null, constant               optional
	scale                        float64

	// store is where the values can be read, and storedAs their name there unless that is _source.
	store    store
	storedAs string

	// words holds the same values split into tokens: the field itself, its parent or its twin.
	words words
	// twin holds the whole values of a text field.
	twin keywordView
}

// An optional is a value that a mapping may give.
type optional struct {
	text  string
	isSet bool
}

func optionalOf(v any) optional {
	if v == nil {
		return optional{}
	}
	return optional{query.Spell(v), true}
}

// A keywordView is what matters of a text field's keyword twin. The zero value means none.
type keywordView struct {
	name, typeName string
	ignoreAbove    int
	countable      bool
}

// whole returns how the index holds the field's values as whole strings, if it does.
func (h indexed) whole() (indexed, bool) {
	if h.kind == catalog.Keyword {
		return h, true
	}
	twin := indexed{
		name:        h.twin.name,
		typeName:    h.twin.typeName,
		kind:        catalog.Keyword,
		ignoreAbove: h.twin.ignoreAbove,
		countable:   h.twin.countable,
	}
	return twin, twin.name != ""
}

// A variant is one way in which a field is held, and the indexes that hold it so.
type variant struct {
	indexed
	indexes []string
}

// variants groups indexes by how they hold a field.
func (l *layout) variants(f *catalog.Field, indexes []string) []variant {
	if l.blind || f.Name == catalog.EventID {
		return []variant{{asCatalogued(f), indexes}}
	}

	var all []variant
	for _, index := range indexes {
		held := l.lookup(index, f)
		i := slices.IndexFunc(all, func(v variant) bool { return v.indexed == held })
		if i < 0 {
			i = len(all)
			all = append(all, variant{indexed: held})
		}
		all[i].indexes = append(all[i].indexes, index)
	}
	return all
}

func asCatalogued(f *catalog.Field) indexed {
	h := indexed{
		name:       f.Name,
		source:     f.Name,
		typeName:   f.Type,
		kind:       f.Kind,
		searchable: true,
		countable:  f.Name != catalog.EventID,
	}
	if f.Kind == catalog.Text {
		h.words = words{name: f.Name, standard: true, positions: true}
	}
	return h
}

// lookup finds the mapped field that answers for f in one index.
func (l *layout) lookup(index string, f *catalog.Field) indexed {
	fields := l.mappings[index]
	name := fields.answerFor(f)
	m := fields[name]

	held := indexed{
		name: name, source: name, typeName: m.Type, kind: m.kind(),
		ignoreAbove: m.limit(), ignoreMalformed: m.IgnoreMalformed, computed: m.computed, shadows: m.shadows,
		unknown: m.unknown, normalized: m.isNormalized(), coerces: !isOff(m.Coerce),
		null: optionalOf(m.NullValue), scale: m.ScalingFactor,
	}
	if m.Type == "constant_keyword" {
		held.constant = optionalOf(m.Value)
	}
	held.countable = m.isCountable()
	held.searchable = !isOff(m.Index) || held.countable
	held.valuesOnly = isOff(m.Index)

	for _, parent := range catalog.Parents(name) {
		switch outer := fields[parent]; outer.Type {
		case "":
			if indexes, ok := l.nested[parent]; ok && (indexes == nil || slices.Contains(indexes, index)) {
				held.nestedIn = parent
			}
		case "flat_object", "flattened":
			held.typeName = outer.Type
			held.kind = catalog.Keyword
			held.ignoreAbove = outer.limit()
			held.unknown = outer.unknown
			held.normalized = outer.isNormalized()
			held.null = optionalOf(outer.NullValue)
			held.countable = outer.Type == "flattened" && !isOff(outer.DocValues) && outer.unknown == ""
			held.searchable = !isOff(outer.Index)
		default:
			if !m.standsAlone() {
				held.source = parent
			}
		}
	}

	if held.typeName == "" {
		return indexed{}
	}

	held.words = fields.wordsOf(held, l.traits[index])
	if twin := fields[name+keywordTwin]; held.kind == catalog.Text && twin.isPlainKeyword() && twin.isMultiField() {
		held.twin = keywordView{name + keywordTwin, twin.Type, twin.limit(), twin.isCountable()}
	}
	held.store, held.storedAs = l.storeOf(index, f, held)
	return held
}

// wordsOf finds a text field with the same values as a string field.
func (fields fieldMappings) wordsOf(h indexed, t traits) words {
	for _, name := range []string{h.name, h.source, h.name + textTwin} {
		m := fields[name]
		onlyNamedLikeTwin := name == h.name+textTwin && !m.isMultiField()
		if m.kind() != catalog.Text || isOff(m.Index) || m.unknown != "" || onlyNamedLikeTwin {
			continue
		}

		joinsItems := m.PositionGap != nil && *m.PositionGap == 0
		return words{
			name:      name,
			standard:  t.isStandard(m),
			presumed:  t.isStandard(m) && t.settingsUnseen,
			positions: m.IndexOptions != "docs" && m.IndexOptions != "freqs" && !joinsItems,
		}
	}
	return words{}
}

// isCountable reports whether the field has doc values that picket understands.
// Those of OpenSearch's constant_keyword are the index's name.
func (m mapping) isCountable() bool {
	isPlain := !slices.Contains([]catalog.Kind{catalog.Text, catalog.Untyped, catalog.Object}, m.kind())
	return isPlain && !isOff(m.DocValues) && m.unknown == "" && m.Value == nil
}

func (m mapping) isNormalized() bool { return m.Normalizer != "" && m.Normalizer != "default" }

// isPlainKeyword reports whether the field indexes strings just as they were logged.
func (m mapping) isPlainKeyword() bool {
	return m.kind() == catalog.Keyword && !m.isNormalized() && m.NullValue == nil && m.Value == nil && m.unknown == ""
}

func (m mapping) isMultiField() bool { return !m.standsAlone() && !isOff(m.Index) }

// limit returns ignore_above, or 0 where there is none.
func (m mapping) limit() int {
	if m.IgnoreAbove == math.MaxInt32 {
		return 0
	}
	return m.IgnoreAbove
}

// answerFor names the mapped field that holds f's values. Indexes differ in whether
// the whole value is in the field itself or in its twin.
func (fields fieldMappings) answerFor(f *catalog.Field) string {
	name := f.Name
	if fields[name].Type == "alias" {
		name = fields[name].Path
	}

	parent, isTwin := strings.CutSuffix(name, keywordTwin)
	if isTwin && fields[name].Type == "" && fields[parent].kind() == catalog.Keyword {
		return parent
	}

	twin := fields[name+keywordTwin]
	wantsWhole := f.Kind != catalog.Text && f.Use != catalog.UseSearch
	if wantsWhole && fields[name].kind() == catalog.Text && twin.kind() == catalog.Keyword && !twin.standsAlone() {
		return name + keywordTwin
	}
	return name
}

func (m mapping) kind() catalog.Kind { return catalog.KindOf(config.OpenSearch, m.Type) }

func isOff(setting *bool) bool { return setting != nil && !*setting }

// standsAlone reports whether a field has values of its own, even if its name extends another field's.
func (m mapping) standsAlone() bool { return m.dotted || m.computed }

// sourceOf returns where the events of an index store a field. It need not be mapped to be read.
func (l *layout) sourceOf(index string, f *catalog.Field) string {
	fields := l.mappings[index]
	parent, isTwin := strings.CutSuffix(f.Name, keywordTwin)
	if isTwin && (l.blind || fields[parent].Type != "") && !fields[f.Name].standsAlone() {
		return parent
	}
	return cmp.Or(l.lookup(index, f).source, f.Name)
}

func (h indexed) mapped() bool { return h.name != "" }

// reach wraps a clause so that it can see into a nested object.
func (h indexed) reach(c wire.Clause) wire.Clause {
	if h.nestedIn == "" || c.IsNothing() {
		return c
	}
	return wire.Clause{Nested: &wire.Nested{Path: h.nestedIn, Query: &c, IgnoreUnmapped: true}}
}

// describe lists the types of variants, for a refusal.
func describe(variants []variant) string {
	var types []string
	for _, v := range variants {
		switch {
		case v.source != v.name:
			types = append(types, "text with a "+v.typeName+" twin")
		case v.nestedIn != "":
			types = append(types, "nested "+v.typeName)
		case v.mapped():
			types = append(types, v.typeName)
		}
	}
	return strings.Join(sortedSet(types), " and ")
}

// inside wraps aggregations so that they can see into a nested object.
func (h indexed) inside(aggs wire.Aggregations) wire.Aggregations {
	if h.nestedIn == "" {
		return aggs
	}
	return wire.Aggregations{"inside": {Nested: &wire.Nested{Path: h.nestedIn}, Aggs: aggs}}
}
