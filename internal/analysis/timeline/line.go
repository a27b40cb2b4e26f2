package timeline

import (
	"slices"
	"strings"
	"time"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// A line with fewer fields takes in the event's other entities, and a text.
// Default fields were chosen for a table, and say less.
const fewestFields, fewestDefaults = 3, 4

// A slot is where events hold the values that are compared: a field, or the nth open word of its text.
type slot struct {
	field *catalog.Field
	word  int
}

// A cell is one value of a slot. Events that show the same value share the cell.
type cell struct {
	slot
	role role
	text string
	// whole is set if text is only the wording of a text beside the line.
	whole string
}

// An event is all that is kept of one.
type event struct {
	dataset *catalog.Dataset
	id      string
	time    time.Time
	// place is its number in the stretch.
	place int
	// kind is the same for events whose fixed values are.
	kind string
	line []part
	// cells are the values that are compared, in the line or beside it, and are not fixed.
	cells []*cell
}

// users returns the accounts that the event's fields name.
func (e *event) users() []string {
	var names []string
	for _, c := range e.cells {
		if c.field.Entity == catalog.User {
			names = append(names, c.text)
		}
	}
	return names
}

// valueOf returns what the event's line shows for a field, or "".
func (e *event) valueOf(f *catalog.Field) string {
	for _, p := range e.line {
		if p.field == f {
			return p.text
		}
	}
	return ""
}

// A part is a field of a line.
type part struct {
	*cell
	// meaning is that of a code, if the catalog has it.
	meaning string
	// pieces make up a text. They are nil for any other field.
	pieces []piece
}

// A lineReader turns one dataset's events into lines.
type lineReader struct {
	dataset *catalog.Dataset
	summary catalog.Summary
	show    func(*catalog.Field, query.Value) string
	columns []*column
	byField map[*catalog.Field]*column
	cells   map[cell]*cell
	kinds   map[string]string
}

// A column is what is worked out once for a field.
type column struct {
	*catalog.Field
	place          int
	inLine, beside role
	isProse        bool
	// shown remembers how each stored value is shown, since redaction is slow.
	shown map[string]string
}

func newLineReader(d *catalog.Dataset, show func(*catalog.Field, query.Value) string) *lineReader {
	r := &lineReader{
		dataset: d,
		summary: d.Summary(),
		show:    show,
		byField: map[*catalog.Field]*column{},
		cells:   map[cell]*cell{},
		kinds:   map[string]string{},
	}

	for i, p := range Columns(d) {
		c := &column{
			Field:   p.Field,
			place:   i,
			inLine:  roleInLine(p.Field, r.summary),
			beside:  roleBeside(p.Field, r.summary),
			isProse: isProse(p.Field),
			shown:   map[string]string{},
		}
		r.columns = append(r.columns, c)
		r.byField[p.Field] = c
	}
	return r
}

func (r *lineReader) read(scanned query.Scanned) *event {
	e := &event{dataset: r.dataset, id: scanned.ID, time: scanned.Time}
	inLine := r.chooseLine(scanned)

	for _, c := range inLine {
		p := part{cell: r.cell(cell{slot: slot{field: c.Field}, role: c.inLine, text: r.text(scanned, c)})}
		p.meaning, _ = r.decode(scanned, c)
		e.line = append(e.line, p)

		if p.role != fixed && !c.isProse {
			e.cells = append(e.cells, p.cell)
		}
	}

	for _, c := range r.columns {
		if c.beside == ignored || scanned.Values[c.place] == nil || slices.Contains(inLine, c) {
			continue
		}

		beside := cell{slot: slot{field: c.Field}, role: c.beside, text: r.text(scanned, c)}
		if c.isProse {
			beside.whole = beside.text
			beside.text = wording(beside.whole, e.users())
		}
		if beside.text != "" {
			e.cells = append(e.cells, r.cell(beside))
		}
	}

	for i, c := range inLine {
		if c.isProse {
			e.line[i].pieces = split(e.line[i].text, e.users())
			e.cells = append(e.cells, r.openWords(e.line[i])...)
		}
	}

	e.kind = r.kindOf(e.line)
	return e
}

// chooseLine returns the filled columns that tell an event.
func (r *lineReader) chooseLine(scanned query.Scanned) []*column {
	var line []*column
	add := func(c *column) {
		if !slices.Contains(line, c) && r.text(scanned, c) != "" {
			line = append(line, c)
		}
	}
	hasText := func() bool { return slices.ContainsFunc(line, func(c *column) bool { return c.isProse }) }

	for _, f := range r.summary.Fields {
		c := r.byField[f]
		add(c)
		if meaning, source := r.decode(scanned, c); meaning == "" {
			add(source) // It tells an unknown code from the same one of another log.
		}
	}

	fewest := fewestFields
	if r.summary.IsDefault {
		fewest = fewestDefaults
	}
	if len(line) >= fewest || hasText() {
		return line
	}

	for _, c := range r.columns {
		if c.Entity != "" && len(line) < fewest || c.isProse && !hasText() {
			add(c)
		}
	}
	return line
}

// decode returns the meaning of a column's code, if it has one, and the column that says whose code it is.
func (r *lineReader) decode(scanned query.Scanned, c *column) (meaning string, source *column) {
	for _, codes := range r.summary.Codes {
		if meaning == "" && r.byField[codes.Field] == c {
			source = r.byField[codes.Source]
			meaning = codes.Meaning(r.text(scanned, c), r.text(scanned, source))
		}
	}
	return meaning, source
}

// text returns a value as it is shown, or "" if it says nothing. The column may be nil.
func (r *lineReader) text(scanned query.Scanned, c *column) string {
	if c == nil || scanned.Values[c.place] == nil {
		return ""
	}

	value := scanned.Values[c.place]
	stored := query.Spell(value)
	text, isKnown := c.shown[stored]
	if !isKnown {
		text = r.show(c.Field, value)
		c.shown[stored] = text
	}

	if text == "-" {
		return ""
	}
	return text
}

func (r *lineReader) cell(c cell) *cell {
	shared := r.cells[c]
	if shared == nil {
		shared = new(c)
		r.cells[c] = shared
	}
	return shared
}

// openWords returns a cell for each word of a text that is not fixed.
func (r *lineReader) openWords(p part) []*cell {
	var cells []*cell
	for _, piece := range p.pieces {
		if piece.role != fixed {
			cells = append(cells, r.cell(cell{slot: slot{p.field, len(cells) + 1}, role: piece.role, text: piece.text}))
		}
	}
	return cells
}

// kindOf spells a line's fields and fixed values. Shown text never holds the two separators.
func (r *lineReader) kindOf(line []part) string {
	var b strings.Builder
	b.WriteString(r.dataset.Name)

	for _, p := range line {
		b.WriteString("\x00" + p.field.Name + "\x00" + p.meaning + "\x00")
		if p.pieces == nil && p.role == fixed {
			b.WriteString(p.text)
		}
		for _, piece := range p.pieces {
			if piece.role == fixed {
				b.WriteString(piece.text)
			} else {
				b.WriteByte(1)
			}
		}
	}

	kind := b.String()
	if r.kinds[kind] == "" {
		r.kinds[kind] = kind
	}
	return r.kinds[kind]
}
