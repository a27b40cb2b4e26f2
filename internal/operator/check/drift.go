package check

import (
	"context"
	"slices"

	"picket/internal/core/catalog"
	"picket/internal/core/config"
	"picket/internal/operator/survey"
)

// Drift reports, as failures, the fields that hold data and that the catalog neither offers nor withholds.
func Drift(ctx context.Context, cfg *config.Config, c *catalog.Catalog, personas []string) (*Report, error) {
	return eachDataset(ctx, cfg, c, personas, func(all []*checkup) {
		for _, k := range all {
			if k.view != nil {
				k.drift(ctx)
			}
		}
	})
}

func (k *checkup) drift(ctx context.Context) {
	var err error
	if k.inv, err = k.survey(ctx, true); err != nil {
		k.fail("", "cannot be read: %s", survey.Explain(err))
		return
	}
	for _, f := range k.inv.Filled() {
		k.report.Checked++
		isCopy := !k.inv.IsTable() && f.Stored == nil && f.Type != "constant_keyword"
		if !isCopy && !slices.ContainsFunc(k.catalog.Datasets, func(d *catalog.DatasetSpec) bool { return k.covers(d, f) }) {
			k.fail(f.Name, "is filled in %s, but neither catalogued nor withheld", k.inv.Target)
		}
	}
}

// covers reports whether a dataset on the same data lists a field: itself, an object around it, or a multi-field of it.
func (k *checkup) covers(d *catalog.DatasetSpec, f *survey.Field) bool {
	return d.Source == k.spec.Source && d.Index == k.spec.Index && d.Table == k.spec.Table && d.Select == k.spec.Select &&
		slices.ContainsFunc(d.Fields, func(listed *catalog.FieldSpec) bool {
			return listed.Name == f.Name || slices.Contains(catalog.Parents(f.Name), listed.Name) || slices.Contains(catalog.Parents(listed.Name), f.Name)
		})
}
