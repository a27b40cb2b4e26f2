package walk

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"picket/internal/core/answer"
)

// The path reads the datasets auth and edr, by their ECS field names.
const (
	logins    = "auth"
	endpoints = "edr"
	timestamp = "@timestamp"
	host      = "host.name"
	user      = "user.name"
	source    = "source.ip"
	outcome   = "event.outcome"
)

// mostLeads bounds the walk on an incident that names many things.
const mostLeads = 4

func (w *walker) listIncidents(ctx context.Context) error {
	args := arguments{Status: "active", Severity: "high"}
	return ask(ctx, w, "What needs attention?", "list_incidents", args, func(a answer.Listing) string {
		return fmt.Sprintf("%d active incidents of high severity.", a.Total)
	})
}

func (w *walker) openIncident(ctx context.Context) error {
	args := arguments{ID: w.incident}
	return ask(ctx, w, "What is "+w.incident+" about?", "get_incident", args, func(a answer.Facts) string {
		w.fields = a.Fields
		if a.Suggested != nil {
			w.window = span(*a.Suggested)
		}

		title := w.field("title")
		created := w.field("created")
		if title == "" || created == "" {
			return fmt.Sprintf("Its window runs from %s to %s.", w.window.Start, w.window.End)
		}
		return fmt.Sprintf("%s, raised at %s.", title, created)
	})
}

// field returns the text of one of the incident's fields, or "".
func (w *walker) field(name string) string {
	text, _ := w.fields.Get(name).(string)
	return text
}

func (w *walker) failures() arguments {
	return arguments{Dataset: logins, span: w.window, Filters: map[string]string{outcome: "failure"}}
}

func (w *walker) failuresOverTime(ctx context.Context) error {
	return ask(ctx, w, "When did logins fail?", "event_histogram", w.failures(), func(a answer.Histogram) string {
		if a.Peak == nil {
			return "No login failed."
		}
		return fmt.Sprintf("%d failures, peaking at %d in the %s from %s.",
			a.Total, a.Peak.Count, a.Interval, a.Peak.Start)
	})
}

func (w *walker) failuresByAddress(ctx context.Context) error {
	f := &w.Findings
	args := w.failures()
	args.Field = source
	args.Limit = 3

	err := ask(ctx, w, "From where?", "top_values", args, func(a answer.Top) string {
		for _, row := range a.Rows { // Another address's failures may be in the window by chance.
			if address := fmt.Sprint(row[0]); address == w.field(source) {
				f.Address = address
				f.Failures, _ = strconv.ParseInt(fmt.Sprint(row[1]), 10, 64) // The column is a count.
				return fmt.Sprintf("%s made %d of the %d failures.", f.Address, f.Failures, a.Total)
			}
		}
		return "None of the top addresses is one that the incident names."
	})
	return cmp.Or(err, require(f.Address))
}

// successes asks for the time, the host and one more field of the logins that have a value.
func (w *walker) successes(field, value, shown string) arguments {
	return arguments{
		Dataset: logins,
		span:    w.window,
		Filters: map[string]string{field: value, outcome: "success"},
		Fields:  []string{timestamp, host, shown},
	}
}

// readSuccess reads a row that successes asked for.
func readSuccess(row []answer.Value) (at, onHost, shown string) {
	return fmt.Sprint(row[0]), fmt.Sprint(row[1]), fmt.Sprint(row[2])
}

func (w *walker) firstSuccess(ctx context.Context) error {
	f := &w.Findings
	args := w.successes(source, f.Address, user)

	err := ask(ctx, w, "Did that address get in?", "search_events", args, func(a answer.Events) string {
		if len(a.Rows) == 0 {
			return "No: it has no successful login in the window."
		}
		f.FirstSuccess, f.FirstHost, f.Account = readSuccess(a.Rows[0])
		return fmt.Sprintf("Yes: as %s on %s, at %s.", f.Account, f.FirstHost, f.FirstSuccess)
	})
	return cmp.Or(err, require(f.Account))
}

func (w *walker) nextHost(ctx context.Context) error {
	f := &w.Findings
	args := w.successes(user, f.Account, source)
	args.Start = f.FirstSuccess

	return ask(ctx, w, "Where did that account go next?", "search_events", args, func(a answer.Events) string {
		for _, row := range a.Rows {
			if at, onHost, from := readSuccess(row); onHost != f.FirstHost {
				f.NextHost = onHost
				return fmt.Sprintf("To %s at %s, from %s.", onHost, at, from)
			}
		}
		return fmt.Sprintf("To no other host, in the first %d of its %d logins since.", len(a.Rows), a.Total)
	})
}

func (w *walker) eventsOnHost(ctx context.Context) error {
	f := &w.Findings
	args := arguments{
		Dataset: endpoints,
		span:    span{Start: f.FirstSuccess, End: w.window.End},
		Filters: map[string]string{host: f.FirstHost, user: f.Account},
		Fields:  []string{timestamp, "message"},
		Limit:   24,
	}

	return ask(ctx, w, "What happened on "+f.FirstHost+"?", "search_events", args, func(a answer.Events) string {
		return fmt.Sprintf("%d endpoint events by %s; these are the first %d.", a.Total, f.Account, len(a.Rows))
	})
}

func (w *walker) traceLeads(ctx context.Context, leads []string) error {
	var traced []string
	for _, field := range leads {
		value := w.field(field)
		if value == "" || slices.Contains(traced, value) || len(traced) == mostLeads {
			continue
		}
		traced = append(traced, value)

		args := arguments{Value: value, span: w.window}
		if err := ask(ctx, w, "Where else is "+value+"?", "trace_indicator", args, whereSeen); err != nil {
			return err
		}
	}
	return nil
}

func whereSeen(a answer.Trace) string {
	var seen []string
	for _, d := range a.Datasets {
		seen = append(seen, fmt.Sprintf("%d in %s, from %s to %s.", d.Count+d.Mentions, d.Dataset, d.First, d.Last))
	}
	return cmp.Or(strings.Join(seen, " "), "Nowhere in the window.")
}

// require ends the path unless a step found what the next one needs.
func require(finding string) error {
	if finding == "" {
		return errNothingToFollow
	}
	return nil
}
