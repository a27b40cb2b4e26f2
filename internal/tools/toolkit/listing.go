package toolkit

import (
	"context"

	"picket/internal/analysis"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// A Choice is an argument whose valid values are those that a field has.
type Choice struct {
	// Path is empty if the caller may not filter on the field. Value is empty if the caller left it open.
	Argument, Path, Value string
	// Special lists the values that the tool takes beside the field's own.
	Special []string
	// Advise, if not nil, may replace the refusal of a value that the field does not have.
	Advise func(unknown *refusal.Refusal) error
}

// Chosen returns a filter for each choice that the caller made.
func Chosen(d *catalog.Dataset, choices []Choice) ([]query.Filter, error) {
	var filters []query.Filter
	for _, choice := range choices {
		if choice.Value == "" {
			continue
		}
		if choice.Path == "" {
			return nil, refusal.New(refusal.Invalid,
				"%s: %s has no such field that you may filter on. Leave it out.", choice.Argument, d.Name)
		}
		filters = append(filters, analysis.SameName(d, choice.Path, choice.Value))
	}
	return filters, nil
}

// RowsQuery checks a request for some of a scope's rows.
func (c *Call) RowsQuery(scope query.Scope, fields []string, a SliceArgs) (query.Rows, error) {
	slice, err := a.Slice(c)
	if err != nil {
		return query.Rows{}, err
	}
	return scope.Rows(fields, slice.Limit, slice.Offset)
}

// List answers with the rows of a query, under some labels, and says where the next ones start.
// If there are none, a choice that names nothing is refused rather than counted as 0.
func (c *Call) List(ctx context.Context, q query.Rows, labels []string, choices []Choice) (answer.Answer, error) {
	found, err := c.Rows(ctx, q)
	if err != nil {
		return nil, err
	}
	if q.Offset > 0 && found.Total > 0 && len(found.Rows) == 0 {
		return nil, pastTheEnd(q.Offset, found.Total)
	}

	if found.Total == 0 {
		for _, choice := range choices {
			if err := c.requireKnown(ctx, q.Dataset, choice); err != nil {
				return nil, err
			}
		}
	}
	empty, err := c.Explain(ctx, q.Scope, found.Total)
	if err != nil {
		return nil, err
	}

	shown := answer.Table{Columns: labels, Rows: c.Display(nil).Rows(q.Columns, found.Rows)}
	return c.Fit(ctx, len(shown.Rows), func(n int) answer.Answer {
		return &answer.Listing{Total: found.Total, Page: pageOf(shown.Head(n), q.Offset, found.Total), Empty: empty}
	})
}

// requireKnown refuses a choice that the field's own table does not have, and lists those that it has.
func (c *Call) requireKnown(ctx context.Context, d *catalog.Dataset, choice Choice) error {
	if choice.Value == "" {
		return nil
	}
	p, err := d.Path(choice.Path)
	if err != nil {
		return err
	}
	scope, err := c.Builder().Scope(p.Dataset, analysis.SameName(p.Dataset, p.Name, choice.Value))
	if err != nil {
		return err
	}
	if n, err := c.Count(ctx, scope); err != nil || n > 0 {
		return err
	}

	q, err := scope.Bare().Top(p.Name, valuesCompared)
	if err != nil {
		return err
	}
	present, err := c.Top(ctx, q)
	if err != nil {
		return err
	}
	var known []query.Counted
	for _, special := range choice.Special {
		known = append(known, query.Counted{Value: special})
	}
	known = append(known, present.Top...)

	unknown := refusal.New(refusal.Unknown, "%s: %s is not known. The known ones are: %s.",
		choice.Argument, refusal.Quote(choice.Value), c.Quoted(p.Field, known))
	if choice.Advise != nil {
		return choice.Advise(unknown)
	}
	return unknown
}
