package trace

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"picket/internal/analysis/ranking"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// An eventSet is some events that hold an indicator: read already, or still with the back end.
type eventSet interface {
	where(query.Node) eventSet
	// first returns the time of the oldest event, and how many there are.
	first(context.Context) (time.Time, int64, error)
	// top returns a field's most frequent values.
	top(context.Context, *catalog.Field) (Values, error)
}

// storedEvents are with the back end.
type storedEvents struct {
	ranking.Ranker
	scope query.Scope
}

func (s storedEvents) where(n query.Node) eventSet { return storedEvents{s.Ranker, s.scope.And(n)} }

func (s storedEvents) first(ctx context.Context) (time.Time, int64, error) { return s.edge(ctx, false) }

// span gives a tally its first and last time.
func (s storedEvents) span(ctx context.Context, t *Tally) (err error) {
	t.First, _, err = s.edge(ctx, false)
	if err != nil {
		return err
	}
	t.Last, _, err = s.edge(ctx, true)
	return err
}

func (s storedEvents) edge(ctx context.Context, newest bool) (time.Time, int64, error) {
	q, err := s.scope.Page([]string{s.scope.Dataset.Time.Name}, 1)
	if err != nil {
		return time.Time{}, 0, err
	}
	q.Descending = newest

	found, err := s.Reader.Page(ctx, q)
	if err != nil || len(found.Rows) == 0 {
		return time.Time{}, 0, err
	}

	// An event may have several times.
	var edge time.Time
	for _, v := range itemsOf(found.Rows[0][0]) {
		if at, ok := v.(time.Time); ok && (edge.IsZero() || at.After(edge) == newest) {
			edge = at
		}
	}
	return edge, found.Total, nil
}

func (s storedEvents) top(ctx context.Context, f *catalog.Field) (Values, error) {
	r, err := s.Rank(ctx, s.scope, ranking.Request{Field: f.Name, Order: ranking.Top, Limit: mostValues})
	if err != nil {
		return Values{}, err
	}

	var ranked []query.Counted
	for _, e := range r.Entries {
		ranked = append(ranked, query.Counted{Value: e.Key[0], Count: e.Count})
	}
	return firstValues(f, ranked, r.Distinct), nil
}

// readEvents are in memory, oldest first.
type readEvents struct {
	Tracer
	events []event
}

// An event has the fields that are filled.
type event struct {
	time   time.Time
	values map[*catalog.Field]query.Value
}

// readFirst reads a scope's events, but no more than a few.
func (t Tracer) readFirst(ctx context.Context, scope query.Scope, wanted *query.Indicators) (readEvents, error) {
	fields := wanted.Fields(t.Scope)
	for _, f := range t.entityFields() {
		if f.Masked && !slices.Contains(fields, f) {
			fields = append(fields, f)
		}
	}

	found, err := stream(ctx, t.Reader, scope, fields)
	if err != nil {
		return readEvents{}, err
	}

	read := readEvents{Tracer: t}
	for scanned, err := range found.Events {
		if err != nil {
			return readEvents{}, err
		}

		e := event{time: scanned.Time, values: map[*catalog.Field]query.Value{}}
		for i, v := range scanned.Values {
			if v != nil {
				e.values[fields[i]] = v
			}
		}

		read.events = append(read.events, e)
		if len(read.events) == fewEvents {
			break
		}
	}
	return read, nil
}

// sighting counts the events, and names the fields that hold a single indicator.
func (r readEvents) sighting(wanted *query.Indicators) Sighting {
	var s Sighting
	inField := map[*catalog.Field]query.Presence{}
	for _, e := range r.events {
		inEvent := query.Absent
		for f, v := range e.values {
			presence := presenceIn(wanted, f, v)
			inField[f] = max(inField[f], presence)
			inEvent = max(inEvent, presence)
		}
		s.add(e.time, inEvent)
	}

	for _, f := range r.Scope.Dataset.Fields {
		switch inField[f] {
		case query.Whole:
			s.Fields = append(s.Fields, f.Name)
		case query.Mentioned:
			s.MentionedIn = append(s.MentionedIn, f.Name)
		case query.Absent:
		}
	}
	return s
}

func presenceIn(wanted *query.Indicators, f *catalog.Field, v query.Value) query.Presence {
	presence := query.Absent
	wanted.Find(f, v, func(_ int, p query.Presence) { presence = max(presence, p) })
	return presence
}

func (r readEvents) where(n query.Node) eventSet {
	r.events = slices.DeleteFunc(slices.Clone(r.events), func(e event) bool {
		return !n.Eval(func(p catalog.Path) query.Value { return query.AsTested(p.Field, e.values[p.Field]) })
	})
	return r
}

func (r readEvents) first(context.Context) (time.Time, int64, error) {
	if len(r.events) == 0 {
		return time.Time{}, 0, nil
	}
	return r.events[0].time, int64(len(r.events)), nil
}

func (r readEvents) top(_ context.Context, f *catalog.Field) (Values, error) {
	// Values go by the name that the caller sees: the order of masked ones would give them away.
	counts := map[string]query.Counted{}
	for _, e := range r.events {
		inEvent := map[string]query.Value{}
		for _, v := range itemsOf(e.values[f]) {
			inEvent[r.nameOf(f, v)] = v
		}
		for name, v := range inEvent {
			counts[name] = query.Counted{Value: v, Count: counts[name].Count + 1}
		}
	}

	var ranked []query.Counted
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		ranked = append(ranked, counts[name])
	}
	slices.SortStableFunc(ranked, func(a, b query.Counted) int { return cmp.Compare(b.Count, a.Count) })
	return firstValues(f, ranked, int64(len(ranked))), nil
}

func (r readEvents) nameOf(f *catalog.Field, v query.Value) string {
	if f.Masked {
		v = r.Mask(f, v)
	}
	return query.Spell(v)
}

// itemsOf returns the items of a list, or a value by itself.
func itemsOf(v query.Value) []query.Value {
	switch v := v.(type) {
	case nil:
		return nil
	case []query.Value:
		return v
	}
	return []query.Value{v}
}
