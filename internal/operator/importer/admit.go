package importer

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"picket/internal/core/refusal"
	"picket/internal/operator/importer/format"
	"picket/internal/operator/importer/record"
	"picket/internal/operator/logkind"
)

// A storeError lies with the log store, and not with a file.
type storeError struct{ error }

// admitFile admits each log that a file holds, and leaves out those that cannot be loaded.
func (m *importer) admitFile(ctx context.Context, source record.File) error {
	logs, err := format.Logs(m.progress.watch(source), m.Encoding)
	if err != nil {
		return m.leaveOut(ctx, source.Name, noLog{err})
	}

	for _, log := range logs {
		if err := m.leaveOut(ctx, log.Name, m.admit(ctx, log)); err != nil {
			return err
		}
	}
	return nil
}

// admit finds a log's kind, time and dataset, and studies it.
func (m *importer) admit(ctx context.Context, log record.Log) error {
	f := &file{
		FileReport: &FileReport{File: log.Name, Format: log.Title, Unit: cmp.Or(log.Unit, "line")},
		log:        log,
		calendar:   calendar{zone: m.Zone, order: m.DateOrder, year: m.Year},
	}

	var err error
	if f.Path, err = filepath.Abs(log.Name); err != nil {
		return err
	}

	s, err := f.takeSample(f.calendar)
	if err != nil {
		return err
	}

	kind := kindOf(log, s)
	kind.UTC = kind.UTC && !log.Local
	f.idFields = cleanNames(s.spelt(kind.IDFields))
	rule, err := m.timeRule(ctx, f, s, kind)
	if err != nil {
		return err
	}
	rule.spares = append(s.namesakes(rule.fields), rule.spares...)
	f.rule = timeRule{
		fields:    cleanNames(rule.fields),
		spares:    cleanNames(rule.spares),
		zoneField: rule.zoneField,
		utc:       log.UTC || kind.UTC,
	}

	if f.dataset, err = m.datasetFor(ctx, kind.Name, log.Name, s.shape(rule.fields)); err != nil {
		return storeError{err}
	}

	m.progress.follow(log.Size)
	defer m.progress.pause()
	if err := m.study(ctx, f); err != nil {
		return err
	}

	d := f.dataset
	if d.files != nil && d.Kind != kind.Name {
		kind.Name = ""
	}
	d.Kind = kind.Name
	d.files = append(d.files, f)
	f.Dataset = d.Name
	return nil
}

func kindOf(log record.Log, s *sample) logkind.Kind {
	if log.Kind == "" {
		kind, _ := logkind.Of(s.examples)
		return kind
	}

	kind, _ := logkind.Named(log.Kind)
	kind.Name = log.Kind
	kind.TimeFields = kind.Spellings(s.names, kind.TimeFields...)
	if spelt := kind.Spellings(s.names, kind.IDFields...); len(spelt) == len(kind.IDFields) {
		kind.IDFields = spelt
	}
	return kind
}

// timeRule heeds the options first, then the format, the kind, and what the rows hold.
func (m *importer) timeRule(ctx context.Context, f *file, s *sample, kind logkind.Kind) (r timeRule, err error) {
	r.zoneField = s.zoneField()
	if r.fields = s.spelt(m.Options.TimeField); r.fields != nil {
		m.timeFieldFound = true
		return r, nil
	}
	if m.Options.TimeField != nil && m.mustLoad(f.File) {
		return r, fmt.Errorf("it has no field %s: give --time-field one of %s",
			refusal.Quote(strings.Join(m.Options.TimeField, ",")), refusal.List(s.names))
	}

	// The events of format 1 are known again by their times, so those must be found as they were.
	if name := cmp.Or(m.Options.Index, kind.Name); name != "" {
		d, err := m.datasetNamed(ctx, name)
		if err != nil {
			return r, storeError{err}
		}
		earlier := []string{d.index.TimeField}
		if d.index.Format1 && !handlingTime().MatchString(earlier[0]) && s.countTimes(earlier, true) > 0 {
			r.fields = earlier
			return r, nil
		}
	}

	if r.fields = f.log.TimeFields; r.fields != nil {
		return r, nil
	}
	if r.fields, err = s.findTime(kind.TimeFields); err != nil {
		return r, err
	}

	for _, name := range kind.TimeFields {
		if !slices.Contains(r.fields, name) {
			r.spares = append(r.spares, name)
		}
	}
	if r.zoneField != "" || f.log.UTC || kind.UTC {
		return r, nil
	}
	if twin := s.exactTwin(r.fields); twin != "" {
		r.fields = []string{twin}
	}
	return r, nil
}

func cleanNames(names []string) (clean []string) {
	for _, name := range names {
		clean = append(clean, cleanName(name, true))
	}
	return clean
}
