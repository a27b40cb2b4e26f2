package opensearch

import (
	"context"
	"maps"
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/veil"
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

// lookForEcho looks in some fields of the plan's events that match a clause.
func (p *plan) lookForEcho(ctx context.Context, among wire.Clause, fields []*catalog.Field) (finding, error) {
	l := lookout{what: "an echo in", among: among, cursory: true}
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

	found, err := p.look(ctx, l)
	if found == notInSample {
		p.assume("No value repeats a credential of another field, going by %d sampled events.", firstBatch)
	}
	return found, err
}

func (l *leaf) mayEcho() bool {
	return l.seesEcho && !l.echoing.IsNothing() && !l.fit().sure.IsNothing()
}

// veilEchoes puts in doubt the sure matches that may have an echo, if one has.
func (d *decision) veilEchoes(ctx context.Context) error {
	leaves := d.leavesWhere((*leaf).mayEcho)
	if leaves == nil {
		return nil
	}

	var fields []*catalog.Field
	var matches []wire.Clause
	for _, l := range leaves {
		fields = append(fields, l.Field)
		matches = append(matches, wire.AllOf(l.fit().sure, l.echoing))
	}

	found, err := d.plan.lookForEcho(ctx, wire.AnyOf(matches...), fields)
	if found != inSome {
		return err
	}

	for _, l := range leaves {
		l.veils.repeated = append(l.veils.repeated, l.echoing)
		l.veils.isDrawn = true
	}
	return err
}

// An echoWatch keeps those of a field's values, as the engine lists them, that may have an echo.
// The rare ones are looked at by themselves, since a sample of all would miss them.
type echoWatch struct {
	field        *catalog.Field
	rare, common map[string]bool
}

func (p *plan) watchEchoes(f *catalog.Field) *echoWatch {
	if !p.echoes().Reach(f) {
		return nil
	}
	return &echoWatch{field: f, rare: map[string]bool{}, common: map[string]bool{}}
}

func (w *echoWatch) add(value query.Value, events int64) {
	text, isText := value.(string)
	if w == nil || !isText || !veil.MayHaveEcho(text) {
		return
	}

	values := w.rare
	if events > query.MostVetted {
		values = w.common
	}
	if len(values) <= mostTexts {
		values[text] = true
	}
}

// echoSuspects matches the events of a watch's values if one has an echo, and else none.
func (p *plan) echoSuspects(ctx context.Context, w *echoWatch) (wire.Clause, error) {
	if w == nil {
		return wire.Nothing, nil
	}

	rare := p.withValues(w.field, w.rare)
	common := p.withValues(w.field, w.common)
	for i, among := range []wire.Clause{rare, common} {
		found, err := p.lookForEcho(ctx, among, []*catalog.Field{w.field})
		if err != nil || found == inSome {
			return wire.AnyOf(rare, common), err
		}
		if isRare := i == 0; isRare && found == notInSample {
			p.unread = append(p.unread, among)
		}
	}
	return wire.Nothing, nil
}

// withValues matches at least the events in which a field has one of some listed values.
func (p *plan) withValues(f *catalog.Field, values map[string]bool) wire.Clause {
	name, isListed := p.listedAs(f)
	switch {
	case len(values) == 0:
		return wire.Nothing
	case len(values) > mostTexts || !isListed:
		return p.suspects(query.HasAny(f))
	}
	return wire.Terms(name, slices.Sorted(maps.Keys(values))...)
}
