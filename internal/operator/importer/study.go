package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"picket/internal/core/refusal"
	"picket/internal/operator/importer/record"
)

// A file is a log on its way into a dataset.
type file struct {
	*FileReport
	log     record.Log
	dataset *dataset

	rule     timeRule
	calendar calendar
	idFields []string

	findings
	// copyOf is another file of this import with the very same rows.
	copyOf *file
}

// findings are what one reading of a whole file shows.
type findings struct {
	version
	// sumAt has the sum of its first rows, for each number of rows that a known version has.
	sumAt map[int]string
	// anonymous is set if some row has no id of its own.
	anonymous bool

	root    *node
	columns map[string]*column
	renamed map[string]string
	// namesakes and distinct go by names in small letters. distinct has those that one row holds in two spellings.
	namesakes map[string]*namesake
	distinct  map[string]bool
	rowsTaken int
	// leftOut has the names of wrappers' members that some event does not get.
	leftOut map[string]bool

	first, last    time.Time
	noZone, noYear bool
	// unordered is set if a value beside the event's time needs the order of dates.
	unordered bool
	// changed has the places of the times that a clock change skips or repeats.
	changed map[clockChange]tally
	// shownAt has the first place that proves each order of day and month.
	shownAt map[DateOrder]int
	// unread has the first time that could not be read, for each reason.
	unread map[error]error
	// escapedAt is the first place with bytes that are not UTF-8.
	escapedAt int
	// broken is why the file cannot be read to its end.
	broken error
}

// A tally counts some rows, and has the place of the first.
type tally struct{ rows, first int }

// A noLog error says that a file holds no log, so that nothing is lost by passing it over.
type noLog struct{ error }

// study reads a whole file, to find the types of its values, the order of its dates, and what sets it apart.
func (m *importer) study(ctx context.Context, f *file) error {
	f.findings = findings{
		version:   version{Path: f.Path},
		sumAt:     map[int]string{},
		root:      &node{},
		columns:   map[string]*column{},
		renamed:   map[string]string{},
		namesakes: map[string]*namesake{},
		distinct:  map[string]bool{},
		leftOut:   map[string]bool{},
		changed:   map[clockChange]tally{},
		shownAt:   map[DateOrder]int{},
		unread:    map[error]error{},
	}

	r := f.newReader()
	var sum digest
	for rec, err := range readAhead(f.log.Records) {
		if _, isRefusal := errors.AsType[record.Refusal](err); isRefusal {
			return err
		}
		if err != nil {
			f.broken = err
			break
		}
		for _, name := range rec.LeftOut {
			f.leftOut[name] = true
		}
		if rec.Flaw != "" || rec.Heading {
			continue
		}

		if rec.Escaped {
			f.escapedAt = cmp.Or(f.escapedAt, rec.Place)
		}

		r.take(rec)
		if len(f.columns) > mostFields {
			return fmt.Errorf("by %s %d there are over %d field names: leave out the objects whose keys are values",
				f.Unit, rec.Place, mostFields)
		}
		if err := ctx.Err(); err != nil {
			return err
		}

		t, ok := r.studyTime(rec.Place)
		if !ok {
			continue // A bad row has no say in the types.
		}
		for _, l := range r.allLeaves {
			if !l.column.isTime {
				l.column.see(l.value, &r.others)
			}
		}

		content := r.content(t)
		m.repeats.add(content)
		if id, ok := r.ownID(); ok {
			m.repeats.add(id)
		} else {
			f.anonymous = true
		}

		f.Rows++
		sum = r.withInherited(sum.then(content))
		if f.dataset.index.lengths[f.Rows] {
			f.sumAt[f.Rows] = sum.String()
		}
	}

	f.Sum = sum.String()
	f.Varied = !f.first.Equal(f.last)
	return nil
}

