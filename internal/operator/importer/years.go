package importer

import (
	"context"
	"fmt"
	"slices"
	"time"
)

const (
	oneDay = 24 * time.Hour
	// halfYear is the step back from which a date without a year is taken to lie in the next.
	halfYear = 183 * oneDay
)

// yearOf follows a log across New Year: forwards, or back for a late line or a log with the newest first.
func (c *calendar) yearOf(month, day int) int {
	date := time.Date(c.year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	switch step := date.Sub(c.previous); {
	case c.previous.IsZero():
	case step < -halfYear:
		c.year++
	case step > 345*oneDay:
		c.year--
	}

	c.previous = time.Date(c.year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	return c.year
}

// crossNewYear follows rotated logs without years across New Year. Read in one year, those of January would
// end over half a year before the others begin.
func (m *importer) crossNewYear(ctx context.Context) error {
	var files []*file
	for _, d := range m.datasets {
		files = append(files, d.files...)
	}
	files = slices.DeleteFunc(files, func(f *file) bool { return !f.noYear })
	slices.SortFunc(files, func(a, b *file) int { return a.first.Compare(b.first) })

	for _, f := range beforeLongGap(files) {
		f.calendar.year++
		if err := m.study(ctx, f); err != nil {
			return fmt.Errorf("%s: %w", f.File, err)
		}
	}
	return nil
}

// beforeLongGap returns the files, which are in order, that end over half a year before the next begins.
func beforeLongGap(files []*file) []*file {
	var end time.Time
	for i, f := range files {
		if i > 0 && f.first.Sub(end) > halfYear {
			return files[:i]
		}
		if f.last.After(end) {
			end = f.last
		}
	}
	return nil
}

func (f *file) assumedYears(given int) string {
	switch {
	case f.calendar.year != given:
		return fmt.Sprintf("the first date is in %d, since the log seems to follow others of late %d (--year): "+
			"if it does not, import it again by itself", f.calendar.year, given)
	case f.first.Year() == f.last.Year():
		return fmt.Sprintf("dates that give no year are in %d (--year)", given)
	}
	return fmt.Sprintf("the first date is in %d (--year), and the log crosses New Year: it runs from %d to %d",
		given, f.first.Year(), f.last.Year())
}
