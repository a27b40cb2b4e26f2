package query

import (
	"slices"
	"strings"

	"picket/internal/core/catalog"
)

// OneItem holds if its node does for one item of a list of objects, as if the event had no other item.
// Where the event has no list, it is just its node. Only Bind makes one.
type OneItem struct {
	// List stands for the object that may be a list. For it an Event gives a []Event, one for each item, or nil.
	List *catalog.Field
	Of   Node
}

// Eval implements Node.
func (o OneItem) Eval(e Event) bool {
	items, _ := e(catalog.Path{Field: o.List}).([]Event)
	if len(items) == 0 {
		return o.Of.Eval(e)
	}
	return slices.ContainsFunc(items, o.Of.Eval)
}

func (o OneItem) tests(yield func(Test) bool) bool { return o.Of.tests(yield) }

// Binds reports whether a test looks into the list. A search or a rule is for the whole event, wherever it looks.
func (o OneItem) Binds(t Test) bool {
	return !t.InSearch && !t.OfRule && !t.OfEvent && slices.Contains(ObjectsAround(t.Field), o.List.Name)
}

// Fields returns the tested fields below the list, each once.
func (o OneItem) Fields() []*catalog.Field {
	var fields []*catalog.Field
	for t := range Tests(o.Of) {
		if o.Binds(t) && !slices.Contains(fields, t.Field) {
			fields = append(fields, t.Field)
		}
	}
	return fields
}

// Uses reports whether a node has a test that an item must pass, and whether it has one that an item must fail.
func (o OneItem) Uses(n Node) (affirms, denies bool) {
	switch n := n.(type) {
	case Test:
		return o.Binds(n), false
	case Not:
		affirms, denies = o.Uses(n.Of)
		return denies, affirms
	case OneItem:
		return o.Uses(n.Of)
	case Or:
		return o.Uses(And(n))
	case And:
		for _, each := range n {
			a, d := o.Uses(each)
			affirms = affirms || a
			denies = denies || d
		}
	}
	return affirms, denies
}

// ObjectsAround names the objects in which a field lies, outermost first. Any of them may be a list.
func ObjectsAround(f *catalog.Field) []string {
	return catalog.Parents(strings.TrimSuffix(f.Name, ".keyword"))
}

// Bind rewrites conditions so that those which stand side by side, and test fields below one object,
// are met by one item of it.
// It also returns each OneItem that it made, at any depth.
//
// A negated test beside a plain one is about the same item. Negated tests alone pick no item, and so are about all.
func Bind(conditions And) (And, []OneItem) {
	var b binder
	bound := b.bindAll(conditions, nil)
	return bound, b.made
}

type binder struct{ made []OneItem }

// bind takes a node within which the lists that are named in chosen are already down to one item.
func (b *binder) bind(node Node, chosen []string) Node {
	switch node := node.(type) {
	case And:
		return b.bindAll(node, chosen)
	case Or:
		return Or(b.bindEach(node, chosen))
	case Not:
		return Not{b.bind(node.Of, chosen)}
	case OneItem:
		node.Of = b.bind(node.Of, append(slices.Clip(chosen), node.List.Name))
		b.made = append(b.made, node)
		return node
	case Test:
	}
	return node
}

func (b *binder) bindEach(nodes []Node, chosen []string) []Node {
	var bound []Node
	for _, n := range nodes {
		bound = append(bound, b.bind(n, chosen))
	}
	return bound
}

func (b *binder) bindAll(all And, chosen []string) And {
	var objects []string
	for t := range Tests(all) {
		objects = append(objects, ObjectsAround(t.Field)...)
	}
	slices.Sort(objects)

	for _, name := range slices.Compact(objects) {
		if !slices.Contains(chosen, name) {
			all = gather(all, name)
		}
	}
	return b.bindEach(all, chosen)
}

// gather joins the conditions that look into one object, unless that could change nothing.
func gather(all And, object string) And {
	item := OneItem{List: &catalog.Field{Name: object, Kind: catalog.Object}}

	var inside, outside And
	for _, n := range all {
		if affirms, denies := item.Uses(n); affirms || denies {
			inside = append(inside, n)
		} else {
			outside = append(outside, n)
		}
	}
	item.Of = inside

	// One item of an inner list lies in one item of the outer, so the innermost shared object is enough.
	affirms, _ := item.Uses(inside)
	if len(inside) < 2 || !affirms || InnermostAround(item.Fields()...) != object {
		return all
	}
	return append(outside, item)
}

// InnermostAround names the innermost object in which all of some fields lie, or nothing.
func InnermostAround(fields ...*catalog.Field) string {
	for _, object := range slices.Backward(ObjectsAround(fields[0])) {
		isOutside := func(f *catalog.Field) bool { return !slices.Contains(ObjectsAround(f), object) }
		if !slices.ContainsFunc(fields, isOutside) {
			return object
		}
	}
	return ""
}
