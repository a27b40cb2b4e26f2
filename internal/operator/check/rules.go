package check

import (
	"context"
	"fmt"
	"slices"

	"picket/internal/analysis/hunt"
	"picket/internal/analysis/sigma"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
)

// diagnoseRules reads every rule in full. Its datasets are those that rules can be run on.
func diagnoseRules(ctx context.Context, cfg *config.Config, c *catalog.Catalog) Diagnosis {
	d := Diagnosis{Source: "sigma", Problems: []string{}, Warnings: []string{}}
	for _, spec := range c.Datasets {
		if spec.LogSource != nil {
			d.Datasets++
		}
	}
	if d.Datasets == 0 {
		d.Warnings = append(d.Warnings, "no dataset has a logsource, so no rule applies: see docs/hunting.md")
	}

	set, err := hunt.Load(ctx, cfg.Sigma.Rules)
	if err != nil {
		d.Problems = append(d.Problems, err.Error())
		return d
	}

	problems := slices.Clone(set.Problems)
	for _, r := range set.Rules {
		if problem := r.Check(); problem != nil {
			problems = append(problems, problem)
		} else {
			d.Rules++
		}
	}

	retired := 0
	for _, problem := range problems {
		if problem.Reason == sigma.Retired {
			retired++
		} else {
			d.Warnings = append(d.Warnings, problem.String())
		}
	}
	if retired > 0 {
		d.Warnings = append(d.Warnings, fmt.Sprintf("rules left out as deprecated or unsupported: %d", retired))
	}
	return d
}
