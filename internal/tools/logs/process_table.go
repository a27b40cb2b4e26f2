package logs

import (
	"slices"
	"strings"

	"picket/internal/analysis/processes"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
	"picket/internal/core/query"
	"picket/internal/tools/toolkit"
)

const (
	// treeChars shows what a payload or a command is. search_events shows all of it.
	treeChars = 160
	// briefTreeBytes is the size from which a table is made shorter, unless the caller has set a depth.
	briefTreeBytes = 3500
)

// briefly folds like siblings if their table is long. If it still is, the display that it returns cuts values shorter.
func briefly(show toolkit.Display, d *catalog.Dataset, all []processes.Row) (toolkit.Display, []treeRow) {
	isLong := func(rows []treeRow) bool {
		encoded, _ := jsonobject.Marshal(processTable(show, d, rows)) // It holds only text and numbers.
		return len(encoded) > briefTreeBytes
	}

	rows := unfolded(all)
	if isLong(rows) {
		rows = foldSiblings(show.Composer(), all)
	}
	if isLong(rows) {
		show.Chars = min(treeChars, show.Chars)
	}
	return show, rows
}

// processTable has the column tree only if there are several.
func processTable(show toolkit.Display, d *catalog.Dataset, rows []treeRow) answer.Table {
	table := answer.Table{
		Columns: []string{"depth", "time", "host", "user", "image", "command", "pid", "note"},
		Rows:    make([][]answer.Value, len(rows)),
	}
	id, idErr := d.Path(catalog.EventID)
	if idErr == nil {
		table.Columns = append(table.Columns, catalog.EventID)
	}
	isForest := len(rows) > 0 && rows[len(rows)-1].Root > 1
	if isForest {
		table.Columns = append(table.Columns, "tree")
	}

	for i, row := range rows {
		var started query.Value
		if row.Evidence == processes.FromStart {
			started = row.Time
		}

		shown := []answer.Value{row.Depth, show.Value(d.Time, started)}
		for _, cell := range []processes.Cell{row.Host, row.User, row.Image, row.Command} {
			shown = append(shown, show.Value(cell.Field, cell.Value))
		}
		shown = append(shown, show.Value(row.PID.Field, query.Normalize(catalog.Integer, row.PID.Value)), rowNote(row))

		if idErr == nil {
			shown = append(shown, show.Value(id.Field, row.EventID))
		}
		if isForest {
			shown = append(shown, row.Root)
		}
		table.Rows[i] = shown
	}
	return table
}

// rowNote returns nil if there is nothing to say.
func rowNote(row treeRow) answer.Value {
	var notes []string
	for _, n := range []struct {
		applies bool
		text    string
	}{
		{row.Picked, answer.PickedNote},
		{row.Evidence == processes.FromChild, "known only from its child's event"},
		{row.Evidence == processes.FromActivity, "known only from what it did"},
		{row.MayBeSibling, "pid may be a like sibling's"},
		{row.Circular, "its logged parent is its own descendant"},
		{row.MoreAbove, "more above"},
		{row.MoreBelow, "more below"},
		{row.others != nil, row.foldNote()},
	} {
		if n.applies {
			notes = append(notes, n.text)
		}
	}

	if notes == nil {
		return nil
	}
	return strings.Join(notes, answer.NoteSeparator)
}

// decodedCommands returns the payloads of the column command, which several fields may have filled.
func decodedCommands(show toolkit.Display, rows []treeRow) []answer.Decoded {
	var fields []catalog.Path
	commands := make([][]query.Value, len(rows))
	for i, row := range rows {
		commands[i] = make([]query.Value, len(rows))
		if row.Command.Value == nil {
			continue
		}

		isOwn := func(p catalog.Path) bool { return p.Field == row.Command.Field }
		if !slices.ContainsFunc(fields, isOwn) {
			fields = append(fields, catalog.Path{Field: row.Command.Field})
		}
		commands[i][slices.IndexFunc(fields, isOwn)] = row.Command.Value
	}

	decoded := show.Payloads(fields, commands).CutAt(min(treeChars, show.Chars)).Head(len(rows))
	for i := range decoded {
		decoded[i].Fields = []string{"command"}
	}
	return decoded
}
