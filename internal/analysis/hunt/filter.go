package hunt

import (
	"context"

	"picket/internal/analysis"
	"picket/internal/analysis/sigma"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
)

// Condition returns what the events meet that a hunt of the same dataset and window counts for a rule.
func (l *Library) Condition(
	ctx context.Context, reader *analysis.Reader, d *catalog.Dataset, w window.Window, id string,
) (query.Node, error) {
	set, err := l.current(reader)
	if err != nil {
		return nil, err
	}
	rule, err := set.Find(id)
	if err != nil {
		return nil, err
	}

	if rule.Correlation != nil {
		var steps []string
		for _, step := range rule.Correlation.Steps() {
			steps = append(steps, refusal.Quote(step.Rule.ID))
		}
		return nil, refusal.New(refusal.Invalid,
			"this rule is a correlation, which no single event matches. Send the id of one that it rests on: %s.",
			refusal.List(steps))
	}
	if !sigma.NewTarget(d, nil).Serves(rule) {
		return nil, refusal.New(refusal.Invalid,
			"this rule is for a kind of log that %s does not hold. Use the dataset that hunt names for it.", d.Name)
	}

	scope, err := reader.Builder().Events(d, w, "")
	if err != nil {
		return nil, err
	}
	target, err := sigma.Survey(ctx, reader, scope)
	if err != nil {
		return nil, err
	}

	compiled := target.Compile(rule)
	switch {
	case compiled.RunsInPart():
		reader.Note("The rule could be run only in part, so it may match more events than were taken for its matches.")
	case compiled.Outcome == sigma.CannotRun:
		return nil, refusal.New(refusal.Invalid,
			"this rule could not be run on %s for you. This is not an empty result. Filter on fields instead.", d.Name)
	}
	return compiled.Node(), nil
}
