package check

import (
	"context"
	"slices"

	"picket/internal/analysis"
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

	logs, isLog := c.source.(backend.LogSource)
	if isLog {
		c.tryMasks(ctx, logs)
	}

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
	if isLog && c.view.IsDaily() {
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

// An example is a value that the catalog shows for a field.
type example struct {
	field, value string
	// rows is how many of the persona's have it, unless err is set.
	rows int64
	err  error
}

func (e *example) filter() query.Filter { return query.Is(e.field, e.value) }

// examples looks for an example that tells the persona of rows which it cannot see.
func (c *datasetCheck) examples(ctx context.Context, all []*datasetCheck) {
	examples := c.unprovenExamples()

	var counts []func() error
	for _, e := range examples {
		counts = append(counts, func() error {
			e.rows, e.err = c.count(ctx, c.view, e.filter())
			return nil
		})
	}
	if err := analysis.Concurrently(counts); err != nil {
		c.fail("", "its examples could not be checked: %v", err)
		return
	}

	for _, e := range examples {
		quoted := refusal.Quote(e.value)

		switch {
		case refusal.Is(e.err, refusal.Invalid):
			c.fail(e.field, "the example %s is not of its type", quoted)
		case e.err != nil || e.rows > 0:
		case anyLoginFinds(ctx, all, e.filter()):
			c.fail(e.field, "the example %s is only in rows that this persona cannot see: choose another", quoted)
		default:
			c.undecided(e.field, "the example %s is in no row that any checked persona can see", quoted)
		}
	}
}

func (c *datasetCheck) unprovenExamples() []*example {
	var examples []*example
	for _, f := range c.view.Fields {
		if f.Use == catalog.UseSearch || f.Kind == catalog.Object || f.Kind == catalog.Instant {
			continue
		}

		for _, value := range f.Examples {
			if e := (&example{field: f.Name, value: value}); !c.hasSurveyed(e) {
				examples = append(examples, e)
			}
		}
	}
	return examples
}

// hasSurveyed reports whether an example is of its type, and the survey met it in a row that the persona can see.
func (c *datasetCheck) hasSurveyed(e *example) bool {
	held := c.inv.ByName[e.field]
	if c.view.Where != nil || held == nil || !slices.Contains(held.Stored, e.value) {
		return false
	}

	_, err := c.builder().Scope(c.view, e.filter())
	return err == nil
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
