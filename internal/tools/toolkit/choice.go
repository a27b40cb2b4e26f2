package toolkit

import (
	"context"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// A choice is an argument whose valid values are those that a field has.
type Choice struct{ Argument, Path, Value string }

// sameName matches a name in any letter case, if the field has cases.
func SameName(d *catalog.Dataset, path, name string) query.Filter {
	if p, err := d.Path(path); err == nil && p.Kind == catalog.Keyword && path != catalog.EventID {
		return query.IsIgnoringCase(path, name)
	}
	return query.Is(path, name)
}

// requireKnown refuses a choice that the field's own table does not have, and lists those that it has.
func (c *Call) requireKnown(ctx context.Context, d *catalog.Dataset, ch Choice) error {
	p, err := d.Path(ch.Path)
	if err != nil {
		return err
	}
	scope, err := c.Builder().Scope(p.Dataset, SameName(p.Dataset, p.Name, ch.Value))
	if err != nil {
		return err
	}
	if n, err := c.Count(ctx, scope); err != nil || n > 0 {
		return err
	}
	top, err := scope.Bare().Top(p.Name, valuesCompared)
	if err != nil {
		return err
	}
	known, err := c.Top(ctx, top)
	if err != nil {
		return err
	}
	otherwise := ""
	if ch.Argument == "service" { // Models take find_assets for the way to ask anything about hosts.
		otherwise = " For any other condition, call describe_dataset and then query_table on " + d.Name + "."
		if _, hosts, _, _ := c.Aside().FindAsset(ctx, ch.Value, AssetColumns(c.View.Assets)); hosts > 0 {
			return refusal.New(refusal.Unknown, "service: %s is a host, not a service. Call get_asset with it as hostname.", refusal.Quote(ch.Value))
		}
	}
	if ch.Argument == "status" {
		known.Top = append([]query.Counted{{Value: ActiveStatus}}, known.Top...)
	}
	return refusal.New(refusal.Unknown, "%s: %s is not known. The known ones are: %s.%s", ch.Argument, refusal.Quote(ch.Value), c.Quoted(p.Field, known.Top), otherwise)
}

// choose lists the rows of a dataset that match the caller's choices.
// If there are none, a choice that names nothing is refused rather than counted as 0.
func (c *Call) Choose(ctx context.Context, q query.Rows, labels []string, choices []Choice) (any, error) {
	found, err := c.Rows(ctx, q)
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
func Chosen(d *catalog.Dataset, choices ...Choice) ([]Choice, []query.Filter, error) {
	choices = slices.DeleteFunc(choices, func(ch Choice) bool { return ch.Value == "" })
	var filters []query.Filter
	for _, ch := range choices {
		if ch.Path == "" {
			return nil, nil, refusal.New(refusal.Invalid, "%s: %s has no such field that you may filter on. Leave it out.", ch.Argument, d.Name)
		}
		filters = append(filters, SameName(d, ch.Path, ch.Value))
	}
	return choices, filters, nil
}
