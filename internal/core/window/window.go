package window

import (
	"cmp"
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
}

// Bounds are what a window must stay within. Zero means no bound.
type Bounds struct {
	Retention, Widest Span
	// WhenTooWide is added to the refusal of a window wider than Widest.
	WhenTooWide string
}

// Resolve reads a window. An empty end, or one in the future, means now.
func (c Clock) Resolve(start, end string, b Bounds) (Window, error) {
	from, err := c.Parse(start)
	if err != nil {
		return Window{}, refusal.About("start", err)
	}

	to, err := c.Parse(cmp.Or(end, "now"))
	if err != nil {
		return Window{}, refusal.About("end", err)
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

	w := Window{Start: from, End: to, Live: now.Sub(to) < settling}
	if b.Widest > 0 && w.Span() > b.Widest {
		return Window{}, refusal.New(refusal.OverLimit,
			"The window spans %s, over the limit of %s. Narrow it, for example to end at %s.%s",
			w.Span(), b.Widest, Format(from.Add(b.Widest.Duration())), b.WhenTooWide)
	}
	return w, nil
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
	return e
}
