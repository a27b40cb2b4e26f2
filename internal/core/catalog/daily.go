package catalog

import (
	"fmt"
	"strings"
	"time"

	"picket/internal/core/lazyregexp"
	"picket/internal/core/window"
)

// mostNamedDays keeps a request's URL within the engines' limit of 4 kB.
const mostNamedDays = 40

var datePattern = lazyregexp.New(`(?i)(?:YYYY|2006)([._-]?)(?:MM|01)([._-]?)(?:DD|02)`)

// dailyNames says how a dataset's indexes are named after their UTC day.
type dailyNames struct{ prefix, layout, suffix string }

// parseDaily reads `daily`: a whole name, or just the date that stands for the index pattern's star.
func parseDaily(index, daily string) (*dailyNames, error) {
	if daily == "" {
		return nil, nil
	}
	before, after, ok := strings.Cut(index, "*")
	if !ok || strings.ContainsAny(before+after, ",*") {
		return nil, fmt.Errorf("daily needs an index pattern with one *, such as logs-auth-*")
	}
	at := datePattern().FindStringSubmatchIndex(daily)
	if at == nil {
		return nil, fmt.Errorf("daily must hold a date pattern, such as %sYYYY.MM.DD%s", before, after)
	}
	names := &dailyNames{daily[:at[0]], "2006" + daily[at[2]:at[3]] + "01" + daily[at[4]:at[5]] + "02", daily[at[1]:]}
	if names.prefix+names.suffix == "" {
		names.prefix, names.suffix = before, after
	}
	fitsPattern := strings.HasPrefix(names.prefix, before) && strings.HasSuffix(names.suffix, after)
	if !fitsPattern || !indexForm().MatchString(names.prefix+"0"+names.suffix) || strings.Contains(daily, ",") {
		return nil, fmt.Errorf("daily names indexes outside %s: write it like %sYYYY.MM.DD%s", index, before, after)
	}
	return names, nil
}

// IsDaily reports whether searches go only to the indexes named for their window's days.
func (d *Dataset) IsDaily() bool { return d.daily != nil }

// DayTarget returns the index expression for the UTC day of t. The dataset must be daily.
// It is a pattern, so a day without an index is no error and a day that rolled over is whole.
func (d *Dataset) DayTarget(t time.Time) string {
	return d.daily.prefix + t.UTC().Format(d.daily.layout) + "*" + d.daily.suffix
}

// Target returns the index expression to search for a window.
// The earliest event was sought in every index, and need not lie in its own day's.
func (d *Dataset) Target(w window.Window) string {
	if d.daily == nil || w.FromEarliest || w.Span() <= 0 || w.Span() > mostNamedDays*window.Day {
		return d.Index
	}
	var days []string
	for day := w.Start.UTC().Truncate(window.Day.Duration()); day.Before(w.End); day = day.AddDate(0, 0, 1) {
		days = append(days, d.DayTarget(day))
	}
	return strings.Join(days, ",")
}
