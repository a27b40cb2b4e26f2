package importer

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"picket/internal/core/lazyregexp"
	"picket/internal/core/refusal"
	"picket/internal/operator/survey"
)

// sampledRows is how many rows decide which field is the time.
const sampledRows = 1000

var errEnough = errors.New("enough rows")

// timeText returns what a row says in the fields that together hold its time.
func (r row) timeText(fields []string) string {
	var parts []string
	for _, name := range fields {
		for _, v := range r.fields[name] {
			parts = append(parts, v.text)
		}
	}
	return strings.Join(parts, " ")
}

// findTime returns the field that holds a file's times, or the columns that do so together.
func findTime(path string, named []string, c calendar) ([]string, error) {
	var sample []row
	names := map[string]bool{}
	flaw := "it has no rows"
	err := readRows(path, io.Discard, func(r row) error {
		if r.flaw != "" && !r.heading {
			flaw = fmt.Sprintf("no row can be read; on line %d, %s", r.line, r.flaw)
		} else if !r.heading {
			sample = append(sample, r)
			for name := range r.fields {
				names[name] = true
			}
		}
		if len(sample) == sampledRows {
			return errEnough
		}
		return nil
	})
	if err != nil && !errors.Is(err, errEnough) {
		return nil, err
	} else if sample == nil {
		return nil, errors.New(flaw)
	}
	all := slices.Sorted(maps.Keys(names))
	if named != nil {
		if fields := spelt(all, named); fields != nil {
			return fields, nil
		}
		return nil, fmt.Errorf("it has no field %s: give --time-field one of %s", refusal.Quote(strings.Join(named, ",")), refusal.List(all))
	}
	return guessTime(sample, all, c)
}

// spelt returns the names as the file spells them, or nil unless it has them all.
func spelt(all, names []string) (fields []string) {
	for _, name := range names {
		i := slices.Index(all, name)
		if i < 0 {
			i = slices.IndexFunc(all, func(other string) bool { return strings.EqualFold(other, strings.TrimSpace(name)) })
		}
		if i < 0 {
			return nil
		}
		fields = append(fields, all[i])
	}
	return fields
}

// guessTime takes the usual name that most rows have a time in, or else the only field that holds times.
func guessTime(sample []row, all []string, c calendar) ([]string, error) {
	times := func(fields []string, epochs bool) (n int) {
		for _, r := range sample {
			text := r.timeText(fields)
			if _, _, err := c.parse(text); !errors.Is(err, errNotTime) && (epochs || strings.Contains(text, ":")) {
				n++
			}
		}
		return n
	}
	var best []string
	most := 0
	for _, usual := range slices.Concat([]string{"date,time", "date,day,time", "month,date,time", "month,day,time"}, survey.TimeNames, []string{"_time", "eventtime", "timegenerated"}) {
		if fields := spelt(all, strings.Split(usual, ",")); fields != nil && times(fields, true) > most+most/4 {
			best, most = fields, times(fields, true)
		}
	}
	if best != nil {
		return best, nil
	}
	candidates := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return times([]string{name}, timeWord().MatchString(name)) <= len(sample)/2 })
	switch len(candidates) {
	case 0:
		return nil, fmt.Errorf("no field holds a date and time, and an event needs one (a spreadsheet's day number is none): name it with --time-field, from %s", refusal.List(all))
	case 1:
		return candidates, nil
	}
	return nil, fmt.Errorf("several fields hold times: give --time-field one of %s", refusal.List(candidates))
}

var timeWord = lazyregexp.New(`(?i)time|date|epoch`)
