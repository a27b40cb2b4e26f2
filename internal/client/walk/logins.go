package walk

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/window"
)

// A login counts as guessed after so many failures, within so long.
const (
	guesses     = 3
	guessedOver = "24h"
)

// A loginLog is a dataset in which an address failed, and the fields that tell what followed.
type loginLog struct {
	*catalog.Dataset
	// host is empty if the dataset names none.
	address, user, host string
	// failure and success are its words for those outcomes. success is empty if the address had none.
	failure, success string
	// guessing is the time from the first failure to the success.
	guessing span
}

// followLogins looks for a dataset in which the lead failed and then got in, and follows that account.
func (w *walker) followLogins(ctx context.Context, l lead) error {
	for _, s := range l.sightings {
		d, err := w.view.Dataset(s.Dataset)
		if err != nil {
			return err
		}
		log, isLogin := loginLogOf(d, s)
		if !isLogin || log.success == "" {
			continue
		}

		if err := w.firstSuccess(ctx, &log, l.value); err != nil {
			return err
		}
		if w.Findings.Address != "" {
			return w.followAccount(ctx, log)
		}
	}
	return nil
}

func loginLogOf(d *catalog.Dataset, s answer.Sighting) (loginLog, bool) {
	log := loginLog{Dataset: d, user: defaultOf(d, catalog.User), host: defaultOf(d, catalog.Host)}

	for _, f := range slices.Concat(d.Defaults, d.Fields) {
		if f.Entity == catalog.IP && slices.Contains(s.Fields, f.Name) {
			log.address = f.Name
			break
		}
	}

	// Where a dataset has outcomes, a sighting is parted by them.
	for _, part := range s.With {
		switch word := strings.ToLower(part.Key); {
		case strings.HasPrefix(word, "fail"), word == "false":
			log.failure = part.Key
		case strings.HasPrefix(word, "succe"), word == "true":
			log.success = part.Key
		}
	}
	return log, d.Outcome != nil && log.address != "" && log.user != "" && log.failure != ""
}

// defaultOf names the dataset's first field of an entity that may be filtered on, or none.
func defaultOf(d *catalog.Dataset, entity catalog.Entity) string {
	for _, f := range slices.Concat(d.Defaults, d.Fields) {
		if f.Entity == entity && !f.Masked {
			return f.Name
		}
	}
	return ""
}

func (w *walker) firstSuccess(ctx context.Context, log *loginLog, address string) error {
	q := question{text: "Did it get in?", tool: "find_sequences", arguments: arguments{
		Dataset: log.Name,
		span:    w.window,
		Filters: filters{log.address: address},
		By:      []string{log.address},
		First:   filters{log.Outcome.Name: log.failure},
		Then:    filters{log.Outcome.Name: log.success},
		AtLeast: guesses,
		Within:  guessedOver,
	}}

	return ask(ctx, w, q, func(a answer.Sequences) string {
		if len(a.Rows) == 0 {
			return fmt.Sprintf("No success follows %d failures in %s, by %s.", guesses, log.Name, log.address)
		}

		row := a.Record(0)
		f := &w.Findings
		f.Address = cell(row, log.address)
		f.Failures, _ = strconv.ParseInt(cell(row, "count"), 10, 64) // The column is a count.
		f.FirstSuccess = cell(row, "then")
		f.Account = cell(row, log.user)
		f.FirstHost = cell(row, log.host)
		log.guessing = span{Start: cell(row, "first"), End: f.FirstSuccess}
		return fmt.Sprintf("Yes: at %s, after %d failures.", f.FirstSuccess, f.Failures)
	})
}

// followAccount draws the failures, and asks where the account went and what it ran.
func (w *walker) followAccount(ctx context.Context, log loginLog) error {
	if err := w.failuresOverTime(ctx, log); err != nil {
		return err
	}

	since := span{Start: w.Findings.FirstSuccess, End: w.window.End}
	if w.Findings.Account == "" || w.Findings.FirstHost == "" {
		return w.timeline(ctx, cmp.Or(w.Findings.Account, w.Findings.Address), since)
	}

	if err := w.nextHost(ctx, log, since); err != nil {
		return err
	}
	if err := w.timeline(ctx, w.Findings.Account, since); err != nil {
		return err
	}
	return w.processesOfAccount(ctx, since)
}

func (w *walker) failuresOverTime(ctx context.Context, log loginLog) error {
	if log.guessing.Start == log.guessing.End {
		return nil
	}

	failures := filters{log.address: w.Findings.Address, log.Outcome.Name: log.failure}
	args := arguments{Dataset: log.Name, span: log.guessing, Filters: failures, Interval: intervalFor(log.guessing)}
	q := question{text: "When did it fail?", tool: "event_histogram", arguments: args}

	return ask(ctx, w, q, func(a answer.Histogram) string {
		if a.Peak == nil {
			return a.Empty
		}
		return fmt.Sprintf("%d failures, peaking at %d in the %s from %s.",
			a.Total, a.Peak.Count, a.Interval, a.Peak.Start)
	})
}

// intervalFor chooses buckets that draw some hours or less in a dozen bars or so.
func intervalFor(s span) string {
	start, _ := time.Parse(time.RFC3339, s.Start) // Both come from an answer.
	end, _ := time.Parse(time.RFC3339, s.End)

	for _, interval := range []time.Duration{10 * time.Second, time.Minute, 5 * time.Minute, 30 * time.Minute} {
		if end.Sub(start) <= 12*interval {
			return window.Span(interval).String()
		}
	}
	return "2h"
}

func (w *walker) nextHost(ctx context.Context, log loginLog, since span) error {
	f := &w.Findings
	q := question{text: "Where did " + f.Account + " log in next?", tool: "search_events", arguments: arguments{
		Dataset: log.Name,
		span:    since,
		Filters: filters{log.user: f.Account, log.Outcome.Name: log.success},
		Fields:  []string{log.Time.Name, log.host},
	}}

	return ask(ctx, w, q, func(a answer.Events) string {
		isFirst := query.Test{Predicate: query.NewInHosts(f.FirstHost)}
		for i := range a.Rows {
			row := a.Record(i)
			if host := cell(row, log.host); host != "" && !isFirst.Holds(host) {
				f.NextHost = host
				return fmt.Sprintf("To %s, at %s.", host, cell(row, log.Time.Name))
			}
		}
		return fmt.Sprintf("To no other host, in the first %d of its %d logins since.", len(a.Rows), a.Total)
	})
}

// processesOfAccount draws what the account ran on its first host, from each log of processes that names both.
func (w *walker) processesOfAccount(ctx context.Context, since span) error {
	f := w.Findings
	w.Barred = true

	for _, d := range w.view.Logs() {
		if d.Processes == nil {
			continue
		}
		w.Barred = false

		// Logs spell a host and an account in their own ways, which words find.
		args := arguments{Dataset: d.Name, span: since, Text: phrase(f.FirstHost) + " " + phrase(f.Account)}
		if err := w.processTree(ctx, "What did it run on "+f.FirstHost+"?", args); err != nil {
			return err
		}
	}
	return nil
}

func cell(row answer.Record, column string) string { return strings.Join(texts(row.Get(column)), ", ") }
