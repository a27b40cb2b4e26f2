package processes

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"picket/internal/analysis"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
)

const (
	// mostLives bounds the starts and ends that one request reads for some ids.
	mostLives = 10_000
	// mostChildren bounds the starts that are read for one level below.
	mostChildren = 500
)

// Reach is how far before and after the picked events their relatives are looked for.
const Reach = 30 * window.Day

// A lookup reads into a history the events that bear some ids.
type lookup struct {
	*eventReader
	history *history

	// everything has the caller's dataset, and none of the caller's conditions.
	everything query.Scope
	// first and last are the times of the picked events.
	first, last time.Time
	// reaches holds the reach in use, then the shorter ones for a log that is too busy.
	reaches []window.Span

	loadedGUIDs map[string]bool
	loadedSlots map[slot]bool
	completed   map[*Process]bool
}

func newLookup(r *analysis.Reader, scope query.Scope) (*lookup, error) {
	events, err := newEventReader(r, scope.Dataset)
	return &lookup{
		eventReader: events,
		history:     newHistory(),
		everything:  scope.Bare(),
		reaches:     []window.Span{Reach, window.Day, window.Span(time.Hour)},
		loadedGUIDs: map[string]bool{},
		loadedSlots: map[slot]bool{},
		completed:   map[*Process]bool{},
	}, err
}

// within returns the scope of the events in reach that meet some conditions.
func (l *lookup) within(conditions ...query.Node) query.Scope {
	reach := l.reaches[0].Duration()
	scope := l.everything.And(conditions...)
	scope.Window = window.Window{Start: l.first.Add(-reach), End: l.last.Add(reach)}

	if retention := scope.Dataset.Retention; retention > 0 {
		oldest := slices.MinFunc([]time.Time{l.first, l.Now.Add(-retention.Duration())}, time.Time.Compare)
		scope.Window.Start = slices.MaxFunc([]time.Time{scope.Window.Start, oldest}, time.Time.Compare)
	}
	return scope
}

// checkMasks looks once whether the log store masks a field that the lookups test, which spares each of them that.
// Any that it does mask is left to the lookup that tests it, to refuse.
func (l *lookup) checkMasks(ctx context.Context) error {
	var fields []*catalog.Field
	for _, log := range l.logs {
		fields = slices.Concat(fields, log.Host)
		for _, ids := range []catalog.ProcessFields{log.Self, log.Parent, log.Actor} {
			fields = slices.Concat(fields, ids.GUID, ids.PID)
		}
		for test := range query.Tests(query.And{log.isStart, log.isEnd}) {
			fields = append(fields, test.Field)
		}
	}

	masked, err := l.Unsearchable(ctx, l.within(), fields)
	if refusal.Is(err, refusal.OverLimit) { // The lookups will shorten their reach.
		return nil
	}
	if err != nil {
		return err
	}

	isMasked := func(f *catalog.Field) bool { return slices.Contains(masked, f) }
	l.everything.Searchable = slices.DeleteFunc(fields, isMasked)
	return nil
}

// load reads every start and end that bears an id of some processes, unless it has been read.
func (l *lookup) load(ctx context.Context, wanted []Description) error {
	wanted = slices.DeleteFunc(slices.Clone(wanted), func(d Description) bool {
		return (d.guid == "" || l.loadedGUIDs[d.guid]) && (d.PID.Value == nil || l.loadedSlots[d.slot()])
	})
	if len(wanted) == 0 {
		return nil
	}
	for _, d := range wanted {
		l.loadedGUIDs[d.guid] = true
		l.loadedSlots[d.slot()] = true
	}

	var byID query.Or
	byHost := query.Or{l.onHosts(wanted)}
	for _, log := range l.logs {
		actor, _ := log.actor()
		byGUID := hasGUID(log.Self.GUID, wanted...)

		byID = append(byID, query.And{log.isStart, query.Or{byGUID, hasPID(log.Self.PID, wanted...)}})
		byID = append(byID, query.And{log.isEnd, hasPID(actor.PID, wanted...)})
		byHost = append(byHost, byGUID)
	}

	events, err := l.readAll(ctx, byID, byHost)
	for _, e := range events {
		l.history.record(e)
	}
	return err
}

