package cmdb

import (
	"context"

	"picket/internal/analysis"
	"picket/internal/core/answer"
	"picket/internal/core/refusal"
	"picket/internal/tools/toolkit"
)

// listedDetails is how many of an asset's details a list shows; get_asset shows all.
const listedDetails = 2

type findAssetsArgs struct {
	Service     string `arg:"service"`
	Environment string `arg:"environment"`
	toolkit.SliceArgs
}

func findAssetsTool() toolkit.Tool {
	return toolkit.Tool{
		Name:        "find_assets",
		Toolset:     toolkit.CMDBSet,
		Description: "List the hosts of a service or an environment.",
		Offered:     hasAssets,
		Handler:     toolkit.Handle(findAssets),
	}
}

func findAssets(ctx context.Context, c *toolkit.Call, a findAssetsArgs) (answer.Answer, error) {
	role := c.View.Assets
	advise := func(unknown *refusal.Refusal) error { return notAService(ctx, c, a.Service, unknown) }
	choices := []toolkit.Choice{
		{Argument: "service", Path: role.Service, Value: a.Service, Advise: advise},
		{Argument: "environment", Path: role.Environment, Value: a.Environment},
	}
	filters, err := toolkit.Chosen(role.Dataset, choices)
	if err != nil {
		return nil, err
	}
	scope, err := c.Builder().Scope(role.Dataset, filters...)
	if err != nil {
		return nil, err
	}

	details := role.Details[:min(len(role.Details), listedDetails)]
	labels, paths := analysis.SplitDetails(append(toolkit.AssetColumns(role), details...))
	q, err := c.RowsQuery(scope, paths, a.SliceArgs)
	if err != nil {
		return nil, err
	}
	return c.List(ctx, q, labels, choices)
}

// notAService points to the right tool. Models take find_assets for the way to ask anything about hosts.
func notAService(ctx context.Context, c *toolkit.Call, name string, unknown *refusal.Refusal) error {
	role := c.View.Assets
	hosts, _ := c.Aside().FindAsset(ctx, name, toolkit.AssetColumns(role)) // It is only advice.
	if hosts.Total > 0 {
		return refusal.New(refusal.Unknown,
			"service: %s is a host, not a service. Call get_asset with it as hostname.", refusal.Quote(name))
	}
	return refusal.New(refusal.Unknown,
		"%s For any other condition, call describe_dataset and then query_table on %s.",
		unknown.Message, role.Dataset.Name)
}
