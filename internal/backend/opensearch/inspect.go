package opensearch

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"strconv"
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

// An inspected is the key of a remembered finding. One from a sample is better if that was the witness's own.
type inspected struct {
	scope [sha256.Size]byte
	witness
	alone bool
}

// A lead is a witness that is yet to be inspected, with its events in the plan's indexes.
type lead struct {
	inspected
	among wire.Clause
}

// inspect finds out which of some tests' fields have late values. A test without a predicate stands for a count.
func (p *plan) inspect(ctx context.Context, tests []query.Test) error {
	if p.layout.blind || p.vacant || tests == nil {
		return nil
	}

	wide := p.widened()
	leads, err := wide.leadsOf(ctx, tests)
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
	groups, err := wide.groupLeads(ctx, unknown)
	if err != nil {
		return err
	}
	for _, group := range groups {
		if err := wide.readLeads(ctx, group); err != nil {
			return err
		}
	}

	if !wide.partial {
		for _, l := range unknown {
			p.inspections.put(l.inspected, p.late[l.witness])
		}
	}
	return nil
}

// widened returns a plan for all the dataset's events of the whole hours or days that the window touches.
func (p *plan) widened() *plan {
	const shortWindow, day = 6 * time.Hour, 24 * time.Hour

	wide := *p
	wide.looking = true
	wide.incomplete = nil
	wide.base = []wire.Clause{p.inIndexes()}
	wide.parts = p.where
	if !p.HasWindow() {
		return &wide
	}

	unit := time.Hour
	if p.Window.End.Sub(p.Window.Start) > shortWindow {
		unit = day
	}

	start := p.Window.Start.Truncate(unit)
	end := p.Window.End.Add(-time.Nanosecond).Truncate(unit).Add(unit)
	wide.base = append(wide.base, p.during(start, end))
	return &wide
}

// leadsOf returns a lead for each witness that the plan has no finding of.
func (p *plan) leadsOf(ctx context.Context, tests []query.Test) ([]lead, error) {
	events, err := json.Marshal([]any{p.query(), p.identities(ctx)})
	if err != nil {
		return nil, err
	}
	scope := sha256.Sum256(events)

	named := namedFields(tests)
	seen := map[*catalog.Field]bool{}

	var leads []lead
	for _, t := range tests {
		if seen[t.Field] {
			continue
		}
		seen[t.Field] = true

		alone := len(named) <= mostNamed && slices.Contains(named, t.Field)
		for _, v := range p.variants(t.Field) {
			if !v.mapped() && !t.InSearch { // The answer says so, unless findUnmapped has found it.
				continue
			}

			for _, w := range p.witnesses(t.Field, v.indexed) {
				_, isKnown := p.late[w]
				isNamedTwin := alone && w.isMultiField()
				if isKnown || (p.areImported(v.indexes) && !isNamedTwin) {
					continue
				}

				p.late[w] = inNone
				leads = append(leads, lead{inspected{scope, w, alone}, p.confine(w.events(), v.indexes)})
			}
		}
	}
	return leads, nil
}

func namedFields(tests []query.Test) []*catalog.Field {
	var named []*catalog.Field
	for _, t := range tests {
		if !t.InSearch && !slices.Contains(named, t.Field) {
			named = append(named, t.Field)
		}
	}
	return named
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
		narrowed := *p
		narrowed.parts = append(slices.Clip(p.parts), wire.AnyOf(clauses...))

		matching, err := narrowed.whichMatch(ctx, clauses)
		if err != nil {
			return nil, err
		}
		p.partial = narrowed.partial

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
	if s.total > most {
		for _, l := range leads {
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
			break
		}
	}
	return nil
}

// inspectFor inspects the fields of some conditions and counts, and the hidden ones whose values those could repeat.
func (p *plan) inspectFor(ctx context.Context, conditions query.And, counted []catalog.Path) error {
	tests := slices.Collect(query.Tests(conditions))
	for _, path := range counted {
		tests = append(tests, query.Test{Path: path})
	}

	if slices.ContainsFunc(tests, func(t query.Test) bool { return !t.Fixed && query.IsVeiled(t.Field) }) {
		for _, path := range catalog.Paths(p.Hidden) {
			tests = append(tests, query.Test{Path: path, InSearch: true})
		}
	}
	return p.inspect(ctx, tests)
}
