package window

import (
	"cmp"
	"strings"
	"time"

	"picket/internal/core/refusal"
)

// settling is how long a new event may take to become searchable.
const settling = 5 * time.Second

// A Window is the time from Start up to, but not including, End. Both are in the caller's zone.
type Window struct {
	Start, End time.Time
	// Live is set when the window reaches the present.
	Live bool
	// FromEarliest is set when the window was asked to start with the first event.
	FromEarliest bool
	// trimmed is set when End was drawn back from the present to the last event.
	trimmed bool
}

// IsEarliest reports whether a start is the word that stands for a clock's Earliest.
func IsEarliest(start string) bool { return strings.EqualFold(strings.TrimSpace(start), "earliest") }

// Bounds are what a window must stay within. Zero means no bound.
type Bounds struct {
	Retention, Widest Span
}

// Resolve reads a window. An empty end, or one in the future, means now.
func (c Clock) Resolve(start, end string, b Bounds) (Window, error) {
	to, err := c.Parse(cmp.Or(end, "now"))
	if err != nil {
		return Window{}, refusal.About("end", err)
	}

	from, err := c.start(start, to, b.Retention)
	if err != nil {
		return Window{}, refusal.About("start", err)
	}

	now := c.Now.In(c.Zone)
	if !from.Before(now) {
		return Window{}, refusal.New(refusal.Invalid,
			"start %s is not in the past: it is now %s. Send an earlier start, such as now-1h.",
			Format(from), Format(now))
	}

	if from.Equal(to) {
		advice := "Send a later end: for that whole day, " + NextDay(from).Format(time.DateOnly) + "."
		if !c.Incident.IsZero() {
			advice += " For the hours around the incident, send start incident-1h and end incident+1h."
		}
		return Window{}, refusal.New(refusal.Invalid,
			"start and end are both %s, and end is exclusive. %s", Format(from), advice)
	}
	if from.After(to) {
		return Window{}, refusal.New(refusal.Invalid,
			"The window runs backwards: start %s is after end %s. Swap them.", Format(from), Format(to))
	}

	if oldest := now.Add(-b.Retention.Duration()); b.Retention > 0 && from.Before(oldest) {
		return Window{}, refusal.New(refusal.OverLimit,
			"start %s is before this dataset's retention of %s, which began at %s. Send a later start, such as now-%s.",
			Format(from), b.Retention, Format(oldest), b.Retention)
	}
	if to.After(now) {
		to = now
	}

	w := Window{Start: from, End: to, Live: now.Sub(to) < settling, FromEarliest: IsEarliest(start)}
	if b.Widest > 0 && w.Span() > b.Widest {
		return Window{}, w.TooWide(b.Widest, "")
	}
	return w, nil
}

func (c Clock) start(s string, end time.Time, retention Span) (time.Time, error) {
	if !IsEarliest(s) {
		return c.Parse(s)
	}
	if c.Earliest.IsZero() {
		return time.Time{}, refusal.New(refusal.Invalid,
			"earliest is a dataset's first event, and there is no dataset here. Send a time, such as now-24h.")
	}

	if end.After(c.Now) {
		end = c.Now
	}

	from := c.Earliest
	if !from.Before(end) {
		// No event precedes the end. Any window gives that answer, and its explanation names the first event.
		from = end.Add(-Day.Duration())
	}
	if oldest := c.Now.Add(-retention.Duration()); retention > 0 && from.Before(oldest) && oldest.Before(end) {
		from = oldest
	}
	return from.In(c.Zone), nil
}

// TooWide refuses the window for being wider than a limit. advice, if any, starts with a space.
func (w Window) TooWide(widest Span, advice string) error {
	return refusal.New(refusal.OverLimit,
		"The window spans %s, over the limit of %s. Narrow it, for example to end at %s.%s",
		w.Span(), widest, Format(w.Start.Add(widest.Duration())), advice)
}

// Trimmed ends the window just after its last event, if most of it would lie beyond.
// A shorter silence stays, since it may be the finding.
func (w Window) Trimmed(last time.Time) Window {
	end := last.Truncate(time.Second).Add(time.Second)
	if last.Before(w.Start) || w.End.Sub(end) <= end.Sub(w.Start) {
		return w
	}

	w.End = end.In(w.End.Location())
	w.Live = false
	w.trimmed = true
	return w
}

// Span returns the window's length.
func (w Window) Span() Span { return Span(w.End.Sub(w.Start)) }

// An Echo is a window as answers show it.
type Echo struct {
	Start    string `json:"start"`
	End      string `json:"end"`
	Span     string `json:"span"`
	TZ       string `json:"tz,omitempty"`
	StartUTC string `json:"start_utc,omitempty"`
	EndUTC   string `json:"end_utc,omitempty"`
	Note     string `json:"note,omitempty"`
}

// Echo describes the window as it was read.
func (w Window) Echo() Echo {
	e := Echo{Start: Format(w.Start), End: Format(w.End), Span: w.Span().String()}
	if zone := w.Start.Location(); zone != time.UTC {
		e.TZ = zone.String()
		e.StartUTC = Format(w.Start.UTC())
		e.EndUTC = Format(w.End.UTC())
	}
	if w.Live {
		e.Note = "ends now; the last seconds may not be indexed yet"
	}
	if w.trimmed {
		e.Note = "ends with the dataset's last event"
	}
	return e
}
