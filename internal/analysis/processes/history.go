package processes

import (
	"cmp"
	"slices"
	"time"
)

// disorder is how far an event may be logged before the start of its process, or after the end.
const disorder = time.Second

// A history holds the starts and ends that have been read. It is right about an id once it has all that bear it.
type history struct {
	// byGUID and bySlot hold inferred processes too. A GUID has several if its process ran another program.
	byGUID map[string][]*Process
	bySlot map[slot][]*Process
	// byParent has the processes under their parent's slot.
	byParent map[slot][]*Process
	ends     map[slot][]event
	// byEvent has each start's process, and nil for each end.
	byEvent map[eventKey]*Process
}

// An eventKey has the time, since two indexes may use one id.
type eventKey struct {
	id   string
	time int64
}

func newHistory() *history {
	return &history{
		byGUID:   map[string][]*Process{},
		bySlot:   map[slot][]*Process{},
		byParent: map[slot][]*Process{},
		ends:     map[slot][]event{},
		byEvent:  map[eventKey]*Process{},
	}
}

// record takes in a start or an end, once. It returns the process of a start.
func (h *history) record(e event) *Process {
	key := eventKey{e.id, e.time.UnixNano()}
	if p, isKnown := h.byEvent[key]; isKnown || e.role == acts {
		return p
	}

	if e.role == ends {
		h.ends[e.self.slot()] = append(h.ends[e.self.slot()], e)
		h.byEvent[key] = nil
		return nil
	}

	p := h.twinOf(e)
	if p == nil {
		p = &Process{Evidence: FromStart, Time: e.time}
	}
	p.takeStart(e)
	h.index(p)
	h.byEvent[key] = p
	return p
}

func (h *history) index(p *Process) {
	if p.guid != "" {
		file(h.byGUID, p.guid, p)
	}
	if p.PID.Value != nil {
		file(h.bySlot, p.slot(), p)
	}
	if p.parent.PID.Value != nil {
		file(h.byParent, p.parent.slot(), p)
	}
}

func file[K comparable](index map[K][]*Process, key K, p *Process) {
	if !slices.Contains(index[key], p) {
		index[key] = append(index[key], p)
	}
}

// parentOf returns nil if no event gives an id for the parent.
func (h *history) parentOf(child *Process) *Process {
	if !child.parent.hasID() {
		return nil
	}
	if parent := h.started(&child.parent, child.Time, child); parent != nil {
		parent.PID = parent.PID.or(child.parent.PID) // Its own start may lack it.
		return parent
	}

	seen := Process{Description: child.parent, Evidence: FromChild, Time: child.Time, EventID: child.EventID}
	return h.infer(seen, child)
}

// behind returns the process that an event is of.
func (h *history) behind(e event) *Process {
	if p := h.record(e); p != nil {
		return p
	}
	if p := h.started(&e.self, e.time, nil); p != nil {
		return p
	}

	seen := Process{Description: e.self, Evidence: FromActivity, Time: e.time, EventID: e.id, parent: e.parent}
	return h.infer(seen, nil)
}

// started returns the process with a logged start that a description meant at some time, or nil.
func (h *history) started(d *Description, at time.Time, except *Process) *Process {
	if runs := startedAmong(h.byGUID[d.guid], except); len(runs) > 0 {
		before, after := around(runs, at)
		return cmp.Or(before, after)
	}

	before, after := around(h.holders(d, except), at)
	if before != nil && before.mayBe(d) && !h.hasEnded(before, at.Add(-disorder)) {
		return before
	}

	isNamed := after != nil && after.names != nil && d.names != nil
	if isNamed && after.mayBe(d) && after.Time.Sub(at) < disorder {
		return after
	}
	return nil
}

// holders returns the processes that were logged to start in a description's slot.
func (h *history) holders(d *Description, except *Process) []*Process {
	isElsewhere := func(p *Process) bool { return !p.sharesSlot(d) }
	return slices.DeleteFunc(startedAmong(h.bySlot[d.slot()], except), isElsewhere)
}

func startedAmong(all []*Process, except *Process) []*Process {
	return slices.DeleteFunc(slices.Clone(all), func(p *Process) bool { return p == except || p.Evidence != FromStart })
}

// around returns the last process to start up to a time, and the first after it. Either may be nil.
func around(all []*Process, at time.Time) (before, after *Process) {
	for _, p := range all {
		if p.Time.After(at) {
			if after == nil || p.Time.Before(after.Time) {
				after = p
			}
		} else if before == nil || !p.Time.Before(before.Time) {
			before = p
		}
	}
	return before, after
}

// hasEnded reports whether a process's slot was given up between its time and a later one.
func (h *history) hasEnded(p *Process, by time.Time) bool {
	return slices.ContainsFunc(h.ends[p.slot()], func(end event) bool {
		if end.time.Before(p.Time) || !end.time.Before(by) || !p.sharesSlot(&end.self) {
			return false
		}
		// Soon after a start, another's end is that of the slot's last holder, logged late.
		return p.mayBe(&end.self) || end.time.Sub(p.Time) > twinGap
	})
}

// infer returns the one process that stands for all sightings of a run whose start is not logged.
func (h *history) infer(seen Process, except *Process) *Process {
	candidates := slices.Concat(h.byGUID[seen.guid], h.bySlot[seen.slot()])
	i := slices.IndexFunc(candidates, func(p *Process) bool {
		return p != except && p.Evidence != FromStart && h.isSameRun(p, &seen)
	})
	if i < 0 {
		h.index(&seen)
		return &seen
	}

	p := candidates[i]
	p.Description = p.completedBy(seen.Description)
	p.parent = p.parent.completedBy(seen.parent)
	if seen.Evidence > p.Evidence {
		p.Evidence = seen.Evidence
		p.EventID = seen.EventID
	}
	h.index(p)
	return p
}

// isSameRun reports whether nothing that is logged sets two sightings apart.
func (h *history) isSameRun(a, b *Process) bool {
	if a.guid != "" && a.guid == b.guid {
		return true
	}
	if !a.sharesSlot(&b.Description) || !a.mayBe(&b.Description) {
		return false
	}

	if b.Time.Before(a.Time) {
		a, b = b, a
	}
	_, next := around(h.holders(&a.Description, nil), a.Time)
	return (next == nil || next.Time.After(b.Time)) && !h.hasEnded(a, b.Time.Add(-disorder))
}

// link returns each process's parent, except where that would close a circle.
func (h *history) link(all []*Process) map[*Process]*Process {
	parents := map[*Process]*Process{}
	for _, p := range all {
		parent := h.parentOf(p)

		above := parent
		for above != nil && above != p {
			above = parents[above]
		}
		if above == nil {
			parents[p] = parent
		}
	}
	return parents
}
