package cmdb

import (
	"context"

	"picket/internal/tools/toolkit"
)

// listedDetails is how many of an asset's details a list shows; get_asset shows all.
const listedDetails = 2

type findAssetsArgs struct {
	Service     string `arg:"service"`
	Environment string `arg:"environment"`
	toolkit.SliceArgs
}

func FindAssets() toolkit.Tool {
	return toolkit.Tool{
		Name: "find_assets", Toolset: toolkit.CMDBSet, Offered: toolkit.HasAssets,
		Description: "List the hosts of a service or an environment.",
		Handler: toolkit.Handle(func(ctx context.Context, c *toolkit.Call, a findAssetsArgs) (any, error) {
			role := c.View.Assets
			choices, filters, err := toolkit.Chosen(role.Dataset, toolkit.Choice{"service", role.Service, a.Service}, toolkit.Choice{"environment", role.Environment, a.Environment})
			if err != nil {
				return nil, err
			}
			scope, err := c.Builder().Scope(role.Dataset, filters...)
			if err != nil {
				return nil, err
			}
			labels, paths := toolkit.Split(append(toolkit.AssetColumns(role), role.Details[:min(len(role.Details), listedDetails)]...))
			q, err := c.Slice(scope, paths, a.SliceArgs)
			if err != nil {
				return nil, err
			}
			return c.Choose(ctx, q, labels, choices)
		}),
	}
}
