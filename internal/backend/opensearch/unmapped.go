package opensearch

import (
	"context"
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
)

// An index that maps every new field has no value for a field that it does not map. One that
// does not (dynamic: false, enabled: false) may store the field unseen, so its events must be read.

const storedUnmapped = "stored without being mapped"

// mayStore returns those of a variant's indexes that can hold a field without mapping it.
func (p *plan) mayStore(f *catalog.Field, v variant) []string {
	if v.mapped() {
		return nil
	}

	return slices.DeleteFunc(slices.Clone(v.indexes), func(index string) bool {
		if !p.layout.mappings[index][sourceField].keeps(f.Name) {
			return true
		}

		t := p.layout.traits[index]
		return t.mapsAllBut && !t.isLenientWith(f.Name)
	})
}

// isLenientWith reports whether an index is known to take a field without mapping it.
func (d declared) isLenientWith(field string) bool {
	return slices.ContainsFunc(d.lenient, func(object string) bool {
		return object == "" || isWithin(field, object)
	})
}

// findUnmapped looks whether such indexes do store a field that the caller names. If none is seen to,
// the engine may be hiding it, and the answer says so.
func (p *plan) findUnmapped(ctx context.Context) error {
	p.unmappedIn = map[string][]string{}

	for _, t := range p.used() {
		if _, looked := p.unmappedIn[t.Subject()]; looked || t.Fixed {
			continue
		}
		p.unmappedIn[t.Subject()] = nil

		for _, v := range p.variants(t.Field) {
			indexes := p.mayStore(t.Field, v)
			source := p.layout.sourceOf(firstOf(indexes), t.Field)

			l := valueLookout(storedUnmapped, wire.InIndexes(indexes...), source, anyValue)
			l.cursory = true

			found, err := p.look(ctx, l)
			if err != nil {
				return err
			}
			if found == inSome {
				p.unmappedIn[t.Subject()] = indexes
			}
		}
	}
	return nil
}
