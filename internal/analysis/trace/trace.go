// Package trace follows addresses, hosts, users, domains and hashes through every field of a dataset.
//
// One search finds the events that hold an indicator at all. If they are few, they are read, and
// everything else is worked out here. If they are many, the back end counts. A trace that finds
// nothing is believed only once the fields in which one would expect it have proved searchable.
package trace

import (
	"context"
	"math"
	"slices"
	"time"

	"picket/internal/analysis"
	"picket/internal/analysis/ranking"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// fewEvents is how many it is quicker to read than to ask about.
const fewEvents = 500

// A Tracer searches one dataset. Its reader gathers why that may have fallen short.
type Tracer struct {
	ranking.Ranker
	// Scope has a window, and no conditions.
	Scope query.Scope
}

// A Tally counts the events that hold an indicator.
type Tally struct {
	// Count is of those in which it is some field's whole value, and Mentions of the rest.
	Count, Mentions int64
	// First and Last span both kinds. They are zero if they could not be found.
	First, Last time.Time
}

// Total counts both kinds of event.
func (t Tally) Total() int64 { return t.Count + t.Mentions }

// add counts an event that is no earlier than those before it.
func (t *Tally) add(at time.Time, presence query.Presence) {
	if t.Total() == 0 {
		t.First = at
	}
	t.Last = at

	if presence == query.Whole {
		t.Count++
	} else {
		t.Mentions++
	}
}

// A Sighting is how a dataset holds an indicator.
type Sighting struct {
	Tally
	// Fields have it as their whole value, and MentionedIn only inside longer text.
	Fields, MentionedIn []string
	// Parts divide the events by outcome. Without outcomes there is one.
	Parts []Part
}

// Follow finds one indicator. Once its events are counted, a failure costs only details.
func (t Tracer) Follow(ctx context.Context, in query.Indicator) (Sighting, error) {
	wanted := query.NewIndicators(t.Scope.Veil, in)
	holding, found, err := t.pin(ctx, t.Scope, wanted, query.Mentioned)
	if err != nil {
		return Sighting{}, err
	}

	var s Sighting
	if found.Total > 0 {
		s, err = t.describe(ctx, holding, found, wanted)
		if err != nil {
			return Sighting{}, err
		}
	}
	if ctx.Err() != nil && t.Reader.Incomplete != nil { // The deadline has been named already.
		return s, nil
	}
	return s, t.vouch(ctx, wanted, found)
}

func (t Tracer) describe(
	ctx context.Context, holding query.Scope, found query.Result, wanted *query.Indicators,
) (Sighting, error) {
	const undivided = "The count includes any mentions, and the details are missing"
	s := Sighting{Tally: Tally{Count: found.Total}, Fields: found.MatchedIn}

	if found.Total <= fewEvents {
		all, err := t.readFirst(ctx, holding, wanted)
		if err != nil {
			return s, t.Reader.Tolerate(undivided, err)
		}

		s = all.sighting(wanted)
		s.Parts, err = t.divide(ctx, all, all.companions(wanted))
		return s, err
	}

	whole, err := t.findWhole(ctx, holding, found, wanted)
	if err != nil {
		return s, t.Reader.Tolerate(undivided, err)
	}

	s = Sighting{Tally: tallyOf(found, whole), Fields: whole.MatchedIn}
	s.MentionedIn = slices.DeleteFunc(slices.Clone(found.MatchedIn), func(name string) bool {
		return slices.Contains(s.Fields, name)
	})
	return s, t.Reader.Tolerate("The details are missing", t.askDetails(ctx, &s, holding, wanted))
}

// askDetails has the back end work out what there are too many events to read.
func (t Tracer) askDetails(ctx context.Context, s *Sighting, holding query.Scope, wanted *query.Indicators) error {
	all := storedEvents{t.Ranker, holding}
	if err := all.span(ctx, &s.Tally); err != nil {
		return err
	}

	some, err := t.readFirst(ctx, holding, wanted)
	if err != nil {
		return err
	}
	s.Parts, err = t.divide(ctx, all, some.companions(wanted))
	return err
}

// pin finds the events of a scope in which an indicator is present to some degree.
func (t Tracer) pin(
	ctx context.Context, among query.Scope, wanted *query.Indicators, atLeast query.Presence,
) (query.Scope, query.Result, error) {
	return t.Reader.Pin(ctx, among.And(wanted.In(wanted.Fields(t.Scope), atLeast)))
}

// Among returns the events of a scope that Follow would count.
func (t Tracer) Among(ctx context.Context, among query.Scope, in query.Indicator) (query.Scope, error) {
	wanted := query.NewIndicators(t.Scope.Veil, in)
	holding, found, err := t.pin(ctx, among, wanted, query.Mentioned)
	if err != nil {
		return query.Scope{}, err
	}
	return holding, t.vouch(ctx, wanted, found)
}

// findWhole finds, of the events that hold an indicator, those that have it as a whole value.
// The few fields that matched often account for them all, which spares a second search through the rest.
func (t Tracer) findWhole(
	ctx context.Context, holding query.Scope, found query.Result, wanted *query.Indicators,
) (query.Result, error) {
	searched := wanted.Fields(t.Scope)
	matched := slices.DeleteFunc(slices.Clone(searched), func(f *catalog.Field) bool {
		return !slices.Contains(found.MatchedIn, f.Name)
	})
	if len(matched) > 0 && len(matched) < len(searched) {
		_, whole, err := t.Reader.Pin(ctx, holding.And(wanted.In(matched, query.Whole)))
		if err != nil || whole.Total == found.Total {
			return whole, err
		}
	}

	_, whole, err := t.pin(ctx, holding, wanted, query.Whole)
	return whole, err
}

// tallyOf takes the results for any presence, and for a whole one. Events may have arrived between the two.
func tallyOf(holding, whole query.Result) Tally {
	return Tally{Count: whole.Total, Mentions: max(0, holding.Total-whole.Total)}
}

// stream reads some fields of the events in scope. Its caller bounds how many.
func stream(ctx context.Context, r *analysis.Reader, scope query.Scope, fields []*catalog.Field) (query.Stream, error) {
	return r.Stream(ctx, query.Scan{Scope: scope, Columns: catalog.Paths(fields), Most: math.MaxInt})
}
