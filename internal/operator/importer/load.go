package importer

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
)

var errChanged = errors.New("the file changed while it was read")

// announce records in the index which files are on their way, and makes room for their fields.
func (d *dataset) announce(ctx context.Context) error {
	x := d.index
	x.forget(d.files)
	for _, f := range d.files {
		x.Pending = append(x.Pending, pendingFile{Name: f.File, Path: f.Path, Sum: f.Sum})
	}
	return x.prepare(ctx)
}

// forget takes files off the list of unfinished ones, under whatever names they are on it.
func (x *index) forget(files []*file) {
	known := map[string]bool{}
	for _, f := range files {
		known[f.Path] = true
		known[f.Sum] = true
	}
	x.Pending = slices.DeleteFunc(x.Pending, func(p pendingFile) bool { return known[p.Path] || known[p.Sum] })
}

// load writes a dataset's files to its index.
func (m *importer) load(ctx context.Context, d *dataset) error {
	x := d.index
	if err := x.set(ctx, settings{Refresh: new("-1")}); err != nil {
		return err
	}

	s := newSender(ctx, x)
	var err error
	for _, f := range d.files {
		if err = m.loadFile(s, f); err != nil {
			break
		}
	}
	if err := cmp.Or(s.close(err), x.publish(ctx)); err != nil {
		return err
	}

	x.forget(d.files)
	if err := x.saveMark(ctx); err != nil {
		return err
	}
	return x.describe(ctx, &d.Dataset)
}

func (m *importer) loadFile(s *sender, f *file) error {
	x := s.index
	earlier, err := x.format1Events(s.ctx, f)
	if err != nil {
		return err
	}

	// The same file under a better --tz or --year corrects its events.
	action := "create"
	if x.exists && (f.noZone || f.noYear) {
		action = "index"
	}

	m.progress.follow(f.log.Size)
	e := f.newReader().newEncoder(x.TimeField)
	rows := 0
	for rec, err := range f.log.Records {
		if err != nil && f.broken == nil {
			return err
		}
		if err != nil {
			break
		}
		if rec.LeftOut != nil {
			continue
		}
		if rec.Heading {
			f.Headings = append(f.Headings, rec.Place)
			continue
		}
		if rec.Flaw != "" {
			s.update(func() { f.reject(rec.Place, rec.Flaw, "") })
			continue
		}

		e.take(rec)
		t, text, err := e.when()
		if reason, example := e.flaw(text, err); reason != "" {
			s.update(func() { f.reject(rec.Place, reason, example) })
			continue
		}
		if rows == f.Rows {
			m.Notes = append(m.Notes, f.File+" grew while it was read: import it again for its newest rows.")
			break
		}
		if slices.ContainsFunc(e.allLeaves, func(l leaf) bool { return l.column.field == nil && !l.column.isTime }) {
			return errChanged
		}
		rows++

		id, isRepeat := m.identify(e.reader, t)
		if earlier.take(e.reader, t.Time) || isRepeat {
			s.update(func() { f.Present++ })
			continue
		}

		s.body = e.appendDocument(s.begin(action, id), rec.Place, t.Time)
		if err := s.end(f.FileReport, rec.Place); err != nil {
			return err
		}
	}

	if rows < f.Rows {
		return errChanged
	}
	return nil
}

// identify returns the current row's id in the index, and whether this import has met that event already.
func (m *importer) identify(r *reader, t moment) (id string, isRepeat bool) {
	if r.copyOf != nil {
		return "", true
	}

	content := r.content(t)
	before, other := m.repeats.meet(content, r.file)
	isShared := other != nil && other.dataset == r.dataset

	if own, ok := r.ownID(); ok {
		isRepeat = before > 0 || isShared
		if m.repeats.differs(own, content) && !isRepeat {
			r.dataset.Variants++
		}
		return content.String(), isRepeat
	}

	if isShared {
		r.dataset.Shared++
	}
	return digestOf(append([]byte(r.Lineage), content[:]...)).String() + "-" + strconv.Itoa(before), false
}
