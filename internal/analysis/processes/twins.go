package processes

import (
	"slices"
	"strings"
	"time"
)

// Twins are events of one start: Sysmon's and the Security log's, or an event and its copy.
const (
	// twinGap is how far apart two sources may log one start, or one end. Collectors stamp events as they arrive.
	twinGap = time.Minute
	// siblingGap is the same for starts that only their parent ties together.
	siblingGap = 10 * time.Second
)

// twinOf returns the process of which another event has told the same start, or nil.
func (h *history) twinOf(e event) *Process {
	for _, p := range h.byGUID[e.self.guid] {
		if p.mayHaveStartedIn(&e) {
			return p
		}
	}

	var nearest *Process
	gap := func(p *Process) time.Duration { return p.Time.Sub(e.time).Abs() }
	for _, p := range slices.Concat(h.bySlot[e.self.slot()], h.byParent[e.parent.slot()]) {
		if (nearest == nil || gap(p) < gap(nearest)) && p.isToldBy(&e, gap(p)) {
			nearest = p
		}
	}

	if nearest != nil && (nearest.PID.Value == nil) != (e.self.PID.Value == nil) {
		nearest.pairedByParent = true
	}
	return nearest
}

// hasLookalike reports whether a parent started the same command again at about the same time.
func (h *history) hasLookalike(p *Process) bool {
	return slices.ContainsFunc(startedAmong(h.byParent[p.parent.slot()], p), func(other *Process) bool {
		isClose := other.Time.Sub(p.Time).Abs() <= siblingGap
		isAlike := other.mayRunSame(&p.Description) && agree(other.plainCommand(), p.plainCommand())
		return isClose && isAlike && other.parent.sharesSlot(&p.parent)
	})
}

// mayHaveStartedIn reports whether nothing in a start says that it is another.
// A process that replaces its command keeps its ids, and its log then tells of two starts.
func (p *Process) mayHaveStartedIn(e *event) bool {
	isReplaced := slices.Equal(p.sources, []source{e.source}) && !agree(p.plainCommand(), e.self.plainCommand())
	return p.Evidence == FromStart && p.mayBe(&e.self) && !isReplaced
}

// isToldBy reports whether a start that was logged some time apart is this process's.
func (p *Process) isToldBy(e *event, gap time.Duration) bool {
	isRepeat := gap > 0 && slices.Contains(p.sources, e.source)
	if gap > twinGap || isRepeat || !p.mayHaveStartedIn(e) {
		return false
	}
	if p.PID.Value != nil && e.self.PID.Value != nil {
		return p.sharesSlot(&e.self) && agree(p.parent.PID.text(), e.parent.PID.text())
	}

	// Some shippers lose the process id of Sysmon's starts.
	isNamed := p.names != nil && e.self.names != nil
	return gap <= siblingGap && isNamed &&
		p.parent.sharesSlot(&e.parent) && agree(p.plainCommand(), e.self.plainCommand())
}

// plainCommand is empty if the command is not known, or masked.
func (d *Description) plainCommand() string {
	if d.Command.Value == nil || d.Command.Field.Masked {
		return ""
	}
	return strings.Join(strings.Fields(d.Command.text()), " ")
}

// takeStart prefers what the source that comes first in the catalog says.
func (p *Process) takeStart(e event) {
	if len(p.sources) == 0 || e.source.precedes(p.sources[0]) {
		p.Description = e.self.completedBy(p.Description)
		p.parent = e.parent.completedBy(p.parent)
		p.EventID = e.id
		p.sources = slices.Insert(p.sources, 0, e.source)
	} else {
		p.Description = p.completedBy(e.self)
		p.parent = p.parent.completedBy(e.parent)
		p.sources = append(p.sources, e.source)
	}

	if e.time.Before(p.Time) {
		p.Time = e.time
	}
}

func (s source) precedes(other source) bool {
	return s.log < other.log || (s.log == other.log && !s.lacksGUID && other.lacksGUID)
}