// complete finds the twins of starts that lack one of the ids, and so cannot be looked up by it.
func (l *lookup) complete(ctx context.Context, all []*Process) error {
	hasGUIDs := slices.ContainsFunc(l.logs, func(log log) bool { return log.Self.GUID != nil })

	var parents []Description
	var siblings query.Or
	for _, p := range all {
		lacksID := p.PID.Value == nil || (hasGUIDs && p.guid == "")
		if l.completed[p] || !lacksID || len(p.sources) != 1 || p.parent.PID.Value == nil {
			continue
		}
		l.completed[p] = true
		parents = append(parents, p.parent)

		// Twice the gap gives each neighbour its own twin too.
		nearby := l.everything.Around(p.Time.Add(-2*siblingGap), p.Time.Add(2*siblingGap))
		for _, log := range l.logs {
			siblings = append(siblings, query.And{log.isStart, hasPID(log.Parent.PID, p.parent), nearby})
		}
	}
	if siblings == nil {
		return nil
	}

	events, _, err := l.read(ctx, l.within(siblings, l.onHosts(parents)), bound{most: mostLives})
	for _, e := range events {
		l.history.record(e)
	}
	return err
}

// readAll reads every event in reach that meets some conditions. It shortens the reach until it can.
func (l *lookup) readAll(ctx context.Context, conditions ...query.Node) ([]event, error) {
	for {
		events, _, err := l.read(ctx, l.within(conditions...), bound{most: mostLives, refuse: true})
		refused, isRefusal := errors.AsType[*refusal.Refusal](err)
		if !isRefusal || refused.Reason != refusal.OverLimit || len(l.reaches) == 1 {
			return events, err
		}

		l.reaches = l.reaches[1:]
	}
}

// noteReach says so if the reach was shortened.
func (l *lookup) noteReach() {
	if reach := l.reaches[0]; reach < Reach {
		l.Note(fmt.Sprintf("These process ids are used so often that relatives were looked for "+
			"only within %s of the picked events.", reach))
	}
}

// childrenOf returns the children of some processes, oldest first.
func (l *lookup) childrenOf(ctx context.Context, parents []*Process) ([]*Process, error) {
	var wanted []Description
	for _, p := range parents {
		wanted = append(wanted, p.Description)
	}
	if err := l.load(ctx, wanted); err != nil {
		return nil, err
	}

	var byID query.Or
	byHost := query.Or{l.onHosts(wanted)}
	for _, log := range l.logs {
		byGUID := hasGUID(log.Parent.GUID, wanted...)
		byHost = append(byHost, byGUID)

		toParents := query.Or{byGUID}
		for _, p := range parents {
			toParents = append(toParents, query.And{hasPID(log.Parent.PID, p.Description), l.whileHeld(p)})
		}
		byID = append(byID, query.And{log.isStart, toParents})
	}

	events, total, err := l.read(ctx, l.within(byID, byHost), bound{most: mostChildren})
	if total > mostChildren {
		l.Note(fmt.Sprintf("One level has %d start events, of which the first %d were read. "+
			"Count them with top_values, or pick some with filters.", total, mostChildren))
	}

	var started []*Process
	for _, e := range events {
		if p := l.history.record(e); p != nil && !slices.Contains(started, p) {
			started = append(started, p)
		}
	}
	isStranger := func(p *Process) bool { return !slices.Contains(parents, l.history.parentOf(p)) }
	return slices.DeleteFunc(started, isStranger), err
}

// whileHeld tests for the time in which no other process is known to have held a process's slot.
func (l *lookup) whileHeld(p *Process) query.Node {
	reach := l.within().Window
	holder, next := around(l.history.holders(&p.Description, nil), p.Time)
	if holder != nil {
		reach.Start = holder.Time.Add(-disorder)
	}
	if next != nil {
		reach.End = next.Time.Add(disorder)
	}
	return l.everything.Around(reach.Start, reach.End)
}
