package opensearch

import (
	"cmp"
	"errors"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/refusal"
)

// lacks are what the engine has turned down for a target, and picket does without.
// A login that may only search cannot read the settings behind them, so they are learnt from errors.
type lacks struct {
	// unsequenced is set if an index keeps no sequence numbers.
	unsequenced bool
	// frugal is set if search.allow_expensive_queries is false.
	frugal bool
}

// without returns a layout that does without what an error turned down, or nil if that is nothing new.
func (l *layout) without(err error) *layout {
	e := conn.Engine(err)
	learnt := lacks{
		unsequenced: l.unsequenced || e.Has(conn.NoSequenceNumbers),
		frugal:      l.frugal || e.Has(conn.NoExpensiveQueries),
	}
	if learnt == l.lacks {
		return nil
	}

	copied := *l // Other calls may be using it.
	copied.lacks = learnt
	return &copied
}

// economize takes from a leaf the clauses that a frugal engine forbids, and leaves what they would decide to be read.
func (p *plan) economize(l *leaf) {
	if !p.layout.frugal {
		return
	}
	if l.held.nestedIn != "" || (l.held.valuesOnly && l.held.mapped()) {
		p.economized = true
		l.narrowUnseen("nested or not indexed, where search.allow_expensive_queries is false")
		l.wholeValues = ""
		if l.guess != nil {
			l.guess = &wire.Nothing
		}
		return
	}

	l.indexed = fit{
		maybe: p.cheaply(l.indexed.maybe).maybe,
		sure:  p.cheaply(l.indexed.sure).sure,
		exact: l.indexed.exact && p.cheaply(l.indexed.sure).exact,
	}
	if l.gap.events != nil {
		l.gap.events = new(p.cheaply(*l.gap.events).maybe)
	}
	if l.guess != nil {
		l.guess = new(p.cheaply(*l.guess).sure)
	}
}

// cheaply brackets a clause with others that have no pattern.
func (p *plan) cheaply(c wire.Clause) fit {
	each := func(clauses []wire.Clause) (fits []fit) {
		for _, inner := range clauses {
			fits = append(fits, p.cheaply(inner))
		}
		return fits
	}

	switch {
	case c.Bool == nil:
		field := cmp.Or(fieldOf(c.Regexp), fieldOf(c.Wildcard), fieldOf(c.Prefix))
		if field == "" {
			return exactly(c)
		}
		p.economized = true
		return atMost(wire.Exists(field))

	case c.Bool.Filter != nil:
		return joinFits(wire.AllOf, each(c.Bool.Filter)...)
	case c.Bool.Should != nil:
		return joinFits(wire.AnyOf, each(c.Bool.Should)...)
	}

	some := joinFits(wire.AnyOf, each(c.Bool.MustNot)...)
	return fit{maybe: wire.NoneOf(some.sure), sure: wire.NoneOf(some.maybe), exact: some.exact}
}

func fieldOf(test map[string]wire.Pattern) string {
	for field := range test {
		return field
	}
	return ""
}

// blameSetting adds the root cause to an outcome that fell short for want of expensive queries.
func (p *plan) blameSetting(err error) error {
	const cause = "The log store forbids patterns and nested queries (search.allow_expensive_queries is false), " +
		"so picket must read events to decide such tests."
	if !p.economized {
		return err
	}

	if r, ok := errors.AsType[*refusal.Refusal](err); ok && r.Reason == refusal.OverLimit {
		return refusal.New(r.Reason, "%s %s", cause, r.Message)
	}
	if p.incomplete != nil {
		p.warn(cause)
	}
	return err
}
