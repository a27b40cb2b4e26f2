// Package importer loads evidence into indexes, so that nothing is lost, bent or doubled.
//
// Package evidence finds the files, and package format reads each as records. The rest happens here, in two
// passes over every file, with few rows in memory at a time:
//
//  1. Admit and study. A sample gives the file's kind, and so its dataset, and the field with its time. The
//     whole file then gives the types of its columns, the order of its dates, and a sum of its rows.
//  2. Load. Once every column has a field that holds all its values, the rows are encoded and sent.
//
// Nothing is written before the first pass has ended, so a file that is ambiguous changes nothing.
//
// An event's id makes an import safe to repeat. An event with an id of its own is known by its content, in
// whichever file. Any other row is known by its content, by how many equal rows came before it, and by its
// file's lineage, which the index recognizes when the file is moved, renamed or grown.
package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"picket/internal/backend/conn"
	"picket/internal/core/refusal"
	"picket/internal/operator/importer/evidence"
	"picket/internal/operator/importer/record"
)

type importer struct {
	Options
	Report
	store *conn.HTTP
	paths []string

	datasets []*dataset
	// shapes has the names in use for datasets, each with its shape if it is of no known kind.
	shapes         map[string][]string
	repeats        *repeats
	progress       progress
	timeFieldFound bool
}

// Import loads the files, folders and archives at some paths.
//
// It fails, and changes nothing, if no file can be loaded, or if one that is named for Options.Index cannot.
// Otherwise the report lists the files that were left out.
func Import(ctx context.Context, store *conn.HTTP, paths []string, opts Options) (*Report, error) {
	opts.Zone = cmp.Or(opts.Zone, time.UTC)
	m := &importer{Options: opts, store: store, paths: paths, repeats: newRepeats()}
	if err := m.plan(ctx); err != nil {
		return nil, fmt.Errorf("nothing was imported: %w", err)
	}

	var planned []Dataset
	var sources []record.File
	for _, d := range m.datasets {
		planned = append(planned, d.Dataset)
		for _, f := range d.files {
			sources = append(sources, f.log.File)
		}
	}
	if opts.Begin != nil {
		if err := opts.Begin(planned); err != nil {
			return nil, err
		}
	}

	const stopped = "the import into %s stopped, and the same command carries on: %w"
	for _, d := range m.datasets {
		if err := d.announce(ctx); err != nil {
			return nil, fmt.Errorf(stopped, d.Name, err)
		}
	}

	m.startStep("Loading", sources)
	for _, d := range m.datasets {
		if err := m.load(ctx, d); err != nil {
			return nil, fmt.Errorf(stopped, d.Name, err)
		}
		m.account(d)
	}
	return &m.Report, nil
}

// plan reads every file, and decides all that is to be written.
func (m *importer) plan(ctx context.Context) error {
	sources, skipped, err := evidence.Find(ctx, m.paths, m.Scratch)
	if err != nil {
		return err
	}
	for _, s := range skipped {
		if err := m.leaveOut(ctx, s.File, noLog{errors.New(s.Reason)}); err != nil {
			return err
		}
	}

	m.startStep("Reading", sources)
	for _, source := range sources {
		if err := m.admitFile(ctx, source); err != nil {
			return err
		}
	}
	if err := m.crossNewYear(ctx); err != nil {
		return err
	}
	for _, d := range m.datasets {
		if err := m.planDataset(ctx, d); err != nil {
			return err
		}
	}

	m.datasets = slices.DeleteFunc(m.datasets, func(d *dataset) bool { return d.files == nil })
	slices.SortFunc(m.datasets, func(a, b *dataset) int { return strings.Compare(a.Name, b.Name) })
	switch {
	case len(m.datasets) == 0:
		return m.whyNothing()
	case m.Options.TimeField != nil && !m.timeFieldFound:
		return fmt.Errorf("no file has a field %s: correct --time-field, or leave it out",
			refusal.Quote(strings.Join(m.Options.TimeField, ",")))
	}
	return nil
}

