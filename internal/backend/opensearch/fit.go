package opensearch

import (
	"slices"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/query"
)

// A fit brackets the events that meet a condition: all that match sure do, and none that maybe leaves out.
// Those between are in doubt, and only Eval can tell.
type fit struct {
	maybe, sure wire.Clause
	// exact is set when the two are the same.
	exact bool
}

func exactly(c wire.Clause) fit { return fit{maybe: c, sure: c, exact: true} }

// atMost is the fit of a clause that only narrows.
func atMost(c wire.Clause) fit { return fit{maybe: c, sure: wire.Nothing, exact: c.IsNothing()} }

func (f fit) doubt() wire.Clause { return wire.AllOf(f.maybe, wire.NoneOf(f.sure)) }

// within wraps both sides alike.
func (f fit) within(wrap func(wire.Clause) wire.Clause) fit {
	return fit{maybe: wrap(f.maybe), sure: wrap(f.sure), exact: f.exact}
}

// joinFits joins with wire.AllOf or wire.AnyOf.
func joinFits(join func(...wire.Clause) wire.Clause, fits ...fit) fit {
	var maybe, sure []wire.Clause
	exact := true
	for _, f := range fits {
		maybe = append(maybe, f.maybe)
		sure = append(sure, f.sure)
		exact = exact && f.exact
	}

	joined := fit{maybe: join(maybe...), sure: join(sure...)}
	joined.exact = exact || joined.maybe.IsNothing() || joined.sure.IsEverything()
	return joined
}

// A condition is a tree, compiled. Its leaves can be refitted as more is learnt, and its own fit follows theirs.
type condition struct {
	node   query.Node
	leaves []*leaf
	fit    func() fit
}

// allConditions joins conditions that must all hold.
func allConditions(each []condition) condition {
	var nodes query.And
	for _, c := range each {
		nodes = append(nodes, c.node)
	}
	return joinConditions(nodes, wire.AllOf, each)
}

func joinConditions(node query.Node, join func(...wire.Clause) wire.Clause, each []condition) condition {
	joined := condition{node: node}
	for _, c := range each {
		joined.leaves = append(joined.leaves, c.leaves...)
	}

	joined.fit = func() fit {
		fits := make([]fit, len(each))
		for i, c := range each {
			fits[i] = c.fit()
		}
		return joinFits(join, fits...)
	}
	return joined
}

// compile translates a tree, and does no I/O. negated says whether it stands under an odd number of Nots.
func (p *plan) compile(node query.Node, negated bool) (condition, error) {
	switch node := node.(type) {
	case query.And:
		each, err := p.compileEach(node, negated)
		return joinConditions(node, wire.AllOf, each), err

	case query.Or:
		each, err := p.compileEach(node, negated)
		return joinConditions(node, wire.AnyOf, each), err

	case query.Not:
		inner, err := p.compile(node.Of, !negated)
		opposite := func() fit {
			f := inner.fit()
			return fit{maybe: wire.NoneOf(f.sure), sure: wire.NoneOf(f.maybe), exact: f.exact}
		}
		return condition{node: node, leaves: inner.leaves, fit: opposite}, err

	case query.OneItem:
		return p.compileOneItem(node, negated)

	case query.Test:
		return p.compileTest(node, negated)
	}
	return condition{}, query.ErrUnknownNode
}

func (p *plan) compileEach(nodes []query.Node, negated bool) ([]condition, error) {
	var each []condition
	for _, node := range nodes {
		c, err := p.compile(node, negated)
		if err != nil {
			return nil, err
		}
		each = append(each, c)
	}
	return each, nil
}

// compileTest makes a leaf for each way in which the test's field is held.
func (p *plan) compileTest(t query.Test, negated bool) (condition, error) {
	held := p.variants(t.Field)
	if !t.InSearch {
		p.noteUnmapped(t.Subject(), held)
	}

	var each []condition
	for _, v := range held {
		l := &leaf{Test: t, held: p.asTried(v), confined: len(held) > 1, negated: negated}
		if err := p.narrow(l); err != nil {
			return condition{}, err
		}
		p.economize(l)
		p.addVeils(l)
		each = append(each, condition{leaves: []*leaf{l}, fit: l.fit})
	}
	return joinConditions(t, wire.AnyOf, each), nil
}

// noteUnmapped warns if some indexes lack a field.
func (p *plan) noteUnmapped(subject string, held []variant) {
	isNewlyUnmapped := func(v variant) bool { return !v.mapped() && !slices.Equal(v.indexes, p.unmappedIn[subject]) }
	if slices.ContainsFunc(held, isNewlyUnmapped) {
		p.warn("Some indexes of this window do not map %s (it is unmapped, or hidden from you), "+
			"so their events count as not having it.", subject)
	}
}
