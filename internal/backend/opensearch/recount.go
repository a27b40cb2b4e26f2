package opensearch

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/query"
)

// The engine counts the values that it indexed. The events in which those may
// not be the logged ones are read and counted here, and the engine counts the rest.

// A miscount is the events that the engine could count wrongly, and what to say if they cannot be read.
type miscount struct {
	events  wire.Clause
	reasons []string
}

// exactGroups is groups, whatever the index made of the values.
func (p *plan) exactGroups(ctx context.Context, q query.Groups) (query.Grouped, error) {
	m, err := p.miscountOf(ctx, q)
	if err != nil {
		return query.Grouped{}, err
	}

	grouped, done, err := p.recount(ctx, q, m)
	if done || err != nil {
		return grouped, err
	}
	return p.groups(ctx, q)
}

func (p *plan) miscountOf(ctx context.Context, q query.Groups) (miscount, error) {
	m := miscount{events: wire.Nothing}
	if p.vacant || p.layout.blind {
		return m, nil
	}

	for i, path := range p.counted {
		if q.InMilliseconds && i == len(q.Keys)-1 {
			continue
		}

		for _, v := range p.variants(path.Field) {
			p.noteLosses(path.String(), v.indexed, query.Test{Path: path})

			for _, a := range p.miscounted(path, v, i == len(q.Keys)) {
				occurs, err := p.occurs(ctx, a, path, v)
				if err != nil {
					return m, err
				}
				if occurs {
					m.events = wire.AnyOf(m.events, a.events)
					m.reasons = append(m.reasons, fmt.Sprintf("A value of %s that is %s is not counted as it was logged", path, a.cause))
				}
			}
		}
	}
	return m, nil
}

// occurs reports whether an alteration of a counted field must be allowed for.
func (p *plan) occurs(ctx context.Context, a alteration, path catalog.Path, v variant) (bool, error) {
	if a.shows == nil {
		return true, nil
	}

	found, err := p.lookFor(ctx, a, a.events, query.Test{Path: path}, v.indexed)
	if found == inNone && a.cause == v.tooLong() {
		p.whollyIndexed = append(p.whollyIndexed, v.indexed)
	}
	return found == inSome, err
}

// miscounted returns how the engine could count one variant of a field wrongly. The clauses are on events.
func (p *plan) miscounted(path catalog.Path, v variant, isSum bool) []alteration {
	switch {
	case !v.mapped():
		if indexes := p.unmappedIn[path.String()]; indexes != nil {
			return []alteration{{events: wire.InIndexes(indexes...), cause: storedUnmapped}}
		}
		return nil
	case v.kind == catalog.Text || !p.isReadable(path.Field, v.indexed) || p.countsByIndex(path.Field):
		return nil
	case !v.countable || v.typeName == "date_nanos":
		// An aggregation fails on such an index even if no event of it matches.
		return []alteration{{events: wire.Everything, cause: "held as " + v.typeName}}
	}

	var all []alteration
	for _, a := range v.alterations(query.Test{Path: path}) {
		if isSum && v.typeName == "double" && a.shows != nil {
			continue // A sum has no more digits than that.
		}
		if isSum && v.typeName == "float" && a.shows != nil {
			a.shows = isNoFloat
			a.cause += " in a sum"
		}
		a.measured = isSum && v.kind == catalog.Integer
		a.events = v.reach(a.events)
		all = append(all, a)
	}
	all = append(all, p.leftOut(v.indexed)...)
	all = append(all, p.lateness(path.Field, v.indexed)...)

	for i := range all {
		all[i].events = wire.AllOf(wire.InIndexes(v.indexes...), all[i].events)
	}
	return all
}

// isNoFloat reports whether a sum of floats would have a number only roughly, as it has 0.1.
func isNoFloat(number string) bool {
	n, err := json.Number(number).Float64()
	return err == nil && float64(float32(n)) != n
}

