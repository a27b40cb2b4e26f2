package importer

import "time"

// A clockChange says what is assumed of a local time that names no instant in its zone, or two.
type clockChange string

const (
	skippedHour  clockChange = "times that a clock change skips are from a clock that had not been put forward"
	repeatedHour clockChange = "times that a clock change repeats are placed by the rows before them, " +
		"or else in the first of the two hours"
)

// lateness is how far a row may be out of order without showing that the clocks went back.
const lateness = 2 * time.Minute

// follow notes the time of a row, to place those of the next.
func (c *calendar) follow(t time.Time) {
	if c.first.IsZero() {
		c.first = t
	}
	c.last = t
}

// aroundChange returns the instant that a wall time stands for. t is what package time makes of it.
func (c *calendar) aroundChange(wall, t time.Time) (time.Time, clockChange) {
	const reach = 3 * time.Hour
	change, next := t.ZoneBounds()
	if next.Sub(t).Abs() < reach {
		change = next
	} else if t.Sub(change).Abs() >= reach {
		return t, ""
	}

	byOldClock := underOffset(wall, change.Add(-time.Second))
	byNewClock := underOffset(wall, change)
	fitsOld := byOldClock.Before(change)
	fitsNew := !byNewClock.Before(change)
	switch {
	case fitsOld != fitsNew:
		return t, ""
	case !fitsOld:
		return byOldClock, skippedHour
	case c.isSecond(byOldClock, byNewClock):
		return byNewClock, repeatedHour
	}
	return byOldClock, repeatedHour
}

// isSecond reports whether the rows so far lead to the second of two instants.
func (c *calendar) isSecond(first, second time.Time) bool {
	switch {
	case c.last.IsZero():
		return false
	case c.first.IsZero(), c.first.Equal(c.last):
	case c.last.After(c.first):
		return c.last.Sub(first) > lateness
	default: // The newest rows come first.
		return second.Sub(c.last) <= lateness
	}
	return second.Sub(c.last).Abs() < first.Sub(c.last).Abs()
}

// underOffset reads a wall time with the offset that is in force at another time.
func underOffset(wall, at time.Time) time.Time {
	name, offset := at.Zone()
	return wall.Add(-time.Duration(offset) * time.Second).In(time.FixedZone(name, offset))
}
