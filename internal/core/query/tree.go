// Package query holds checked requests and their results.
//
// A request starts with a Scope: one dataset of one view, a window, and a tree of conditions.
// Only a Builder makes scopes, and it finds each field by name in that dataset, so a request
// cannot name what the view withholds. Back ends accept nothing else.
//
// The tree is closed. Its nodes are And, Or, Not and Test, and a Test puts one Predicate to one
// field. Each predicate has a file, which says what it means for one value. Eval applies that
// meaning to an event, and is the definition that every back end's translation must agree with.
// Events can hold lists of objects, so for logs Bind (items.go) first adds a fifth node, OneItem.
//
// There are two ways to write a tree. A caller's JSON goes through FromJSON (filters.go), and
// picket's own code uses the typed constructors, such as Is (constructors.go). Pattern, LikeField and
// TimePart are for Sigma rules alone: no JSON leads to them.
package query

import (
	"errors"
	"iter"
	"slices"

	"picket/internal/core/catalog"
)

// ErrUnknownNode is what a back end answers to a node or a predicate that it cannot translate.
var ErrUnknownNode = errors.New("query: a condition of an unknown kind")

// A Node is a condition on an event or a row.
//
//sumtype:decl
type Node interface {
	// Eval reports whether the event meets the condition.
	Eval(Event) bool
	// tests yields the tests below the node, until yield returns false.
	tests(yield func(Test) bool) bool
}

// An Event gives the value of each field, or nil where it has none.
type Event func(catalog.Path) Value

// And holds if all of its nodes do, and so if it has none.
type And []Node

// Or holds if one of its nodes does, and so never if it has none.
type Or []Node

// Not holds where its node does not, which includes the events that lack a tested field.
type Not struct{ Of Node }

// A Test holds if one of a field's values meets a predicate.
type Test struct {
	catalog.Path
	Predicate Predicate
	// Fixed tests come from the catalog, and their field must never be named.
	Fixed bool
	// InSearch tests are many that look for one thing in every field, so a field that an index lacks is no surprise.
	InSearch bool
	// OfRule tests come from a Sigma rule, which sees a list of objects as one list for each field.
	OfRule bool
	// OfEvent tests are picket's own. Any item of a list may pass them, whichever has met the caller's.
	OfEvent bool
}

// A Predicate is a condition on one value.
//
//sumtype:decl
type Predicate interface {
	// holds takes a value that is neither nil nor a list, and the field that it is of.
	holds(*catalog.Field, Value) bool
}

// Eval implements Node.
func (a And) Eval(e Event) bool {
	return !slices.ContainsFunc(a, func(n Node) bool { return !n.Eval(e) })
}

// Eval implements Node.
func (o Or) Eval(e Event) bool {
	return slices.ContainsFunc(o, func(n Node) bool { return n.Eval(e) })
}

// Eval implements Node.
func (n Not) Eval(e Event) bool { return !n.Of.Eval(e) }

// Eval implements Node.
func (t Test) Eval(e Event) bool {
	if p, ok := t.Predicate.(LikeField); ok {
		return p.holdsBeside(e(t.Path), e(catalog.Path{Field: p.Other}))
	}
	return t.Holds(e(t.Path))
}

// Holds reports whether a value of the test's field, or an item of a list of them, passes.
func (t Test) Holds(v Value) bool {
	switch v := v.(type) {
	case nil:
		return false
	case []Value:
		return slices.ContainsFunc(v, t.Holds)
	}
	return t.Predicate.holds(t.Field, v)
}

// FixedSubject is what messages call a field of the dataset's where.
const FixedSubject = "a field that defines this dataset"

// Subject names the test's field for a message to the caller.
func (t Test) Subject() string {
	if t.Fixed {
		return FixedSubject
	}
	return t.String()
}

// Tests yields every test below a node, in order.
func Tests(n Node) iter.Seq[Test] {
	return func(yield func(Test) bool) { n.tests(yield) }
}

func (a And) tests(yield func(Test) bool) bool {
	for _, n := range a {
		if !n.tests(yield) {
			return false
		}
	}
	return true
}

func (o Or) tests(yield func(Test) bool) bool   { return And(o).tests(yield) }
func (n Not) tests(yield func(Test) bool) bool  { return n.Of.tests(yield) }
func (t Test) tests(yield func(Test) bool) bool { return yield(t) }

// Negate returns the opposite of a node, without stacking one Not on another.
func Negate(n Node) Node {
	if not, ok := n.(Not); ok {
		return not.Of
	}
	return Not{n}
}

// simplest returns the Or, or its only node.
func (o Or) simplest() Node {
	if len(o) == 1 {
		return o[0]
	}
	return o
}

// simplest returns the And, or its only node.
func (a And) simplest() Node {
	if len(a) == 1 {
		return a[0]
	}
	return a
}
