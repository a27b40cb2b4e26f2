package check

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"picket/internal/backend/conn"
	"picket/internal/backend/opensearch"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/operator/survey"
)

// A Diagnosis is how one persona's login fares on one source.
type Diagnosis struct {
	Persona  string   `json:"persona"`
	Source   string   `json:"source"`
	Datasets int      `json:"datasets"`
	Problems []string `json:"problems"`
	// Warnings do not stop picket from answering.
	Warnings []string `json:"warnings"`
}

// Doctor tests each source as each of the personas, with the requests that serving needs.
func Doctor(ctx context.Context, cfg *config.Config, c *catalog.Catalog, personas []string) []Diagnosis {
	var all []Diagnosis
	for _, persona := range personas {
		for _, source := range slices.Sorted(maps.Keys(cfg.Personas[persona])) {
			d := Diagnosis{Persona: persona, Source: source, Problems: []string{}, Warnings: []string{}}
			d.examine(ctx, cfg, slices.DeleteFunc(c.View(persona).Datasets, func(d *catalog.Dataset) bool { return d.Source != source }))
			all = append(all, d)
		}
	}
	return all
}

func (d *Diagnosis) examine(ctx context.Context, cfg *config.Config, datasets []*catalog.Dataset) {
	source, a := cfg.Sources[d.Source], &survey.Access{Logs: map[string]*conn.HTTP{}, Databases: map[string]*conn.Postgres{}}
	defer a.Close()
	d.Datasets = len(datasets)
	err := a.Add(d.Source, source, cfg.Personas[d.Persona][d.Source])
	db, store := a.Databases[d.Source], a.Logs[d.Source]
	switch {
	case db != nil:
		err = d.role(ctx, db)
	case store != nil: // Being told that / is forbidden proves the login too.
		if err = store.JSON(ctx, http.MethodGet, "/", nil, &struct{}{}); conn.Engine(err).Status == http.StatusForbidden && conn.Engine(err).Types != nil {
			err = nil
		}
	}
	if source.InsecureSkipVerify {
		d.Warnings = append(d.Warnings, "insecure_skip_verify lets anyone on the way read the login: use ca_file and server_name")
	}
	if err != nil {
		d.Problems = append(d.Problems, survey.Explain(err))
		return
	}
	for _, dataset := range datasets {
		if db != nil {
			d.table(ctx, db, dataset)
		} else {
			d.index(ctx, store, dataset)
		}
	}
}

func (d *Diagnosis) role(ctx context.Context, db *conn.Postgres) error {
	var bypasses, unbounded bool
	err := db.Read(ctx, func(batch *pgx.Batch) {
		batch.Queue("SELECT rolsuper OR rolbypassrls, current_setting('statement_timeout') = '0' FROM pg_roles WHERE rolname = current_user").
			QueryRow(func(row pgx.Row) error { return row.Scan(&bypasses, &unbounded) })
	})
	if bypasses {
		d.Warnings = append(d.Warnings, "the login is a superuser or bypasses row security: give picket one that can only read")
	}
	if unbounded {
		d.Warnings = append(d.Warnings, "the login has no statement_timeout, so only picket ends a slow query")
	}
	return err
}

func (d *Diagnosis) table(ctx context.Context, db *conn.Postgres, dataset *catalog.Dataset) {
	inv, err := survey.Relation{db, dataset.Table, dataset.Select}.Fields(ctx)
	if err != nil {
		d.Problems = append(d.Problems, dataset.Name+": "+survey.Explain(err))
		return
	}
	var denied []string
	for _, f := range dataset.Fields {
		if held := inv.ByName[f.Name]; held == nil {
			d.Problems = append(d.Problems, fmt.Sprintf("%s: there is no column %s", dataset.Name, f.Name))
		} else if held.Unreadable {
			denied = append(denied, f.Name)
		}
	}
	if denied != nil {
		d.Problems = append(d.Problems, fmt.Sprintf("%s: the login lacks the permission SELECT (%s) ON %s", dataset.Name, strings.Join(denied, ", "), inv.Target))
	}
}

func (d *Diagnosis) index(ctx context.Context, store *conn.HTTP, dataset *catalog.Dataset) {
	needed, paging := opensearch.New(store, config.DefaultLimits()).Probe(ctx, dataset)
	for _, err := range needed {
		d.Problems = append(d.Problems, fmt.Sprintf("%s (%s): %s", dataset.Name, dataset.Index, survey.Explain(err)))
	}
	if paging != nil && needed == nil {
		d.Warnings = append(d.Warnings, fmt.Sprintf("%s (%s): paging cannot hold a point in time, and counts again on every page: %s", dataset.Name, dataset.Index, survey.Explain(paging)))
	}
}
