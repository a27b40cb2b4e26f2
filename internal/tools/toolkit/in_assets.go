package toolkit

import (
	"cmp"
	"context"

	"picket/internal/analysis"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
	"picket/internal/core/refusal"
)

// mostAssets bounds the hosts that one in_assets filter stands for, and mostAddresses their further addresses.
const mostAssets, mostAddresses = 100_000, 200_000

// assetResolver answers in_assets as the caller. It is nil for a caller without assets.
func (c *Call) assetResolver(ctx context.Context) func(catalog.Entity, query.Filters) ([]string, error) {
	if c.View.Assets == nil {
		return nil
	}
	return func(entity catalog.Entity, filters query.Filters) ([]string, error) {
		return c.resolveAssets(ctx, entity, filters)
	}
}

// resolveAssets returns the names of the assets that match, or for a field of addresses, all their addresses.
func (c *Call) resolveAssets(ctx context.Context, entity catalog.Entity, filters query.Filters) ([]string, error) {
	role := c.View.Assets
	scope, err := c.Builder().Scope(role.Dataset, query.FromJSON(filters))
	if err != nil {
		return nil, err
	}
	found, err := c.EveryRow(ctx, scope, mostAssets, role.Name, cmp.Or(role.Address, role.Name))
	if err != nil {
		return nil, err
	}
	c.assets += len(found)

	values := analysis.Texts(found, 0)
	if entity == catalog.IP {
		values, err = c.addressesOf(ctx, values)
		if err != nil {
			return nil, err
		}
		if role.Address != "" {
			values = append(values, analysis.Texts(found, 1)...)
		}
	}

	if values == nil {
		why, _ := c.Explain(ctx, scope, int64(len(found))) // A table's zero is never false.
		why = cmp.Or(why, "None of them has a value for this kind of field.")
		return nil, refusal.New(refusal.Unknown, "no asset matches, so no event could. %s", why)
	}
	return values, nil
}

// addressesOf returns the further addresses of some assets.
func (c *Call) addressesOf(ctx context.Context, assets []string) ([]string, error) {
	role := c.View.Addresses
	if role == nil || assets == nil {
		return nil, nil
	}

	builder := c.Builder()
	builder.Limits.ListValues = mostAssets
	scope, err := builder.Scope(role.Dataset, query.Is(role.Asset, assets...))
	if err != nil {
		return nil, err
	}

	found, err := c.EveryRow(ctx, scope, mostAddresses, role.Address)
	return analysis.Texts(found, 0), err
}
