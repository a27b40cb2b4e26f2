package opensearch

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

// An echoWatch keeps those of a field's values, as the engine lists them, that may have an echo.
// It is nil for a field that has none.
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

// add takes a value as it was logged.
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

// echoSuspects matches the events that have an echo in one of a watch's values, and some others if there are any.
func (p *plan) echoSuspects(ctx context.Context, w *echoWatch) (wire.Clause, error) {
	if w == nil {
		return wire.Nothing, nil
	}

	fields := []*catalog.Field{w.field}
	var either []wire.Clause
	for _, s := range []echoSearch{
		{among: p.withValues(w.field, w.rare), fields: fields},
		{among: p.withValues(w.field, w.common), fields: fields, isCommon: true},
	} {
		suspects, isSampled, err := p.findEchoes(ctx, s)
		if err != nil {
			return wire.Nothing, err
		}

		either = append(either, wire.AllOf(s.among, suspects))
		if isSampled && !s.isCommon {
			p.unread = append(p.unread, s.among)
		}
	}
	return wire.AnyOf(either...), nil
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

// requireNoEchoes fails if a value of the page is shown otherwise in some event.
// Only the first page can still add to what the answer assumes.
func (f *fold) requireNoEchoes(ctx context.Context, isFirst bool) error {
	s := echoSearch{among: wire.Nothing}
	for i, column := range f.plan.shown {
		w := f.plan.watchEchoes(column.Field)
		if w == nil {
			continue
		}

		for _, b := range valuesOf(f.page).Buckets {
			keys, _ := b.Key.(map[string]query.Value)
			w.add(keys[strconv.Itoa(i)], 0)
		}
		if len(w.rare) > 0 {
			s.fields = append(s.fields, column.Field)
			s.among = wire.AnyOf(s.among, f.plan.withValues(column.Field, w.rare))
		}
	}

	suspects, isSampled, err := f.plan.findEchoes(ctx, s)
	if !suspects.IsNothing() || (isSampled && !isFirst) {
		return query.ErrNotFolded
	}
	return err
}
