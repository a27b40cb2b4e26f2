package check

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch"
	"picket/internal/backend/postgres"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
	"picket/internal/core/window"
	"picket/internal/operator/survey"
)

// A checkup is one dataset, looked at through one persona's login.
type checkup struct {
	*survey.Access
	report  *Report
	cfg     *config.Config
	catalog *catalog.Catalog
	spec    *catalog.DatasetSpec
	// view is nil if the persona may not see the dataset.
	view *catalog.Dataset
	inv  *survey.Inventory
}

// eachDataset visits every dataset with a checkup for each persona that has a login for its source.
func eachDataset(ctx context.Context, cfg *config.Config, c *catalog.Catalog, personas []string, visit func([]*checkup)) (*Report, error) {
	report, byDataset := newReport(), map[*catalog.DatasetSpec][]*checkup{}
	for _, persona := range personas {
		access, err := survey.Open(cfg, persona)
		if err != nil {
			return nil, err
		}
		defer access.Close()
		view := c.View(persona)
		for _, spec := range c.Datasets {
			if _, hasLogin := cfg.Personas[persona][spec.Source]; hasLogin {
				d := firstOf(view.Datasets, func(d *catalog.Dataset) bool { return d.Name == spec.Name })
				byDataset[spec] = append(byDataset[spec], &checkup{Access: access, report: report, cfg: cfg, catalog: c, spec: spec, view: d})
			}
		}
	}
	for _, spec := range c.Datasets {
		visit(byDataset[spec])
	}
	report.OK = len(report.Failures) == 0
	return report, ctx.Err()
}

// Check tests a catalog against the back ends, as each of the personas.
func Check(ctx context.Context, cfg *config.Config, c *catalog.Catalog, personas []string) (*Report, error) {
	return eachDataset(ctx, cfg, c, personas, func(all []*checkup) {
		for _, k := range all {
			k.run(ctx)
		}
		for _, k := range all {
			k.examples(ctx, all)
		}
	})
}

func (k *checkup) note(to *Findings, field, format string, args ...any) {
	to.add(k.catalog, k.spec, field, k.Persona, fmt.Sprintf(format, args...))
}

func (k *checkup) fail(field, format string, args ...any) {
	k.note(&k.report.Failures, field, format, args...)
}

// rule records who enforces something that the catalog withholds.
func (k *checkup) rule(field, what string, byBackend bool) {
	if byBackend {
		k.note(&k.report.ByBackend, field, "%s", what)
	} else {
		k.note(&k.report.ByPicket, field, "%s", what)
	}
}

func (k *checkup) run(ctx context.Context) {
	var err error
	switch k.inv, err = k.survey(ctx, k.view != nil); {
	case k.view == nil && (err == nil || isForbidden(err)):
		if k.rule("", "the dataset is withheld", err != nil); err == nil {
			k.secrets()
		}
		return
	case k.view == nil:
		k.note(&k.report.Notes, "", "who enforces that it is withheld is unknown: %s", survey.Explain(err))
		return
	case err != nil:
		k.fail("", "is offered, but cannot be read: %s", survey.Explain(err))
		return
	}
	failures := len(k.report.Failures)
	k.secrets()
	for _, spec := range k.spec.Fields {
		if offered := firstOf(k.view.Fields, func(f *catalog.Field) bool { return f.Name == spec.Name }); offered != nil {
			k.offered(ctx, offered)
		} else if spec.Sensitivity != catalog.Secret {
			k.rule(spec.Name, "the field is withheld", !k.serves(spec.Name))
		}
	}
	if k.view.Where != nil {
		k.rule("", "where hides some rows", false)
	}
	if k.inv.RowSecurity {
		k.rule("", "row security decides which rows show", true)
	}
	if _, err := k.count(ctx, k.view); err != nil && len(k.report.Failures) == failures {
		k.fail("", "cannot be queried: %s", survey.Explain(err))
	}
	if k.view.IsDaily() {
		k.daily(ctx)
	}
}

// isForbidden tells a missing permission from a wrong password, which hides everything.
func isForbidden(err error) bool {
	cause, _ := errors.AsType[*conn.SQLError](err)
	return errors.Is(err, errNoColumn) || errors.Is(err, survey.ErrNoIndex) || conn.Engine(err).Status == http.StatusForbidden || (cause != nil && cause.Code == "42501")
}

