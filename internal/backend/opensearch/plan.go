package opensearch

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// A plan is one attempt at a request: its query, fitted to how the indexes really hold each field.
type plan struct {
	*Client
	asked
	layout *layout

	// indexes are those whose mappings matter: all, or, where they differ, those with events in the window.
	indexes []string
	// unmappedIn has, by the field's name, the indexes that are read for it since they store it without mapping it.
	unmappedIn map[string][]string
	// engineMasks has an entry for each field that is tested for pseudonyms, if the engine can mask.
	engineMasks map[*catalog.Field]engineMask
	// oddlySplit are the indexes whose default analyzer is not the standard one, though their settings are unseen.
	oddlySplit []string
	// whollyIndexed are the counted fields of which every value was read, and none was too long.
	whollyIndexed []indexed
	// late has what was found of each witness of a late value.
	late map[witness]finding
	// base selects the dataset's indexes and the window. parts are the conditions, decided: first its where, then the caller's.
	base, parts []wire.Clause
	// where selects the dataset's events of any time, once that is decided.
	where       []wire.Clause
	text        query.And
	sources     map[indexField]origin
	redactions  redactions
	kin         map[*catalog.Field]*query.Kin
	knownEchoes *query.Echoes
	matchedIn   []string
	// unread match the suspects that a count left to the engine, since they were too many to read.
	unread []wire.Clause
	// total is how many events the finished query matches, if planning has shown that.
	total *int64
	// resumed is where an earlier page ended, or nil.
	resumed *key

	// bound are the conditions that one item must meet, where events may hold their lists.
	// itemsConceded is set once they had too many events to read.
	bound         []query.OneItem
	itemsConceded bool

	// veiling is set while the conditions of a veil are compiled, which are not veiled in turn.
	veiling bool
	// looking is set during a lookout, whose events need no check of their traits. If it finds nothing, the
	// index answers, which is also right for a field that others are copied to. If it finds something, they are read again.
	looking bool
	// economized is set once a test has lost a clause that the engine forbids.
	economized bool
	// vacant is set when no index can hold a matching event, so that there is nothing to ask.
	vacant bool
	// regular is set when the layout gave no cause for care, so that other calls may guess by it.
	regular bool
	// proofs are of what the layout has from earlier calls.
	proofs []proof
	// partial is set when shards were missing from a search.
	partial bool
	shards  int

	incomplete, assumed []string
}

// warn records why the answer may be short of the truth.
func (p *plan) warn(format string, args ...any) {
	if reason := fmt.Sprintf(format, args...); !slices.Contains(p.incomplete, reason) {
		p.incomplete = append(p.incomplete, reason)
	}
}

// assume records what the answer takes for true, with no sign against it and no proof.
func (p *plan) assume(format string, args ...any) {
	if taken := fmt.Sprintf(format, args...); !slices.Contains(p.assumed, taken) {
		p.assumed = append(p.assumed, taken)
	}
}

func (p *plan) query(more ...wire.Clause) wire.Clause {
	return wire.AllOf(slices.Concat(p.base, p.parts, more)...)
}

// compared returns the fields whose mapping decides what the answer holds.
func (n asked) compared() []*catalog.Field {
	fields := []*catalog.Field{n.Dataset.Time}
	for t := range query.Tests(query.And{n.Where(n.Dataset), n.Conditions, n.Text()}) {
		fields = append(fields, t.Field)
	}
	for _, p := range n.counted {
		fields = append(fields, p.Field)
	}
	return fields
}

func (n asked) fieldNames() []string {
	names := n.companionNames()
	for _, f := range n.compared() {
		names = append(names, f.Name)
	}
	for _, f := range n.Hidden {
		names = append(names, f.Name)
	}
	for _, p := range n.shown {
		names = append(names, p.Name)
	}
	return slices.DeleteFunc(sortedSet(names), func(name string) bool { return name == catalog.EventID })
}

