package opensearch

import (
	"context"
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

const (
	// fewEvents are read at once: narrowing them further would cost more than it saves.
	fewEvents = 2000
	// mostClauses leaves room within the engines' limit of 1,024 for one query.
	mostClauses = 900
)

// require narrows the plan's query to the events that meet some conditions, and returns what it decided.
// Those that the engine answers exactly and cheaply go first, and so narrow the work on the others.
func (p *plan) require(ctx context.Context, nodes query.And) (*decision, error) {
	each, err := p.compileEach(nodes, false)
	if err != nil {
		return nil, err
	}

	if err := p.checkSuspected(ctx, each); err != nil {
		return nil, err
	}

	var open []condition
	room := mostStates
	for _, c := range each {
		f := c.fit()
		states := statesIn(f.sure)
		isExact := f.exact && !slices.ContainsFunc(c.leaves, (*leaf).mayEcho)
		if isExact && len(walksIn(f.maybe)) == 0 && f.sure.Clauses() <= mostClauses && states <= room {
			p.parts = append(p.parts, f.sure)
			room -= states
			continue
		}

		open = append(open, c)
		if len(each) > 1 && c.awaitsOnlyLists() && statesIn(f.maybe) == 0 && f.maybe.Clauses() <= mostClauses/4 {
			p.parts = append(p.parts, f.maybe)
		}
	}

	d := &decision{plan: p, condition: allConditions(open), searches: searchLeaves(each)}
	if open == nil {
		return d, nil
	}

	clause, err := d.decide(ctx)
	p.parts = append(p.parts, clause)
	return d, err
}

// A decision finds out exactly which of a plan's events meet a condition that the engine cannot simply be asked.
// The engine narrows as far as it can, and picket reads the events that remain in doubt.
type decision struct {
	plan *plan
	condition
	// searches are the leaves of text or of a trace, and found the fields in which events that were read passed them.
	searches []*leaf
	found    []*catalog.Field
	// readAll is set if every matching event was read.
	readAll bool
	// passed counts the events that passed the last reading.
	passed int64
	// oversized is set if patterns were dropped for their number.
	oversized bool
}

// decide returns a clause for just the events that pass.
func (d *decision) decide(ctx context.Context) (wire.Clause, error) {
	if all := d.plan.glanced(d.leaves); all != nil {
		d.readAll = true
		return d.read(ctx, all)
	}

	d.dropOversized()
	if err := d.afford(ctx); err != nil {
		return wire.Nothing, err
	}
	if err := d.locate(ctx); err != nil {
		return wire.Nothing, err
	}

	d.dropLargest()
	if d.fit().maybe.Clauses() > mostClauses {
		d.refit(func(l *leaf) { l.readInstead() })
	}

	// Each use of a pattern costs in full, so its few hits are better named by their ids.
	if f := d.fit(); len(walksIn(f.maybe)) > 0 || d.hasRepeatsToWalk() {
		candidates, err := d.open(ctx, f.maybe)
		if err != nil {
			return wire.Nothing, err
		}
		if candidates.total <= int64(min(fewEvents, d.plan.limits.ScanEvents)) {
			d.readAll = true
			return d.read(ctx, candidates)
		}
	}

	// The matches of a list of arguments are mostly all read, which only lift finds out.
	if err := d.liftKin(ctx, func(l *leaf) bool { return !holdsArguments(l) }); err != nil {
		return wire.Nothing, err
	}
	if err := d.settle(ctx); err != nil {
		return wire.Nothing, err
	}
	if err := d.lift(ctx); err != nil {
		return wire.Nothing, err
	}
	if err := d.veilEchoes(ctx); err != nil {
		return wire.Nothing, err
	}
	if f := d.fit(); f.doubt().Clauses() > mostClauses {
		d.refit(func(l *leaf) { l.readInstead() })
	}
	return d.readDoubt(ctx)
}

func (d *decision) hasRepeatsToWalk() bool {
	return slices.ContainsFunc(d.leaves, func(l *leaf) bool {
		return len(walksIn(wire.AnyOf(l.veils.repeated...))) > 0
	})
}

// readDoubt reads the events of which the engine is not sure. Where they are too many,
// it gives up what it can say it gave up, and tries again.
func (d *decision) readDoubt(ctx context.Context) (wire.Clause, error) {
	for {
		f := d.fit()
		if f.exact {
			return f.sure, nil
		}

		doubtful, err := d.open(ctx, f.doubt())
		if err != nil {
			return wire.Nothing, err
		}
		readable, err := d.mayRead(ctx, f.doubt(), doubtful.total)
		if err != nil {
			return wire.Nothing, err
		}
		if readable {
			// Never "maybe but for those that failed": an event that arrives meanwhile would pass unread.
			passed, err := d.read(ctx, doubtful)
			return wire.AnyOf(f.sure, passed), err
		}

		if err := d.concede(ctx, doubtful.batch.Hits.Hits); err != nil {
			return wire.Nothing, err
		}
	}
}

// open starts to read, of the plan's events, those that match a clause: only the fields that can still matter.
func (d *decision) open(ctx context.Context, among wire.Clause) (*scan, error) {
	req := d.plan.reading(wire.Request{Query: d.plan.query(among)}, d.liveFields())
	s, err := d.plan.openScan(ctx, req)
	if !refusal.Is(err, refusal.OverLimit) || among.Clauses() <= mostClauses {
		return s, err
	}

	// The engine cannot be asked about so many fields at once, so every event is read.
	req.Query = d.plan.query()
	s, err = d.plan.openScan(ctx, req)
	if err == nil && s.total > d.mostRead() {
		return nil, refusal.New(refusal.OverLimit, "The log store cannot test so many fields or values at once, "+
			"and over %d events would have to be read. Narrow the window, or add filters.", d.mostRead())
	}
	return s, err
}

// liveFields are those that must be read.
func (d *decision) liveFields() []catalog.Path { return pathsOf(d.leavesWhere(d.isLive)) }

func pathsOf(leaves []*leaf) []catalog.Path {
	var fields []catalog.Path
	for _, l := range leaves {
		fields = append(fields, l.Path)
	}
	return fields
}

// isLive reports whether a leaf's field must be read.
// Below a list, even a test that nothing passes shows which items there are.
func (d *decision) isLive(l *leaf) bool {
	return !l.fit().maybe.IsNothing() || slices.ContainsFunc(d.plan.bound, func(o query.OneItem) bool {
		return o.Binds(l.Test)
	})
}

// read applies Eval, and returns a clause for the events that pass.
func (d *decision) read(ctx context.Context, s *scan) (wire.Clause, error) {
	live := d.plan.newSieve(d.liveFields())

	var filled map[*catalog.Field]bool
	value := func(e *shownEvent, f *catalog.Field) query.Value {
		switch {
		case !filled[f]:
			return nil
		case d.leaves[0].Fixed: // A where is decided by itself, on what was logged.
			return d.plan.valueOf(e.hit, f)
		}
		return e.tested(f)
	}

	ranges := d.leavesWhere(func(l *leaf) bool {
		_, isRange := l.Predicate.(query.Range)
		return isRange
	})

	var passed eventSet
	d.passed = 0
	for h, err := range s.hits(ctx) {
		if err != nil {
			return wire.Nothing, err
		}

		filled = live.sift(h.Hit)
		shown := &shownEvent{plan: d.plan, hit: h.Hit}
		event := shown.withItems(value)
		for _, l := range ranges {
			d.plan.noteUnclear(l, value(shown, l.Field))
		}
		if d.node.Eval(event) && !d.failsClosed(h.Index) {
			passed.add(h.Index, h.ID)
			d.passed++
			d.noteFound(event)
		}
	}
	return passed.clause(), nil
}

// failsClosed reports whether a fixed filter that excludes events cannot be tested in an index,
// where Eval would let all pass.
func (d *decision) failsClosed(index string) bool {
	return slices.ContainsFunc(d.leaves, func(l *leaf) bool {
		return l.Fixed && l.negated && !l.held.mapped() && slices.Contains(l.held.indexes, index)
	})
}

func (d *decision) refit(change func(*leaf)) {
	for _, l := range d.leaves {
		change(l)
	}
}

func (d *decision) leavesWhere(keep func(*leaf) bool) []*leaf {
	var kept []*leaf
	for _, l := range d.leaves {
		if keep(l) {
			kept = append(kept, l)
		}
	}
	return kept
}
