package importer

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"
)

// A DateOrder says how to read a date such as 01/02/2026.
type DateOrder string

// The orders, as --date-order spells them.
const (
	UnknownOrder DateOrder = ""
	DayFirst     DateOrder = "dmy"
	MonthFirst   DateOrder = "mdy"
)

// These stop a file, since an option settles them.
var (
	errOrder = errors.New("could have the day or the month first: add --date-order dmy or --date-order mdy")
	errYear  = errors.New("has no year: add --year")
	errZone  = errors.New("names its zone by letters that several share: add --tz, such as --tz America/Chicago")
)

var errNotTime = errors.New("is not a date and time that picket reads: write it like 2026-03-01 14:05:00")

// A calendar holds what a file's times may leave unsaid. It serves one pass over one file.
type calendar struct {
	zone  *time.Location
	order DateOrder
	year  int

	// previous is the last date that had no year.
	previous time.Time
	// first and last are the times of the first row and of the last so far.
	first, last time.Time

	zones map[string]*time.Location
}

// A moment is a time, and what had to be assumed to read it.
type moment struct {
	time.Time
	// shown is the order of day and month, if the value alone proves it.
	shown          DateOrder
	noZone, noYear bool
	change         clockChange
}

// written returns the time without what was assumed, so that it is the same under any options.
func (m moment) written() time.Time {
	if !m.noZone && !m.noYear {
		return m.Time
	}

	year, month, day := m.Date()
	if m.noYear {
		year = 2000
	}
	return time.Date(year, month, day, m.Hour(), m.Minute(), m.Second(), m.Nanosecond(), time.UTC)
}

// parse reads a time in any usual spelling. beside is the zone that the file gives elsewhere, or "".
func (c *calendar) parse(text, beside string) (m moment, err error) {
	text = strings.TrimSpace(text)
	if t, ok := fromCount(text); ok {
		m.Time = t
	} else if m, err = c.parseStamp(text, beside); err != nil {
		return m, err
	}

	if m.Year() < 1970 || m.Year() > 2261 {
		return m, errNotTime
	}
	return m, nil
}

func (c *calendar) parseStamp(text, beside string) (m moment, err error) {
	s, ok := scanStamp(text)
	if !ok || s.hour > 23 || s.minute > 59 || s.second > 60 {
		return m, errNotTime
	}

	year, month, day, err := c.date(s, &m)
	if err != nil {
		return m, err
	}
	wall := time.Date(year, time.Month(month), day, s.hour, s.minute, min(s.second, 59), s.nano, time.UTC)
	if wall.Day() != day || int(wall.Month()) != month {
		return m, errNotTime
	}

	name := s.zone
	if name == "" && c.zoneNamed(beside) != nil {
		name = beside
	}
	m.noZone = name == ""
	m.Time, m.change, err = c.place(wall, name)
	return m, err
}

// place finds the instant at which the clocks of a zone showed a time. An empty name is the calendar's zone.
func (c *calendar) place(wall time.Time, name string) (time.Time, clockChange, error) {
	zone := c.zone
	isShared := slices.Contains(sharedAbbreviations, name)
	if name != "" && !isShared {
		if zone = c.zoneNamed(name); zone == nil {
			return wall, "", errNotTime
		}
	}

	year, month, day := wall.Date()
	t := time.Date(year, month, day, wall.Hour(), wall.Minute(), wall.Second(), wall.Nanosecond(), zone)
	if !isShared {
		t, change := c.aroundChange(wall, t)
		return t, change, nil
	}

	// In an hour that is repeated, the letters say which of the two is meant.
	for _, near := range []time.Time{t, t.Add(time.Hour)} {
		if letters, _ := near.Zone(); letters == name {
			return underOffset(wall, near), "", nil
		}
	}
	return t, "", errZone
}

// mostZones bounds what a calendar remembers of a field that holds anything but zones.
const mostZones = 1000

func (c *calendar) zoneNamed(name string) *time.Location {
	zone, ok := c.zones[name]
	if ok || name == "" {
		return zone
	}

	if c.zones == nil || len(c.zones) > mostZones {
		c.zones = map[string]*time.Location{}
	}
	c.zones[name] = zoneNamed(name)
	return c.zones[name]
}

// date says which of a stamp's numbers is which, and notes in m how it knows.
func (c *calendar) date(s stamp, m *moment) (year, month, day int, err error) {
	n := s.numbers
	switch {
	case s.month > 0 && s.count == 1 && c.year == 0:
		return 0, 0, 0, errYear
	case s.month > 0 && s.count == 1:
		m.noYear = true
		return c.yearOf(s.month, n[0]), s.month, n[0], nil
	case s.month > 0 && s.count == 2 && n[0] > 31:
		return fullYear(n[0]), s.month, n[1], nil
	case s.month > 0 && s.count == 2:
		return fullYear(n[1]), s.month, n[0], nil
	case s.month > 0 || s.count != 3:
		return 0, 0, 0, errNotTime
	case n[0] > 31:
		return fullYear(n[0]), n[1], n[2], nil
	case min(n[0], n[1]) > 12 || min(n[0], n[1]) == 0 || n[1] > 31:
		return 0, 0, 0, errNotTime
	}

	if n[0] > 12 || s.dotted && n[1] <= 12 {
		m.shown = DayFirst
	} else if n[1] > 12 {
		m.shown = MonthFirst
	}

	order := cmp.Or(m.shown, c.order)
	if s.dotted && n[0] <= 12 && n[1] <= 12 {
		order = cmp.Or(c.order, m.shown) // Dots are only a custom.
	}
	if order == UnknownOrder && n[0] != n[1] {
		return 0, 0, 0, errOrder
	}
	if order == DayFirst {
		return fullYear(n[2]), n[1], n[0], nil
	}
	return fullYear(n[2]), n[0], n[1], nil
}

// fullYear takes a year of two digits to lie between 1970 and 2069.
func fullYear(year int) int {
	if year < 100 {
		return 1970 + (year+30)%100
	}
	return year
}
