package opensearch

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// An event that arrives under a mapping has no value that is late for it. So what an inspection has found of some
// indexes and hours holds for as long as their mappings do, and most calls need no request for it.

const (
	// mostNamed fields are each inspected by themselves, and any more together, mostWitnesses at a time.
	mostNamed, mostWitnesses = 4, 150
	// mostInspected is how many values are read at once for that.
	mostInspected = 40_000
)

// An inspected is the key of a remembered finding.
type inspected struct {
	scope [sha256.Size]byte
	witness
	// alone is set if the witness gets a sample of its own.
	alone bool
	// isLikely is set if the mapping gives a sign of a change, so that a clean sample does not settle it.
	isLikely bool
}

// A lead is a witness that is yet to be inspected, with its events in some indexes.
type lead struct {
	inspected
	indexes []string
	among   wire.Clause
}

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
	leads, err := wide.leadsOf(ctx, named, others, deciding)
	if err != nil {
		return err
	}

	// To read so few events costs less than to ask whether they need it.
	if g := glanceOf(p.Scope); g != nil && g.isWhole() {
		for _, l := range leads {
			p.late[l.witness] = inSome
		}
		return nil
	}

	unknown := p.recall(ctx, leads)
	switch {
	case unknown == nil:
		return nil
	case p.waitsForLate:
		err := wide.follow(ctx, unknown)
		maps.Copy(p.late, wide.late)
		return err
	}

	p.proofs = append(p.proofs, inBackground(func() error {
		if err := wide.follow(ctx, unknown); err != nil || len(wide.late) == 0 {
			return err
		}
		return errLate
	}))
	return nil
}