// leftOut returns the ways in which a logged value may be missing from the index, perhaps beside others in a list.
func (p *plan) leftOut(h indexed) []alteration {
	marked := wire.Terms("_ignored", h.name)

	switch {
	case h.store != inSource:
		return nil
	case h.ignoreMalformed:
		return []alteration{{events: marked, cause: malformed}}
	case h.ignoreAbove == 0:
		return nil
	case p.engine == config.Elasticsearch && h.typeName == "keyword":
		return []alteration{{events: marked, cause: h.tooLong()}}
	}
	return []alteration{{events: wire.Everything, cause: h.tooLong(), shows: h.isTooLong}}
}

// countsByIndex reports whether every index has one value for a field, so that its name can be counted instead.
func (p *plan) countsByIndex(f *catalog.Field) bool {
	return !slices.ContainsFunc(p.variants(f), func(v variant) bool { return !v.constant.isSet })
}

// recount is not done if the engine is left to count all: because it is right, or because too many events would have to be read.
func (p *plan) recount(ctx context.Context, q query.Groups, m miscount) (_ query.Grouped, done bool, _ error) {
	if m.events.IsNothing() {
		return query.Grouped{}, false, nil
	}

	s, err := p.openScan(ctx, p.reading(wire.Request{Query: p.query(m.events)}, p.counted))
	switch {
	case err != nil:
		return query.Grouped{}, false, err
	case s.total > int64(p.limits.ScanEvents):
		p.concedeMiscount(m, fmt.Sprintf("over %d events would have to be read", p.limits.ScanEvents))
		return query.Grouped{}, false, nil
	case s.total == 0 && !m.events.IsEverything():
		return query.Grouped{}, false, nil
	}

	all := tally{keys: q.Keys, byKey: map[string]int{}}
	for h, err := range s.hits(ctx) {
		if err != nil {
			return query.Grouped{}, false, err
		}

		one := newGrouper(p, q)
		if err := one.addEvent(h.Hit); err != nil {
			return query.Grouped{}, false, err
		}

		all.add(one.found)
		if len(all.Groups) > query.MostGroups {
			return query.Grouped{}, false, query.TooManyGroups(query.MostGroups)
		}
	}

	if m.events.IsEverything() {
		for _, path := range p.counted {
			p.noteUnmapped(path.Name, p.variants(path.Field))
		}
		return all.Grouped, true, nil
	}

	decided := p.parts
	defer func() { p.parts = decided }()
	p.parts = append(slices.Clip(decided), wire.NoneOf(m.events))

	q.Sink = all.before(q.Sink)
	rest, err := p.groups(ctx, q)
	all.add(rest)
	return all.Grouped, true, err
}

func (p *plan) concedeMiscount(m miscount, obstacle string) {
	for _, reason := range m.reasons {
		p.warn("%s: %s. Narrow the window, or add filters.", reason, obstacle)
	}
}

// A tally merges groups whose keys are equal, however they were spelt.
type tally struct {
	query.Grouped
	keys  []catalog.Path
	byKey map[string]int
}

// before returns a sink that leaves in the result the groups to which the tally has something to add.
func (t *tally) before(sink *query.Sink) *query.Sink {
	if sink == nil {
		return nil
	}

	take := func(group query.Group) bool {
		_, known := t.byKey[t.identify(group.Key)]
		return !known && sink.Take(group)
	}
	return &query.Sink{Reset: sink.Reset, Take: take}
}

// identify respells a key plainly, and returns its identity.
func (t *tally) identify(key []query.Value) string {
	for i, p := range t.keys {
		key[i] = query.Plainly(p.Kind, key[i])
	}
	return query.Identity(key)
}

func (t *tally) add(more query.Grouped) {
	t.Total += more.Total
	t.Missing += more.Missing

	for _, group := range more.Groups {
		id := t.identify(group.Key)
		at, known := t.byKey[id]
		if !known {
			at = len(t.Groups)
			t.byKey[id] = at
			t.Groups = append(t.Groups, query.Group{Key: group.Key})
		}

		t.Groups[at].Count += group.Count
		t.Groups[at].Sum = t.Groups[at].Sum.Plus(group.Sum)
	}
}
