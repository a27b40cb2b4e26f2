package check

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"picket/internal/backend"
	"picket/internal/backend/conn"
	"picket/internal/backend/drivers"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/query"
	"picket/internal/core/window"
)

// A datasetCheck tests one dataset through one persona's login.
type datasetCheck struct {
	report  *Report
	cfg     *config.Config
	catalog *catalog.Catalog

	persona string
	source  backend.Source
	spec    *catalog.DatasetSpec
	// view is nil if the persona may not see the dataset.
	view *catalog.Dataset
	// inv is nil until the dataset has been read.
	inv *backend.Inventory
	// trials has one for each field of a log that is offered.
	trials map[*catalog.Field]*maskTrial
}

// eachDataset visits every dataset, with a check for each persona that has a login for its source.
func eachDataset(
	ctx context.Context, cfg *config.Config, c *catalog.Catalog, personas []string, visit func([]*datasetCheck),
) (*Report, error) {
	report := newReport()
	checks := map[*catalog.DatasetSpec][]*datasetCheck{}

	for _, persona := range personas {
		access, err := drivers.OpenLocal(cfg, persona)
		if err != nil {
			return nil, err
		}
		defer access.Close()

		offered := map[string]*catalog.Dataset{}
		for _, d := range c.View(persona).Datasets {
			offered[d.Name] = d
		}

		for _, spec := range c.Datasets {
			if source := access.Sources[spec.Source]; source != nil {
				checks[spec] = append(checks[spec], &datasetCheck{
					report: report, cfg: cfg, catalog: c,
					persona: persona, source: source, spec: spec, view: offered[spec.Name],
				})
			}
		}
	}

	for _, spec := range c.Datasets {
		visit(checks[spec])
	}
	report.OK = len(report.Failures) == 0
	return report, ctx.Err()
}

// record adds a finding about a field, or for "" about the dataset.
func (c *datasetCheck) record(to *Findings, field, message string) {
	finding := Finding{
		Position: c.catalog.Position(c.spec.Name),
		Dataset:  c.spec.Name,
		Index:    c.spec.Index,
		Field:    field,
		Message:  message,
	}
	if field != "" {
		finding.Position = c.catalog.Position(c.spec.Name, "fields", field)
	}
	to.add(finding, c.persona)
}

func (c *datasetCheck) fail(field, format string, args ...any) {
	c.record(&c.report.Failures, field, fmt.Sprintf(format, args...))
}

func (c *datasetCheck) undecided(field, format string, args ...any) {
	c.record(&c.report.Notes, field, fmt.Sprintf(format, args...))
}

// enforced records whether the back end, too, enforces one of the catalog's rules.
func (c *datasetCheck) enforced(field, rule string, byBackend bool) {
	if byBackend {
		c.record(&c.report.ByBackend, field, rule)
	} else {
		c.record(&c.report.ByPicket, field, rule)
	}
}

var errNoColumn = errors.New("the login lacks the SELECT permission on it")

// describe lists the dataset's fields as the login finds them.
func (c *datasetCheck) describe(ctx context.Context) error {
	inv, err := c.source.Describe(ctx, backend.LocationOf(c.spec))
	if err != nil {
		return err
	}
	if inv.IsTable() && len(inv.Readable()) == 0 {
		return errNoColumn
	}

	c.inv = inv
	return nil
}

// survey also finds how often each field is filled, and what events store.
func (c *datasetCheck) survey(ctx context.Context) error {
	if err := c.describe(ctx); err != nil {
		return err
	}
	return c.source.Survey(ctx, c.inv, backend.Samples)
}

// isForbidden tells a missing permission from a wrong password, which hides everything.
func isForbidden(err error) bool {
	const insufficientPrivilege = "42501"
	if cause, ok := errors.AsType[*conn.SQLError](err); ok {
		return cause.Code == insufficientPrivilege
	}
	if errors.Is(err, errNoColumn) || errors.Is(err, backend.ErrNoIndex) {
		return true
	}
	return conn.Engine(err).Status == http.StatusForbidden
}

// serves reports whether the back end lets the login read a field.
func (c *datasetCheck) serves(name string) bool {
	f := c.inv.ByName[name]
	return f != nil && !f.Unreadable
}

// offeredField returns a field of the persona's view, or nil.
func (c *datasetCheck) offeredField(name string) *catalog.Field {
	if i := slices.IndexFunc(c.view.Fields, func(f *catalog.Field) bool { return f.Name == name }); i >= 0 {
		return c.view.Fields[i]
	}
	return nil
}

// count asks as the tools do, over all time.
func (c *datasetCheck) count(ctx context.Context, d *catalog.Dataset, filters ...query.Filter) (int64, error) {
	scope, err := c.builder().Scope(d, filters...)
	if err != nil {
		return 0, err
	}

	result, err := c.source.Count(ctx, scope)
	return result.Total, err
}

func (c *datasetCheck) builder() query.Builder {
	return query.Builder{Clock: window.Clock{Now: time.Now(), Zone: time.UTC}, Limits: c.cfg.Limits}
}

// unfiltered returns the dataset without its where: all that the login can reach.
func (c *datasetCheck) unfiltered() *catalog.Dataset {
	whole := *c.view
	whole.Where = nil
	return &whole
}
