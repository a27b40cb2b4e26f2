// Package processes finds what started some processes, and what they started.
//
// The catalog says which events start or end a process, and where they describe it and its parent.
// A scope picks the processes to begin with (pick.go). The search then goes up and down a level at a
// time, and reads for a whole level at once every start and end that bears its ids (lookup.go).
//
// Those events make a history (history.go), which alone decides who is whose parent. A GUID settles
// it. A process id is reused, so it stands for the latest start with that id on that host, unless that
// process had ended or is another program. A process whose start is not logged is inferred from the
// events that name it.
package processes

import (
	"context"
	"slices"
	"time"

	"picket/internal/analysis"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// A Cell is a value, and the field that it came from. Its zero value is no value.
type Cell struct {
	Field *catalog.Field
	Value query.Value
}

// Evidence says how a process is known.
type Evidence int

// The kinds of evidence, weakest first.
const (
	// FromChild is a parent that only its children's events describe.
	FromChild Evidence = iota
	// FromActivity is a process that events other than its start describe.
	FromActivity
	FromStart
)

// A Process is one run of a program, however many events tell of it.
type Process struct {
	Description
	Evidence Evidence
	// Time is that of its start or, without one, of some moment at which it ran.
	Time time.Time
	// EventID is that of an event which describes it.
	EventID string
	// MayBeSibling is set if its id is from an event that could as well be a like sibling's.
	MayBeSibling bool

	parent Description
	// sources are those that have logged its start, in the catalog's order.
	sources []source
	// pairedByParent is set if one of those lacked its id.
	pairedByParent bool
}

// A Request says how far to go from the processes that a scope picks.
type Request struct {
	Scope query.Scope
	// Up and Down count levels.
	Up, Down int
	// Most bounds the processes.
	Most int
}

// A Tree is the processes that were found. There is more than one root if the picked ones are unrelated.
type Tree struct {
	// Matched counts the events in scope. Mentions are those that picked nothing, as they only mention a program.
	Matched, Mentions int64
	// Picked counts the picked processes, including any that are over the bound.
	Picked int

	// found has the most wanted first: each picked process and its ancestors, then each level below.
	found   []*Process
	picked  map[*Process]bool
	parents map[*Process]*Process
	// beyond are children that the request's bounds leave out.
	beyond  []*Process
	request Request
}

// Len is the number of processes found, which may be a little over the request's bound.
func (t *Tree) Len() int { return len(t.found) }

// A search is the work of one request.
type search struct {
	*lookup
	Tree
}

// Find picks processes, and follows their ancestry. The scope's dataset must have Processes.
func Find(ctx context.Context, r *analysis.Reader, request Request) (*Tree, error) {
	l, err := newLookup(r, request.Scope)
	if err != nil {
		return nil, err
	}
	s := &search{l, Tree{request: request, picked: map[*Process]bool{}}}

	picked, err := s.pick(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.climb(ctx, picked); err != nil {
		return nil, err
	}
	if err := s.descend(ctx, picked); err != nil {
		return nil, err
	}

	for _, p := range s.found {
		p.MayBeSibling = p.pairedByParent && s.history.hasLookalike(p)
	}

	s.noteReach()
	s.parents = s.history.link(slices.Concat(s.found, s.beyond))
	return &s.Tree, nil
}

func (s *search) add(p *Process) {
	if !slices.Contains(s.found, p) {
		s.found = append(s.found, p)
	}
}

// climb adds the picked processes, each followed by its ancestors.
func (s *search) climb(ctx context.Context, picked []*Process) error {
	lines := make([][]*Process, len(picked))
	for i, p := range picked {
		lines[i] = []*Process{p}
	}

	for level := range s.request.Up {
		var wanted []Description
		for _, p := range atLevel(lines, level) {
			wanted = append(wanted, p.parent)
		}
		if err := s.load(ctx, wanted); err != nil {
			return err
		}

		for i, line := range lines {
			if len(line) <= level {
				continue
			}
			if parent := s.history.parentOf(line[level]); parent != nil && !slices.Contains(line, parent) {
				lines[i] = append(lines[i], parent)
			}
		}
		if err := s.complete(ctx, atLevel(lines, level+1)); err != nil {
			return err
		}
	}

	for _, p := range slices.Concat(lines...) {
		s.add(p)
	}
	return nil
}

func atLevel(lines [][]*Process, level int) []*Process {
	var found []*Process
	for _, line := range lines {
		if level < len(line) {
			found = append(found, line[level])
		}
	}
	return found
}

// descend adds the descendants, a level at a time. It looks one level further, to tell whether there are more.
func (s *search) descend(ctx context.Context, picked []*Process) error {
	if s.request.Down == 0 {
		return nil
	}

	visited := slices.Clone(picked)
	parents := picked
	for level := 0; len(parents) > 0; level++ {
		children, err := s.childrenOf(ctx, parents)
		if err != nil {
			return err
		}

		parents = nil
		for _, child := range children {
			switch {
			case slices.Contains(visited, child):
			case level == s.request.Down || len(s.found) > s.request.Most:
				s.beyond = append(s.beyond, child)
			default:
				s.add(child)
				visited = append(visited, child)
				parents = append(parents, child)
			}
		}
	}
	return nil
}
