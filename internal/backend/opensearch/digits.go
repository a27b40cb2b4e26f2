package opensearch

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"picket/internal/backend/opensearch/wire"
	"picket/internal/core/query"
)

// A field of type date cuts its times to the millisecond, in the index and in all that the engine formats.
// Any further digits are taken from the logged value, whatever its format.

func millisecondOf(t time.Time) time.Time { return t.Truncate(time.Millisecond) }

// isFine reports whether a time lies between two milliseconds.
func isFine(t time.Time) bool { return t.Nanosecond()%int(time.Millisecond) != 0 }

// longFractions returns what could be a logged time's fraction of a second, if that has over three digits.
func longFractions(logged string) (fractions []time.Duration) {
	const decimal = "0123456789"

	for rest := logged; ; {
		i := strings.IndexAny(rest, ".,")
		if i < 0 {
			return fractions
		}

		whole := rest[:i]
		rest = rest[i+1:]
		digits := strings.TrimSuffix(rest, strings.TrimLeft(rest, decimal))

		before := strings.TrimRight(whole, decimal)
		if isEpochMillis := before == "" && (len(whole) == 12 || len(whole) == 13); isEpochMillis {
			digits = whole[len(whole)-3:] + digits
		}

		// The year in 01.03.2026 follows no seconds.
		followsSeconds := strings.HasSuffix(before, ":") || len(whole)-len(before) >= len("150405")
		if followsSeconds && len(digits) > 3 {
			nanos, _ := strconv.Atoi((digits + "00000")[:9])
			fractions = append(fractions, time.Duration(nanos))
		}
	}
}

// mayBeFine is isFine for a logged value. A filtered _source respells an epoch's decimal with an exponent.
func mayBeFine(logged string) bool {
	isFiner := func(fraction time.Duration) bool { return fraction%time.Millisecond != 0 }
	return strings.Contains(logged, "E") || slices.ContainsFunc(longFractions(logged), isFiner)
}

// withDigits gives a time back what the index cut off the value that it was logged as.
func withDigits(indexed time.Time, logged query.Value) time.Time {
	for _, fraction := range longFractions(query.Spell(logged)) {
		if fraction.Truncate(time.Millisecond) == time.Duration(indexed.Nanosecond()) {
			return indexed.Add(fraction % time.Millisecond)
		}
	}
	return indexed
}

// eachWithDigits is withDigits for the times that the engine has formatted, in the order of the logged ones.
func eachWithDigits(formatted, logged []query.Value) []query.Value {
	for i := range min(len(formatted), len(logged)) {
		if !mayBeFine(query.Spell(logged[i])) {
			continue
		}
		if t, ok := isoTime(formatted[i]); ok {
			formatted[i] = withDigits(t, logged[i]).Format(time.RFC3339Nano)
		}
	}
	return formatted
}

// cutTimes are the paths in _source of the events' times, where an index cuts those to the millisecond.
type cutTimes []string

// cutTimes returns nil if no index does, or if one keeps no logged times to ask for.
func (p *plan) cutTimes() (paths cutTimes) {
	for _, v := range p.variants(p.Dataset.Time) {
		if v.store != inSource {
			return nil
		}
		if v.cutsTimes() {
			paths = append(paths, v.source)
		}
	}
	return sortedSet(paths)
}

// ask makes a request return the logged times too.
func (paths cutTimes) ask(req wire.Request) wire.Request {
	if len(paths) == 0 || slices.Equal(req.Source, wire.Unfiltered) {
		return req
	}

	req.OnlyTimes = req.Source == nil
	req.Source = sortedSet(slices.Concat(req.Source, wire.SourceFilter(paths)))
	req.Decimals = slices.Concat(req.Decimals, []string(paths))
	return req
}

// of returns an event's time as it was logged. One with several times keeps that of its key.
func (paths cutTimes) of(h keyedHit) time.Time {
	for _, path := range paths {
		if logged := valuesAt(h.Source, path, false); len(logged) == 1 {
			return withDigits(h.time, logged[0])
		}
	}
	return h.time
}
