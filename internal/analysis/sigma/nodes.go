package sigma

import "picket/internal/core/query"

// These build trees that are flat, and without what cannot change the result.

var (
	always query.Node = query.And{}
	never  query.Node = query.Or{}
)

func isAlways(n query.Node) bool {
	all, ok := n.(query.And)
	return ok && len(all) == 0
}

func isNever(n query.Node) bool {
	either, ok := n.(query.Or)
	return ok && len(either) == 0
}

func and(nodes ...query.Node) query.Node { return join[query.And](nodes, isNever) }
func or(nodes ...query.Node) query.Node  { return join[query.Or](nodes, isAlways) }

func join[Group interface {
	~[]query.Node
	query.Node
}](nodes []query.Node, decides func(query.Node) bool) query.Node {
	if len(nodes) == 1 {
		return nodes[0]
	}

	var joined Group
	for _, n := range nodes {
		if decides(n) {
			return n
		}

		if same, ok := n.(Group); ok {
			joined = append(joined, same...)
		} else {
			joined = append(joined, n)
		}
	}

	if len(joined) == 1 {
		return joined[0]
	}
	return joined
}

func negate(n query.Node) query.Node {
	switch {
	case isAlways(n):
		return never
	case isNever(n):
		return always
	}
	return query.Negate(n)
}
