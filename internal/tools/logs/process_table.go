package logs

import (
	"slices"
	"strings"

	"picket/internal/analysis/processes"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/tools/toolkit"
)

// treePayloadChars shows what a payload is. search_events shows all of it.
const treePayloadChars = 160

// processTable has the column tree only if there are several.
func processTable(show toolkit.Display, d *catalog.Dataset, rows []processes.Row) answer.Table {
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
func rowNote(row processes.Row) answer.Value {
	var notes []string
	for _, n := range []struct {
		applies bool
		text    string
	}{
		{row.Picked, answer.PickedNote},
		{row.Evidence == processes.FromChild, "known only from its child's event"},
		{row.Evidence == processes.FromActivity, "known only from what it did"},
		{row.Circular, "its logged parent is its own descendant"},
		{row.MoreAbove, "more above"},
		{row.MoreBelow, "more below"},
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
func decodedCommands(show toolkit.Display, rows []processes.Row) []answer.Decoded {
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

	decoded := show.Payloads(fields, commands).CutAt(min(treePayloadChars, show.Chars)).Head(len(rows))
	for i := range decoded {
		decoded[i].Fields = []string{"command"}
	}
	return decoded
}
