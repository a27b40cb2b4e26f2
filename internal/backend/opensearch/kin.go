package opensearch

import (
	"maps"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// A command may be spread over several fields, so that a value does not tell by itself how it is shown (see query.Kin).

// kinOf is remembered: a scan asks it for every field of every event.
func (p *plan) kinOf(f *catalog.Field) *query.Kin {
	k, isKnown := p.kin[f]
	if !isKnown {
		if p.kin == nil {
			p.kin = map[*catalog.Field]*query.Kin{}
		}
		k = query.KinOf(f, p.Hidden, p.Veil)
		p.kin[f] = k
	}
	return k
}

// kinOfAll returns the other fields that are read with some.
func (p *plan) kinOfAll(fields []*catalog.Field) []*catalog.Field {
	var others []*catalog.Field
	for _, f := range fields {
		if k := p.kinOf(f); k != nil {
			others = append(others, k.Others...)
		}
	}
	return others
}

// companionNames returns the names of the fields that are read with those of a request: their kin, and what they may echo.
func (n asked) companionNames() []string {
	fields := map[*catalog.Field]bool{}
	for _, p := range slices.Concat(catalog.Paths(n.compared()), n.shown) {
		fields[p.Field] = true
	}

	var companions []*catalog.Field
	for f := range fields {
		if k := query.KinOf(f, n.Hidden, n.Veil); k != nil {
			companions = append(companions, k.Others...)
		}
	}
	if echoes := query.EchoesIn(n.Dataset, n.Hidden, n.Veil); slices.ContainsFunc(slices.Collect(maps.Keys(fields)), echoes.Reach) {
		companions = append(companions, echoes.Read...)
	}

	var names []string
	for _, f := range companions {
		names = append(names, f.Name)
	}
	return names
}

// besideKin returns a field without the credentials that its kin show. In a list of objects, each has its own command.
func (e *shownEvent) besideKin(k *query.Kin) query.Value {
	items := []*shownEvent{e}
	if parents := catalog.Parents(e.plan.sourceOf(e.hit.Index, k.Own)); len(parents) > 0 {
		items = e.items(object{name: parents[len(parents)-1], fields: k.All()})
	}
	if len(items) == 1 {
		return k.Redacted(e.logged)
	}

	var values []query.Value
	for _, item := range items {
		values = append(values, listOf(k.Redacted(item.logged))...)
	}
	if len(values) == 1 {
		return values[0]
	}
	return values
}
