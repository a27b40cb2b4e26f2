package window

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"picket/internal/core/lazyregexp"
)

// Day is 24 hours. Only histogram buckets follow the calendar instead.
const Day = Span(24 * time.Hour)

const longestSpan = 100 * 366 * Day

// A Span is a length of time, written as people do: 90m, 24h, 7d, 1h30m.
type Span time.Duration

var (
	spanForm = lazyregexp.New(`^(\d{1,9}(ms|[smhdw]))+$`)
	spanPart = lazyregexp.New(`(\d+)(ms|[smhdw])`)
	units    = map[string]Span{
		"ms": Span(time.Millisecond), "s": Span(time.Second), "m": Span(time.Minute),
		"h": Span(time.Hour), "d": Day, "w": 7 * Day,
	}
	// A capital M is left alone, and so refused: elsewhere it means months.
	lowerUnits = strings.NewReplacer("S", "s", "H", "h", "D", "d", "W", "w", " ", "")
)

// ParseSpan reads a span of up to a hundred years.
func ParseSpan(s string) (Span, bool) {
	s = lowerUnits.Replace(s)
	if !spanForm().MatchString(s) {
		return 0, false
	}

	var total Span
	for _, part := range spanPart().FindAllStringSubmatch(s, -1) {
		n, _ := strconv.ParseInt(part[1], 10, 64) // At most nine digits.
		unit := units[part[2]]
		if Span(n) > (longestSpan-total)/unit {
			return 0, false
		}
		total += Span(n) * unit
	}
	return total, true
}

// Duration converts s.
func (s Span) Duration() time.Duration { return time.Duration(s) }

// String counts in days from two days up, and leaves out units that are zero.
func (s Span) String() string {
	var b strings.Builder
	rest := s
	for _, name := range []string{"d", "h", "m"} {
		if n := rest / units[name]; n > 0 && (name != "d" || n > 1) {
			fmt.Fprintf(&b, "%d%s", int64(n), name)
			rest -= n * units[name]
		}
	}

	if rest > 0 || s == 0 {
		seconds := fmt.Sprintf("%.9f", rest.Duration().Seconds())
		b.WriteString(strings.TrimSuffix(strings.TrimRight(seconds, "0"), ".") + "s")
	}
	return b.String()
}

// MarshalText implements encoding.TextMarshaler.
func (s Span) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Span) UnmarshalText(text []byte) error {
	span, ok := ParseSpan(string(text))
	if !ok {
		return fmt.Errorf("%q is not a length of time: write it like 15s, 90m, 24h or 21d", text)
	}
	*s = span
	return nil
}
