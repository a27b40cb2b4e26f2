package lines

import (
	"regexp"
	"strings"

	"picket/internal/core/lazyregexp"
	"picket/internal/operator/importer/record"
)

const (
	month   = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)`
	weekday = `(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? )?`
	clock   = `\d\d?:\d\d:\d\d(?:[.,]\d+)?(?: [AP]M\b)?`
	zone    = `(?:Z\b| ?[+-]\d\d:?\d\d\b|[+-]\d\d\b|` +
		` (?:UTC|GMT|[ECMP][SD]T|[CEW]ES?T|[BIJKH]ST|A[ECWK][SD]T|NZ[SD]T|MSK|SGT|HKT)\b(?:[+-]\d\d?(?::?\d\d)?)?)?`

	anyTime = `\d{4}[-/.]\d\d?[-/.]\d\d?(?:T|,? +)` + clock + zone +
		`|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d),? +` + clock + zone +
		`|` + weekday + `\d\d?[-/ ]` + month + `[-/ ]\d{4}[: ]` + clock + zone +
		`|` + weekday + month + ` +\d\d?,?(?: \d{4})? ` + clock + zone + `(?: (?:19|20)\d\d\b)?`
	epoch = `1\d{9}\.\d+`
)

var (
	leadingTime = lazyregexp.New(`^(?:\[(` + anyTime + `|` + epoch + `)\]|(` + anyTime + `|` + epoch + `))[:,]?\s*`)
	// The second form is auditd's.
	innerTime = lazyregexp.New(`^\S.{0,80}?(?:\b(` + anyTime + `)|audit\((` + epoch + `):)`)
)

func detectPlain(sample []string) (record.Format, func() parser, bool) {
	format := record.Format{Title: "text with times", TimeFields: []string{"timestamp"}}

	// Where lines begin with a time, one that only mentions a time continues the line before.
	leading := count(sample, leadingTime().MatchString)
	if leading > 0 && (5*leading >= len(sample) || leadingTime().MatchString(sample[0])) {
		return format, func() parser { return parseLeadingTime }, true
	}

	inner := count(sample, innerTime().MatchString)
	opensWithTime := inner > 1 && innerTime().MatchString(sample[0])
	return format, func() parser { return parseInnerTime }, opensWithTime || 2*inner > len(sample)
}

func parseLeadingTime(line string) parsed {
	timestamp, match := findTime(leadingTime(), line)
	if timestamp == "" {
		return parsed{continues: true}
	}
	return plainEvent(timestamp, strings.TrimPrefix(line, match))
}

func parseInnerTime(line string) parsed {
	if event := parseLeadingTime(line); !event.continues {
		return event
	}

	timestamp, _ := findTime(innerTime(), line)
	if timestamp == "" {
		return parsed{continues: true}
	}
	return plainEvent(timestamp, line)
}

// findTime applies an expression that has a time in one of its two groups.
func findTime(expression *regexp.Regexp, line string) (timestamp, match string) {
	m := expression.FindStringSubmatch(line)
	if m == nil {
		return "", ""
	}
	return m[1] + m[2], m[0]
}

func plainEvent(timestamp, message string) parsed {
	var event fields
	event.text("timestamp", timestamp)
	event.message(message)
	return parsed{fields: event}
}
