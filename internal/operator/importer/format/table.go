package format

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"picket/internal/core/lazyregexp"
	"picket/internal/operator/importer/format/lines"
	"picket/internal/operator/importer/record"
)

const (
	// sampledRows is how many rows decide a table's header and dialect.
	sampledRows = 500
	// maxTitleRows is how many rows may stand above a header.
	maxTitleRows = 60
)

var (
	errTooWide = errors.New("it has more values than the header has columns: quote those that hold the separator")

	// notAName matches a number, a date, JSON, or anything with a time of day.
	notAName = lazyregexp.New(`^\s*-?\d[\d\s.,:/TZ+-]*$|\d:\d\d:\d\d|^\{"`)
	timeName = lazyregexp.New(`(?i)^[@_]?(ts|(event ?)?(date ?time|date|time|timestamp))$`)
	clock    = lazyregexp.New(`\d:\d\d`)
)

type records = iter.Seq2[record.Record, error]

// A row is a line of CSV or of a sheet.
type row struct {
	place int
	cells []string
	flaw  error
	// strayQuote is set where a quote was taken as text, which is safe only if the row fits its header.
	strayQuote bool
}

// width is the number of cells up to the last that is filled.
func (r row) width() int {
	n := len(r.cells)
	for n > 0 && strings.TrimSpace(r.cells[n-1]) == "" {
		n--
	}
	return n
}

func (r row) filled() (n int) {
	for _, text := range r.cells {
		if strings.TrimSpace(text) != "" {
			n++
		}
	}
	return n
}

// sampleRows returns the first rows that hold anything.
func sampleRows(rows iter.Seq2[row, error]) (sample []row, err error) {
	for r, err := range rows {
		if err != nil || len(sample) == sampledRows {
			return sample, err
		}
		if r.width() > 0 {
			sample = append(sample, r)
		}
	}
	return sample, nil
}

// A table is a header, with what its first rows tell.
type table struct {
	header row
	sample []row
	// names has the field of each column.
	names []string
	// score is 0 for no table, and grows with how well the sample fits the header.
	score int
}

// beats reports whether a table fits much better than an earlier one. A little is not enough,
// since a row may hold only words and pass for a header.
func (t table) beats(earlier table) bool { return t.score > earlier.score+earlier.score/4 }

// findTable finds the header among the first rows. Without one, the score is 0.
func findTable(sample []row) (best table) {
	dated := 0
	for i, header := range sample[:min(len(sample), maxTitleRows)] {
		// One line that starts with a time may be a title. More are events, and no header follows them.
		if timeLike().MatchString(header.cells[0]) && clock().MatchString(header.cells[0]) {
			dated++
		}
		if dated > 1 {
			break
		}

		if header.filled() < 2 || slices.ContainsFunc(header.cells, notAName().MatchString) {
			continue
		}

		t := table{header: header, sample: sample[i+1:], names: columnNames(header.cells)}
		if isEventViewer(t) {
			t.names = append(t.names[:header.width()], "Message")
		}

		t.score = t.rate()
		if t.beats(best) {
			best = t
		}
	}
	return best
}

// rate counts the cells of the sample that stand under a name. Prose has commas too, so most rows must be
// as wide as the header. One that names a time needs no such proof, and counts more.
func (t table) rate() (score int) {
	named := t.header.filled()
	full := 0
	for _, r := range t.sample {
		if r.width() > len(t.names) || len(r.cells) < 2 {
			continue
		}

		score += min(named, len(r.cells))
		if len(r.cells) >= named {
			full++
		}
	}

	switch {
	case t.namesTime():
		return 3 * score
	case 3*full < 2*len(t.sample):
		return 0
	}
	return score
}

func (t table) namesTime() bool { return slices.ContainsFunc(t.names, timeName().MatchString) }

// columnNames gives each column a name of its own.
func columnNames(header []string) []string {
	names := make([]string, len(header))
	taken := map[string]bool{}
	for i, text := range header {
		text = lines.EscapeInvalid(text, `\x`)
		name := cmp.Or(strings.Join(strings.Fields(text), " "), fmt.Sprint("column_", i+1))
		for taken[name] {
			name = fmt.Sprint(name, "_", i+1)
		}

		taken[name] = true
		names[i] = name
	}
	return names
}

// log reads the table's rows as events, in the dialect that its header shows.
func (t table) log(file record.File, format record.Format, rows iter.Seq2[row, error]) record.Log {
	d := tableDialect(t)
	d.describe(&format)
	if d.rename != nil {
		t.names = renamed(t.names, d.rename)
	}

	return record.Log{File: file, Format: format, Records: func(yield func(record.Record, error) bool) {
		for r, err := range rows {
			if err != nil {
				yield(record.Record{}, err)
				return
			}

			isBlank := r.flaw == nil && r.width() == 0
			if !isBlank && r.place != t.header.place && !yield(t.record(r, d), nil) {
				return
			}
		}
	}}
}

func (t table) record(r row, d dialect) record.Record {
	// Files that were joined repeat their header.
	if r.place < t.header.place || slices.Equal(r.cells, t.header.cells) {
		return record.Record{Place: r.place, Heading: true}
	}
	if flaw := t.flawOf(r); flaw != nil {
		return record.Record{Place: r.place, Flaw: flaw.Error()}
	}

	fields := make([]record.Member, 0, len(r.cells))
	for i, text := range r.cells[:min(len(r.cells), len(t.names))] {
		if text != "" {
			value := d.value(t.names[i], lines.EscapeInvalid(text, `\x`))
			fields = append(fields, record.Member{Name: t.names[i], Value: value})
		}
	}

	fields = slices.DeleteFunc(fields, func(m record.Member) bool { return m.Value.Kind == record.Null })
	if d.restore != nil {
		fields = d.restore(fields)
	}
	return record.Record{Place: r.place, Fields: fields}
}

func (t table) flawOf(r row) error {
	switch {
	case r.flaw != nil:
		return r.flaw
	case r.strayQuote && len(r.cells) != len(t.names):
		return errStrayQuote
	case r.width() > len(t.names):
		return errTooWide
	}
	return nil
}

// column returns the name of the column that is spelled so in any letter case, or "".
func (t table) column(name string) string {
	for _, candidate := range t.names {
		if strings.EqualFold(candidate, name) {
			return candidate
		}
	}
	return ""
}

// has reports whether the table has all these columns.
func (t table) has(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return t.column(name) == "" })
}

// cells yields each cell of the sample with its column's name.
func (t table) cells(yield func(name, text string) bool) {
	for _, r := range t.sample {
		for i, text := range r.cells[:min(len(r.cells), len(t.names))] {
			if !yield(t.names[i], text) {
				return
			}
		}
	}
}