var errNoColumn = errors.New("the login lacks the SELECT permission on it")

// survey lists the fields that the login can read, and with counts also how often they are filled.
func (k *checkup) survey(ctx context.Context, counts bool) (*survey.Inventory, error) {
	if db := k.Databases[k.spec.Source]; db != nil {
		r := survey.Relation{db, k.spec.Table, k.spec.Select}
		inv, err := r.Fields(ctx)
		switch {
		case err != nil:
			return nil, err
		case len(inv.Readable()) == 0:
			return nil, errNoColumn
		case counts:
			err = r.CountFilled(ctx, inv)
		}
		return inv, err
	}
	if counts {
		return survey.SurveyIndex(ctx, k.Logs[k.spec.Source], k.spec.Index)
	}
	return survey.NewIndex(k.Logs[k.spec.Source], k.spec.Index).Fields(ctx)
}

// serves reports whether the back end lets the login read a field.
func (k *checkup) serves(name string) bool {
	f := k.inv.ByName[name]
	return f != nil && !f.Unreadable
}

func (k *checkup) secrets() {
	for _, f := range k.spec.Fields {
		switch served := k.serves(f.Name); {
		case f.Sensitivity != catalog.Secret:
		case !served:
			k.rule(f.Name, "the field is secret", true)
		case k.cfg.Sources[k.spec.Source].EnforcedByPicket():
			k.rule(f.Name, "the field is secret, and the back end serves it (enforced_by: picket)", false)
		default:
			k.fail(f.Name, "is secret, but the back end serves it to this login: hide it there, or declare `enforced_by: picket` on the source")
		}
	}
}

// count asks as the tools do, over all time.
func (k *checkup) count(ctx context.Context, d *catalog.Dataset, filters ...query.Filter) (int64, error) {
	scope, err := k.builder().Scope(d, filters...)
	if err != nil {
		return 0, err
	}
	return k.countIn(ctx, scope)
}

func (k *checkup) countIn(ctx context.Context, scope query.Scope) (int64, error) {
	var r query.Result
	var err error
	if db := k.Databases[k.spec.Source]; db != nil {
		r, err = postgres.New(db).Count(ctx, scope)
	} else {
		r, err = opensearch.New(k.Logs[k.spec.Source], k.cfg.Limits).Count(ctx, scope)
	}
	return r.Total, err
}

func (k *checkup) builder() query.Builder {
	return query.Builder{Clock: window.Clock{Now: time.Now(), Zone: time.UTC}, Limits: k.cfg.Limits}
}

// unfiltered returns the dataset without its where: all that the login can reach.
func (k *checkup) unfiltered() *catalog.Dataset {
	whole := *k.view
	whole.Where = nil
	return &whole
}

// examples looks for an example that tells the persona of rows which it cannot see.
func (k *checkup) examples(ctx context.Context, all []*checkup) {
	if k.view == nil || k.inv == nil {
		return
	}
	for _, f := range k.view.Fields {
		for _, example := range f.Examples {
			if f.Use == catalog.UseSearch || f.Kind == catalog.Object || f.Kind == catalog.Instant {
				break
			}
			n, err := k.count(ctx, k.view, query.Is(f.Name, example))
			if refusal.Is(err, refusal.Invalid) {
				k.fail(f.Name, "the example %s is not of its type", refusal.Quote(example))
			}
			if err != nil || n > 0 {
				continue
			}
			if slices.ContainsFunc(all, func(other *checkup) bool {
				if other.view == nil {
					return false
				}
				n, _ := other.count(ctx, other.unfiltered(), query.Is(f.Name, example)) // What a login cannot ask, it cannot show.
				return n > 0
			}) {
				k.fail(f.Name, "the example %s is only in rows that this persona cannot see: choose another", refusal.Quote(example))
			} else {
				k.note(&k.report.Notes, f.Name, "the example %s is in no row that any checked persona can see", refusal.Quote(example))
			}
		}
	}
}

func firstOf[T any](items []*T, test func(*T) bool) *T {
	if i := slices.IndexFunc(items, test); i >= 0 {
		return items[i]
	}
	return nil
}
