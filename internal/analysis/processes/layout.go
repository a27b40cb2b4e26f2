package processes

import (
	"slices"
)

// A Row is a process in its place in the tree.
type Row struct {
	*Process
	// Parent is nil for a root.
	Parent *Process
	// Root numbers the unrelated trees, from 1.
	Root int
	// Depth is 0 for the highest picked process under its root, and one more than its parent's for each other.
	Depth  int
	Picked bool
	// MoreAbove and MoreBelow are set if a parent or some children were asked for, and have no row.
	MoreAbove, MoreBelow bool
	// Circular is set if the parent that is logged is the process's own descendant.
	Circular bool
}

// Rows lays out the n most wanted processes: each is followed by its children, oldest first.
func (t *Tree) Rows(n int) []Row {
	shown := slices.Clone(t.found[:n])
	slices.SortStableFunc(shown, func(a, b *Process) int { return a.Time.Compare(b.Time) })

	var rows []Row
	root := 0
	for _, p := range shown {
		if slices.Contains(shown, t.parents[p]) {
			continue
		}

		root++
		family := t.family(shown, Row{Process: p, Root: root})
		parent, isLinked := t.parents[p]
		family[0].MoreAbove = parent != nil && t.request.Up > 0
		family[0].Circular = !isLinked
		rows = append(rows, fromHighestPicked(family)...)
	}
	return rows
}

// family returns a row, and those below it.
func (t *Tree) family(shown []*Process, row Row) []Row {
	row.Picked = t.picked[row.Process]
	row.MoreBelow = slices.ContainsFunc(slices.Concat(t.found, t.beyond), func(p *Process) bool {
		return t.parents[p] == row.Process && !slices.Contains(shown, p)
	})

	rows := []Row{row}
	for _, p := range shown {
		if t.parents[p] == row.Process {
			child := Row{Process: p, Parent: row.Process, Root: row.Root, Depth: row.Depth + 1}
			rows = append(rows, t.family(shown, child)...)
		}
	}
	return rows
}

// fromHighestPicked counts a family's depths from its highest picked process.
func fromHighestPicked(family []Row) []Row {
	highest := -1
	for _, row := range family {
		if row.Picked && (highest < 0 || row.Depth < highest) {
			highest = row.Depth
		}
	}

	for i := range family {
		family[i].Depth -= max(highest, 0)
	}
	return family
}
