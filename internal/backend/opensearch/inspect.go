package opensearch

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"time"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// An event that arrives under a mapping has no value that is late for it. So what an inspection has found of some
// indexes and hours holds for as long as their mappings do, and most calls need no request for it.

// One search is for up to mostWitnesses, and reads up to mostInspected values.
const mostWitnesses, mostInspected = 150, 40_000

// errLate reports that a plan has taken for granted what its inspection does not bear out. The next must wait for its own.
var errLate = errors.New("a field may have late values")

// inspect finds out whether the fields of some conditions and counts have late values, or those that decide how
// they are shown. Few have, so the plan goes ahead meanwhile.
func (p *plan) inspect(ctx context.Context, conditions query.And, counted []catalog.Path) error {
	named, others, deciding := p.inspectedFields(conditions, counted)
	if p.layout.blind || p.vacant || len(named)+len(others) == 0 {
		return nil
	}

	p.presumeStored(deciding)

	wide := p.widened()
	inquiries, err := wide.inquiriesInto(ctx, named, others, deciding)
	if err != nil {
		return err
	}

	// To read so few events costs less than to ask whether they need it.
	if g := glanceOf(p.Scope); g != nil && g.isWhole() {
		for _, q := range inquiries {
			p.late[q.witness] = inSome
		}
		return nil
	}

	unknown := p.recall(ctx, inquiries)
	p.admitUnread(p)

	switch {
	case unknown == nil:
		return nil
	case p.waitsForLate:
		err := wide.follow(ctx, unknown)
		maps.Copy(p.late, wide.late)
		p.admitUnread(wide)
		return err
	}

	followed := inBackground(func() error { return wide.follow(ctx, unknown) })
	p.proofs = append(p.proofs, func() error {
		if err := followed(); err != nil {
			return err
		}
		if wide.hasFound(inSome) || wide.hasFound(notInSample) {
			return errLate
		}

		p.admitUnread(wide)
		return nil
	})
	return nil
}

func (p *plan) hasFound(wanted finding) bool {
	return slices.Contains(slices.Collect(maps.Values(p.late)), wanted)
}

// admitUnread says so if an inspection has left events unread. It names no field, since that may be a hidden one.
func (p *plan) admitUnread(inspector *plan) {
	if inspector.hasFound(notInOldest) || inspector.partial {
		p.assume("No value is older than its field's mapping, going by a sample.")
	}
}

// widened returns a plan for all the dataset's events of the whole hours or days that the window touches.
func (p *plan) widened() *plan {
	const shortWindow, day = 6 * time.Hour, 24 * time.Hour

	wide := p.beside()
	wide.looking = true
	wide.base = []wire.Clause{p.inIndexes()}
	wide.parts = p.where
	if !p.HasWindow() {
		return wide
	}

	unit := time.Hour
	if p.Window.End.Sub(p.Window.Start) > shortWindow {
		unit = day
	}

	start := p.Window.Start.Truncate(unit)
	end := p.Window.End.Add(-time.Nanosecond).Truncate(unit).Add(unit)
	wide.base = append(wide.base, p.during(start, end))
	return wide
}

// recall takes the findings that are remembered, and returns the other inquiries.
func (p *plan) recall(ctx context.Context, inquiries []inquiry) []inquiry {
	var unknown []inquiry
	for _, q := range inquiries {
		if found, isKnown := p.inspections.get(q.inspected); isKnown {
			p.late[q.witness] = found
		} else {
			unknown = append(unknown, q)
		}
	}

	if len(unknown) < len(inquiries) { // Their indexes must still be the same.
		p.proofs = append(p.proofs, inBackground(func() error { return p.checkSettings(ctx) }))
	}
	return unknown
}

// follow reads the events of some inquiries, and remembers the findings. The plan keeps all but inNone.
func (p *plan) follow(ctx context.Context, inquiries []inquiry) error {
	groups, err := p.groupInquiries(ctx, inquiries)
	if err != nil {
		return err
	}
	for _, group := range groups {
		if err := p.readFor(ctx, group); err != nil {
			return err
		}
	}

	if !p.partial {
		for _, q := range inquiries {
			p.inspections.put(q.inspected, p.late[q.witness])
		}
	}
	return nil
}

