package check

import (
	"context"
	"slices"

	"picket/internal/backend"
	"picket/internal/core/catalog"
	"picket/internal/core/config"
)

// Drift reports, as failures, the fields that hold data and that the catalog neither offers nor withholds.
func Drift(ctx context.Context, cfg *config.Config, c *catalog.Catalog, personas []string) (*Report, error) {
	return eachDataset(ctx, cfg, c, personas, func(all []*datasetCheck) {
		for _, one := range all {
			if one.view != nil {
				one.drift(ctx)
			}
		}
	})
}

func (c *datasetCheck) drift(ctx context.Context) {
	if err := c.survey(ctx); err != nil {
		c.fail("", "cannot be read: %s", backend.Explain(err))
		return
	}

	for _, f := range c.inv.Filled() {
		c.report.Checked++
		if !c.inv.IsCopy(f) && !c.isCatalogued(f.Name) {
			c.fail(f.Name, "is filled in %s, but neither catalogued nor withheld", c.inv.Target)
		}
	}
}

// isCatalogued reports whether any dataset on the same data lists a field: itself, an object around it,
// or a multi-field of it.
func (c *datasetCheck) isCatalogued(name string) bool {
	covers := func(listed *catalog.FieldSpec) bool {
		return listed.Name == name ||
			slices.Contains(catalog.Parents(name), listed.Name) ||
			slices.Contains(catalog.Parents(listed.Name), name)
	}

	return slices.ContainsFunc(c.catalog.Datasets, func(d *catalog.DatasetSpec) bool {
		sameData := d.Source == c.spec.Source && backend.LocationOf(d) == backend.LocationOf(c.spec)
		return sameData && slices.ContainsFunc(d.Fields, covers)
	})
}
