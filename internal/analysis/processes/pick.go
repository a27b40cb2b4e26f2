package processes

import (
	"context"
	"fmt"
	"slices"
	"time"

	"picket/internal/core/query"
)

// These bound the matching events that are read to pick processes.
const (
	mostStarts = 500
	mostOthers = 10_000
)

// pick returns the processes behind the events in scope: those of starts first, and each kind oldest first.
func (s *search) pick(ctx context.Context) ([]*Process, error) {
	matched, err := s.matches(ctx)
	if err != nil {
		return nil, err
	}

	leads := s.firstLeads(s.leads(matched))
	if len(leads) == 0 {
		return nil, nil
	}

	var wanted []Description
	var times []time.Time
	for _, lead := range leads {
		wanted = append(wanted, lead.self, *lead.subject())
		times = append(times, lead.time)
	}
	s.first = slices.MinFunc(times, time.Time.Compare)
	s.last = slices.MaxFunc(times, time.Time.Compare)
	if err := s.checkMasks(ctx); err != nil {
		return nil, err
	}
	if err := s.load(ctx, wanted); err != nil {
		return nil, err
	}

	var picked []*Process
	for _, lead := range leads {
		p := s.history.behind(lead.event)
		if lead.toParent {
			p = s.history.parentOf(p)
		}
		if p != nil && !s.picked[p] {
			s.picked[p] = true
			picked = append(picked, p)
		}
	}

	s.Picked = len(picked)
	picked = picked[:min(len(picked), s.request.Most+1)]
	return picked, s.complete(ctx, picked)
}

// matches reads the events in scope that name a process. Starts are read apart, so that no flood hides them.
func (s *search) matches(ctx context.Context) ([]event, error) {
	scope, found, err := s.Pin(ctx, s.request.Scope)
	s.Matched = found.Total
	if err != nil || found.Total == 0 {
		return nil, err
	}

	var isStart, hasActor query.Or
	for _, l := range s.logs {
		isStart = append(isStart, l.isStart)

		actor, _ := l.actor()
		for _, f := range slices.Concat(actor.GUID, actor.PID) {
			hasActor = append(hasActor, query.Has(f))
		}
	}

	started, startCount, err := s.read(ctx, scope.And(isStart), bound{most: mostStarts})
	if err != nil || int64(len(started)) == found.Total {
		return started, err
	}
	others, otherCount, err := s.read(ctx, scope.And(query.Not{Of: isStart}, hasActor), bound{most: mostOthers})

	events := slices.Concat(started, others)
	if total := startCount + otherCount; total > int64(len(events)) {
		s.Note(fmt.Sprintf("Processes were picked from %d of the %d events that name one. "+
			"Narrow the window, or add filters.", len(events), total))
	}
	return events, err
}

// A lead is an event that picks its process, or that process's parent.
type lead struct {
	event
	toParent bool
}

func (l *lead) subject() *Description {
	if l.toParent {
		return &l.parent
	}
	return &l.self
}

// leads decides which process each event picks.
//
// Words that an event has only in its parent's fields pick the parent. And words that name a program
// pick just the processes that have them, not each one that opened that program or wrote its name.
func (s *search) leads(events []event) []lead {
	phrases := wordsOf(s.request.Scope.Phrases)
	programs := slices.DeleteFunc(slices.Clone(phrases), func(w query.Words) bool {
		return !slices.ContainsFunc(events, func(e event) bool { return e.self.isNamed(w) || e.parent.isNamed(w) })
	})
	if len(programs) > 0 {
		phrases = programs
	}

	var leads []lead
	for _, e := range events {
		inSelf := s.holdsAny(&e.self, phrases)
		l := lead{event: e, toParent: !inSelf && s.holdsAny(&e.parent, phrases)}

		switch {
		case len(programs) > 0 && !inSelf && !l.toParent:
			s.Mentions++
		case l.subject().hasID():
			leads = append(leads, l)
		}
	}
	return leads
}

// firstLeads keeps the leads to a few more ids than the tree has room for: one process may go by two.
func (s *search) firstLeads(leads []lead) []lead {
	type id struct {
		guid string
		slot slot
	}
	most := 2 * (s.request.Most + 1)

	kept := map[id]bool{}
	return slices.DeleteFunc(leads, func(l lead) bool {
		subject := id{l.subject().guid, l.subject().slot()}
		if !kept[subject] && len(kept) == most {
			s.Note("More processes match than were picked. Narrow the window, or add filters.")
			return true
		}
		kept[subject] = true
		return false
	})
}

func wordsOf(phrases []string) []query.Words {
	words := make([]query.Words, len(phrases))
	for i, phrase := range phrases {
		words[i] = query.NewWords(phrase)
	}
	return words
}

func (d *Description) isNamed(w query.Words) bool {
	return slices.ContainsFunc(d.names, func(name string) bool { return hasWords(name, w) })
}

// holdsAny looks only at what the caller may read of a process.
func (s *search) holdsAny(d *Description, phrases []query.Words) bool {
	return slices.ContainsFunc(phrases, func(w query.Words) bool {
		for _, cell := range []Cell{d.Image, d.Command, d.User, d.PID} {
			if cell.Value != nil && !cell.Field.Masked && hasWords(s.Veil.Redact(cell.text()), w) {
				return true
			}
		}
		return hasWords(d.guid, w) || d.isNamed(w)
	})
}

func hasWords(text string, w query.Words) bool { return query.Test{Predicate: w}.Holds(text) }
