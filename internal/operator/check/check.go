package check

import (
	"context"

	"picket/internal/backend"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// Check tests a catalog against the back ends, as each of the personas.
func Check(ctx context.Context, cfg *config.Config, c *catalog.Catalog, personas []string) (*Report, error) {
	return eachDataset(ctx, cfg, c, personas, func(all []*datasetCheck) {
		for _, one := range all {
			if one.view == nil {
				one.withheldDataset(ctx)
			} else {
				one.offeredDataset(ctx)
			}
		}

		for _, one := range all {
			if one.view != nil && one.inv != nil {
				one.examples(ctx, all)
			}
		}
	})
}

// withheldDataset finds who keeps the persona from a dataset that it may not see.
func (c *datasetCheck) withheldDataset(ctx context.Context) {
	const rule = "the dataset is withheld"

	err := c.describe(ctx)
	switch {
	case err == nil:
		c.enforced("", rule, false)
		c.secrets(ctx)
	case isForbidden(err):
		c.enforced("", rule, true)
	default:
		c.undecided("", "who enforces that it is withheld is unknown: %s", backend.Explain(err))
	}
}

// offeredDataset tests a dataset that the persona is told it can use.
func (c *datasetCheck) offeredDataset(ctx context.Context) {
	if err := c.survey(ctx); err != nil {
		c.fail("", "is offered, but cannot be read: %s", backend.Explain(err))
		return
	}
	failuresBefore := len(c.report.Failures)

	c.secrets(ctx)
	for _, spec := range c.spec.Fields {
		if f := c.offeredField(spec.Name); f != nil {
			c.field(ctx, f)
		} else if spec.Sensitivity != catalog.Secret {
			c.enforced(spec.Name, "the field is withheld", !c.serves(spec.Name))
		}
	}

	if c.view.Where != nil {
		c.enforced("", "where hides some rows", false)
	}
	if c.inv.RowSecurity {
		c.enforced("", "row security decides which rows show", true)
	}

	// A failure above would only be repeated, in vaguer words.
	_, err := c.count(ctx, c.view)
	if err != nil && len(c.report.Failures) == failuresBefore {
		c.fail("", "cannot be queried: %s", backend.Explain(err))
	}

	c.processes(ctx)
	c.logSources()
	if logs, ok := c.source.(backend.LogSource); ok && c.view.IsDaily() {
		c.daily(ctx, logs)
	}
}

// secrets requires the back end to hide each secret field, unless the source leaves that to picket.
func (c *datasetCheck) secrets(ctx context.Context) {
	for _, f := range c.spec.Fields {
		switch {
		case f.Sensitivity != catalog.Secret:
		case !c.serves(f.Name):
			c.enforced(f.Name, "the field is secret", true)
		case c.cfg.Sources[c.spec.Source].EnforcedByPicket():
			c.enforced(f.Name, "the field is secret, and the back end serves it (enforced_by: picket)", false)
		case c.isImported(ctx):
			c.enforced(f.Name, "the field is secret, and only the catalog withholds an imported field", false)
		default:
			c.fail(f.Name, "is secret, but the back end serves it to this login: "+
				"hide it there, or declare `enforced_by: picket` on the source")
		}
	}
}

func (c *datasetCheck) isImported(ctx context.Context) bool {
	logs, ok := c.source.(interface {
		IsImported(ctx context.Context, index string) bool
	})
	return ok && logs.IsImported(ctx, c.spec.Index)
}

// examples looks for an example that tells the persona of rows which it cannot see.
func (c *datasetCheck) examples(ctx context.Context, all []*datasetCheck) {
	for _, f := range c.view.Fields {
		if f.Use == catalog.UseSearch || f.Kind == catalog.Object || f.Kind == catalog.Instant {
			continue
		}
		for _, example := range f.Examples {
			c.example(ctx, f.Name, example, all)
		}
	}
}

func (c *datasetCheck) example(ctx context.Context, field, example string, all []*datasetCheck) {
	filter := query.Is(field, example)
	quoted := refusal.Quote(example)

	n, err := c.count(ctx, c.view, filter)
	switch {
	case refusal.Is(err, refusal.Invalid):
		c.fail(field, "the example %s is not of its type", quoted)
	case err != nil || n > 0:
	case anyLoginFinds(ctx, all, filter):
		c.fail(field, "the example %s is only in rows that this persona cannot see: choose another", quoted)
	default:
		c.undecided(field, "the example %s is in no row that any checked persona can see", quoted)
	}
}

// anyLoginFinds reports whether some persona's login reaches a row that passes a filter.
func anyLoginFinds(ctx context.Context, all []*datasetCheck, filter query.Filter) bool {
	for _, one := range all {
		if one.view == nil {
			continue
		}

		n, _ := one.count(ctx, one.unfiltered(), filter) // What a login cannot ask, it cannot show.
		if n > 0 {
			return true
		}
	}
	return false
}
