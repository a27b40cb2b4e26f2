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

// A calendar holds what a file's times may leave unsaid.
type calendar struct {
	zone *time.Location
	// order is dmy or mdy, or empty while it is unknown.
	order string
	year  int
}

// These stop an import, since an option settles them.
var (
	errOrder = errors.New("could have the day or the month first: add --date-order dmy or --date-order mdy")
	errYear  = errors.New("has no year: add --year")
)

var (
	errNotTime = errors.New("is not a date and time that picket reads: write it like 2026-03-01 14:05:00")

	epochForm   = lazyregexp.New(`^\d{9,19}(\.\d+)?$|^\d\.\d{9,}[eE]\+?\d\d?$`)
	compactForm = lazyregexp.New(`^((?:19|20)\d\d)(\d\d)(\d\d)(?:[T ]?(\d\d)(\d\d)(\d\d)(Z?))?$`)
	clockForm   = lazyregexp.New(`(?i)(?:^|\D)(\d\d?):(\d\d)(:\d\d(?:[.,]\d{1,9})?)?\d*\s*([ap]\.?m\.?)?\s*(?:(Z|UTC|GMT)\b)?\s*([+-]\d\d(?::?\d\d)?)?`)
	datePart    = lazyregexp.New(`(?i)(\d+)(?:st|nd|rd|th)?|\pL+`)
	fillerWord  = lazyregexp.New(`^(at|of|utc|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?)$`)
)

// parse reads a time in any usual spelling. shown is the order of day and month, if the value alone proves it.
func (c calendar) parse(s string) (t time.Time, shown string, err error) {
	if m := compactForm().FindStringSubmatch(s); m != nil {
		s = fmt.Sprintf("%s-%s-%s %s:%s:%s%s", m[1], m[2], m[3], cmp.Or(m[4], "00"), cmp.Or(m[5], "00"), cmp.Or(m[6], "00"), m[7])
	} else if epochForm().MatchString(s) {
		return fromEpoch(s)
	}
	clock := ""
	if at := clockForm().FindStringSubmatchIndex(s); at != nil {
		m := clockForm().FindStringSubmatch(s)
		hour, _ := strconv.Atoi(m[1])
		if half := strings.ToLower(m[4]); half != "" && hour <= 12 {
			if hour %= 12; half[0] == 'p' {
				hour += 12
			}
		}
		if m[5] != "" {
			m[5] = "Z"
		}
		clock, s = fmt.Sprintf("T%02d:%s%s%s", hour, m[2], m[3], cmp.Or(m[6], m[5])), s[:at[0]]+" "+s[at[1]:]
	}
	date, shown, err := c.date(s)
	if err != nil {
		return t, shown, err
	}
	if t, err = (window.Clock{Zone: c.zone}).Parse(date + clock); err != nil && strings.Contains(err.Error(), "clock change") {
		return t, shown, fmt.Errorf("is skipped or repeated by a clock change in %s: write it with its offset", c.zone)
	} else if err != nil || t.Year() < 1970 || t.Year() > 2261 {
		return t, shown, errNotTime
	}
	return t, shown, nil
}

// fromEpoch tells seconds, milliseconds, microseconds and nanoseconds apart by their size.
func fromEpoch(s string) (time.Time, string, error) {
	n, _ := new(big.Rat).SetString(s)
	for n.Cmp(big.NewRat(1e17, 1)) < 0 && n.Sign() > 0 {
		n.Mul(n, big.NewRat(1000, 1))
	}
	nanos := new(big.Int).Quo(n.Num(), n.Denom())
	if !nanos.IsInt64() || nanos.Sign() == 0 {
		return time.Time{}, "", errNotTime
	}
	return time.Unix(0, nanos.Int64()), "", nil
}

// date rewrites a date as YYYY-MM-DD.
func (c calendar) date(s string) (iso, shown string, err error) {
	var numbers []int
	month := 0
	for _, part := range datePart().FindAllStringSubmatch(strings.ToLower(s), -1) {
		if n, err := strconv.Atoi(part[1]); err == nil {
			numbers = append(numbers, n)
		} else if m := monthNamed(part[0]); m > 0 && month == 0 {
			month = m
		} else if !fillerWord().MatchString(part[0]) {
			return "", "", errNotTime
		}
	}
	var year, day int
	switch n := numbers; {
	case month > 0 && len(n) == 1 && c.year == 0:
		return "", "", errYear
	case month > 0 && len(n) == 1:
		year, day = c.year, n[0]
	case month > 0 && len(n) == 2:
		year, day = n[1], n[0]
		if day > 31 {
			year, day = day, year
		}
	case month > 0 || len(n) != 3:
		return "", "", errNotTime
	case n[0] > 31:
		year, month, day = n[0], n[1], n[2]
	default:
		if n[0] > 12 || strings.Contains(s, ".") {
			shown = "dmy"
		} else if n[1] > 12 {
			shown = "mdy"
		}
		year, month, day = n[2], n[0], n[1]
		if order := cmp.Or(c.order, shown); order == "dmy" {
			month, day = day, month
		} else if order == "" && day != month {
			return "", "", errOrder
		}
	}
	if year < 100 {
		year = 1970 + (year+30)%100
	}
	return fmt.Sprintf("%04d-%02d-%02d", year, month, day), shown, nil
}

func monthNamed(word string) int {
	for m := time.January; m <= time.December && len(word) >= 3; m++ {
		if strings.HasPrefix(strings.ToLower(m.String()), word) {
			return int(m)
		}
	}
	return 0
}
