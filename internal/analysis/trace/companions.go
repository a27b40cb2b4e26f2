package trace

import (
	"context"
	"slices"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// These keep a sighting small.
const (
	mostCompanions = 3
	mostValues     = 3
)

// A Part is some of a sighting's events, and what else they name.
type Part struct {
	// Outcome is nil for the events that have none, and for those of all the rarer ones.
	Outcome query.Value
	// IsRarer is set for the latter.
	IsRarer bool
	// Count and First are set if there are outcomes.
	Count int64
	First time.Time
	With  []Values
}

// Values are the most frequent ones of a field, as they are stored.
type Values struct {
	Field *catalog.Field
	Top   []query.Counted
	// More counts the values beyond Top.
	More int64
}

func firstValues(f *catalog.Field, ranked []query.Counted, distinct int64) Values {
	top := ranked[:min(len(ranked), mostValues)]
	return Values{Field: f, Top: top, More: distinct - int64(len(top))}
}

// entityFields returns those that name things and can be counted, the dataset's defaults first.
func (t Tracer) entityFields() []*catalog.Field {
	var fields []*catalog.Field
	for _, f := range slices.Concat(t.Scope.Dataset.Defaults, t.Scope.Dataset.Fields) {
		if f.Entity != "" && t.canCount(f) && !slices.Contains(fields, f) {
			fields = append(fields, f)
		}
	}
	return fields
}

func (t Tracer) canCount(f *catalog.Field) bool {
	_, err := t.Scope.Top(f.Name, mostValues)
	return err == nil
}

// companions chooses the fields that tell most about what an indicator was seen with. Of each
// entity that is a default field, or else the one that most often names something else.
func (r readEvents) companions(wanted *query.Indicators) []*catalog.Field {
	var chosen []*catalog.Field
	var uses []int
	for _, f := range r.entityFields() {
		n := r.namingOthers(f, wanted)
		rival := slices.IndexFunc(chosen, func(other *catalog.Field) bool { return other.Entity == f.Entity })

		switch {
		case n == 0:
		case rival < 0:
			chosen = append(chosen, f)
			uses = append(uses, n)
		case n > uses[rival] && !slices.Contains(r.Scope.Dataset.Defaults, chosen[rival]):
			chosen[rival] = f
			uses[rival] = n
		}
	}
	return chosen[:min(len(chosen), mostCompanions)]
}

// namingOthers counts the events in which a field has something beside the indicator.
func (r readEvents) namingOthers(f *catalog.Field, wanted *query.Indicators) int {
	isOther := func(v query.Value) bool {
		isBlank := !f.Masked && (v == "" || v == "-")
		return !isBlank && presenceIn(wanted, f, v) != query.Whole
	}

	n := 0
	for _, e := range r.events {
		if slices.ContainsFunc(itemsOf(e.values[f]), isOther) {
			n++
		}
	}
	return n
}

// divide parts events by their commonest outcomes, and lists what each part was seen with.
func (t Tracer) divide(ctx context.Context, events eventSet, companions []*catalog.Field) ([]Part, error) {
	var outcomes Values
	var err error
	if f := t.Scope.Dataset.Outcome; f != nil && !f.Masked && t.canCount(f) {
		outcomes, err = events.top(ctx, f)
		if err != nil {
			return nil, err
		}
	}
	if len(outcomes.Top) == 0 {
		with, err := t.seenWith(ctx, events, companions)
		return []Part{{With: with}}, err
	}

	var parts []Part
	add := func(part Part, events eventSet) (err error) {
		part.First, part.Count, err = events.first(ctx)
		if err != nil || part.Count == 0 {
			return err
		}

		part.With, err = t.seenWith(ctx, events, companions)
		parts = append(parts, part)
		return err
	}

	var listed query.Or
	for _, o := range outcomes.Top {
		is := query.HasKey(catalog.Path{Field: outcomes.Field}, o.Value)
		listed = append(listed, is)

		if err := add(Part{Outcome: o.Value}, events.where(is)); err != nil {
			return parts, err
		}
	}

	hasOutcome := query.Has(outcomes.Field)
	if outcomes.More > 0 {
		if err := add(Part{IsRarer: true}, events.where(hasOutcome).where(query.Not{Of: listed})); err != nil {
			return parts, err
		}
	}

	err = add(Part{}, events.where(query.Not{Of: hasOutcome}))
	return parts, err
}

func (t Tracer) seenWith(ctx context.Context, events eventSet, companions []*catalog.Field) ([]Values, error) {
	var with []Values
	for _, f := range companions {
		values, err := events.top(ctx, f)
		if err := t.Reader.Tolerate(f.Name+" could not be counted", err); err != nil {
			return nil, err
		}
		if len(values.Top) > 0 {
			with = append(with, values)
		}
	}
	return with, nil
}
