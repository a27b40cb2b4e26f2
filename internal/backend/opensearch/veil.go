package opensearch

import (
	"context"
	"slices"
	"strings"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

// addressSuspects matches the events in which e-mail addresses may be hidden by their form.
func (p *plan) addressSuspects() wire.Clause {
	var indexes []string
	for _, f := range p.Hidden {
		if !veil.MayHoldAddress(f) {
			continue
		}
		if f.Masked || p.layout.blind { // Only an event shows whether the engine has masked it first.
			return wire.Everything
		}

		for _, index := range p.indexes {
			if p.isUnseen(indexField{index, f}) {
				indexes = append(indexes, index)
			}
		}
	}
	return wire.InIndexes(sortedSet(indexes)...)
}

// argumentSuspects matches the events in which one of a field's items may be a credential by its
// place among the others.
func (p *plan) argumentSuspects(f *catalog.Field) wire.Clause {
	if p.Veil.KeepCredentials || !p.mayHoldArguments(f) {
		return wire.Nothing
	}
	return p.suspects(query.MayListCredential(f))
}

// escapeSuspects matches the events in which a test may match the escapes that spell a hidden value.
func (p *plan) escapeSuspects(t query.Test) wire.Clause {
	var either []wire.Clause
	for _, o := range t.EscapedOverlaps(p.Hidden) {
		suspects := p.suspects(o.Tested)
		if len(p.Hidden) <= mostFieldsFilled {
			suspects = wire.AllOf(p.overlap(o.Hidden).maybe, suspects)
		}
		either = append(either, suspects)
	}
	return wire.AnyOf(either...)
}

// misfits matches the events in which a hidden field may hold any text, though the catalog calls it a number or the like.
func (p *plan) misfits(f *catalog.Field) wire.Clause {
	if f.Kind == catalog.Keyword || f.Kind == catalog.Text {
		return wire.Nothing
	}

	var either []wire.Clause
	for _, v := range p.variants(f) {
		isAlike := v.kind == f.Kind || (v.kind.IsNumber() && f.Kind.IsNumber())
		switch {
		case v.mapped() && !isAlike:
			filled := p.overlap(query.HasAny(f)).maybe
			either = append(either, wire.AllOf(wire.InIndexes(v.indexes...), filled))
		case v.ignoreMalformed:
			either = append(either, wire.Terms("_ignored", v.name))
		}
	}
	return wire.AnyOf(either...)
}

// hideAddresses is what would be shown of a text if e-mail addresses were hidden by their form.
func (p *plan) hideAddresses(f *catalog.Field) func(string) string {
	return func(text string) string { return p.Veil.Repeats(f, text, veil.Hidden{Addresses: true}) }
}

// veils are the events in which a leaf may match what the caller is not shown. The engine is never sure of those.
type veils struct {
	// inValue holds for values that hide something by themselves; repeated, for events with a hidden value in the way.
	inValue, repeated []wire.Clause
	// inList holds for a command until liftLists has found out whether it comes as a list. hasLists is set if it may.
	inList   []wire.Clause
	hasLists bool
	// inKin holds for the events in which other fields may show a credential in a value: all, until liftKin has narrowed them.
	inKin []wire.Clause
	// isDrawn is set if there were any before the engine was asked. Unlike those that remain, it tells nothing of the events.
	isDrawn bool
	// byParts is set if a hidden value that has a part of the operand puts in doubt even an event that shows a match.
	byParts bool
	// isConceded is set once the common values have been trusted to the index.
	isConceded bool
}

func (v veils) all() []wire.Clause { return slices.Concat(v.inValue, v.repeated, v.inList, v.inKin) }

// addVeils gives a caller's test its veils.
func (p *plan) addVeils(l *leaf) {
	if l.Fixed || p.veiling || !query.IsVeiled(l.Field) || l.fit().maybe.IsNothing() {
		return
	}

	isString := l.held.kind != catalog.Address
	mayHide := !p.Veil.KeepCredentials || p.Hidden != nil // The hints of credentials also find payloads.
	if isString && mayHide && l.SeesInside(p.Veil.Redact) {
		l.veils.inValue = []wire.Clause{wire.Everything} // Only spareHints knows whether narrowing it pays.
	}
	p.addArgumentVeils(l)
	if isString {
		p.addEchoing(l)
	}
	if isString && l.SeesInside(p.hideAddresses(l.Field)) {
		among := p.addressSuspects()
		l.veils.repeated = append(l.veils.repeated, wire.AllOf(among, p.suspects(query.MayHoldAddress(l.Field))))
	}
	if isString && p.Hidden != nil {
		l.veils.repeated = append(l.veils.repeated, p.escapeSuspects(l.Test))
	}

	for _, f := range p.Hidden {
		if isWithin(l.held.source, p.layout.sourceOf(firstOf(l.held.indexes), f)) {
			continue
		}

		if l.MayMatchRepeat() {
			l.veils.repeated = append(l.veils.repeated, p.misfits(f))
		}

		node, decisive := l.Overlap(f)
		overlap := p.overlap(node)
		if decisive && overlap.exact && l.held.nestedIn == "" && len(p.Hidden) <= mostFieldsFilled {
			l.indexed = l.indexed.within(func(c wire.Clause) wire.Clause {
				return wire.AllOf(c, wire.NoneOf(overlap.sure))
			})
			l.wholeValues = ""
		} else {
			l.veils.repeated = append(l.veils.repeated, overlap.maybe)
		}
	}

	l.veils.inValue = slices.DeleteFunc(l.veils.inValue, wire.Clause.IsNothing)
	l.veils.repeated = slices.DeleteFunc(l.veils.repeated, wire.Clause.IsNothing)
	l.veils.isDrawn = len(l.veils.all()) > 0

	_, isSubstring := l.Predicate.(query.Substring)
	l.veils.byParts = isSubstring && len(l.veils.repeated) > 0 && !l.indexed.sure.IsNothing()
}

func (p *plan) addArgumentVeils(l *leaf) {
	if _, isExists := l.Predicate.(query.Exists); isExists || p.Veil.KeepCredentials {
		return
	}
	if p.kinOf(l.Field) != nil {
		l.veils.inKin = []wire.Clause{wire.Everything}
	}

	switch {
	case veil.HoldsArguments(l.Field):
		l.veilItems()
	case p.mayListCommand(l.Field):
		l.veils.inList = []wire.Clause{wire.Everything}
	}
}

// mayEncodeHidden reports whether only its event can tell how a value's payloads are shown.
func (p *plan) mayEncodeHidden(value string) bool {
	return p.Hidden != nil && p.Veil.Decode(value) != nil
}

func holdsArguments(l *leaf) bool { return veil.HoldsArguments(l.Field) }

// veilItems is for a field with lists of arguments, of which no item tells by itself how it is shown.
func (l *leaf) veilItems() {
	l.veils.inValue = []wire.Clause{wire.Everything}
	l.veils.hasLists = true
	l.wholeValues = ""
}

func firstOf(indexes []string) string {
	if len(indexes) == 0 {
		return ""
	}
	return indexes[0]
}

// overlap compiles a condition on a hidden field, as it is logged. An index that lacks the field has nothing to repeat.
func (p *plan) overlap(node query.Node) fit {
	c := p.compileUnveiled(node)
	for _, l := range c.leaves {
		switch {
		case l.Kind == catalog.Object && l.held.marksEachValue():
			l.indexed = exactly(wire.Exists(l.held.name))
			l.closeGap()
		case l.Kind == catalog.Object || l.gap.late: // It may be stored without a trace in the index.
		case !l.held.mapped():
			l.closeGap()
		case l.held.kind == catalog.Keyword && l.gap.events != nil && !l.gap.altered:
			p.narrowHiddenGap(l)
		}
	}
	return c.fit()
}

// narrowHiddenGap keeps in a keyword's gap the events in which the index seems to lack a hidden value.
func (p *plan) narrowHiddenGap(l *leaf) {
	h := l.held
	lacking := wire.NoneOf(wire.Exists(h.name))
	isName := l.Entity != "" || strings.Contains(strings.ToLower(l.Name), "mail")

	switch {
	case !slices.Contains(p.Hidden, l.Field):
		l.closeGap()
	case l.gap.total || l.gap.events.Terms["_ignored"] != nil:
	case h.words.name != "":
		l.addGap(wire.AllOf(wire.Exists(h.words.name), lacking), l.gap.cause)
	case isName && h.ignoreAbove >= usualLimit: // None is so long.
		l.closeGap()
	default:
		l.addGap(lacking, l.gap.cause)
	}
}

// marksEachValue reports whether the index knows which events have an object.
func (h indexed) marksEachValue() bool {
	isPlace := strings.HasPrefix(h.typeName, "geo_") && h.searchable && !h.ignoreMalformed
	return isPlace || h.typeName == "flattened"
}

// suspects matches every event that meets a condition on a value as it is logged.
// A value that was too long for its keyword is left to its words, where the keyword lacks it.
func (p *plan) suspects(node query.Node) wire.Clause {
	c := p.compileUnveiled(node)
	for _, l := range c.leaves {
		if whole, ok := l.held.whole(); ok && l.gap.events != nil && !l.gap.altered {
			l.addGap(wire.AllOf(*l.gap.events, wire.NoneOf(wire.Exists(whole.name))), l.gap.cause)
		}
	}
	return c.fit().maybe
}

// compileUnveiled suspects every event where it fails: the error could name a hidden field.
func (p *plan) compileUnveiled(node query.Node) condition {
	p.veiling = true
	defer func() { p.veiling = false }()

	c, err := p.compile(node, false)
	if err != nil {
		return condition{node: node, fit: func() fit { return atMost(wire.Everything) }}
	}
	return c
}

// lift drops the veils that no matching event is under, which mostly leaves nothing to read.
func (d *decision) lift(ctx context.Context) error {
	if err := d.liftLists(ctx); err != nil {
		return err
	}

	veiled := d.leavesWhere(func(l *leaf) bool { return len(l.veils.all()) > 0 && !l.fit().maybe.IsNothing() })
	if d.fit().exact {
		return nil
	}
	if spared, err := d.spareHints(ctx); spared || err != nil {
		return err
	}
	defer d.lighten()

	if err := d.liftKin(ctx, holdsArguments); err != nil {
		return err
	}

	var clauses []wire.Clause
	for _, l := range veiled {
		for _, events := range l.veils.all() {
			clauses = append(clauses, wire.AllOf(l.reach(l.indexed.sure), events))
		}
	}
	matching, err := d.plan.whichMatch(ctx, clauses)
	if err != nil {
		return err
	}

	isLifted := func(wire.Clause) bool {
		matches := matching[0]
		matching = matching[1:]
		return !matches
	}
	for _, l := range veiled {
		l.veils.inValue = slices.DeleteFunc(l.veils.inValue, isLifted)
		l.veils.repeated = slices.DeleteFunc(l.veils.repeated, isLifted)
		l.veils.inKin = slices.DeleteFunc(l.veils.inKin, isLifted)
	}
	return nil
}
