package toolkit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"picket/internal/analysis/logtext"
	"picket/internal/analysis/ranking"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/jsonobject"
	"picket/internal/core/query"
	"picket/internal/core/window"
)

const (
	// largestExact is where a client's float64 starts to round whole numbers.
	largestExact = 1 << 53
	// charsPerItem ties the length of a list to that of a text: 20 items by default.
	charsPerItem = 15
)

// A Display turns a back end's values into what a caller may read. Every value in an answer passes through one.
type Display struct {
	// Chars is where a text is cut.
	Chars int

	call *Call
	zone *time.Location
	// untrusted gathers the shown texts that address an AI reader.
	untrusted *untrusted
	// flagsNothing spares the search for those, where it is made later.
	flagsNothing bool
}

// Display shows times in a zone; nil means UTC.
func (c *Call) Display(zone *time.Location) Display {
	return Display{Chars: c.Limits.ValueChars, call: c, zone: cmp.Or(zone, time.UTC), untrusted: c.untrusted}
}

// Names returns what a table calls some columns.
func Names(columns []catalog.Path) []string {
	names := make([]string, len(columns))
	for i, p := range columns {
		names[i] = p.String()
	}
	return names
}

// Table shows rows under their columns' names.
func (d Display) Table(columns []catalog.Path, rows [][]query.Value) answer.Table {
	return answer.Table{Columns: Names(columns), Rows: d.Rows(columns, rows)}
}

// Rows shows rows.
func (d Display) Rows(columns []catalog.Path, rows [][]query.Value) [][]answer.Value {
	shown := make([][]answer.Value, len(rows))
	for i, row := range rows {
		shown[i] = d.Row(columns, row)
	}
	return shown
}

// Row shows one row.
func (d Display) Row(columns []catalog.Path, row []query.Value) []answer.Value {
	shown := make([]answer.Value, len(columns))
	for i, column := range columns {
		shown[i] = d.Value(column.Field, row[i])
	}
	return shown
}

// Ranking shows each entry's keys, its count and its measures.
func (d Display) Ranking(r *ranking.Ranking) LazyTable {
	return LazyTable{
		Columns: slices.Concat(Names(r.Keys), []string{"count"}, r.Measures),
		Len:     len(r.Entries),
		Row: func(i int) []answer.Value {
			entry := r.Entries[i]
			row := append(d.Row(r.Keys, entry.Key), entry.Count)
			for _, measure := range entry.Measures {
				if n, ok := measure.(json.Number); ok {
					measure = ExactNumber(n)
				}
				row = append(row, measure)
			}
			return row
		},
	}
}

// Value shows a field's value.
func (d Display) Value(f *catalog.Field, v query.Value) answer.Value {
	if list, ok := v.([]query.Value); ok {
		return d.list(f, list)
	}
	if v == nil {
		return nil
	}
	if f.Masked {
		return query.PseudonymOf(v, d.call.Veil)
	}

	switch v := v.(type) {
	case bool:
		return v
	case string:
		return d.Text(v)
	case time.Time:
		return window.Format(v.In(d.zone))
	case json.Number:
		return ExactNumber(v)
	default:
		// An object is shown as its JSON text, which can be cut and whose numbers stay exact.
		encoded, _ := jsonobject.Marshal(query.Redacted(v, d.call.Veil)) // It was decoded from JSON.
		return d.Text(string(encoded))
	}
}

// ExactNumber returns a whole number that a client would round as a string.
func ExactNumber(v json.Number) answer.Value {
	if strings.ContainsAny(v.String(), ".eE") {
		return v
	}
	n, err := v.Int64()
	if err != nil || n > largestExact || n < -largestExact {
		return v.String()
	}
	return v
}

func (d Display) list(f *catalog.Field, items []query.Value) answer.Value {
	kept := min(len(items), d.mostItems())
	shown := make([]answer.Value, kept, kept+1)
	for i := range shown {
		shown[i] = d.Value(f, items[i])
	}

	if kept < len(items) {
		shown = append(shown, fmt.Sprintf("…[+%d values]", len(items)-kept))
	}
	return shown
}

func (d Display) mostItems() int { return max(1, d.Chars/charsPerItem) }

// Text treats a string as hostile: anyone may have written it.
func (d Display) Text(s string) string {
	shown := Cut(logtext.Visible(d.call.Veil.Redact(s)), d.Chars)
	if !d.flagsNothing && logtext.AddressesAI(s) {
		d.untrusted.add(shown)
	}
	return shown
}

// Cut keeps a text's first characters, and says how many more it had.
func Cut(s string, chars int) string {
	shown, rest := splitAfter(s, chars)
	if rest == "" {
		return s
	}
	return fmt.Sprintf("%s…[+%d chars]", shown, utf8.RuneCountInString(rest))
}

// CutWithin is like Cut, but a third of what it keeps is the text's end.
func CutWithin(s string, chars int) string {
	length := utf8.RuneCountInString(s)
	if length <= chars {
		return s
	}

	start, end := splitAfter(s, length-chars/3)
	return Cut(start, chars-chars/3) + end
}