// inspectedFields returns those that are named or counted, and the others. Of either, deciding are those that decide
// how another is shown: its kin, and the hidden fields that it could repeat.
func (p *plan) inspectedFields(conditions query.And, counted []catalog.Path) (named, others, deciding []*catalog.Field) {
	tests := slices.Collect(query.Tests(conditions))
	for _, path := range counted {
		tests = append(tests, query.Test{Path: path})
	}

	isNamed := map[*catalog.Field]bool{}
	for _, t := range tests {
		isNamed[t.Field] = isNamed[t.Field] || !t.InSearch
	}

	var veiled []*catalog.Field
	for _, t := range tests {
		if !t.Fixed && query.IsVeiled(t.Field) {
			veiled = append(veiled, t.Field)
		}
	}

	deciding = p.kinOfAll(veiled)
	for _, f := range p.Hidden {
		if veiled != nil && !isNamed[f] {
			deciding = append(deciding, f)
		}
	}
	for _, f := range deciding {
		if !isNamed[f] {
			isNamed[f] = false
		}
	}

	byName := func(a, b *catalog.Field) int { return strings.Compare(a.Name, b.Name) }
	for _, f := range slices.SortedFunc(maps.Keys(isNamed), byName) {
		if isNamed[f] {
			named = append(named, f)
		} else {
			others = append(others, f)
		}
	}
	return named, others, deciding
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

func (p *plan) leadsOf(ctx context.Context, named, others, deciding []*catalog.Field) ([]lead, error) {
	events, err := json.Marshal([]any{p.query(), p.identities(ctx)})
	if err != nil {
		return nil, err
	}
	scope := sha256.Sum256(events)

	var leads []lead
	for i, f := range slices.Concat(named, others) {
		isNamed := i < len(named)
		alone := isNamed && len(named) <= mostNamed

		for _, v := range p.variants(f) {
			indexes := p.inspectedIn(f, v, isNamed, slices.Contains(p.Hidden, f) || slices.Contains(deciding, f))
			isImported := p.areImported(indexes)

			for _, w := range p.witnesses(f, v.indexed) {
				isNamedTwin := isNamed && w.isMultiField()
				if len(indexes) == 0 || (isImported && !isNamedTwin) {
					continue
				}

				isLikely := !w.marked && (isNamedTwin || p.anyLenient(indexes, w.held.source))
				leads = append(leads, lead{inspected{scope, w, alone, isLikely}, indexes, p.confine(w.events(), indexes)})
			}
		}
	}
	return leads, nil
}

// inspectedIn returns those of a variant's indexes of which nothing else would find out that they store a field.
func (p *plan) inspectedIn(f *catalog.Field, v variant, isNamed, isDeciding bool) []string {
	switch {
	case v.mapped():
		return v.indexes
	case isDeciding && p.anyLenient(v.indexes, f.Name): // See presumeStored.
		return nil
	case isDeciding:
		return v.indexes
	case isNamed: // The answer says so, unless findUnmapped has found it.
		return nil
	}

	read := p.mayStore(f, v)
	return slices.DeleteFunc(slices.Clone(v.indexes), func(index string) bool { return slices.Contains(read, index) })
}

// presumeStored is for deciding fields that an index may store without mapping them. Any event, however new, could have one.
func (p *plan) presumeStored(fields []*catalog.Field) {
	for _, f := range fields {
		for _, v := range p.variants(f) {
			if v.mapped() || !p.anyLenient(v.indexes, f.Name) {
				continue
			}
			for _, w := range p.witnesses(f, v.indexed) {
				p.late[w] = inSome
			}
		}
	}
}

// anyLenient reports whether one of some indexes would not map a field by itself.
func (p *plan) anyLenient(indexes []string, field string) bool {
	return slices.ContainsFunc(indexes, func(index string) bool { return p.layout.traits[index].isLenientWith(field) })
}

// areImported reports whether picket has made some indexes. It maps each field before the first event that has it.
func (p *plan) areImported(indexes []string) bool {
	return !slices.ContainsFunc(indexes, func(index string) bool { return !p.layout.traits[index].imported })
}

// confine keeps a clause to some of the plan's indexes.
func (p *plan) confine(c wire.Clause, indexes []string) wire.Clause {
	if len(indexes) == len(p.indexes) {
		return c
	}
	return wire.AllOf(wire.InIndexes(indexes...), c)
}

// recall takes the findings that are remembered, and returns the other leads.
func (p *plan) recall(ctx context.Context, leads []lead) []lead {
	var unknown []lead
	for _, l := range leads {
		if found, isKnown := p.inspections.get(l.inspected); isKnown {
			p.late[l.witness] = found
		} else {
			unknown = append(unknown, l)
		}
	}

	if len(unknown) < len(leads) { // Their indexes must still be the same.
		p.proofs = append(p.proofs, inBackground(func() error { return p.checkSettings(ctx) }))
	}
	return unknown
}

// follow reads the events of some leads, and remembers the findings. The plan keeps all but inNone.
func (p *plan) follow(ctx context.Context, leads []lead) error {
	groups, err := p.groupLeads(ctx, leads)
	if err != nil {
		return err
	}
	for _, group := range groups {
		if err := p.readLeads(ctx, group); err != nil {
			return err
		}
	}

	if !p.partial {
		for _, l := range leads {
			p.inspections.put(l.inspected, p.late[l.witness])
		}
	}
	return nil
}

// groupLeads returns the leads whose events are read together. Where that is quick to ask, it drops those without events.
func (p *plan) groupLeads(ctx context.Context, leads []lead) ([][]lead, error) {
	var asked, lacking []lead
	for _, l := range leads {
		if l.alone || l.marked {
			asked = append(asked, l)
		} else {
			lacking = append(lacking, l)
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

		var marked []lead
		for i, l := range some {
			switch {
			case !matching[i]:
			case l.alone:
				groups = append(groups, []lead{l})
			default:
				marked = append(marked, l)
			}
		}
		if marked != nil {
			groups = append(groups, marked)
		}
	}
	return groups, nil
}

func eventsOf(leads []lead) []wire.Clause {
	clauses := make([]wire.Clause, len(leads))
	for i, l := range leads {
		clauses[i] = l.among
	}
	return clauses
}

// readLeads reads the events of some leads. If they are too many it reads the oldest, where late values begin.
func (p *plan) readLeads(ctx context.Context, leads []lead) error {
	const mostAskedFor = 8 // Nearly every event lacks one of any more.

	clauses := eventsOf(leads)
	among := wire.AnyOf(clauses...)
	if len(leads) > mostAskedFor && !leads[0].marked {
		among = wire.Everything
	}

	var sources []string
	for _, l := range leads {
		sources = append(sources, l.held.source)
	}
	sources = sortedSet(sources)

	s, err := p.openScan(ctx, wire.Request{Query: wire.Noting(p.query(among), clauses), Source: sources})
	if err != nil {
		return err
	}

	most := int64(max(firstBatch, min(mostHits, mostInspected/len(sources))))
	for _, l := range leads {
		if s.total > most && l.isLikely {
			p.late[l.witness] = notInSample
		}
	}

	read := 0
	for h, err := range s.hits(ctx) {
		if err != nil {
			return err
		}

		for _, name := range h.Matched {
			if i, err := strconv.Atoi(name); err == nil && i < len(leads) && leads[i].isShownBy(h.Hit) {
				p.late[leads[i].witness] = inSome
			}
		}
		if read++; s.total > most && read == firstBatch {
			return p.readUpToFirstValue(ctx, leads[0], h.time)
		}
	}
	return nil
}

// readUpToFirstValue goes on from a clean sample, which ended at some time. If the field was mapped late, the events
// that show it lie before the first that the index has a value for. That those are many is a sign in itself.
func (p *plan) readUpToFirstValue(ctx context.Context, l lead, sampled time.Time) error {
	if !l.alone || l.marked || l.isLikely || p.late[l.witness] == inSome {
		return nil
	}

	having := p.beside()
	having.looking = true
	having.parts = append(having.parts, p.confine(l.held.reach(wire.Exists(l.name)), l.indexes))

	first, err := having.first(ctx, time.Time{}, time.Time{}, false)
	if err != nil || (!first.IsZero() && first.Before(sampled)) {
		return err
	}

	if !first.IsZero() {
		l.among = wire.AllOf(l.among, p.during(time.Time{}, millisecondOf(first).Add(time.Millisecond)))
	}
	l.isLikely = true
	return p.readLeads(ctx, []lead{l})
}
