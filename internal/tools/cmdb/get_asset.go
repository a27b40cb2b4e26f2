package cmdb

import (
	"context"

	"picket/internal/core/answer"
	"picket/internal/core/refusal"
	"picket/internal/tools/toolkit"
)

type getAssetArgs struct {
	Hostname string `arg:"hostname,required" desc:"Name, FQDN or IP address"`
}

func getAssetTool() toolkit.Tool {
	return toolkit.Tool{
		Name:        "get_asset",
		Toolset:     toolkit.CMDBSet,
		Description: "One host from the CMDB: service, owner, team, environment, classification, place.",
		Offered:     hasAssets,
		Handler:     toolkit.Handle(getAsset),
	}
}

func getAsset(ctx context.Context, c *toolkit.Call, a getAssetArgs) (answer.Answer, error) {
	facts, err := c.AssetFacts(ctx, a.Hostname)
	if err != nil {
		return nil, err
	}
	if facts == nil {
		return nil, refusal.New(refusal.Unknown,
			"No asset %s is available to you. Check the name, or list assets with find_assets.",
			refusal.Quote(a.Hostname))
	}
	return &answer.Facts{Fields: facts}, nil
}
