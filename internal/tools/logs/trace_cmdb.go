package logs

import (
	"context"
	"slices"

	"picket/internal/analysis"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/tools/toolkit"
)

// cmdbFacts returns the asset that an indicator names, or else a row of another table that holds it.
// It is nil without a CMDB.
func cmdbFacts(ctx context.Context, c *toolkit.Call, in query.Indicator) (answer.Value, error) {
	tables := c.View.Tables()
	if len(tables) == 0 {
		return nil, nil
	}

	isHash := slices.Equal(in.Entities(), []catalog.Entity{catalog.Hash})
	if c.View.Assets != nil && !isHash && !in.IsPseudonym() {
		facts, err := c.AssetFacts(ctx, in.Value)
		if err != nil {
			return nil, err
		}
		if facts != nil {
			return facts, nil
		}
	}

	for _, d := range tables {
		row, err := rowHolding(ctx, c, d, in)
		if err != nil {
			return nil, err
		}
		if row != nil {
			return row, nil
		}
	}
	return "not in what you may see", nil
}

func rowHolding(ctx context.Context, c *toolkit.Call, d *catalog.Dataset, in query.Indicator) (answer.Record, error) {
	var details []catalog.Detail
	for _, f := range d.Defaults {
		details = append(details, catalog.Detail{Label: f.Name, Path: f.Name})
	}

	for _, filter := range filtersFor(d, in) {
		found, total, err := c.Details(ctx, d, details, filter)
		if err != nil {
			return nil, err
		}
		if total > 0 {
			return answer.Record{
				{Key: "dataset", Value: d.Name},
				{Key: "total", Value: total},
				{Key: "first_row", Value: found.Record(0)},
			}, nil
		}
	}
	return nil, nil
}

// filtersFor returns a filter for each field of a table that may hold an indicator.
func filtersFor(d *catalog.Dataset, in query.Indicator) []query.Filter {
	var filters []query.Filter
	for _, f := range d.Fields {
		switch {
		case in.IsPseudonym() && query.TakesPseudonyms(f):
			filters = append(filters, query.HasPseudonym(f.Name, in.Value))
		case f.Masked || !slices.Contains(in.Entities(), f.Entity):
		case in.Network.IsValid():
			filters = append(filters, query.Is(f.Name, in.Value))
		default:
			filters = append(filters, analysis.SameName(d, f.Name, in.Value))
		}
	}
	return filters
}
