package opensearch

import (
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
)

// A field that is added to a live index's mapping is indexed only in the events that come after. The earlier ones
// store it unseen. That can befall a field of an index that does not map new ones by itself, and any multi-field.

// lateness returns the alteration of the events that an index may have taken before it mapped a field, if any.
func (p *plan) lateness(f *catalog.Field, v variant) []alteration {
	isPlain := v.mapped() && v.searchable && !v.computed && !v.constant.isSet && v.store == inSource && v.nestedIn == ""
	if !isPlain || f == p.Dataset.Time || f.Kind == catalog.Object || f.Name == catalog.EventID {
		return nil
	}

	held := v.indexed
	if whole, ok := v.whole(); ok {
		held = whole
	}

	lenient := slices.DeleteFunc(slices.Clone(v.indexes), func(index string) bool { return !p.layout.traits[index].isLenientWith(v.source) })
	mayStore := wire.InIndexes(lenient...)
	if held.name != v.source {
		mayStore = wire.AnyOf(mayStore, wire.Exists(v.source))
	}
	if mayStore.IsNothing() {
		return nil
	}

	// Any other value is left out under today's mapping too, or masked by the engine.
	wouldBeIndexed := func(logged string) bool {
		isTooLong := held.ignoreAbove > 0 && held.isTooLong(logged)
		isMasked := held.kind != catalog.Keyword && digest().MatchString(logged)
		return logged != "" && !isTooLong && !isMasked
	}

	events := wire.AllOf(mayStore, wire.NoneOf(wire.Exists(held.name)))
	if held.ignoreMalformed {
		events = wire.AllOf(events, wire.NoneOf(wire.Terms("_ignored", held.name)))
	}
	return []alteration{{events: events, cause: "older than the field's mapping", shows: wouldBeIndexed, late: true}}
}