// groupInquiries returns the inquiries whose events are read together. Where that is quick to ask, it drops those without events.
func (p *plan) groupInquiries(ctx context.Context, inquiries []inquiry) ([][]inquiry, error) {
	var asked, lacking []inquiry
	for _, q := range inquiries {
		if q.alone || q.marked {
			asked = append(asked, q)
		} else {
			lacking = append(lacking, q)
		}
	}
	groups := slices.Collect(slices.Chunk(lacking, mostWitnesses))

	for some := range slices.Chunk(asked, mostWitnesses) {
		clauses := eventsOf(some)
		narrowed := p.beside()
		narrowed.parts = append(narrowed.parts, wire.AnyOf(clauses...))

		matching, err := narrowed.whichMatch(ctx, clauses)
		if err != nil {
			return nil, err
		}
		p.partial = p.partial || narrowed.partial

		var marked []inquiry
		for i, q := range some {
			switch {
			case !matching[i]:
			case q.alone:
				groups = append(groups, []inquiry{q})
			default:
				marked = append(marked, q)
			}
		}
		if marked != nil {
			groups = append(groups, marked)
		}
	}
	return groups, nil
}

func eventsOf(inquiries []inquiry) []wire.Clause {
	clauses := make([]wire.Clause, len(inquiries))
	for i, q := range inquiries {
		clauses[i] = q.among
	}
	return clauses
}

// readFor reads the events of some inquiries. If they are too many it reads the oldest, where late values begin.
func (p *plan) readFor(ctx context.Context, inquiries []inquiry) error {
	const mostAskedFor = 8 // Nearly every event lacks one of any more.

	clauses := eventsOf(inquiries)
	among := wire.AnyOf(clauses...)
	if len(inquiries) > mostAskedFor && !inquiries[0].marked {
		among = wire.Everything
	}

	var sources []string
	for _, q := range inquiries {
		sources = append(sources, q.held.source)
	}
	sources = sortedSet(sources)

	s, err := p.openScan(ctx, wire.Request{Query: wire.Noting(p.query(among), clauses), Source: sources})
	if err != nil {
		return err
	}

	most := int64(max(firstBatch, min(mostHits, mostInspected/len(sources))))
	for _, q := range inquiries {
		switch {
		case s.total <= most:
		case q.isLikely:
			p.late[q.witness] = notInSample
		default:
			p.late[q.witness] = notInOldest
		}
	}

	read := 0
	for h, err := range s.hits(ctx) {
		if err != nil {
			return err
		}

		for _, name := range h.Matched {
			if i, err := strconv.Atoi(name); err == nil && i < len(inquiries) && inquiries[i].isShownBy(h.Hit) {
				p.late[inquiries[i].witness] = inSome
			}
		}
		if read++; s.total > most && read == firstBatch {
			return p.readUpToFirstValue(ctx, inquiries[0], h.time)
		}
	}
	return nil
}

// readUpToFirstValue goes on from a clean sample, which ended at some time. If the field was mapped late, the events
// that show it lie before the first that the index has a value for. That those are many is a sign in itself.
func (p *plan) readUpToFirstValue(ctx context.Context, q inquiry, sampled time.Time) error {
	if !q.alone || q.marked || q.isLikely || p.late[q.witness] == inSome {
		return nil
	}

	having := p.beside()
	having.looking = true
	having.parts = append(having.parts, p.confine(q.held.reach(wire.Exists(q.name)), q.indexes))

	first, err := having.first(ctx, time.Time{}, time.Time{}, false)
	if err != nil || (!first.IsZero() && first.Before(sampled)) {
		return err
	}

	if !first.IsZero() {
		q.among = wire.AllOf(q.among, p.during(time.Time{}, millisecondOf(first).Add(time.Millisecond)))
	}
	q.isLikely = true
	return p.readFor(ctx, []inquiry{q})
}
