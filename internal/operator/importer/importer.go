// Package importer loads exported events into an index: NDJSON, JSON or CSV, gzipped or not.
package importer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"picket/internal/backend/conn"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
)

func (f *FileReport) reject(line int, reason, example string) {
	i := slices.IndexFunc(f.Flaws, func(flaw *Flaw) bool { return flaw.Reason == reason })
	if i < 0 {
		i, f.Flaws = len(f.Flaws), append(f.Flaws, &Flaw{Reason: reason, Example: example})
	}
	f.Bad++
	f.Flaws[i].Lines = append(f.Flaws[i].Lines, line)
}

type importer struct {
	Options
	Report
	index   *index
	columns map[string]*column
}

// Import loads files. It reads them all before it writes, so a file that it cannot make sense of changes nothing.
// An event's id follows from its content, so an import can be repeated, or resumed.
func Import(ctx context.Context, store *conn.HTTP, paths []string, opts Options) (*Report, error) {
	x, err := openIndex(ctx, store, opts.Prefix+opts.Index)
	if err != nil {
		return nil, err
	}
	m := &importer{Options: opts, Report: Report{Index: opts.Index}, index: x, columns: map[string]*column{}}
	for _, path := range paths {
		if err := m.study(ctx, path); err != nil {
			return nil, fmt.Errorf("nothing was imported: %s: %w", path, err)
		}
	}
	x.mapped[x.timeField], m.Report.TimeField = timeType, x.timeField
	m.Notes = place(m.columns, x.mapped)
	if opts.Begin != nil {
		if err := opts.Begin([]string{opts.Index}); err != nil {
			return nil, err
		}
	}
	if err := x.prepare(ctx); err != nil {
		return nil, err
	}
	for _, f := range m.Files {
		if err := m.load(ctx, f); err != nil {
			return nil, fmt.Errorf("%s: stopped after %d rows; the same command carries on: %w", f.File, f.Loaded+f.Present, err)
		}
	}
	m.Datasets = []Dataset{{Name: opts.Index, Index: x.name, TimeField: x.timeField, First: m.First, Last: m.Last}}
	return &m.Report, store.JSON(ctx, http.MethodPost, "/"+x.name+"/_refresh", nil, &struct{}{})
}

// study finds a file's time, the order of its dates, and the types of its values.
func (m *importer) study(ctx context.Context, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return errors.Unwrap(err)
	} else if !info.Mode().IsRegular() {
		return errors.New("it is not a file, and an import reads each twice: name the files themselves")
	}
	f := &FileReport{File: path, size: info.Size(), calendar: calendar{m.Zone, m.DateOrder, m.Year}}
	if f.timeFields, err = findTime(path, m.Options.TimeField, f.calendar); err != nil {
		return err
	}
	if m.Files = append(m.Files, f); m.index.timeField == "" {
		m.index.timeField = "@timestamp"
		if name := f.timeFields[0]; len(f.timeFields) == 1 && !emptyStep().MatchString(name) {
			m.index.timeField = name
		}
	}
	unsettled, shownAt, timed := map[error]error{}, map[DateOrder]int{}, false
	err = readRows(path, m.Progress("Reading", path, f.size), func(r row) error {
		if r.flaw != "" || r.heading {
			return nil
		}
		text := r.timeText(f.timeFields)
		_, shown, err := f.calendar.parse(text)
		if shown != UnknownOrder && shownAt[shown] == 0 {
			shownAt[shown] = r.line
		}
		if err != nil && unsettled[err] == nil {
			unsettled[err] = fmt.Errorf("line %d: %s %w", r.line, refusal.Quote(text), err)
		}
		if err != nil && !errors.Is(err, errOrder) {
			return nil // A bad row has no say in the types.
		}
		timed = true
		return cmp.Or(m.see(f, r), ctx.Err())
	})
	switch {
	case err != nil:
		return err
	case m.DateOrder == UnknownOrder && len(shownAt) > 1:
		return fmt.Errorf("line %d has the day first, and line %d the month: write the dates in one way", shownAt[DayFirst], shownAt[MonthFirst])
	case !timed:
		return cmp.Or(unsettled[errYear], unsettled[errNotTime], errors.New("no row has a time that can be read"))
	}
	for order := range shownAt {
		f.calendar.order, unsettled[errOrder] = cmp.Or(m.DateOrder, order), nil
	}
	return cmp.Or(unsettled[errOrder], unsettled[errYear])
}

func (m *importer) see(f *FileReport, r row) error {
	for name, values := range r.fields {
		if m.isTime(f, name) {
			continue
		}
		if m.columns[name] == nil {
			m.columns[name] = &column{}
		}
		for _, v := range values {
			m.columns[name].see(v)
		}
	}
	if len(m.columns) > mostFields {
		return fmt.Errorf("by line %d there are over %d field names: leave out the objects whose keys are values", r.line, mostFields)
	}
	if len(r.fields[m.index.timeField]) > 0 && !m.isTime(f, m.index.timeField) {
		return fmt.Errorf("%s is the time of %s, and this file's is %s: use one --time-field, or another --index", m.index.timeField, m.index.name, strings.Join(f.timeFields, ","))
	}
	return nil
}

// isTime reports whether a field is replaced by the time that was read from it.
func (m *importer) isTime(f *FileReport, name string) bool {
	return slices.Contains(f.timeFields, name) && (name == m.index.timeField || len(f.timeFields) == 1)
}

func (m *importer) load(ctx context.Context, f *FileReport) error {
	b := &batch{index: m.index, report: f, seen: map[[16]byte]int{}}
	err := readRows(f.File, m.Progress("Loading", f.File, f.size), func(r row) error {
		text := r.timeText(f.timeFields)
		switch t, _, err := f.calendar.parse(text); {
		case r.heading:
			f.Headings = append(f.Headings, r.line)
		case r.flaw != "":
			f.reject(r.line, r.flaw, "")
		case text == "":
			f.reject(r.line, "it has no "+strings.Join(f.timeFields, ","), "")
		case err != nil:
			f.reject(r.line, "its time "+err.Error(), refusal.Quote(text))
		default:
			event, err := m.event(f, r, t.UTC())
			if err != nil {
				return err
			}
			return b.add(ctx, r.line, event)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return b.flush(ctx)
}

// event encodes a row with its keys sorted, so that equal events are equal bytes.
func (m *importer) event(f *FileReport, r row, t time.Time) ([]byte, error) {
	if m.First.IsZero() || t.Before(m.First) {
		m.First = t
	}
	if t.After(m.Last) {
		m.Last = t
	}
	lists := map[string][]any{m.index.timeField: {window.Format(t)}}
	for _, name := range slices.Sorted(maps.Keys(r.fields)) {
		if m.isTime(f, name) {
			continue
		}
		c := m.columns[name]
		if c == nil {
			return nil, errors.New("the file changed while it was read")
		}
		for _, v := range r.fields[name] {
			lists[c.name] = append(lists[c.name], c.encode(v))
		}
	}
	document := map[string]any{}
	for name, values := range lists {
		if document[name] = values; len(values) == 1 {
			document[name] = values[0]
		}
	}
	return json.Marshal(document)
}
