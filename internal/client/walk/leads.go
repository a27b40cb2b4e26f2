package walk

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"picket/internal/core/answer"
	"picket/internal/core/catalog"
)

// mostForTree is the most events of a lead whose processes are worth drawing.
const mostForTree = 200

// A lead is an indicator, and where it was seen apart from the queue of incidents.
type lead struct {
	value     string
	sightings []answer.Sighting
}

func (l lead) events() (n int64) {
	for _, s := range l.sightings {
		n += s.Count + s.Mentions
	}
	return n
}

// follow traces each value until one turns out to have guessed a login. If none has, it tells the story
// of the one with the fewest events, which says most.
func (w *walker) follow(ctx context.Context, values []string) error {
	if !slices.ContainsFunc(w.view.Logs(), func(d *catalog.Dataset) bool { return !w.isQueue(d.Name) }) {
		w.Barred = true
		return nil
	}

	var seen []lead
	for _, value := range values {
		l, err := w.traceLead(ctx, value)
		if err != nil {
			return err
		}
		if err := w.followLogins(ctx, l); err != nil || w.Findings.Address != "" {
			return err
		}
		if l.sightings != nil {
			seen = append(seen, l)
		}
	}
	if seen == nil {
		return nil
	}

	rarest := slices.MinFunc(seen, func(a, b lead) int { return cmp.Compare(a.events(), b.events()) })
	if err := w.timeline(ctx, rarest.value, w.window); err != nil {
		return err
	}
	return w.processesBehind(ctx, rarest)
}

func (w *walker) isQueue(dataset string) bool {
	return w.view.Incidents != nil && w.view.Incidents.Dataset.Name == dataset
}

func (w *walker) traceLead(ctx context.Context, value string) (lead, error) {
	l := lead{value: value}
	args := arguments{Value: value, span: w.window}
	q := question{text: "Where was " + value + " seen?", tool: "trace_indicator", arguments: args, needed: true}

	err := ask(ctx, w, q, func(a answer.Trace) string {
		l.value = cmp.Or(a.ReadAs, value)

		var seen []string
		for _, s := range a.Datasets {
			if !w.isQueue(s.Dataset) {
				l.sightings = append(l.sightings, s)
				seen = append(seen, fmt.Sprintf("%d in %s, from %s to %s.",
					s.Count+s.Mentions, s.Dataset, s.First, s.Last))
			}
		}
		return cmp.Or(strings.Join(seen, " "), "In no log that was searched, within the window.")
	})
	return l, err
}

func (w *walker) timeline(ctx context.Context, value string, when span) error {
	q := question{
		text:      "What is the story of " + value + "?",
		tool:      "timeline",
		arguments: arguments{Value: value, span: when},
	}

	return ask(ctx, w, q, func(a answer.Timeline) string {
		if a.NextCursor != "" {
			return fmt.Sprintf("%d events; this is how they begin.", a.Total)
		}
		return fmt.Sprintf("%d events in %d rows.", a.Total, len(a.Rows))
	})
}

func (w *walker) processesBehind(ctx context.Context, l lead) error {
	for _, s := range l.sightings {
		d, err := w.view.Dataset(s.Dataset)
		if err != nil {
			return err
		}
		if d.Processes == nil || s.Count+s.Mentions > mostForTree {
			continue
		}

		args := arguments{Dataset: d.Name, span: w.window, Text: phrase(l.value)}
		if err := w.processTree(ctx, "Which processes are behind it in "+d.Name+"?", args); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) processTree(ctx context.Context, text string, args arguments) error {
	return ask(ctx, w, question{text: text, tool: "process_tree", arguments: args}, func(a answer.Processes) string {
		return fmt.Sprintf("Processes that match: %d. Here they are, with their parents and children.", a.Picked)
	})
}

// phrase quotes a value for the argument text.
func phrase(value string) string { return `"` + strings.ReplaceAll(value, `"`, " ") + `"` }
