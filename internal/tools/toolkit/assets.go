package toolkit

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"picket/internal/analysis"
	"picket/internal/core/answer"
	"picket/internal/core/catalog"
	"picket/internal/core/query"
)

// AssetColumns are what every answer shows of an asset, before its details.
func AssetColumns(role *catalog.Assets) []catalog.Detail {
	return []catalog.Detail{
		{Label: "hostname", Path: role.Name},
		{Label: "ip", Path: role.Address},
		{Label: "service", Path: role.Service},
		{Label: "environment", Path: role.Environment},
	}
}

// AssetFacts returns what the CMDB knows of a name or an address, or nil.
func (c *Call) AssetFacts(ctx context.Context, name string) (answer.Record, error) {
	role := c.View.Assets
	found, err := c.FindAsset(ctx, name, append(AssetColumns(role), role.Details...))
	if err != nil {
		return nil, err
	}

	var facts answer.Record
	switch found.Total {
	case 0:
		return c.networkOf(ctx, name)
	case 1:
		facts = found.Record(0)
	default:
		facts.Add("total", found.Total)
		facts.Add("columns", found.Columns)
		facts.Add("rows", found.Rows)
	}

	if found.Caveat != "" {
		facts.Add("matched_by", found.Caveat)
	}
	return facts, nil
}

// FoundAssets are the first assets that a name may mean, ready to show.
type FoundAssets struct {
	answer.Table
	Total int64
	// Caveat says what is doubtful about the match.
	Caveat string
}

// FindAsset tries each reading of a name or an address, and returns the assets of the first that finds any.
func (c *Call) FindAsset(ctx context.Context, name string, columns []catalog.Detail) (FoundAssets, error) {
	name = strings.TrimSuffix(name, ".")
	lookups, err := c.assetLookups(ctx, name)
	if err != nil {
		return FoundAssets{}, err
	}

	for _, lookup := range lookups {
		found, total, err := c.Details(ctx, c.View.Assets.Dataset, columns, lookup.filter)
		if err != nil {
			return FoundAssets{}, err
		}
		if total > int64(len(found.Rows)) {
			c.Note(fmt.Sprintf("Only the first %d of %d candidates are shown.", len(found.Rows), total))
		}
		if total > 0 {
			return FoundAssets{Table: found, Total: total, Caveat: lookup.caveat}, nil
		}
	}
	return FoundAssets{}, nil
}

// An assetLookup is one reading of what the caller called an asset.
type assetLookup struct {
	filter query.Filter
	caveat string
}

// assetLookups returns the readings of a name, surest first.
func (c *Call) assetLookups(ctx context.Context, name string) ([]assetLookup, error) {
	role := c.View.Assets
	byName := assetLookup{filter: analysis.SameName(role.Dataset, role.Name, name)}
	addr, isAddress := query.StoredAddress(name)
	if !isAddress {
		return []assetLookup{byName, byShortName(role, name)}, nil
	}

	var lookups []assetLookup
	if role.Address != "" {
		lookups = append(lookups, assetLookup{filter: query.IsAddress(role.Address, addr)})
	}
	lookups = append(lookups, byName)

	owners, err := c.ownersOf(ctx, addr)
	if owners != nil {
		lookups = append(lookups, assetLookup{filter: query.Is(role.Name, owners...)})
	}
	return lookups, err
}

// byShortName drops a name's domain, or lets it have any.
func byShortName(role *catalog.Assets, name string) assetLookup {
	short, _, qualified := strings.Cut(name, ".")
	if qualified {
		return assetLookup{
			filter: analysis.SameName(role.Dataset, role.Name, short),
			caveat: "short name; the domain is not checked",
		}
	}
	return assetLookup{filter: query.StartsIgnoringCase(role.Name, name+"."), caveat: "short name"}
}

// ownersOf returns the names of the assets that have an address among their further ones.
func (c *Call) ownersOf(ctx context.Context, address netip.Addr) ([]string, error) {
	role := c.View.Addresses
	if role == nil {
		return nil, nil
	}

	columns := []catalog.Detail{{Path: role.Asset}}
	found, _, err := c.Details(ctx, role.Dataset, columns, query.IsAddress(role.Address, address))
	return analysis.Texts(found.Rows, 0), err
}

// networkOf returns the networks that hold an address, or nil.
func (c *Call) networkOf(ctx context.Context, name string) (answer.Record, error) {
	role := c.View.Networks
	addr, isAddress := query.StoredAddress(name)
	if role == nil || !isAddress {
		return nil, nil
	}

	columns := append([]catalog.Detail{{Label: "prefix", Path: role.Prefix}}, role.Details...)
	found, total, err := c.Details(ctx, role.Dataset, columns, query.Covering(role.Prefix, addr))
	if err != nil || total == 0 {
		return nil, err
	}

	bits := func(row []answer.Value) int {
		prefix, _ := netip.ParsePrefix(fmt.Sprint(row[0]))
		return prefix.Bits()
	}
	slices.SortStableFunc(found.Rows, func(a, b []answer.Value) int { return bits(b) - bits(a) })

	return answer.Record{
		{Key: "note", Value: "No asset that you may see has this address. These networks hold it, narrowest first."},
		{Key: "columns", Value: found.Columns},
		{Key: "rows", Value: found.Rows},
	}, nil
}
