// Package window reads the times that callers write, and cuts windows into buckets.
// It never looks at the system's clock or zone.
package window

import (
	"cmp"
	"strings"
	"time"
	_ "time/tzdata" // Zones must not depend on the host.

	"picket/internal/core/lazyregexp"
	"picket/internal/core/refusal"
)

// A Clock holds all that a written time may refer to.
type Clock struct {
	Now  time.Time
	Zone *time.Location
	// Incident is when the incident was created, or zero if none was named.
	Incident time.Time
	// Earliest is what the start "earliest" stands for, or zero if nobody looked.
	Earliest time.Time
}

// Zone reads an IANA name or a fixed offset. The empty name means UTC.
func Zone(name string) (*time.Location, error) {
	name = strings.TrimSpace(name)
	if name == "" || strings.EqualFold(name, "UTC") || name == "Z" {
		return time.UTC, nil
	}

	if t, err := time.Parse("-07:00", name); err == nil {
		if _, offset := t.Zone(); offset >= -14*3600 && offset <= 14*3600 {
			return time.FixedZone(name, offset), nil
		}
	}

	for _, spelling := range []string{name, wordStart().ReplaceAllStringFunc(strings.ToLower(name), strings.ToUpper)} {
		if zone, err := time.LoadLocation(spelling); err == nil && spelling != "Local" && spelling != "localtime" {
			return zone, nil
		}
	}

	return nil, refusal.New(refusal.Invalid,
		"%s is not a time zone. Send an IANA name such as Europe/Paris, UTC, or an offset such as +02:00.",
		refusal.Quote(name))
}

var (
	wordStart    = lazyregexp.New(`(^|[/_-])[a-z]`)
	relativeForm = lazyregexp.New(`^((?i)now|incident)\s*(?:([+-])(.+))?$`)
	isoForm      = lazyregexp.New(`(?i)^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:[.,]\d{1,9})?)?` +
		` ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$`)
)

// Parse reads one time, and returns it in the clock's zone.
func (c Clock) Parse(s string) (time.Time, error) {
	s = strings.TrimSpace(s)
	if m := relativeForm().FindStringSubmatch(s); m != nil {
		return c.relative(s, strings.ToLower(m[1]), m[2], m[3])
	}
	m := isoForm().FindStringSubmatch(s)
	if m == nil {
		return time.Time{}, c.unreadable(s)
	}

	date := m[1]
	clock := m[2]
	seconds := m[3]
	offset := strings.ToUpper(m[4])
	wall, err := time.Parse("2006-01-02 15:04:05", date+" "+cmp.Or(clock, "00:00")+cmp.Or(seconds, ":00"))
	if err != nil || wall.Year() < 1000 {
		return time.Time{}, refusal.New(refusal.Invalid,
			"%s is not on the calendar. Send year-month-day and a 24-hour time, such as %s.",
			refusal.Quote(s), c.example())
	}

	switch {
	case clock == "":
		return startOfDay(wall, c.Zone), nil
	case offset == "":
		return c.local(s, wall)
	case offset == "Z" || offset == "UTC":
		return wall.In(c.Zone), nil
	}

	digits := (strings.Replace(offset, ":", "", 1) + "00")[:5]
	zone, err := Zone(digits[:3] + ":" + digits[3:])
	if err != nil {
		return time.Time{}, c.unreadable(s)
	}
	return instants(wall, zone)[0].In(c.Zone), nil
}

// IsDate reports whether s names a day without a time.
func IsDate(s string) bool {
	m := isoForm().FindStringSubmatch(strings.TrimSpace(s))
	return m != nil && m[2] == ""
}

// NextDay returns when the day after t's begins, in t's zone.
func NextDay(t time.Time) time.Time { return startOfDay(wallClock(t).AddDate(0, 0, 1), t.Location()) }

// Format writes a time as answers show it.
func Format(t time.Time) string {
	if _, offset := t.Zone(); offset%60 != 0 { // ISO 8601 cannot spell the offsets of old local times.
		t = t.UTC()
	}
	return t.Format(time.RFC3339Nano)
}

func (c Clock) relative(s, base, sign, amount string) (time.Time, error) {
	from := c.Now
	if base == "incident" {
		from = c.Incident
		if from.IsZero() {
			return time.Time{}, refusal.New(refusal.Invalid,
				"%s needs incident_id. Send that too, or a time such as now-1h.", refusal.Quote(s))
		}
	}

	span, ok := ParseSpan(amount)
	if sign != "" && !ok {
		return time.Time{}, c.unreadable(s)
	}
	if sign == "-" {
		span = -span
	}
	return from.Add(span.Duration()).In(c.Zone), nil
}

func (c Clock) local(s string, wall time.Time) (time.Time, error) {
	switch found := instants(wall, c.Zone); len(found) {
	case 0:
		return time.Time{}, refusal.New(refusal.Invalid,
			"%s does not exist in %s: a clock change skips it. Send it with an offset, such as %s.",
			refusal.Quote(s), c.Zone, Format(withOffsetOf(wall, wall.Add(-Day.Duration()).In(c.Zone))))
	case 1:
		return found[0], nil
	default:
		return time.Time{}, refusal.New(refusal.Invalid,
			"%s happens twice in %s: a clock change repeats it. Send %s or %s.",
			refusal.Quote(s), c.Zone, Format(found[0]), Format(found[1]))
	}
}

func (c Clock) unreadable(s string) error {
	return refusal.New(refusal.Invalid, "%s is not a time that picket reads. "+
		"Send now, now-90m, now-24h, now-7d, a date such as %s, or ISO 8601 such as %s.",
		refusal.Quote(s), c.Now.In(c.Zone).AddDate(0, 0, -1).Format(time.DateOnly), c.example())
}

func (c Clock) example() string { return c.Now.In(c.Zone).Format(time.RFC3339) }

// instants returns, in order, the moments at which a zone's clocks show wall.
func instants(wall time.Time, zone *time.Location) []time.Time {
	var found []time.Time
	for _, near := range []Span{-Day, Day} {
		t := withOffsetOf(wall, wall.Add(near.Duration()).In(zone)).In(zone)
		if wallClock(t).Equal(wall) && (found == nil || !found[0].Equal(t)) {
			found = append(found, t)
		}
	}
	return found
}

// startOfDay returns the first moment of wall's date, also where clocks change at midnight.
func startOfDay(wall time.Time, zone *time.Location) time.Time {
	midnight := wall.Truncate(Day.Duration())
	if found := instants(midnight, zone); found != nil {
		return found[0]
	}
	return withOffsetOf(midnight, midnight.Add(-Day.Duration()).In(zone)).In(zone)
}

// wallClock returns what the clocks of t's zone show, as if it were UTC.
func wallClock(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

func withOffsetOf(wall, t time.Time) time.Time {
	_, offset := t.Zone()
	return wall.Add(-time.Duration(offset) * time.Second).In(time.FixedZone("", offset))
}
