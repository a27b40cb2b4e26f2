package walk

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"picket/internal/core/jsonobject"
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

func (w *walker) queue(ctx context.Context) error {
	return w.ask(ctx, "What needs attention?", "list_incidents", arguments{Status: "active", Severity: "high"}, func(a answer) string {
		return fmt.Sprintf("%d active incidents of high severity.", a.Total)
	})
}

func (w *walker) open(ctx context.Context) error {
	return w.ask(ctx, "What is "+w.incident+" about?", "get_incident", arguments{ID: w.incident}, func(a answer) string {
		w.window = a.Window
		_ = jsonobject.Unmarshal([]byte(a.text), &w.fields) // It has been read once.
		if a.Title == "" || a.Created == "" {
			return fmt.Sprintf("Its window runs from %s to %s.", a.Window.Start, a.Window.End)
		}
		return fmt.Sprintf("%s, raised at %s.", a.Title, a.Created)
	})
}

func (w *walker) failures() arguments {
	return arguments{Dataset: logins, span: w.window, Filters: map[string]string{outcome: "failure"}}
}

func (w *walker) when(ctx context.Context) error {
	return w.ask(ctx, "When did logins fail?", "event_histogram", w.failures(), func(a answer) string {
		if a.Total == 0 {
			return "No login failed."
		}
		return fmt.Sprintf("%d failures, peaking at %d in the %s from %s.", a.Total, a.Peak.Count, a.Interval, a.Peak.Start)
	})
}

func (w *walker) who(ctx context.Context) error {
	args, f := w.failures(), &w.Findings
	args.Field, args.Limit = source, 3
	err := w.ask(ctx, "From where?", "top_values", args, func(a answer) string {
		for i := range a.Rows { // Another address's failures may be in the window by chance.
			if w.fields[source] == a.cell(i, 0) {
				f.Address = a.cell(i, 0)
				f.Failures, _ = strconv.ParseInt(a.cell(i, 1), 10, 64) // The column is a count.
				return fmt.Sprintf("%s made %d of the %d failures.", f.Address, f.Failures, a.Total)
			}
		}
		return "None of the top addresses is one that the incident names."
	})
	return cmp.Or(err, follow(f.Address))
}

func (w *walker) successes(field, value, shown string) arguments {
	return arguments{Dataset: logins, span: w.window, Filters: map[string]string{field: value, outcome: "success"}, Fields: []string{timestamp, host, shown}}
}

func (w *walker) firstSuccess(ctx context.Context) error {
	f := &w.Findings
	err := w.ask(ctx, "Did that address get in?", "search_events", w.successes(source, f.Address, user), func(a answer) string {
		if len(a.Rows) == 0 {
			return "No: it has no successful login in the window."
		}
		f.FirstSuccess, f.FirstHost, f.Account = a.cell(0, 0), a.cell(0, 1), a.cell(0, 2)
		return fmt.Sprintf("Yes: as %s on %s, at %s.", f.Account, f.FirstHost, f.FirstSuccess)
	})
	return cmp.Or(err, follow(f.Account))
}

func (w *walker) nextHost(ctx context.Context) error {
	f := &w.Findings
	args := w.successes(user, f.Account, source)
	args.Start = f.FirstSuccess
	return w.ask(ctx, "Where did that account go next?", "search_events", args, func(a answer) string {
		for i := range a.Rows {
			if a.cell(i, 1) != f.FirstHost {
				f.NextHost = a.cell(i, 1)
				return fmt.Sprintf("To %s at %s, from %s.", f.NextHost, a.cell(i, 0), a.cell(i, 2))
			}
		}
		return fmt.Sprintf("To no other host, in the first %d of its %d logins since.", len(a.Rows), a.Total)
	})
}

func (w *walker) onHost(ctx context.Context) error {
	f := &w.Findings
	args := arguments{
		Dataset: endpoints, span: span{f.FirstSuccess, w.window.End},
		Filters: map[string]string{host: f.FirstHost, user: f.Account}, Fields: []string{timestamp, "message"}, Limit: 24,
	}
	return w.ask(ctx, "What happened on "+f.FirstHost+"?", "search_events", args, func(a answer) string {
		return fmt.Sprintf("%d endpoint events by %s; these are the first %d.", a.Total, f.Account, len(a.Rows))
	})
}

// mostLeads bounds the walk on an incident that names many things.
const mostLeads = 4

func (w *walker) traceLeads(ctx context.Context, leads []string) error {
	var traced []string
	for _, field := range leads {
		value, _ := w.fields[field].(string)
		if value == "" || slices.Contains(traced, value) || len(traced) == mostLeads {
			continue
		}
		traced = append(traced, value)
		err := w.ask(ctx, "Where else is "+value+"?", "trace_indicator", arguments{Value: value, span: w.window}, func(a answer) string {
			var seen []string
			for _, d := range a.Datasets {
				seen = append(seen, fmt.Sprintf("%d in %s, from %s to %s.", d.Count, d.Dataset, d.First, d.Last))
			}
			return cmp.Or(strings.Join(seen, " "), "Nowhere in the window.")
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func follow(lead string) error {
	if lead == "" {
		return errTrailEnds
	}
	return nil
}
