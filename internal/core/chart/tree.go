package chart

import (
	"slices"
	"strings"

	"picket/internal/core/answer"
)

// widelyIndented is how many levels get a full indent. A deeper tree would not fit a narrow page.
const widelyIndented = 7

// A Process is a node of a tree.
type Process struct {
	Time, PID                  string
	Host, User, Image, Command Cell
	Decoded                    []Cell
	IsPicked                   bool
	Notes                      []string
	Children                   []*Process
	// IsOnParentsHost is set if the host goes without saying.
	IsOnParentsHost bool
	// IsDeep is set if its children get a narrow indent.
	IsDeep bool

	// Actions go to the template "actions". They may be nil.
	Actions any

	depth, tree int
}

// Name is the last part of the image's path.
func (p *Process) Name() string {
	return p.Image.Text[strings.LastIndexAny(p.Image.Text, `/\`)+1:]
}

// ShowsImage reports whether the image says more than the name and the command do.
func (p *Process) ShowsImage() bool {
	command := strings.ToLower(strings.TrimPrefix(p.Command.Text, `"`))
	isInCommand := strings.HasPrefix(command, strings.ToLower(p.Image.Text))
	return p.Image.Flagged || (p.Image.Text != p.Name() && !isInCommand)
}

// A Tree is an answer's processes, by their roots and in the order of its rows.
type Tree struct {
	Roots, Rows []*Process
}

// NewTree nests an answer's rows, each of which is followed by its children.
func NewTree(a answer.Processes) (t Tree) {
	var ancestors []*Process
	for i := range a.Rows {
		p := newProcess(line{a.Record(i), a.Caveats})
		p.Decoded = DecodedIn(i, a.Decoded, a.Caveats)
		t.Rows = append(t.Rows, p)

		ancestors = slices.DeleteFunc(ancestors, func(other *Process) bool {
			return other.tree != p.tree || other.depth >= p.depth
		})
		if len(ancestors) == 0 {
			t.Roots = append(t.Roots, p)
		} else {
			parent := ancestors[len(ancestors)-1]
			parent.Children = append(parent.Children, p)
			p.IsOnParentsHost = p.Host == parent.Host
		}

		p.IsDeep = len(ancestors) >= widelyIndented
		ancestors = append(ancestors, p)
	}
	return t
}

func newProcess(row line) *Process {
	p := &Process{
		Time: row.text("time"), PID: row.text("pid"),
		Host: row.cell("host"), User: row.cell("user"), Image: row.cell("image"), Command: row.cell("command"),
		depth: row.integer("depth"), tree: row.integer("tree"),
	}

	for note := range strings.SplitSeq(row.text("note"), answer.NoteSeparator) {
		if note == answer.PickedNote {
			p.IsPicked = true
		} else if note != "" {
			p.Notes = append(p.Notes, note)
		}
	}
	return p
}