func (p *plan) build(ctx context.Context) error {
	p.indexes = p.layout.indexes
	if err := p.surveyIndexes(ctx); err != nil || p.vacant {
		return err
	}
	if err := p.requireMapped(); err != nil {
		return err
	}
	if err := p.checkShards(ctx); err != nil {
		return err
	}

	alike := !slices.ContainsFunc(p.compared(), func(f *catalog.Field) bool { return len(p.variants(f)) > 1 })
	p.regular = alike && p.incomplete == nil
	if !alike {
		if err := p.narrowToWindow(ctx); err != nil || p.vacant {
			return err
		}
	}
	if err := p.requireStored(); err != nil {
		return err
	}
	if held := p.variants(p.Dataset.Time); slices.ContainsFunc(held, func(v variant) bool { return v.mapped() && v.kind != catalog.Instant }) {
		return p.conflict(p.Dataset.Time.Name, p.Dataset.Time, held)
	}

	if err := p.tryAnalyzers(ctx, query.And{p.Where(p.Dataset), p.Conditions, p.Text()}); err != nil {
		return err
	}

	p.base = append(p.base, p.inWindow())
	return p.addConditions(ctx)
}

// addConditions decides the dataset's where by itself and first, so that nothing which the caller is told depends on events outside it.
func (p *plan) addConditions(ctx context.Context) error {
	if pinned, ok := p.Scope.Pin().(pin); ok {
		p.parts = append(p.parts, pinned.clause)
		p.where = pinned.where
		for _, reason := range pinned.incomplete {
			p.warn("%s", reason)
		}
	} else if err := p.addWhere(ctx); err != nil {
		return err
	}

	p.text = p.Text()
	if err := p.findUnmapped(ctx); err != nil {
		return err
	}

	if err := p.checkMasks(ctx); err != nil {
		return err
	}
	if err := p.findEngineMasks(ctx); err != nil {
		return err
	}

	conditions := slices.Concat(p.Conditions, p.text)
	if err := p.inspect(ctx, conditions, p.counted); err != nil {
		return err
	}

	decided, err := p.requireOfItems(ctx, conditions)
	if err != nil {
		return err
	}
	p.matchedIn, err = decided.matchedIn(ctx)
	return err
}

func (p *plan) addWhere(ctx context.Context) error {
	where := p.Where(p.Dataset)
	if err := p.inspect(ctx, where, nil); err != nil {
		return err
	}
	if _, err := p.require(ctx, where); err != nil {
		return err
	}

	p.where = append(slices.Clip(p.parts), p.inIndexes())

	if err := p.requireEdges(ctx, p.Window.Start, p.Window.End); err != nil {
		return err
	}
	return p.checkTimesAreIndexed(ctx)
}

// inIndexes selects the indexes that have not been set aside.
func (p *plan) inIndexes() wire.Clause {
	if len(p.indexes) == len(p.layout.indexes) {
		return wire.Everything
	}
	return wire.InIndexes(p.indexes...)
}

func (p *plan) variants(f *catalog.Field) []variant { return p.layout.variants(f, p.indexes) }

// surveyIndexes notes the indexes that a search would pass over in silence.
func (p *plan) surveyIndexes(ctx context.Context) error {
	l := p.layout
	byDay := l.target != p.Dataset.Index
	if l.blind {
		p.warn("Your login may not read these indexes' mappings, so a closed index or a field of another type would go unnoticed. Tell picket's operator.")
		return nil
	}
	if l.unmatched && !byDay {
		p.warn("One of the names that make up this dataset matches no index.")
	}

	unsearchable := p.noteSkipped()
	if len(l.indexes) > 0 {
		return nil
	}
	if !byDay || unsearchable > 0 {
		return p.noIndex()
	}

	// A day without an index is an honest zero, unless the dataset has no index at all.
	whole, err := p.resolve(ctx, p.Dataset.Index)
	if err == nil && len(whole.members) == 0 {
		err = p.noIndex()
	}

	p.vacant = true
	return err
}

