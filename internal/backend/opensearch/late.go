package opensearch

import (
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/query"
)

// A mapping can change on a live index: a field or a twin is added, ignore_above is raised, ignore_malformed is
// turned off. The earlier events are not indexed again, so they store values that the index lacks, and no mapping says
// so. Such a value is late. A plan inspects its fields for one (inspect.go), and then has its events read.

const (
	olderThanMapping = "older than the field's mapping"
	// usualLimit is the ignore_above of a dynamic mapping, and the lowest that is common.
	usualLimit = 256
)

// A witness describes the events that may have a late value under one of a field's names.
type witness struct {
	held indexed
	// name is the field's own, or that of its twin or its words.
	name string
	// marked picks the events of which the engine says that it left something out. The others have no value at all.
	marked bool
}

// witnesses returns none for a field that is not read from the index, or cannot be read from the events.
func (p *plan) witnesses(f *catalog.Field, h indexed) []witness {
	isPlain := h.searchable && !h.computed && !h.constant.isSet && h.store == inSource && h.unknown == ""
	isBeyondEngine := h.nestedIn != "" && p.layout.frugal

	switch {
	case f == p.Dataset.Time || f.Kind == catalog.Object || f.Name == catalog.EventID:
		return nil
	case !h.mapped(): // The index may have begun to map new fields since it stored this one.
		return []witness{{held: indexed{source: f.Name}, name: f.Name}}
	case !isPlain || isBeyondEngine:
		return nil
	}

	h.words = words{name: h.words.name} // How they are split has no bearing.

	var all []witness
	for _, name := range sortedSet([]string{h.name, h.twin.name, h.words.name}) {
		if name == "" {
			continue
		}

		all = append(all, witness{held: h, name: name})
		if name != h.words.name && !h.ignoreMalformed {
			all = append(all, witness{held: h, name: name, marked: true})
		}
	}
	return all
}

func (w witness) isMultiField() bool { return w.name != w.held.source }

func (w witness) events() wire.Clause {
	h := w.held

	marked := wire.Terms("_ignored", w.name)
	if w.marked {
		return marked
	}

	lacking := wire.NoneOf(h.reach(wire.Exists(w.name)), marked)
	if hasOwnWitness := h.source == h.name || h.source == h.words.name; w.isMultiField() && hasOwnWitness {
		return wire.AllOf(h.reach(wire.Exists(h.source)), lacking)
	}
	return lacking
}

// isShownBy reports whether one of the witness's events has a late value.
func (w witness) isShownBy(hit wire.Hit) bool {
	var logged []string
	for _, v := range valuesAt(hit.Source, w.held.source, false) {
		logged = append(logged, query.Spell(v))
	}

	if w.marked && slices.ContainsFunc(logged, w.isTooLong) {
		return false
	}
	return slices.ContainsFunc(logged, w.wouldBeIndexed)
}

// wouldBeIndexed is false of a value that today's mapping leaves out too, or that the engine has masked.
func (w witness) wouldBeIndexed(logged string) bool {
	isMasked := w.held.kind != catalog.Keyword && digest().MatchString(logged)
	return logged != "" && !isMasked && !w.isTooLong(logged)
}

func (w witness) isTooLong(logged string) bool {
	whole, _ := w.held.whole()
	return w.name == whole.name && whole.ignoreAbove > 0 && whole.isTooLong(logged)
}

// mayBeLate matches an event if it is a witness for a field.
func (p *plan) mayBeLate(event wire.Hit, f *catalog.Field, h indexed) wire.Clause {
	var either []wire.Clause
	for _, w := range p.witnesses(f, h) {
		either = append(either, w.events())
	}
	return wire.AllOf(wire.Terms("_id", event.ID), wire.AnyOf(either...))
}

// lateness returns the alterations that the inspection of a field has found.
// Where only a sample was clean, it returns one that is still to be looked for.
func (p *plan) lateness(f *catalog.Field, h indexed) []alteration {
	var all []alteration
	for _, w := range p.witnesses(f, h) {
		if p.late[w] == inNone || p.late[w] == notInOldest {
			continue
		}

		a := alteration{events: w.events(), cause: olderThanMapping, late: true}
		if p.late[w] == notInSample {
			a.shows = w.wouldBeIndexed
		}
		all = append(all, a)
	}
	return all
}

// doubtLate puts in doubt the events with late values.
func (p *plan) doubtLate(l *leaf) {
	if l.doubtsAll() {
		return
	}

	for _, a := range append(p.lateness(l.Field, l.held.indexed), p.onceTooLong(l)...) {
		switch {
		case a.shows == nil:
			l.blur(a)
		case p.veiling: // The field may be hidden.
		case l.InSearch:
			p.assumeNone("a searched field", a.cause)
		default:
			l.suspected = append(l.suspected, a)
		}
	}
}

// onceTooLong is for a test that names a long value, for the sake of which ignore_above may have been raised.
// OpenSearch has no witness of one that stood in a list, so it is looked for wherever the index does not find it.
func (p *plan) onceTooLong(l *leaf) []alteration {
	_, isEquals := l.Predicate.(query.Equals)
	isForLong := isEquals && !l.InSearch && mayPassWhenLonger(l.Predicate, usualLimit)
	if !isForLong || l.held.kind != catalog.Keyword || l.held.store != inSource || p.areImported(l.held.indexes) {
		return nil
	}

	events := wire.NoneOf(l.held.reach(l.indexed.maybe))
	if p.engine == config.Elasticsearch {
		events = wire.AllOf(events, wire.Terms("_ignored", l.held.name))
	}

	passes := func(logged string) bool { return l.Holds(logged) }
	return []alteration{{events: events, cause: olderThanMapping, shows: passes, late: true}}
}

// orOnceTooLong widens a look for values that are too long to those that an earlier ignore_above may have left out:
// a long one that stands in a list, or in an event for which the index has none.
func (l lookout) orOnceTooLong(h indexed) lookout {
	isLong := func(item query.Value) bool { return javaLength(query.Spell(item)) > usualLimit }
	showsTooLong := l.shows

	l.among = wire.Noting(l.among, []wire.Clause{wire.NoneOf(h.reach(wire.Exists(h.name)))})
	l.shows = func(hit wire.Hit) bool {
		items := valuesAt(hit.Source, h.source, false)
		mayBeLeftOut := len(items) > 1 || len(hit.Matched) > 0
		return showsTooLong(hit) || (mayBeLeftOut && slices.ContainsFunc(items, isLong))
	}
	return l
}
