package importer

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// mostStrays is how many of a file's unmatched rows are looked for.
const mostStrays = 1000

// A stray is a row that matches no event of format 1. It is new, or else format 1 read it differently.
type stray struct {
	place  int
	values map[string]string
	// times are the event's, and any other in the row, which format 1 may have taken for it.
	times []time.Time
	// isThere is set if an event is like it at one of its times, and isShifted if at one in another zone.
	isThere, isShifted bool
}

// checkFormat1 refuses a file if the index seems to hold rows of it in a form that cannot be matched.
func (x *index) checkFormat1(ctx context.Context, f *file) error {
	earlier, err := x.format1Events(ctx, f)
	if err != nil {
		return storeError{err}
	}
	if earlier == nil {
		return nil
	}

	strays := earlier.strays(f)
	if strays == nil {
		return nil
	}
	unmatched, err := x.lookFor(ctx, strays, earlier)
	if err != nil {
		return storeError{err}
	}

	// Periodic events are alike at whole hours by chance, so a shift must explain most rows, or most events.
	alike := slices.DeleteFunc(slices.Clone(strays), func(s *stray) bool { return !s.isThere && !s.isShifted })
	if 2*len(alike) <= min(len(strays), unmatched) {
		alike = slices.DeleteFunc(alike, func(s *stray) bool { return !s.isThere })
	}
	if len(alike) == 0 {
		return nil
	}
	return fmt.Errorf("%s seems to hold %s %d already, as an earlier picket or another --tz read it, "+
		"so that events would be doubled: import the file with --case, or under a new --index",
		x.name, f.Unit, alike[0].place)
}

// strays takes every row of a file, and returns the first of those that are not among the events.
func (e *format1Events) strays(f *file) (strays []*stray) {
	r := f.newReader()
	for rec, err := range f.log.Records {
		if err != nil {
			break
		}
		if rec.Flaw != "" || rec.Heading {
			continue
		}

		r.take(rec)
		t, _, err := r.when()
		if err != nil || e.take(r, t.Time) || len(strays) == mostStrays {
			continue
		}

		s := &stray{place: rec.Place, values: r.bareValues(), times: []time.Time{t.Time}}
		for _, l := range r.leaves {
			if other, err := r.others.parse(l.value.Text, ""); err == nil {
				s.times = append(s.times, other.Time)
			}
		}
		strays = append(strays, s)
	}
	return strays
}

// lookFor compares strays with the events of format 1 near them that no row has matched, and counts those.
func (x *index) lookFor(ctx context.Context, strays []*stray, earlier *format1Events) (unmatched int, err error) {
	phase := func(t time.Time) int64 { return t.UnixNano() % int64(offsetStep) }
	byPhase := map[int64][]*stray{}
	var times []time.Time
	for _, s := range strays {
		for _, t := range s.times {
			byPhase[phase(t)] = append(byPhase[phase(t)], s)
		}
		times = append(times, s.times...)
	}

	first := slices.MinFunc(times, time.Time.Compare).Add(-widestOffset)
	last := slices.MaxFunc(times, time.Time.Compare).Add(widestOffset)
	if epoch := time.Unix(0, 0); first.Before(epoch) {
		first = epoch
	}

	err = x.scrollFormat1(ctx, first, last, func(old format1Event) {
		old.dropPacked(earlier.inFile)
		if left, ok := earlier.counts[earlier.sum(old.time, old.values)]; ok && left == 0 {
			return
		}
		unmatched++

		isOffsetFrom := func(t time.Time) bool { return isOffset(t.Sub(old.time)) }
		for _, s := range byPhase[phase(old.time)] {
			if slices.ContainsFunc(s.times, isOffsetFrom) && s.isLike(old) {
				s.isShifted = true
				s.isThere = s.isThere || slices.ContainsFunc(s.times, old.time.Equal)
			}
		}
	})
	return unmatched, err
}

// isLike reports whether a row and an event disagree under no name, and have a value in common.
func (s *stray) isLike(old format1Event) bool {
	for name, text := range old.values {
		own, ok := s.values[name]
		if ok && name != "" && lettersAndDigits(own) != lettersAndDigits(text) {
			return false
		}
	}

	for _, text := range old.values {
		for _, own := range s.values {
			if strings.EqualFold(own, text) {
				return true
			}
		}
	}
	return len(old.values) == 0
}