// studyTime notes what a row's time shows, and reports whether the row is good.
func (r *reader) studyTime(place int) (t moment, ok bool) {
	t, text, err := r.when()
	if t.shown != UnknownOrder && r.shownAt[t.shown] == 0 {
		r.shownAt[t.shown] = place
	}
	if err != nil && r.unread[err] == nil {
		r.unread[err] = fmt.Errorf("%s %d: %s %w", r.Unit, place, refusal.Quote(text), err)
	}
	if err != nil || r.tooDeep {
		return t, false
	}

	if t.change != "" {
		seen := r.changed[t.change]
		r.changed[t.change] = tally{rows: seen.rows + 1, first: cmp.Or(seen.first, place)}
	}
	r.noZone = r.noZone || t.noZone
	r.noYear = r.noYear || t.noYear
	if r.first.IsZero() || t.Before(r.first) {
		r.first = t.Time
	}
	if t.After(r.last) {
		r.last = t.Time
	}
	return t, true
}

// settle gives a studied file the order of its dates, and returns what keeps it from being loaded.
func (m *importer) settle(ctx context.Context, f *file) error {
	if f.calendar.order == UnknownOrder && f.needsOrder() {
		f.calendar.order = shownOrder(f)
		if f.calendar.order == UnknownOrder {
			f.borrowOrder()
		}
		if f.calendar.order != UnknownOrder {
			if err := m.study(ctx, f); err != nil {
				return err
			}
		}
	}

	if m.DateOrder == UnknownOrder && len(f.shownAt) > 1 {
		return fmt.Errorf("%[1]s %[2]d has the day first, and %[1]s %[3]d the month: "+
			"write the dates in one way, or add --date-order", f.Unit, f.shownAt[DayFirst], f.shownAt[MonthFirst])
	}
	if err := cmp.Or(f.unread[errOrder], f.unread[errYear], f.unread[errZone]); err != nil {
		return err
	}
	if f.Rows == 0 {
		return cmp.Or(f.broken, f.unread[errNotTime], errors.New("no row has a time that can be read"))
	}

	if f.escapedAt > 0 && m.Encoding == nil {
		const kept = `it is UTF-8, and bytes that are not, from %s %d on, are kept as \xe9 (--encoding)`
		f.Assumed = append(f.Assumed, fmt.Sprintf(kept, f.Unit, f.escapedAt))
	}
	if f.noZone {
		f.Assumed = append(f.Assumed, fmt.Sprintf("times that give no zone are in %s (--tz)", f.calendar.zone))
	}
	if f.noYear {
		f.Assumed = append(f.Assumed, f.assumedYears(m.Year))
	}
	for _, change := range []clockChange{skippedHour, repeatedHour} {
		if seen := f.changed[change]; seen.rows > 0 {
			f.Assumed = append(f.Assumed, fmt.Sprintf("%s (%d, from %s %d)", change, seen.rows, f.Unit, seen.first))
		}
	}
	return nil
}

func (f *file) needsOrder() bool {
	for _, c := range f.columns {
		if c.unordered && c.may(asInstant) {
			return true
		}
	}
	return f.unordered || f.unread[errOrder] != nil
}

// borrowOrder takes the order of dates from the other files of the dataset, if they agree.
func (f *file) borrowOrder() {
	f.calendar.order = shownOrder(f.dataset.files...)
	if f.calendar.order == UnknownOrder {
		return
	}

	i := slices.IndexFunc(f.dataset.files, func(other *file) bool { return len(other.shownAt) > 0 })
	f.Assumed = append(f.Assumed,
		fmt.Sprintf("dates are in the order %s, as in %s (--date-order)", f.calendar.order, f.dataset.files[i].File))
}

// shownOrder returns the one order of day and month that some files prove.
func shownOrder(files ...*file) (order DateOrder) {
	for _, f := range files {
		for shown := range f.shownAt {
			if order != UnknownOrder && shown != order {
				return UnknownOrder
			}
			order = shown
		}
	}
	return order
}
