package toolkit

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"picket/internal/analysis/logtext"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/veil"
)

const (
	// mostPayloads is how many are shown of one value.
	mostPayloads = 8
	// Payloads may be longer than other values until they fill a sixth of an answer, and one a twelfth.
	payloadShare = 6
)

// Payloads are the base64 payloads in the commands of some rows, each once.
type Payloads struct {
	show   Display
	all    []*shownPayload
	byText map[string]*shownPayload
}

// A shownPayload is ready to show but for its length.
type shownPayload struct {
	text    string
	depth   int
	flagged bool
	cells   []cell
}

type cell struct {
	row   int
	field string
}

// Payloads decodes the values that a back end returned for an answer's rows, in their order.
func (d Display) Payloads(columns []catalog.Path, rows [][]query.Value) Payloads {
	p := Payloads{show: d, byText: map[string]*shownPayload{}}
	for i, row := range rows {
		for j, column := range columns {
			p.Add(i, column, row[j])
		}
	}
	return p
}

// Add decodes one more value, for an answer whose rows differ in their fields.
func (p *Payloads) Add(row int, column catalog.Path, v query.Value) {
	for _, decoded := range p.show.decode(column.Field, v) {
		text := logtext.Visible(decoded.Text)

		payload := p.byText[text]
		if payload == nil {
			payload = &shownPayload{text: text, depth: decoded.Depth, flagged: logtext.AddressesAI(decoded.Text)}
			p.byText[text] = payload
			p.all = append(p.all, payload)
		}
		payload.cells = append(payload.cells, cell{row, column.String()})
	}
}

func (d Display) decode(f *catalog.Field, v query.Value) []veil.Decoded {
	if v == nil || !query.IsVeiled(f) {
		return nil
	}

	var commands []string
	for _, item := range query.Scalars(v) {
		commands = append(commands, query.Spell(item))
	}
	if veil.MayHoldArguments(f) {
		commands = []string{strings.Join(commands, " ")}
	}

	var all []veil.Decoded
	for _, command := range commands {
		all = append(all, d.call.Veil.Decode(command)...)
	}
	if more := len(all) - mostPayloads; more > 0 {
		all = append(all[:mostPayloads], veil.Decoded{Text: fmt.Sprintf("…[+%d payloads]", more)})
	}
	return all
}

// Head returns the payloads of the first n rows.
func (p Payloads) Head(n int) []answer.Decoded {
	isShown := func(c cell) bool { return c.row < n }
	return p.cut(isShown, Cut)
}

// Excerpts returns the payloads of a table's rows and columns for a caller who can read on, as Excerpt does.
func (p Payloads) Excerpts(table answer.Table, offset int) []answer.Decoded {
	isShown := func(c cell) bool { return c.row < len(table.Rows) && slices.Contains(table.Columns, c.field) }

	return p.cut(isShown, func(text string, chars int) string {
		e := excerpt{Display: p.show, offset: offset}
		e.Chars = chars
		return e.ofWhole(text)
	})
}

// CutAt returns the same payloads, to be cut as values are at some length.
func (p Payloads) CutAt(chars int) Payloads {
	p.show.Chars = chars
	return p
}

func (p Payloads) cut(isShown func(cell) bool, cut func(text string, chars int) string) []answer.Decoded {
	limits := p.show.call.Limits
	least := min(p.show.Chars, limits.ValueChars)
	left := max(p.show.Chars, limits.AnswerBytes/payloadShare)

	most := max(p.show.Chars, limits.AnswerBytes/payloadShare/2)
	if p.show.Chars < limits.ValueChars { // The caller wants less than usual.
		most = least
	}

	var all []answer.Decoded
	for _, payload := range p.all {
		decoded := payload.within(isShown)
		if decoded.Rows == nil {
			continue
		}

		decoded.Text = cut(payload.text, max(least, min(most, left)))
		if decoded.Text == "" {
			continue
		}
		if payload.flagged {
			p.show.untrusted.add(decoded.Text)
		}

		left -= utf8.RuneCountInString(decoded.Text)
		all = append(all, decoded)
	}
	return all
}

// within says where the payload stands among the cells that are shown.
func (p *shownPayload) within(isShown func(cell) bool) answer.Decoded {
	decoded := answer.Decoded{Depth: p.depth}
	for _, c := range p.cells {
		if !isShown(c) {
			continue
		}
		if !slices.Contains(decoded.Rows, c.row) {
			decoded.Rows = append(decoded.Rows, c.row)
		}
		if !slices.Contains(decoded.Fields, c.field) {
			decoded.Fields = append(decoded.Fields, c.field)
		}
	}
	return decoded
}
