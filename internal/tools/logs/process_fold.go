package logs

import (
	"fmt"

	"picket/internal/analysis/processes"
	"picket/internal/core/payload"
	"picket/internal/tools/toolkit"
)

// fewestFolded is how many like siblings it takes to make them one row.
const fewestFolded = 3

// A treeRow is a process, and the like siblings that it stands for.
type treeRow struct {
	processes.Row
	others []processes.Row
	// commands counts the different commands of them all.
	commands int
}

func unfolded(rows []processes.Row) []treeRow {
	all := make([]treeRow, len(rows))
	for i, row := range rows {
		all[i].Row = row
	}
	return all
}

// A likeness is what the siblings of one row share, as the caller is shown it.
type likeness struct {
	parent               *processes.Process
	user, image, command string
	picked               bool
}

// foldSiblings makes one row of childless siblings with the same user, program and command.
// The commands may differ among a program's own workers, as a browser has them, unless they are encoded.
func foldSiblings(show toolkit.Composer, rows []processes.Row) []treeRow {
	spell := func(c processes.Cell) string {
		if c.Value == nil {
			return ""
		}
		return show.Spell(c.Field, c.Value)
	}

	likenesses := make([]likeness, len(rows))
	alike := map[likeness][]processes.Row{}
	for i, row := range rows {
		hasChildren := row.MoreBelow || i+1 < len(rows) && rows[i+1].Parent == row.Process
		if row.Parent == nil || hasChildren || row.Evidence != processes.FromStart {
			continue
		}

		like := likeness{row.Parent, spell(row.User), spell(row.Image), spell(row.Command), row.Picked}
		if like.image != "" && like.image == spell(row.Parent.Image) && !payload.IsHinted(like.command) {
			like.command = ""
		}
		likenesses[i] = like
		alike[like] = append(alike[like], row)
	}

	var folded []treeRow
	for i, row := range rows {
		switch siblings := alike[likenesses[i]]; {
		case len(siblings) < fewestFolded:
			folded = append(folded, treeRow{Row: row})
		case siblings[0].Process == row.Process:
			commands := map[string]bool{}
			for _, sibling := range siblings {
				commands[spell(sibling.Command)] = true
			}
			folded = append(folded, treeRow{Row: row, others: siblings[1:], commands: len(commands)})
		}
	}
	return folded
}

// foldNote says what a row stands for besides its own process.
func (r treeRow) foldNote() string {
	if r.commands > 1 {
		return fmt.Sprintf("and %d more of this program, with %d commands in all", len(r.others), r.commands)
	}
	return fmt.Sprintf("and %d more like it", len(r.others))
}
