package opensearch

import (
	"cmp"
	"slices"
	"strings"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

// A shownEvent is a hit as the caller may know it.
type shownEvent struct {
	plan *plan
	hit  wire.Hit
	// hidden is read when it is first needed.
	hidden *veil.Hidden
	// whole is the event of which this is one item, or nil.
	whole *shownEvent
}

func (e *shownEvent) logged(f *catalog.Field) query.Value { return e.plan.valueOf(e.hit, f) }

// value returns a field without what only the rest of the event shows to be hidden. Other credentials are still in it.
func (e *shownEvent) value(f *catalog.Field) query.Value {
	value := e.logged(f)
	if value == nil || !query.IsVeiled(f) {
		return value
	}

	if k := e.plan.kinOf(f); k != nil {
		value = e.besideKin(k)
	}
	value = query.RedactedArguments(f, value, e.plan.Veil)
	value = e.withoutRepeats(f, value)

	if echoes := e.plan.echoes(); echoes.Reach(f) {
		value, _ = echoes.Hide(f, value, cmp.Or(e.whole, e).logged)
	}
	return value
}

func (e *shownEvent) withoutRepeats(f *catalog.Field, value query.Value) query.Value {
	if e.plan.Hidden == nil {
		return value
	}
	if e.hidden == nil {
		e.hidden = e.plan.hiddenIn(e.hit)
	}

	// A field does not repeat its own twin, nor the object that it is a part of.
	hidden := *e.hidden
	hidden.Values = slices.DeleteFunc(slices.Clone(hidden.Values), func(h veil.HiddenValue) bool {
		return isWithin(e.plan.sourceOf(e.hit.Index, f), e.plan.sourceOf(e.hit.Index, h.Field))
	})
	return query.WithoutRepeats(f, value, e.plan.Veil, hidden)
}

func isWithin(source, outer string) bool {
	return source == outer || strings.HasPrefix(source, outer+".")
}

// redacted returns a field as it is shown.
func (e *shownEvent) redacted(f *catalog.Field) query.Value {
	value := e.value(f)
	if !query.IsVeiled(f) {
		return value
	}
	if text, isText := value.(string); isText {
		return e.plan.redact(text)
	}
	return query.Redacted(value, e.plan.Veil)
}

// tested returns a field as a caller's tests see it.
func (e *shownEvent) tested(f *catalog.Field) query.Value {
	if !query.IsVeiled(f) {
		return e.value(f)
	}
	return query.MapText(e.redacted(f), veil.Seal)
}

func (p *plan) hiddenIn(h wire.Hit) *veil.Hidden {
	hidden := &veil.Hidden{}
	for _, f := range p.Hidden {
		o := p.originOf(h.Index, f)
		logged := o.valuesIn(h, f)
		if f.Kind == catalog.Instant || o.held.kind == catalog.Instant { // If a where has it fetched, that is in another spelling.
			logged = slices.Concat(logged, valuesAt(h.Source, o.source, false))
		}

		values := query.HiddenValues(f, logged)
		hidden.Values = append(hidden.Values, values...)

		isDigest := func(v veil.HiddenValue) bool { return digest().MatchString(v.Text) }
		hidden.Addresses = hidden.Addresses || (veil.MayHoldAddress(f) && slices.ContainsFunc(values, isDigest))
		if values == nil && veil.MayHoldAddress(f) && p.isUnseen(indexField{h.Index, f}) {
			hidden.Addresses = true
		}
	}
	return hidden
}

// isUnseen reports whether an index lacks a field for this login, as it does one that the engine hides.
func (p *plan) isUnseen(at indexField) bool {
	return p.layout.blind || p.layout.mappings[at.index][at.field.Name].Type == ""
}

func listOf(v query.Value) []query.Value {
	if list, isList := v.([]query.Value); isList || v == nil {
		return list
	}
	return []query.Value{v}
}

// withHidden adds to some fields their kin, and those whose values they could repeat.
func (p *plan) withHidden(columns []catalog.Path) []catalog.Path {
	if !slices.ContainsFunc(columns, func(c catalog.Path) bool { return query.IsVeiled(c.Field) }) {
		return columns
	}

	all := slices.Concat(columns, catalog.Paths(p.Hidden))
	for _, c := range columns {
		if k := p.kinOf(c.Field); k != nil {
			all = append(all, catalog.Paths(k.Others)...)
		}
	}

	if slices.ContainsFunc(columns, func(c catalog.Path) bool { return p.echoes().Reach(c.Field) }) {
		all = append(all, catalog.Paths(p.echoes().Read)...)
	}
	return all
}
