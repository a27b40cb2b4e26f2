package importer

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"

	"picket/internal/core/lazyregexp"
	"picket/internal/core/window"
)

// A DateOrder says how to read a date such as 01/02/2026.
type DateOrder string

// The orders, as --date-order spells them.
const (
	UnknownOrder DateOrder = ""
	DayFirst     DateOrder = "dmy"
	MonthFirst   DateOrder = "mdy"
)

// A calendar holds what a file's times may leave unsaid.
type calendar struct {
	zone  *time.Location
	order DateOrder
	year  int
}

// These stop an import, since an option settles them.
var (
	errOrder = errors.New("could have the day or the month first: add --date-order dmy or --date-order mdy")
	errYear  = errors.New("has no year: add --year")
)

var errNotTime = errors.New("is not a date and time that picket reads: write it like 2026-03-01 14:05:00")

// A clockChangeError is a local time that names no instant in its zone, or two.
type clockChangeError struct{ zone *time.Location }

func (e clockChangeError) Error() string {
	return fmt.Sprintf("is skipped or repeated by a clock change in %s: write it with its offset", e.zone)
}

var (
	epochForm   = lazyregexp.New(`^\d{9,19}(\.\d+)?$|^\d\.\d{9,}[eE]\+?\d\d?$`)
	compactForm = lazyregexp.New(`^((?:19|20)\d\d)(\d\d)(\d\d)(?:[T ]?(\d\d)(\d\d)(\d\d)(Z?))?$`)
	clockForm   = lazyregexp.New(`(?i)(?:^|\D)(\d\d?):(\d\d)(:\d\d(?:[.,]\d{1,9})?)?\d*` +
		`\s*([ap]\.?m\.?)?\s*(?:(Z|UTC|GMT)\b)?\s*([+-]\d\d(?::?\d\d)?)?`)
	datePart   = lazyregexp.New(`(?i)(\d+)(?:st|nd|rd|th)?|\pL+`)
	fillerWord = lazyregexp.New(`^(at|of|utc|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?)$`)
)

// parse reads a time in any usual spelling. shown is the order of day and month, if the value alone proves it.
func (c calendar) parse(s string) (t time.Time, shown DateOrder, err error) {
	if m := compactForm().FindStringSubmatch(s); m != nil {
		s = fmt.Sprintf("%s-%s-%s %s:%s:%s%s",
			m[1], m[2], m[3], cmp.Or(m[4], "00"), cmp.Or(m[5], "00"), cmp.Or(m[6], "00"), m[7])
	} else if epochForm().MatchString(s) {
		t, err = fromEpoch(s)
		return t, UnknownOrder, err
	}

	clock, rest := cutClock(s)
	date, shown, err := c.date(rest)
	if err != nil {
		return time.Time{}, shown, err
	}

	t, err = c.instant(date + clock)
	return t, shown, err
}

// instant reads ISO 8601 in the calendar's zone.
func (c calendar) instant(iso string) (time.Time, error) {
	t, err := window.Clock{Zone: c.zone}.Parse(iso)
	if err != nil {
		// UTC has no clock changes, and they are all that a zone can find wrong with a time.
		if _, err := (window.Clock{Zone: time.UTC}).Parse(iso); err == nil {
			return time.Time{}, clockChangeError{c.zone}
		}
		return time.Time{}, errNotTime
	}

	if t.Year() < 1970 || t.Year() > 2261 {
		return time.Time{}, errNotTime
	}
	return t, nil
}

// cutClock returns the time of day in s as ISO 8601 appends it to a date, or "", and the rest of s.
func cutClock(s string) (clock, rest string) {
	at := clockForm().FindStringIndex(s)
	if at == nil {
		return "", s
	}
	m := clockForm().FindStringSubmatch(s)
	hours, minutes, seconds, half, utc, offset := m[1], m[2], m[3], m[4], m[5], m[6]

	hour, _ := strconv.Atoi(hours) // They are digits.
	if half != "" && hour <= 12 {
		hour %= 12
		if strings.EqualFold(half[:1], "p") {
			hour += 12
		}
	}
	if offset == "" && utc != "" {
		offset = "Z"
	}

	clock = fmt.Sprintf("T%02d:%s%s%s", hour, minutes, seconds, offset)
	return clock, s[:at[0]] + " " + s[at[1]:]
}

// fromEpoch tells seconds, milliseconds, microseconds and nanoseconds apart by their size.
func fromEpoch(s string) (time.Time, error) {
	n, _ := new(big.Rat).SetString(s)
	for n.Cmp(big.NewRat(1e17, 1)) < 0 && n.Sign() > 0 {
		n.Mul(n, big.NewRat(1000, 1))
	}

	nanos := new(big.Int).Quo(n.Num(), n.Denom())
	if !nanos.IsInt64() || nanos.Sign() == 0 {
		return time.Time{}, errNotTime
	}
	return time.Unix(0, nanos.Int64()), nil
}

// date rewrites a date as YYYY-MM-DD.
func (c calendar) date(s string) (iso string, shown DateOrder, err error) {
	n, month, err := splitDate(s)
	if err != nil {
		return "", UnknownOrder, err
	}

	switch {
	case month > 0 && len(n) == 1 && c.year == 0:
		return "", UnknownOrder, errYear
	case month > 0 && len(n) == 1:
		return isoDate(c.year, month, n[0]), UnknownOrder, nil
	case month > 0 && len(n) == 2 && n[0] > 31:
		return isoDate(n[0], month, n[1]), UnknownOrder, nil
	case month > 0 && len(n) == 2:
		return isoDate(n[1], month, n[0]), UnknownOrder, nil
	case month > 0 || len(n) != 3:
		return "", UnknownOrder, errNotTime
	case n[0] > 31:
		return isoDate(n[0], n[1], n[2]), UnknownOrder, nil
	}

	if n[0] > 12 || strings.Contains(s, ".") {
		shown = DayFirst
	} else if n[1] > 12 {
		shown = MonthFirst
	}

	order := cmp.Or(c.order, shown)
	if order == UnknownOrder && n[0] != n[1] {
		return "", UnknownOrder, errOrder
	}
	if order == DayFirst {
		return isoDate(n[2], n[1], n[0]), shown, nil
	}
	return isoDate(n[2], n[0], n[1]), shown, nil
}

// splitDate returns the numbers in a date, and the month that it names in words, or 0.
func splitDate(s string) (numbers []int, month int, err error) {
	for _, part := range datePart().FindAllStringSubmatch(strings.ToLower(s), -1) {
		word, digits := part[0], part[1]
		if n, err := strconv.Atoi(digits); err == nil {
			numbers = append(numbers, n)
		} else if m := monthNamed(word); m > 0 && month == 0 {
			month = m
		} else if !fillerWord().MatchString(word) {
			return nil, 0, errNotTime
		}
	}
	return numbers, month, nil
}

// isoDate takes a year of two digits to lie between 1970 and 2069.
func isoDate(year, month, day int) string {
	if year < 100 {
		year = 1970 + (year+30)%100
	}
	return fmt.Sprintf("%04d-%02d-%02d", year, month, day)
}

func monthNamed(word string) int {
	for m := time.January; m <= time.December && len(word) >= 3; m++ {
		if strings.HasPrefix(strings.ToLower(m.String()), word) {
			return int(m)
		}
	}
	return 0
}
