package opensearch

import (
	"context"
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// No index can compare two fields of an event, so it cannot be asked for an echo (see query.Echoes).
// An event that is read shows its own. Among those that are left to the engine, a plan looks for one.

// echoes is remembered: a scan asks for it with every field of every event.
func (p *plan) echoes() *query.Echoes {
	if p.knownEchoes == nil {
		p.knownEchoes = query.EchoesIn(p.Dataset, p.Hidden, p.Veil)
	}
	return p.knownEchoes
}

// An echoSearch is for an echo in some fields of the plan's events that match a clause.
type echoSearch struct {
	among  wire.Clause
	fields []*catalog.Field
	// isCommon is set if each value is one that thousands show, and so no secret. A sample may then do for them.
	isCommon bool
}

// findEchoes matches at least those of a search's events that have one. It reports whether some were left unread.
func (p *plan) findEchoes(ctx context.Context, s echoSearch) (suspects wire.Clause, isSampled bool, err error) {
	found, err := p.lookForEcho(ctx, s.among, s.fields, true)
	if err != nil || found == inNone {
		return wire.Nothing, false, err
	}

	// Hints are costly, but may leave few enough events to read.
	suspects = wire.Nothing
	isSampled = found == notInSample
	if found == inSome || !s.isCommon {
		suspects, isSampled, err = p.findEchoesByHints(ctx, s)
	}

	switch {
	case err != nil || (isSampled && found == inSome):
		return wire.Everything, false, err

	case found == inSome:
		found, err = p.lookForEcho(ctx, wire.AllOf(s.among, wire.NoneOf(suspects)), s.fields, true)
		if err != nil || found == inSome {
			return wire.Everything, false, err
		}
	}

	if isSampled || (found == notInSample && p.hintsMayMiss()) {
		p.assume("No value repeats a credential of another field, going by %d sampled events.", firstBatch)
	}
	return suspects, isSampled, nil
}

// hintsMayMiss reports whether a credential may stand in an item of a list that was too long to be indexed.
func (p *plan) hintsMayMiss() bool {
	return slices.ContainsFunc(p.echoes().Sources, func(source *catalog.Field) bool {
		return slices.ContainsFunc(p.variants(source), func(v variant) bool { return v.ignoreAbove > 0 && v.words.name == "" })
	})
}

// findEchoesByHints looks, for each source, at the events in which that may hold a credential.
func (p *plan) findEchoesByHints(ctx context.Context, s echoSearch) (suspects wire.Clause, isSampled bool, err error) {
	sources, err := p.filledSources(ctx, s)
	if err != nil {
		return wire.Nothing, false, err
	}

	var either []wire.Clause
	for _, source := range sources {
		hinted, err := p.mayShowCredential(ctx, s.among, source)
		if err != nil {
			return wire.Nothing, false, err
		}

		found, err := p.lookForEcho(ctx, wire.AllOf(s.among, hinted), s.fields, false)
		if err != nil {
			return wire.Nothing, false, err
		}

		isSampled = isSampled || found == notInSample
		if found == inSome {
			either = append(either, hinted)
		}
	}
	return wire.AnyOf(either...), isSampled, nil
}

// filledSources returns those that one of a search's events may have, and that one of its fields may echo.
func (p *plan) filledSources(ctx context.Context, s echoSearch) ([]*catalog.Field, error) {
	sources := p.echoes().Sources
	filled := make([]wire.Clause, len(sources))
	for i, source := range sources {
		filled[i] = wire.Nothing
		if slices.ContainsFunc(s.fields, func(f *catalog.Field) bool { return f != source }) {
			filled[i] = p.suspects(query.HasAny(source))
		}
	}

	narrowed := p.beside()
	narrowed.parts = append(narrowed.parts, cheapened(s.among))
	matching, err := narrowed.whichMatch(ctx, filled)
	if err != nil {
		return nil, err
	}

	var kept []*catalog.Field
	for i, source := range sources {
		if matching[i] {
			kept = append(kept, source)
		}
	}
	return kept, nil
}

// mayShowCredential matches, among some events, all in which a field has one.
func (p *plan) mayShowCredential(ctx context.Context, among wire.Clause, f *catalog.Field) (wire.Clause, error) {
	hints := query.MayHoldCredential(f)
	if p.mayHoldArguments(f) {
		hints = query.MayListCredential(f)
	}

	hinted := p.suspects(hints)
	k := p.kinOf(f)
	switch {
	case statesIn(among)+statesIn(hinted) > mostStates:
		return wire.Everything, nil
	case k == nil:
		return hinted, nil
	}

	led, err := p.kinSuspects(ctx, cheapened(among), []*query.Kin{k}, func(int, string, string) bool { return false })
	return wire.AnyOf(append(led, hinted)...), err
}

func (p *plan) lookForEcho(ctx context.Context, among wire.Clause, fields []*catalog.Field, cursory bool) (finding, error) {
	if among.IsNothing() {
		return inNone, nil
	}

	l := lookout{what: "an echo in", among: among, cursory: cursory, isOfHidden: true}
	for _, f := range fields {
		l.what += " " + f.Name
	}

	l.fields = p.readingOnly(wire.Request{}, p.withHidden(catalog.Paths(fields)))
	l.shows = func(h wire.Hit) bool {
		e := &shownEvent{plan: p, hit: h}
		return slices.ContainsFunc(fields, func(f *catalog.Field) bool {
			_, hasEcho := p.echoes().Hide(f, e.logged(f), e.logged)
			return hasEcho
		})
	}
	return p.look(ctx, l)
}
