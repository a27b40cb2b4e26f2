package tools

import (
	"context"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// A choice is an argument whose valid values are those that a field has.
type choice struct{ argument, path, value string }

// sameName matches a name in any letter case, if the field has cases.
func sameName(d *catalog.Dataset, path, name string) query.Filter {
	if p, err := d.Path(path); err == nil && p.Kind == catalog.Keyword && path != catalog.EventID {
		return query.IsIgnoringCase(path, name)
	}
	return query.Is(path, name)
}

// requireKnown refuses a choice that the field's own table does not have, and lists those that it has.
func (c *Call) requireKnown(ctx context.Context, d *catalog.Dataset, ch choice) error {
	p, err := d.Path(ch.path)
	if err != nil {
		return err
	}
	scope, err := c.builder().Scope(p.Dataset, sameName(p.Dataset, p.Name, ch.value))
	if err != nil {
		return err
	}
	if n, err := c.count(ctx, scope); err != nil || n > 0 {
		return err
	}
	top, err := scope.Bare().Top(p.Name, valuesCompared)
	if err != nil {
		return err
	}
	known, err := c.top(ctx, top)
	if err != nil {
		return err
	}
	otherwise := ""
	if ch.argument == "service" { // Models take find_assets for the way to ask anything about hosts.
		otherwise = " For any other condition, call describe_dataset and then query_table on " + d.Name + "."
		if _, hosts, _, _ := c.aside().findAsset(ctx, ch.value, assetColumns(c.View.Assets)); hosts > 0 {
			return refusal.New(refusal.Unknown, "service: %s is a host, not a service. Call get_asset with it as hostname.", refusal.Quote(ch.value))
		}
	}
	if ch.argument == "status" {
		known.Top = append([]query.Counted{{Value: activeStatus}}, known.Top...)
	}
	return refusal.New(refusal.Unknown, "%s: %s is not known. The known ones are: %s.%s", ch.argument, refusal.Quote(ch.value), c.quoted(p.Field, known.Top), otherwise)
}

// choose lists the rows of a dataset that match the caller's choices.
// If there are none, a choice that names nothing is refused rather than counted as 0.
func (c *Call) choose(ctx context.Context, q query.Rows, labels []string, choices []choice) (any, error) {
	found, err := c.rows(ctx, q)
	if err != nil {
		return nil, err
	}
	for _, ch := range choices {
		if found.Total == 0 {
			if err := c.requireKnown(ctx, q.Dataset, ch); err != nil {
				return nil, err
			}
		}
	}
	return c.list(ctx, q, found, labels)
}

// chosen drops the choices that the caller left open, and returns filters for the others.
func chosen(d *catalog.Dataset, choices ...choice) ([]choice, []query.Filter, error) {
	choices = slices.DeleteFunc(choices, func(ch choice) bool { return ch.value == "" })
	var filters []query.Filter
	for _, ch := range choices {
		if ch.path == "" {
			return nil, nil, refusal.New(refusal.Invalid, "%s: %s has no such field that you may filter on. Leave it out.", ch.argument, d.Name)
		}
		filters = append(filters, sameName(d, ch.path, ch.value))
	}
	return choices, filters, nil
}
