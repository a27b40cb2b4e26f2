package cmdb

import (
	"context"

	"picket/internal/core/refusal"
	"picket/internal/tools/toolkit"
)

type getAssetArgs struct {
	Hostname string `arg:"hostname,required" desc:"Name, FQDN or IP address"`
}

func GetAsset() toolkit.Tool {
	return toolkit.Tool{
		Name: "get_asset", Toolset: toolkit.CMDBSet, Offered: toolkit.HasAssets,
		Description: "One host from the CMDB: service, owner, team, environment, classification, place.",
		Handler: toolkit.Handle(func(ctx context.Context, c *toolkit.Call, a getAssetArgs) (any, error) {
			facts, err := c.AssetFacts(ctx, a.Hostname)
			if facts == nil && err == nil {
				err = refusal.New(refusal.Unknown, "No asset %s is available to you. Check the name, or list assets with find_assets.", refusal.Quote(a.Hostname))
			}
			return facts, err
		}),
	}
}