// noteSkipped warns of the members that a search leaves out, and returns how many they are.
func (p *plan) noteSkipped() int {
	l := p.layout

	skipped := map[string]int{}
	total := 0
	for _, name := range l.members {
		var cause string
		switch {
		case slices.Contains(l.forbidden, name):
			cause = "not open to your login"
		case slices.Contains(l.frozen, name):
			cause = "frozen, and so not searched"
		case l.isSearchable(name):
			continue
		case slices.Contains(l.hidden, name):
			cause = "hidden, and so searched only if the catalog names them in full"
		default:
			cause = "closed or have unavailable shards"
		}
		skipped[cause]++
		total++
	}

	for _, cause := range slices.Sorted(maps.Keys(skipped)) {
		p.warn("%d of %d indexes are %s; any events in them are missing.", skipped[cause], len(l.members), cause)
	}
	return total
}

// requireMapped refuses a field that no index maps, since every test of it would find nothing.
func (p *plan) requireMapped() error {
	for _, c := range p.used() {
		if !slices.ContainsFunc(p.variants(c.Field), variant.mapped) {
			return p.unmapped(c.Subject())
		}
	}
	return nil
}

// requireStored refuses to count a computed field, since nothing tells which values it leaves out.
func (p *plan) requireStored() error {
	for _, c := range p.used() {
		isComputed := slices.ContainsFunc(p.variants(c.Field), func(v variant) bool { return v.computed })
		if isComputed && (c.Predicate == nil || c.Fixed) {
			return refusal.New(refusal.Mismatch, "In this window, %s is a runtime field or a passthrough name, which picket can read but not count. "+
				"This is not an empty result. Use another field; picket's operator can catalog the indexed field by its full name.", c.Subject())
		}
	}
	return nil
}

// used returns the tests that name their field, and a bare one for the time field and each counted one.
func (p *plan) used() []query.Test {
	var used []query.Test
	for t := range query.Tests(query.And{p.Where(p.Dataset), p.Conditions}) {
		if !t.InSearch {
			used = append(used, t)
		}
	}
	for _, path := range append([]catalog.Path{{Field: p.Dataset.Time}}, p.counted...) {
		used = append(used, query.Test{Path: path})
	}
	return used
}

func (p *plan) unmapped(subject string) error {
	advice := "Use another field."
	if subject == p.Dataset.Time.Name || subject == query.FixedSubject {
		advice = "Tell picket's operator."
	}
	return refusal.New(refusal.Mismatch, "No index of %s for this window maps %s for your login, so it cannot be searched or counted. "+
		"This is not an empty result: no event has had the field, it is stored without being indexed, or it is hidden from you. %s", p.Dataset.Name, subject, advice)
}

// narrowToWindow sets aside the indexes without events in the window, so that an old mapping does not spoil every answer.
func (p *plan) narrowToWindow(ctx context.Context) error {
	var timeless []string
	for _, v := range p.variants(p.Dataset.Time) {
		if v.kind != catalog.Instant {
			timeless = append(timeless, v.indexes...)
		}
	}

	names, err := p.indexesMatching(ctx, wire.AnyOf(p.inWindow(), wire.InIndexes(timeless...)))
	if err != nil {
		return err
	}

	for _, name := range names {
		if p.layout.mappings[name] == nil {
			p.warn("An index appeared during the call, and was not searched. Retry.")
		}
	}

	p.indexes = slices.DeleteFunc(names, func(name string) bool { return p.layout.mappings[name] == nil })
	if p.HasWindow() && slices.ContainsFunc(p.variants(p.Dataset.Time), func(v variant) bool { return !v.mapped() }) {
		p.warn("Some indexes do not map the time field %s, so no window can find their events.", p.Dataset.Time.Name)
	}

	p.base = append(p.base, wire.InIndexes(p.indexes...))
	p.vacant = len(p.indexes) == 0
	return nil
}

func (p *plan) conflict(subject string, f *catalog.Field, held []variant) error {
	declared := ""
	if subject == f.Name {
		declared = ", where the catalog says " + f.Type
	}
	return refusal.New(refusal.Mismatch, "There is a type conflict: the indexes of this window map %s as %s%s, so the answer would be wrong. "+
		"Narrow the window to where one type holds, or use another field; and tell picket's operator.", subject, describe(held), declared)
}