func (m *importer) planDataset(ctx context.Context, d *dataset) error {
	var settled []*file
	for _, f := range d.files {
		problem := m.settle(ctx, f)
		if problem == nil {
			problem = d.index.checkFormat1(ctx, f)
		}
		if err := m.leaveOut(ctx, f.File, problem); err != nil {
			return err
		}
		if problem != nil {
			continue
		}

		settled = append(settled, f)
		if f.broken != nil {
			reason := fmt.Sprintf("only its first %d events could be read: %v", f.Rows, f.broken)
			m.Refused = append(m.Refused, record.Skipped{File: f.File, Reason: reason})
		}
	}

	d.files = settled
	if settled == nil {
		return nil
	}

	x := d.index
	if x.TimeField == "" {
		x.TimeField = "@timestamp"
		if fields := settled[0].rule.fields; len(fields) == 1 {
			x.TimeField = fields[0]
		}
	}
	d.TimeField = x.TimeField
	x.recognize(settled)
	m.Notes = append(m.Notes, layOut(x, settled)...)

	if len(x.fields) > 2*mostFields {
		return fmt.Errorf("%s would have over %d fields: import its files under several --index names",
			d.Name, 2*mostFields)
	}
	return nil
}

// leaveOut reports a file's problem, if it has one. It returns those that stop the whole import.
func (m *importer) leaveOut(ctx context.Context, name string, problem error) error {
	if problem == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	if failure, ok := errors.AsType[storeError](problem); ok {
		return failure.error
	}
	if m.mustLoad(name) {
		return fmt.Errorf("%s: %w", name, problem)
	}

	left := record.Skipped{File: name, Reason: problem.Error()}
	if _, ok := errors.AsType[noLog](problem); ok {
		m.Skipped = append(m.Skipped, left)
	} else {
		m.Refused = append(m.Refused, left)
	}
	return nil
}

// mustLoad reports whether a file was itself named for one index, so that the import is pointless without it.
func (m *importer) mustLoad(name string) bool {
	return m.Options.Index != "" && slices.Contains(m.paths, name)
}

func (m *importer) whyNothing() error {
	const mostNamed = 10
	left := slices.Concat(m.Refused, m.Skipped)
	if len(left) == 0 {
		return errors.New("there are no files there")
	}

	var reasons []string
	for _, s := range left[:min(len(left), mostNamed)] {
		reasons = append(reasons, s.File+": "+s.Reason)
	}
	if len(left) > mostNamed {
		reasons = append(reasons, fmt.Sprintf("and %d more files", len(left)-mostNamed))
	}
	return errors.New(strings.Join(reasons, "; "))
}

func (m *importer) startStep(step string, sources []record.File) {
	if m.Progress == nil || len(sources) == 0 {
		return
	}

	var size int64
	for _, source := range sources {
		size += source.Size
	}
	what := sources[0].Name
	if len(sources) > 1 {
		what = fmt.Sprintf("%d files", len(sources))
	}
	m.progress.start(m.Progress(step, what, size))
}

// account adds a loaded dataset to the report.
func (m *importer) account(d *dataset) {
	m.Datasets = append(m.Datasets, d.Dataset)
	if len(m.datasets) == 1 {
		m.Report.Index = d.Index
		m.Report.TimeField = d.TimeField
	}

	for _, f := range d.files {
		m.Files = append(m.Files, f.FileReport)
		if f.copyOf != nil {
			f.Assumed = append(f.Assumed, "it is a copy of "+f.copyOf.File+", since every row is the same")
		}
		for _, flaw := range f.Flaws {
			slices.Sort(flaw.Lines)
		}

		if m.First.IsZero() || f.first.Before(m.First) {
			m.First = f.first.UTC()
		}
		if f.last.After(m.Last) {
			m.Last = f.last.UTC()
		}
	}
}
