package check

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"picket/internal/backend"
	"picket/internal/backend/drivers"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
)

// A Diagnosis is how one persona's login fares on one source. That of the Sigma rules has no persona.
type Diagnosis struct {
	Persona string `json:"persona"`
	Source  string `json:"source"`
	// User is who was tried, if the login impersonates.
	User     string   `json:"user,omitempty"`
	Datasets int      `json:"datasets"`
	Rules    int      `json:"rules,omitempty"`
	Problems []string `json:"problems"`
	// Warnings do not stop picket from answering.
	Warnings []string `json:"warnings"`
}

// Doctor tests each source as each of the personas, with the requests that serving needs.
func Doctor(ctx context.Context, cfg *config.Config, c *catalog.Catalog, personas []string) []Diagnosis {
	var all []Diagnosis
	for _, persona := range personas {
		datasets := map[string][]*catalog.Dataset{}
		for _, dataset := range c.View(persona).Datasets {
			datasets[dataset.Source] = append(datasets[dataset.Source], dataset)
		}

		for _, source := range slices.Sorted(maps.Keys(cfg.Personas[persona])) {
			d := Diagnosis{
				Persona:  persona,
				Source:   source,
				Datasets: len(datasets[source]),
				Problems: []string{},
				Warnings: []string{},
			}
			for _, dataset := range datasets[source] {
				if dataset.Incomplete != "" {
					problem := fmt.Sprintf("%s is incomplete: %s", dataset.Name, dataset.Incomplete)
					d.Problems = append(d.Problems, problem)
				}
			}

			if err := d.examine(ctx, cfg, datasets[source]); err != nil {
				d.Problems = append(d.Problems, backend.Explain(err))
			}
			all = append(all, d)
		}
	}

	if len(cfg.Sigma.Rules) > 0 {
		all = append(all, diagnoseRules(ctx, cfg, c))
	}
	return all
}

// examine adds what is wrong with each dataset. It fails if the login itself does not work.
func (d *Diagnosis) examine(ctx context.Context, cfg *config.Config, datasets []*catalog.Dataset) error {
	settings := cfg.Sources[d.Source]
	if settings.InsecureSkipVerify {
		d.Warnings = append(d.Warnings,
			"insecure_skip_verify lets anyone on the way read the login: use ca_file and server_name")
	}

	login := cfg.Personas[d.Persona][d.Source]
	if login.Impersonate {
		d.User = cfg.LocalUser
	}

	source, err := drivers.Open(settings, login, backend.Options{Limits: cfg.Limits})
	if err != nil {
		return err
	}
	defer source.Close()
	source = source.As(d.User)

	warnings, err := source.CheckLogin(ctx)
	d.Warnings = append(d.Warnings, warnings...)
	if err != nil {
		return err
	}

	for _, dataset := range datasets {
		problems, warnings := source.CheckDataset(ctx, dataset)
		d.Problems = append(d.Problems, problems...)
		d.Warnings = append(d.Warnings, warnings...)
	}
	return nil
}
