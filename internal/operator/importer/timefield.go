package importer

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"picket/internal/core/lazyregexp"
	"picket/internal/core/refusal"
	"picket/internal/operator/survey"
)

// A timeRule says where a file's rows hold their time.
type timeRule struct {
	// fields hold it together.
	fields []string
	// spares are tried in turn for a row without those.
	spares []string
	// zoneField holds the zone of times that give none.
	zoneField string
	// utc is set if the format's times are in UTC without saying so.
	utc bool
}

// A sample is a file's first rows, each as the values under its dotted names.
type sample struct {
	rows []map[string]string
	// examples has a value for each name, and names lists them in order.
	examples map[string]string
	names    []string
	calendar calendar
}

var (
	timeWord = lazyregexp.New(`(?i)time|date|epoch|^ts$`)
	// handlingTime names the time at which an event was indexed or exported.
	handlingTime = lazyregexp.New(`(?i)index_?time|indexed|ingest|export|generated_?(at|on)|collected|` +
		`received_?(time|at)|time_?received|receipt_?time|retrieved|downloaded`)
	zoneFieldName = lazyregexp.New(`(?i)^(event\.|date_)?(tz|time[ _]?zone|zone|(utc|tz|gmt)[ _]?offset)$`)
)

// usualTimes lists names for an event's time, best first. Commas join columns that hold it together.
var usualTimes = slices.Concat(
	[]string{"date,time", "date,day,time", "month,date,time", "month,day,time", "_time"},
	survey.TimeNames,
	strings.Fields(`eventtime event_time timegenerated timecreated creationtime createddatetime
		__realtime_timestamp utctime`),
	[]string{"date and time"},
)

// findTime takes the first of the known fields, or else of the usual ones, in which most rows have a time.
// Failing those, it takes the only field that holds times.
func (s *sample) findTime(known []string) ([]string, error) {
	var best []string
	most := 0
	for _, usual := range slices.Concat(known, usualTimes) {
		fields := s.spelt(strings.Split(usual, ","))
		if n := s.countTimes(fields, true); n > most+most/4 {
			best = fields
			most = n
		}
	}
	if best != nil {
		return best, nil
	}

	var candidates, handling []string
	for _, name := range s.names {
		switch {
		case s.countTimes([]string{name}, timeWord().MatchString(name)) <= len(s.rows)/2:
		case handlingTime().MatchString(name):
			handling = append(handling, name)
		default:
			candidates = append(candidates, name)
		}
	}

	switch {
	case len(candidates) == 1:
		return candidates, nil
	case len(candidates) > 1:
		return nil, fmt.Errorf("several fields hold times: give --time-field one of %s", refusal.List(candidates))
	case handling != nil:
		return nil, fmt.Errorf("%s tells when an event was indexed or exported, and no field when it happened: "+
			"export it with that time, or name a field with --time-field", refusal.List(handling))
	}
	return nil, noLog{fmt.Errorf("no field holds a date and time, and an event needs one (a spreadsheet's day "+
		"number is none): name it with --time-field, from %s", refusal.List(s.names))}
}

// spelt returns the names as the file spells them, or nil unless it has them all.
func (s *sample) spelt(names []string) (fields []string) {
	for _, name := range names {
		name = strings.TrimSpace(name)
		i := slices.Index(s.names, name)
		if i < 0 {
			i = slices.IndexFunc(s.names, func(other string) bool {
				return strings.EqualFold(other, name) || strings.EqualFold(withoutZone(other), name)
			})
		}
		if i < 0 {
			return nil
		}
		fields = append(fields, s.names[i])
	}
	return fields
}

// namesakes returns the file's other spellings of a lone field, which differ in letter case.
func (s *sample) namesakes(fields []string) (others []string) {
	for _, name := range s.names {
		if len(fields) == 1 && name != fields[0] && strings.EqualFold(name, fields[0]) {
			others = append(others, name)
		}
	}
	return others
}

// withoutZone makes Time of "Time [UTC]".
func withoutZone(name string) string {
	if i := strings.IndexAny(name, "[("); i > 0 {
		return strings.TrimSpace(name[:i])
	}
	return name
}

// countTimes counts the rows with a time in some fields. Unless bare is set, it must have a time of day.
func (s *sample) countTimes(fields []string, bare bool) (n int) {
	if fields == nil {
		return 0
	}

	for _, row := range s.rows {
		text := joinFields(row, fields)
		if !bare && !strings.Contains(text, ":") && !strings.HasPrefix(text, "/Date(") {
			continue
		}
		if _, err := s.calendar.parse(text, ""); !errors.Is(err, errNotTime) {
			n++
		}
	}
	return n
}

func joinFields(row map[string]string, fields []string) string {
	parts := make([]string, len(fields))
	for i, name := range fields {
		parts[i] = row[name]
	}
	return strings.Join(parts, " ")
}

// zoneField returns the field that holds the rows' zones, or "".
func (s *sample) zoneField() string {
	for _, name := range s.names {
		if zoneFieldName().MatchString(name) && zoneNamed(s.examples[name]) != nil {
			return name
		}
	}
	return ""
}

// exactTwin returns a field that holds the same times as some local ones, and needs no zone; or "".
func (s *sample) exactTwin(local []string) string {
	for _, name := range s.names {
		if !timeWord().MatchString(name) || handlingTime().MatchString(name) {
			continue
		}

		zone := zoneInName(name)
		differs := func(row map[string]string) bool {
			wall, err := s.calendar.parse(joinFields(row, local), zoneInName(strings.Join(local, " ")))
			if err != nil || !wall.noZone {
				return true
			}
			exact, err := s.calendar.parse(row[name], zone)
			return err != nil || exact.noZone || !isOffset(wall.written().Sub(exact.Time))
		}
		if !slices.ContainsFunc(s.rows, differs) {
			return name
		}
	}
	return ""
}

// The clocks of two zones differ by a multiple of offsetStep, and seldom by more than widestOffset.
const (
	offsetStep   = 15 * time.Minute
	widestOffset = 15 * time.Hour
)

// isOffset reports whether two clocks differ as those of two zones do.
func isOffset(d time.Duration) bool {
	return d.Abs() <= widestOffset && (d-d.Round(offsetStep)).Abs() <= 2*time.Second
}

// sampledRows is how many rows decide a file's kind, and which field is its time.
const sampledRows = 1000

// takeSample reads a file's first rows.
func (f *file) takeSample(c calendar) (*sample, error) {
	s := &sample{examples: map[string]string{}, calendar: c}
	var failure error = noLog{errors.New("it has no rows")}
	for r, err := range f.log.Records {
		if err != nil {
			failure = err
			break
		}
		if r.Heading {
			continue
		}
		if r.Flaw != "" {
			failure = fmt.Errorf("no row can be read; on %s %d, %s", f.Unit, r.Place, r.Flaw)
			continue
		}

		row := map[string]string{}
		for name, v := range r.Leaves() {
			if v.Text != "" && row[name] == "" {
				row[name] = v.Text
			}
		}
		maps.Copy(s.examples, row)

		s.rows = append(s.rows, row)
		if len(s.rows) == sampledRows {
			break
		}
	}
	if s.rows == nil {
		return nil, failure
	}

	s.names = slices.Sorted(maps.Keys(s.examples))
	return s, nil
}
